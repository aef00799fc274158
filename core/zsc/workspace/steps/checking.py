"""The blind audit: random rows of each wave, shown without zsc's answer.

Whoever watches an interval and stops when it looks good makes it miss too often. So a sample's size is chosen first,
and its rows count only once all of them are checked.
"""

from itertools import chain, islice
from typing import Any, NamedTuple

import zsc
from zsc.workspace.question import Question
from zsc.workspace.steps.asking import lend, or_none, shuffled
from zsc.workspace.store import CHECKED
from zsc.workspace.waves import Part


class Sample(NamedTuple):
    """One wave's. `labels` has each checked row's true labels, and `sizes` each size that the user has chosen."""

    part: Part
    labels: dict[int, tuple[str, ...]]
    to_ask_again: int
    sizes: list[int]

    @property
    def counted(self) -> int:
        return max((size for size in self.sizes if size <= len(self.labels)), default=0)

    @property
    def left(self) -> int:
        return max(max(self.sizes, default=0) - len(self.labels), 0)


def samples(question: Question) -> list[Sample]:
    """A row whose class has since been removed fits none.

    A check is set aside if the user has more to choose from now, or if the classes can no longer express it. Its row
    is then asked about again.
    """
    labels_in, stale, none = question.classes.reader(), question.classes.stale_checks(), or_none(question, ())
    checks, sizes, found = question.log.answers(CHECKED), question.log.get("sample sizes", {}), []
    corpus = question.corpus
    for part in corpus.parts:
        checked, asked = {}, set()
        for one in checks:
            row = part.start + (one.row or 0)
            if one.wave == part.wave.number and row in part.rows and corpus.keys[row] == one.text:
                asked.add(row)
                if (labels := labels_in(one)) is not None and not any(one.number in own for own in stale):
                    checked[row] = labels or none
        found.append(Sample(part, checked, len(asked) - len(checked), sizes.get(str(part.wave.number), [])))
    return found


def checked_rows(question: Question) -> dict[int, tuple[str, ...]]:
    """The true labels of the rows that count."""
    return dict(chain(*(islice(one.labels.items(), one.counted) for one in samples(question))))


def choose_size(question: Question, rows: int) -> None:
    """It holds for every wave, or for all of a smaller one. A sample whose figures are known can only be doubled."""
    if rows < 1:
        raise zsc.ZscError("Choose at least one row.")
    with question.log.together():
        sizes, found = question.log.get("sample sizes", {}), samples(question)
        least = {one.part.wave.number: min(2 * one.counted, len(_order(question, one.part))) for one in found}
        if rows < min(least.values()):
            raise zsc.ZscError(f"You have seen the figures, so a larger sample needs {min(least.values()):,} rows.")
        for one in found:
            size = min(rows, len(_order(question, one.part)))
            done = [own for own in one.sizes if own <= one.counted]
            sizes[str(one.part.wave.number)] = done + [size] * (size >= least[one.part.wave.number])
        question.log.put("sample sizes", sizes)


def next_texts(question: Question, tab: str) -> list[dict[str, Any]]:
    rows = (
        row
        for one in samples(question)
        if one.left
        for row in islice((row for row in _order(question, one.part) if row not in one.labels), one.left)
    )
    return lend(question, CHECKED, tab, rows)


def _order(question: Question, part: Part) -> list[int]:
    """The wave's rows that have an answer, in one random order. The first wave's is that of release 1.1."""
    seed, predictions = question.project.name + f"/{part.wave.number}" * (part.wave.number > 1), question.results()
    rows = (part.start + row for row in shuffled(part.wave.rows, seed))
    return [row for row in rows if predictions.predictions[row].confidence is not None]
