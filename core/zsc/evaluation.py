"""One trial of a classifier on labelled texts, which never scores a text whose label it saw."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from zsc.console import warn
from zsc.decisions import Prediction
from zsc.errors import ZscError
from zsc.metrics import Figures, measure
from zsc.task import Example
from zsc.texts import draw_sample, text_digest

if TYPE_CHECKING:
    from zsc.classifier import Classifier


class Row(NamedTuple):
    """A text, with its true labels."""

    text: str
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Trial:
    rows: list[Row]
    predictions: list[Prediction]
    figures: Figures
    seconds: float


def draw_shots(pool: Iterable[Example], shots: int, seed: int) -> list[Example]:
    """`shots` distinct texts of each label."""
    by_label = defaultdict(list)
    for text, label in pool:
        by_label[label].append(text)
    drawn = {label: draw_sample(texts, shots, seed) for label, texts in by_label.items()}
    if short := sorted(label for label, texts in drawn.items() if len(texts) < shots):
        warn(f"There are fewer than {shots} texts to draw from for: {', '.join(short)}. All of theirs are used.")
    return [Example(text, label) for label, texts in drawn.items() for text in texts]


def run_trial(
    classifier: "Classifier",
    rows: Sequence[Row],
    examples: Sequence[Example] = (),
    unlabelled: Sequence[str] = (),
    *,
    holdout: bool = False,
) -> Trial:
    """Fit without the rows' labels, then score. With `holdout`, half the texts are scored and kept out of the fit."""
    # By text, not by row: a repeat of an example is as good as seen.
    seen = {example.text for example in examples}
    scored = [row for row in rows if row.text not in seen]
    texts = [*(row.text for row in scored), *unlabelled]
    if holdout:
        distinct = sorted({row.text for row in scored}, key=lambda text: text_digest(text, ~classifier.seed))
        held = set(distinct[::2])
        scored, texts = [row for row in scored if row.text in held], [text for text in texts if text not in held]
    if not scored:
        raise ZscError("No row is left to score: every text is among the examples. Use fewer shots, or more rows.")

    start = time.perf_counter()
    classifier.fit([*texts, *(text for text, _ in examples)], [None] * len(texts) + [label for _, label in examples])
    predictions = classifier.classify(row.text for row in scored)
    seconds = time.perf_counter() - start
    return Trial(scored, predictions, measure([row.labels for row in scored], predictions), seconds)
