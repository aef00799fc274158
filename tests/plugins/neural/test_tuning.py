from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import log_softmax

import zsc
from zsc import Example, Label, Word
from zsc_plugins.baselines.finetune import Finetune
from zsc_plugins.encoders.mask import Mask
from zsc_plugins.standard.heads import WordHead
from zsc_plugins.standard.prompt import Prompt
from zsc_plugins.standard.word_logits import LabelWords, class_logits

TEXTS = zsc.background_texts()[:8]
TRUTH = ["business", "sports"] * 4
LABELS = [Label("business", ("business",)), Label("sports", ("sports",))]
TASK = zsc.Task(LABELS, TEXTS, list(map(Example, TEXTS, TRUTH)))
WORDS = {
    "business": [Word("business", 1, "name"), Word("zq news", 0.5, "toy"), Word("topic", 0.5, "toy")],
    "sports": [Word("sports", 1, "name"), Word("sport", 0.5, "toy")],
}
QUICK = {"learning_rate": 3e-3, "epochs": 16}


@pytest.fixture
def mask(tiny_mask):
    return Mask(tiny_mask, precision="float32")


def loss(scorer, state):
    return -log_softmax(scorer.load(state)(TEXTS).logits, axis=1)[np.arange(8), [0, 1] * 4].mean()


@pytest.mark.parametrize("scoring", ["mean", "mean-log"])
def test_tuning_lowers_the_loss(mask, scoring):
    scorer = Prompt(encoder=mask, scoring=scoring, **QUICK)

    untuned, tuned = replace(scorer, tune=False).fit(WORDS, TASK), scorer.fit(WORDS, TASK)

    assert "network" not in untuned
    assert loss(scorer, tuned) < loss(scorer, untuned) / 2
    assert tuned["tuning"]["kept_epoch"] == 16


def test_finetune_learns_the_examples(mask):
    scorer = Finetune(mask, **QUICK)

    assert list(scorer.load(scorer.fit(WORDS, TASK))(TEXTS).logits.argmax(axis=1)) == [0, 1] * 4


@pytest.mark.parametrize("scoring", ["mean", "mean-log"])
def test_the_saved_head_scores_as_the_one_that_is_tuned(mask, scoring):
    words = LabelWords.of(list(WORDS.values()), mask, capitalised=True, own_share=0.6)
    head, vectors = WordHead(words, scoring, mask.trainable().output_layer), mask.encode(TEXTS)
    head.centre_on(vectors.mean(axis=0))
    head.log_shares.data += torch.arange(5) * head.log_shares.requires_grad

    np.testing.assert_allclose(class_logits(vectors, head.state()), head(torch.tensor(vectors)).detach(), atol=1e-4)


def test_tuning_starts_from_the_zero_shot_scores(mask):
    scorer = Prompt(encoder=mask, learning_rate=1e-12, epochs=1, scoring="mean")

    assert loss(scorer, scorer.fit(WORDS, TASK)) == pytest.approx(
        loss(scorer, scorer.fit(WORDS, replace(TASK, examples=()))), abs=1e-3
    )


def test_the_seed_decides_the_result_and_the_callers_generator_is_left_alone(mask):
    scorer = Finetune(mask, epochs=1)
    before = torch.get_rng_state()

    first, again, other = (scorer.fit(WORDS, replace(TASK, seed=seed))["tuning"] for seed in (1, 1, 2))

    assert first == again != other
    assert torch.equal(before, torch.get_rng_state())


def test_validation_keeps_the_best_epoch(mask, monkeypatch):
    from zsc_plugins.neural.tuned_network import Network

    snapshots, verdicts = [], iter([-1, 1, 1, -1])
    rows = mask.output_layer()[0][[ids[0] for ids in mask.token_ids(["business", "sports"])]]

    def scripted(network, texts):
        """Vectors that are all wrong, right, right and then wrong again."""
        snapshots.append({name: weight.copy() for name, weight in network.weights().items()})
        signs = next(verdicts) * np.array([1 if TRUTH[TEXTS.index(text)] == "business" else -1 for text in texts])
        return (100 * signs[:, None] * (rows[0] - rows[1])).astype(np.float32)

    monkeypatch.setattr(Network, "vectors", scripted)

    state = Prompt(encoder=mask, prior="none", own_share=1, epochs=4, validation_share=0.5).fit(WORDS, TASK)

    assert state["tuning"]["kept_epoch"] == 3
    kept = [all(np.array_equal(own[name], state["network"][name]) for name in own) for own in snapshots]
    assert kept == [False, False, True, False]


def test_tuned_weights_save_and_load_and_serve_several_threads(on_tiny_models, tmp_path):
    new = zsc.background_texts()[8:20]
    settings = {f"prompt.{option}": value for option, value in QUICK.items()}
    classifier = zsc.Classifier(LABELS, pipeline=on_tiny_models("prompt"), settings=settings)
    untuned = classifier.fit(TEXTS).predict_proba(new)
    tuned = classifier.fit(TEXTS, TRUTH).predict_proba(new)
    classifier.save(tmp_path / "model")

    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(zsc.Classifier.load(tmp_path / "model", device="cpu").predict_proba, [new] * 3))

    np.testing.assert_allclose(answers, [tuned] * 3, atol=1e-6)
    assert np.abs(tuned - untuned).max() > 0.1


@pytest.mark.parametrize(
    ("options", "examples", "message"),
    [
        ({}, (), "learns only from examples"),
        ({"validation_share": 0.5}, TASK.examples[:2], "sets none of the 2 examples aside"),
        ({"learning_rate": 1e30}, TASK.examples, "diverged"),
    ],
)
def test_what_cannot_be_tuned_is_explained(mask, options, examples, message):
    with pytest.raises(zsc.ZscError, match=message):
        Finetune(mask, **options).fit(WORDS, replace(TASK, examples=examples))


def test_a_label_without_examples_is_warned_of(mask):
    with pytest.warns(zsc.ZscWarning, match="'sports'"):
        Prompt(encoder=mask, epochs=1).fit(WORDS, replace(TASK, examples=TASK.examples[:1]))
