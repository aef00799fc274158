"""`fast` and `multilingual`, on their real models."""

import csv
import shlex
import warnings

import numpy as np
import pytest

import zsc
from zsc.analysis.metrics import reliability
from zsc.files.sample import SAMPLE, SAMPLE_LABELS

TEXTS = [row["text"] for row in csv.DictReader(SAMPLE.read_text(encoding="utf-8").splitlines())]
STRAYS = ["Knead the dough and leave it to rise overnight", "The tulips in my garden came up early", "Thanks, see you"]
UNREADABLE = ["xkcdq zzvrt plmnb qwrtz", "Die Mannschaft hat gestern das Endspiel gewonnen", "今天股票市场大幅下跌"]


def fit(texts=TEXTS, labels=SAMPLE_LABELS, **options):
    """The classifier, and its warnings."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        classifier = zsc.Classifier(labels, pipeline="fast", **options).fit(texts)
    return classifier, " ".join(str(one.message) for one in caught if one.category is zsc.ZscWarning)


def test_a_plain_task_gets_sure_answers_and_no_warning():
    classifier, warned = fit()
    [answer] = classifier.classify(["The striker scored twice in the cup final"])

    assert (answer.label, warned) == ("sports", "")
    assert answer.confidence > 0.8


def test_rows_that_fit_no_label_get_the_catch_all():
    answers = fit(TEXTS + STRAYS, other="Other")[0].predict(STRAYS + TEXTS)

    assert list(answers[:3]) == ["Other"] * 3
    assert np.mean(answers[3:] != "Other") >= 0.85


def test_a_row_gets_every_label_that_fits_and_at_least_one():
    both = "Parliament votes on the government's plan for hospitals, doctors and public health"

    several, *strays = fit(multi_label=True)[0].predict([both, *STRAYS])

    assert sorted(several) == ["health", "politics"]
    assert [len(labels) for labels in strays] == [1, 1, 1]


def test_gibberish_and_other_languages_get_low_confidence_and_a_warning():
    classifier, warned = fit(TEXTS + UNREADABLE)

    assert max(answer.confidence for answer in classifier.classify(UNREADABLE)) < 0.4
    assert "pipeline='multilingual'" in warned


def test_labels_that_the_model_cannot_tell_apart_are_named():
    assert "'sport' from 'sports'" in fit(labels=[*SAMPLE_LABELS, "sport"])[1]


def test_labels_that_have_nothing_to_do_with_the_texts_are_called_a_guess():
    assert fit(labels=["tulip", "granite", "violin", "lasagne"])[1].startswith("These labels are a guess")


def test_a_guess_comes_first_with_the_command_that_mends_it(zsc_command):
    labels = ["--labels", "tulip,granite,violin,lasagne"]

    shown = zsc_command("run", SAMPLE, *labels, "--pipeline", "fast", "--quiet", "-o", "out.csv").stderr.splitlines()

    assert shown[0].startswith("Warning: These labels are a guess")
    command = shlex.split(shown[0].rpartition(": ")[2])
    assert command == ["zsc", "prompt", *labels, "-o", "prompt.txt"]
    assert zsc_command(*command[1:]).exit_code == 0


@pytest.mark.parametrize(
    "told", [{"names": ("sports",)}, {"description": "Sports news"}, {"words": ("football", "tennis")}]
)
def test_whatever_the_user_knows_of_a_label_helps(told):
    def rows_of_desk(label):
        labels = [label, *(name for name in SAMPLE_LABELS if name != "sports")]
        return fit(labels=labels)[0].predict_proba(sporting)[:, 0].mean()

    sporting = np.array(TEXTS)[fit()[0].predict(TEXTS) == "sports"]

    assert rows_of_desk(zsc.Label("Desk 4", **told)) > rows_of_desk(zsc.Label("Desk 4")) + 0.1


def test_on_public_data_it_beats_matching_and_its_confidence_holds(shared):
    with (shared / "data/agnews/test.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))[:600]
    titles, truth = [row["title"] for row in rows], np.array([row["label"] for row in rows])
    matching = zsc.Classifier(set(truth), pipeline="match", settings={"encoder": "sentence-small"}).fit(titles)

    answers = fit(titles, set(truth))[0].classify(titles)

    right = truth == [answer.label for answer in answers]
    assert right.mean() > matching.score(titles, truth) + 0.04
    assert reliability([answer.confidence for answer in answers], right).error < 0.1


def test_multilingual_beats_matching_on_chinese_names(shared):
    with (shared / "data/thucnews_zh/test.csv").open(encoding="utf-8", newline="") as file:
        texts, truth = zip(*[(row["text"], row["label"]) for row in csv.DictReader(file)][:500], strict=True)
    model = {"sentence.model": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}

    with warnings.catch_warnings(action="ignore", category=zsc.ZscWarning):
        ours, matching = (
            zsc.Classifier(set(truth), **options).fit(texts).score(texts, truth)
            for options in ({"pipeline": "multilingual"}, {"pipeline": "match", "settings": model})
        )

    assert ours > matching + 0.05


def test_rows_of_a_class_that_is_missing_from_the_labels_are_refused(shared):
    with (shared / "data/dbpedia/test.csv").open(encoding="utf-8", newline="") as file:
        texts, truth = np.array([(row["text"], row["label"]) for row in csv.DictReader(file)][:500]).T
    missing = np.isin(truth, ["plant", "school", "film"])

    answers = fit(texts, set(truth[~missing]), abstain=True)[0].predict(texts)

    refused = np.array([label is None for label in answers])
    assert refused[missing].mean() > 0.6
    assert refused[~missing].mean() < 0.15
