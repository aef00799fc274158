"""`auto` and `fast`, on their real models, keep their accuracy on small samples of made-up texts."""

import tomllib
from pathlib import Path

import pytest

import zsc

SAMPLES = tomllib.loads((Path(__file__).parents[2] / "fixtures/model_written_texts.toml").read_text(encoding="utf-8"))
# Just under ten points, which leaves room for another processor's rounding to change a few answers.
TOLERATED_LOSS = 0.09


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
@pytest.mark.parametrize(
    ("pipeline", "sample", "usual_accuracy"),
    # `fast` is little better than guessing on the reviews, so it has no accuracy to lose there.
    [("auto", "tickets", 0.9), ("auto", "reviews", 0.9), ("fast", "tickets", 0.833)],
)
def test_a_pipeline_has_not_lost_ten_points(pipeline, sample, usual_accuracy):
    truth = {text: label for label, texts in SAMPLES[sample].items() for text in texts}
    texts = list(truth)

    accuracy = zsc.Classifier(list(SAMPLES[sample]), pipeline=pipeline).fit(texts).score(texts, truth.values())

    assert accuracy > usual_accuracy - TOLERATED_LOSS
