"""`auto` and `fast`, on their real models, keep their answers on small samples of made-up texts."""

import tomllib
from pathlib import Path

import pytest

import zsc

SAMPLES = tomllib.loads((Path(__file__).parents[2] / "fixtures/model_written_texts.toml").read_text(encoding="utf-8"))
# Processors round differently. These are the texts that come out wrong with or without 10% of noise in the vectors.
HARD_TICKETS = ("Why is this month", "My card has", "The tracking page", "It went to my old", "My full name")
HARD = {
    ("auto", "tickets"): (*HARD_TICKETS, "It is stuck"),
    ("auto", "reviews"): ("A sharp,", "The camera", "A gloomy", "The blender", "The chair", "I have had better"),
    # `fast` is little better than guessing on the reviews, so it has no accuracy to lose there.
    ("fast", "tickets"): (
        *HARD_TICKETS, "The driver says", "Only one of", "It keeps asking", "The zip", "The colour ran", "I want all",
        "I never agreed", "Was I affected",
    ),
}  # fmt: skip


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
@pytest.mark.parametrize(
    ("pipeline", "sample", "usual_chance"),
    [("auto", "tickets", 0.646), ("auto", "reviews", 0.741), ("fast", "tickets", 0.535)],
)
def test_a_pipeline_keeps_its_right_answers_and_its_confidence(pipeline, sample, usual_chance):
    truth = {text: label for label, texts in SAMPLES[sample].items() for text in texts}

    classifier = zsc.Classifier(list(SAMPLES[sample]), pipeline=pipeline).fit(list(truth))

    answers = zip(truth, classifier.predict(list(truth)), strict=True)
    wrong = [text for text, label in answers if label != truth[text] and not text.startswith(HARD[pipeline, sample])]
    assert len(wrong) <= 1, wrong
    # That noise moves the true label's mean probability by at most 0.013.
    is_true = classifier.classes_ == [[label] for label in truth.values()]
    assert classifier.predict_proba(list(truth))[is_true].mean() == pytest.approx(usual_chance, abs=0.025)
