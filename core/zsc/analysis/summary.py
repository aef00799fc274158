"""`zsc.summarise`: how many rows got each label."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from zsc.contract.errors import Remedy
from zsc.contract.sentiment import TONES
from zsc.model.decisions import Prediction
from zsc.model.labeller import Labeller, model_of
from zsc.model.labels.hierarchy import ancestors_of, child_of, families, has_levels
from zsc.model.texts import in_chunks
from zsc.runtime.console import warn

_LABELS_SHOWN, _BLOCK_ROWS = 10, 512
_KIND = attrgetter("labels", "sentiments", "parents", "student")


class Family(NamedTuple):
    """How many rows got any of a parent's labels, and which labels those are."""

    rows: int
    labels: list[str]


class Line(NamedTuple):
    """A line of a hierarchy's outline. Its `depth` counts from 0, and its `label` is None if it is a subtotal."""

    name: str
    depth: int
    rows: int
    label: str | None


class Summary(NamedTuple):
    """A class's share is its count divided by `rows`. If rows have several labels, the shares add up to over 1."""

    rows: int
    """How many rows have a text."""
    counts: dict[str, int]
    """How many of those rows got each label. The most frequent comes first, or the lowest step of a scale."""
    withheld: int
    """How many of those rows got no label."""
    blank: int
    """How many rows have no text."""
    confidence: float
    """The mean confidence of the rows that have a text. After a model's answers, the examples' rows are left out."""
    non_answers: int
    """How many rows have only a non-answer, such as "n/a". They count neither as `rows` nor as `blank`."""
    parents: dict[str, Family]
    """With `parents`, the subtotal of each parent. The most frequent comes first."""
    students: dict[str, int]
    """How many of the `rows` each quick student answered. The full pipeline answered the others."""
    outline: tuple[Line, ...] = ()
    """For labels written `Parent > Child`, the subtotals at every level, each followed by what is under it."""
    tones: Mapping[str, Mapping[str, int]] = {}
    """With `sentiment`, how many of each label's rows are negative, neutral and positive."""


def summarise(classifier: Labeller, predictions: Iterable[Prediction]) -> Summary:
    """Count a classifier's predictions, and warn of any label that no row got."""
    tally = Tally(classifier)
    for block in in_chunks(predictions, _BLOCK_ROWS):
        tally.add(block)
    return tally.summary()


class Tally:
    """The counts behind a `Summary`, for predictions that go by only once."""

    def __init__(self, classifier: Labeller) -> None:
        self._classifier, self._counts = classifier, Counter(dict.fromkeys(classifier.classes_, 0))
        self._rows = self._withheld = self._blank = self._non_answers = self._examples = 0
        self._total = self._highest = 0.0
        self._parents, self._students, self._under = Counter[str](), Counter[str](), Counter[str]()
        self._toned = Counter[tuple[str, str]]()

    def add(self, predictions: Sequence[Prediction]) -> None:
        non_answers = sum(map(attrgetter("non_answer"), predictions))
        answered = [one for one in predictions if one.confidence is not None and not one.non_answer]
        confidences: list[float] = list(map(attrgetter("confidence"), answered))
        self._non_answers += non_answers
        self._blank += len(predictions) - len(answered) - non_answers
        self._rows += len(answered)
        self._total += sum(confidences)
        self._examples += confidences.count(1)
        self._highest = max([self._highest, *confidences])
        for (labels, tones, parents, student), rows in Counter(map(_KIND, answered)).items():
            self._withheld += 0 if labels else rows
            self._counts.update(dict.fromkeys(labels, rows))
            self._toned.update(dict.fromkeys(zip(labels, tones, strict=False), rows))
            self._parents.update(dict.fromkeys(parents, rows))
            self._under.update(dict.fromkeys(branches(labels), rows))
            self._students.update({student: rows} if student else {})

    def summary(self) -> Summary:
        classifier, counts, rows, toned = self._classifier, self._counts, self._rows, self._toned
        if message := shortfall(classifier, counts, rows, self._highest):
            warn(*message)
        model = model_of(classifier)
        ordered = {label: counts[label] for label in (model.scale if model else ())} | dict(counts.most_common())
        children = families(ordered) if classifier.parents else {}
        parents = sorted(children, key=lambda one: -self._parents[one])
        return Summary(
            rows,
            ordered,
            self._withheld,
            self._blank,
            mean_confidence(self._total, rows, self._examples * taught_by_model(classifier)),
            self._non_answers,
            {one: Family(self._parents[one], children[one]) for one in parents},
            dict(self._students.most_common()),
            outline(list(ordered), counts, self._under),
            {label: {tone: toned[label, tone] for tone in TONES} for label in ordered} if toned else {},
        )


def taught_by_model(classifier: Labeller) -> bool:
    return classifier.estimate_ is not None and classifier.estimate_.agreement is not None


def mean_confidence(total: float, rows: int, model_labelled: int) -> float:
    """A confidence of 1 only marks an example, and one that a model labelled can be wrong, so those are left out."""
    left_out = model_labelled if model_labelled < rows else 0
    return (total - left_out) / max(rows - left_out, 1)


def branches(labels: Iterable[str]) -> set[str]:
    """A row with these labels counts once under each of these."""
    return {branch for label in labels for branch in (*ancestors_of(label), label)}


def outline(labels: Sequence[str], counts: Mapping[str, int], under: Counter[str]) -> tuple[Line, ...]:
    """`under` counts the rows of all `branches`. At each level the most frequent comes first."""
    parents = {parent for label in labels for parent in ancestors_of(label)}

    def lines(labels: Sequence[str], depth: int) -> Iterator[Line]:
        groups: dict[str, list[str]] = {}
        for label in labels:
            path = (*ancestors_of(label), label)
            if depth < len(path):
                groups.setdefault(path[depth], []).append(label)
            else:
                # A label can be a parent too.
                yield Line(child_of(label), depth, counts[label], label)
        for branch in sorted(groups, key=lambda branch: -under[branch]):
            yield Line(child_of(branch), depth, under[branch], None if branch in parents else branch)
            if branch in parents:
                yield from lines(groups[branch], depth + 1)

    return tuple(lines(labels, 0)) if has_levels(labels) else ()


def shortfall(classifier: Labeller, counts: Mapping[str, int], rows: int, highest: float) -> list[str | Remedy]:
    """The pieces of a warning, if even the `highest` confidence was withheld or some label got no rows."""
    topics, least = classifier.words_, classifier.min_confidence
    if rows and highest < least:
        return [
            f"Every answer is withheld, because the threshold is {least:g} and the highest confidence of any row "
            f"is {math.floor(100 * highest) / 100:.2f}.",
            Remedy("Lower $min_confidence.", min_confidence=...),
            Remedy("Or add $examples to make the model surer.", examples=...),
        ]
    empty = [repr(label) for label in topics if not counts.get(label)]
    # With fewer rows than labels, some labels must go without.
    if not empty or rows < len(topics):
        return []
    more = f" and {len(empty) - _LABELS_SHOWN:,} more" if len(empty) > _LABELS_SHOWN else ""
    return [
        f"No rows got the label {', '.join(empty[:_LABELS_SHOWN])}{more}.",
        "If some should have, use a plainer name or a description.",
        *[Remedy(f"Or lower $min_confidence from {least:g}.", min_confidence=...)] * bool(least),
        Remedy("Or add $examples.", examples=...),
    ]
