"""A model says when a file holds a group of texts unlike those that it has met."""

import random
from dataclasses import replace

import numpy as np
import pytest

import zsc
from zsc.model.labeller import model_of
from zsc.model.model import SKETCH
from zsc.model.storage import folders
from zsc.model.waves.unfamiliar import unfamiliar_groups

pytestmark = pytest.mark.filterwarnings("error::zsc.ZscWarning")
WORDS = ["easel", "canvas", "fresco", "palette", "mural", "pastel"]
ART = [f"art {' '.join(random.Random(number).sample(WORDS, 3))} a{number}" for number in range(20)]


@pytest.fixture
def folder(pupil, jargon, tmp_path):
    pupil().fit(list(jargon()), list(jargon().values())).save(tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def saved(folder, toy_plugin):
    return zsc.Classifier.load(folder, plugins=[toy_plugin], progress=False)


def test_a_new_topic_is_warned_of_and_named_until_it_has_a_class(saved, jargon):
    texts = [*jargon(180, seed=1), *ART]
    with pytest.warns(zsc.ZscWarning, match="About [89]% of the texts are unfamiliar|About 10%"):
        saved.predict(texts)
    (group,) = saved.unfamiliar(texts).groups
    (theme,) = zsc.discover(texts, model=saved, progress=False)

    assert set(group) <= set(ART)
    assert (theme.rows, "art" in theme.words) == (len(group), True)
    assert saved.fit(texts).unfamiliar(texts).groups == [group]
    assert list(saved.add_labels([theme.name]).fit(texts).predict(texts)[180:]) == [theme.name] * 20


@pytest.mark.parametrize(("rows", "labels"), [(12, ["food"]), (300, ["food"]), (3000, ["sport", "money", "food"])])
def test_a_file_of_known_topics_is_not_warned_of_whatever_their_shares(saved, jargon, rows, labels):
    texts = list(jargon(rows, labels, seed=2))

    assert set(saved.predict(texts)) == set(labels)
    assert saved.unfamiliar(texts) == ([], min(rows, 1000))


def test_a_file_that_is_all_new_is_one_group(saved):
    (group,) = saved.unfamiliar(ART).groups

    assert len(group) >= 0.9 * len(ART)


def test_watching_encodes_no_text_again(pupil, jargon, tmp_path):
    log, texts = tmp_path / "log", list(jargon(60, seed=1))
    classifier = pupil(settings={"bag.log": log}).fit(list(jargon()))
    log.unlink()
    classifier.predict(texts)

    assert sorted(log.read_text().splitlines()) == sorted(texts)


def test_an_older_model_cannot_tell_until_it_has_gone_on_once(saved, folder, jargon, toy_plugin):
    model = model_of(saved)
    folders.save(replace(model, states={name: own for name, own in model.states.items() if name != SKETCH}), folder)
    older, texts = zsc.Classifier.load(folder, plugins=[toy_plugin], progress=False), list(jargon(180, seed=1))

    assert older.unfamiliar([*texts, *ART]) is None
    assert len(older.fit(texts).unfamiliar([*texts, *ART]).groups) == 1


def test_texts_with_equal_vectors_are_no_group():
    points = np.eye(3, dtype=np.float32)[np.arange(600) % 3]

    assert unfamiliar_groups(points[:300], points[300:]) == []


def test_a_group_too_small_for_a_warning_is_still_the_first_theme(saved, jargon):
    texts = [*jargon(140, seed=1), *ART[:9]]

    assert saved.unfamiliar(texts).groups == []
    assert "art" in zsc.discover(texts, model=saved, progress=False)[0].words


def test_a_pipe_is_watched_across_its_batches(saved, jargon, zsc_command, folder, toy_plugin):
    texts = [*jargon(180, seed=1), *ART]
    with pytest.warns(zsc.ZscWarning, match="unfamiliar"):
        list(saved.stream_batches([text] for text in texts))

    assert "unfamiliar" in zsc_command("predict", folder, "-", "--plugin", toy_plugin, input="\n".join(texts)).stderr
