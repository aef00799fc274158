"""Choosing how much of a report to show on the page."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from zsc.analysis.metrics import NO_LABEL
from zsc.analysis.summary import outline
from zsc.model.predicting.explanations import Reason
from zsc.model.splitting import pieces
from zsc.report.tally import Report
from zsc.report.text_map import Encode, map_texts

Explain: TypeAlias = Callable[[str, str, Collection[str], int], Sequence[Reason]]
"""Gives the reasons for a text and a label, without trying some words, and reading only so many characters."""

_MARKS = 3
# Every word that is tried costs a pass through the models.
_NOT_TRIED = ENGLISH_STOP_WORDS - {"no", "not", "never", "nothing", "cannot", "bill", "interest", "fire", "system"}
_PAIRS = 8
_MATRIX_LABELS = 14
_PALETTE = (
    "#3b76d1", "#ee8434", "#2aa37a", "#d9486b", "#8a63d2", "#d4a90f", "#21a9c7", "#9c6644", "#e07bc4", "#7fa832",
)  # fmt: skip
_GOLDEN_ANGLE = 137.5


class Matrix(NamedTuple):
    """The confusion matrix has a row for each true label. A last column counts the rows given any label left out."""

    labels: list[str]
    cells: list[list[int]]
    left_out: int


class Section:
    """One report, as the templates read it."""

    def __init__(self, report: Report, encode: Encode, explain: Explain) -> None:
        self.report, self._explain = report, explain
        self.scored = report.rows - report.blank
        self.topics = list(report.scale) or sorted(report.words, key=lambda label: (-report.counts[label], label))
        self.outline = outline(self.topics, report.counts, report.under)
        # These stand for withheld answers: rows with no label, and rows with the catch-all label.
        self.leftovers = [label for label in report.counts if label not in report.words]
        self.labelled = [
            label for label in (*self.topics, *self.leftovers) if report.counts[label] and label != NO_LABEL
        ]
        self.unused = sum(not report.counts[label] for label in self.topics)
        self.map = map_texts(report, encode)
        sampled = {label for row in report.sample() for label in row.prediction.labels or (row.label,)}
        self.sampled_labels = {label: place for place, label in enumerate(sorted(sampled, key=str.casefold))}

        mistakes = Counter({pair: rows for pair, rows in report.outcomes.items() if pair[0] != pair[1]})
        self.accuracy = 1 - mistakes.total() / report.outcomes.total() if report.outcomes else None
        self.pairs = (mistakes if report.outcomes else report.close_calls).most_common(_PAIRS)
        self.matrix = _matrix(report, mistakes) if report.outcomes else None

    def marked(self, text: str, excerpt: str, label: str) -> Iterator[tuple[str, bool]]:
        """The text's excerpt in pieces, each with whether it is one of the strongest words for the label."""
        found = self._explain(text, label, _NOT_TRIED, len(excerpt))[:_MARKS]
        strongest = {word.casefold() for word, weight in found if weight > max(found[0].weight / 5, 0)}
        return ((piece, piece.casefold() in strongest) for piece, _ in pieces(excerpt))


def colours(labels: list[str]) -> dict[str, str]:
    """The first labels get the colours that are easiest to tell apart."""
    rest = (f"hsl({round(place * _GOLDEN_ANGLE) % 360} 55% {42 + place % 3 * 10}%)" for place in range(len(labels)))
    return dict(zip(labels, (*_PALETTE, *rest), strict=False))


def _matrix(report: Report, mistakes: Counter[tuple[str, str]]) -> Matrix:
    true_rows = Counter[str]()
    for (true, _), rows in report.outcomes.items():
        true_rows[true] += rows
    # Both labels of each of the commonest mistakes come first, so that a cut matrix still shows those.
    by_interest = dict.fromkeys([*(label for pair, _ in mistakes.most_common() for label in pair), *sorted(true_rows)])
    labels = sorted(list(by_interest)[:_MATRIX_LABELS], key=lambda label: (label not in report.words, label))
    left_out = len(by_interest) - len(labels)
    cells = [[report.outcomes[true, given] for given in labels] for true in labels]
    if left_out:
        cells = [[*row, true_rows[true] - sum(row)] for true, row in zip(labels, cells, strict=True)]
    return Matrix(labels, cells, left_out)
