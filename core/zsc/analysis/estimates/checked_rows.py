"""What an audit or a table is given, checked and lined up."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from zsc.analysis.estimates.columns import Place, cells_of, entries_of, numbers_of, row_number
from zsc.analysis.metrics import NO_LABEL
from zsc.contract.errors import ZscError, did_you_mean
from zsc.contract.sentiment import TONES, paired, topic_and_tone
from zsc.contract.task import Array, Label
from zsc.model.labels.checking import MAX_LABELS, SEPARATOR, LabelFinder, label_key, split_labels
from zsc.model.labels.spellings import spelling_key, usual_spellings
from zsc.runtime.console import warn

_NAMES_SHOWN = 5


@dataclass(frozen=True)
class CheckedRows:
    """The base: the rows that have an answer. They are at the positions `kept`, of `length` that were given.

    `given` and `truth` point into the distinct `answers`. `checked` has the places in the base that `truth` is for.
    """

    length: int
    kept: Array
    answers: list[frozenset[str]]
    given: Array
    confidence: Array | None
    weights: Array
    weightless: int
    checked: Array
    truth: Array

    @property
    def right(self) -> Array:
        """For each checked row, whether zsc gave exactly its topics, and every tone that was checked."""

        def agree(given: frozenset[str], true: frozenset[str]) -> bool:
            topics = topics_of(given)
            return topics == topics_of(true) and true <= given | topics

        pairs = list(zip(self.given[self.checked].tolist(), self.truth.tolist(), strict=True))
        verdicts = {pair: agree(self.answers[pair[0]], self.answers[pair[1]]) for pair in set(pairs)}
        return np.array([verdicts[pair] for pair in pairs], bool)


def lined_up(
    predicted: Iterable[Any],
    checked: Iterable[Any] | None,
    confidence: Iterable[Any] | None,
    weight: Iterable[Any] | None = None,
    place: Place = row_number,
) -> CheckedRows:
    cells = cells_of(predicted, "predicted")
    length, kept, confidences = len(cells), np.arange(len(cells)), np.zeros(len(cells))
    true = [""] * length if checked is None else _checked_cells(checked, length)
    if confidence is not None:
        confidences = _confidences(confidence, cells, place)
        # With neither a label nor a confidence, a row was blank or a non-answer.
        kept = kept[~np.isnan(confidences)]
    weights = np.ones(len(kept)) if weight is None else _weights(weight, length, kept, place)
    weightless, kept, weights = int((weights == 0).sum()), kept[weights > 0], weights[weights > 0]
    if not len(kept):
        raise ZscError(f"No row has {'a weight above 0' if weightless else 'an answer'}, so there is nothing to count.")
    cells, true = ([column[at] for at in kept.tolist()] for column in (cells, true))
    positions = np.array([at for at, cell in enumerate(true) if cell], int)
    labels = labels_in(cells)
    meant = _meant({true[at]: int(kept[at]) for at in positions[::-1]}, labels, place)
    answers = {answer: at for at, answer in enumerate(dict.fromkeys([*labels.values(), *meant.values()]))}
    return CheckedRows(
        length,
        kept,
        list(answers),
        np.array([answers[labels[cell]] for cell in cells]),
        None if confidence is None else confidences[kept],
        weights / weights.mean(),
        weightless,
        positions,
        np.array([answers[meant[true[at]]] for at in positions], int),
    )


def topics_of(labels: Iterable[str]) -> frozenset[str]:
    return frozenset(topic_and_tone(label)[0] for label in labels)


def labels_in(cells: Iterable[str]) -> dict[str, frozenset[str]]:
    """Each of zsc's answers, to its labels in their usual spellings. The answers may have been edited by hand."""
    counts = Counter(cells)
    joined = [split_labels(cell) for cell in counts if SEPARATOR in cell]
    # A bar is part of a name, unless what stands beside it has a tone, is an answer too, or comes on either side.
    later = {piece for pieces in joined for piece in pieces[1:]}
    whole = set(map(spelling_key, counts))
    bars = any(pieces[0] in later or topic_and_tone(pieces[0])[1] for pieces in filter(None, joined)) or any(
        spelling_key(piece) in whole for piece in set().union(*joined)
    )
    typed = {cell: split_labels(cell) if bars or cell.startswith("[") else [cell] * bool(cell) for cell in counts}
    pairs = {label: topic_and_tone(label) for label in set().union(*typed.values()) if label_key(label) != NO_LABEL}
    usual = usual_spellings(pairs[label][0] for cell in counts.elements() for label in typed[cell] if label in pairs)
    spelt = {label: paired(usual[topic], tone) for label, (topic, tone) in pairs.items()}
    return {cell: frozenset(spelt[label] for label in own if label in spelt) for cell, own in typed.items()}


def _checked_cells(checked: Iterable[Any], length: int) -> list[str]:
    entries = entries_of(checked, "checked", length)
    # Where None marks the rows that were not checked, an empty list says that no label fits.
    if {type(None), list} <= set(map(type, entries)):
        entries = [NO_LABEL if isinstance(entry, list) and not entry else entry for entry in entries]
    return cells_of(entries, "checked")


def _confidences(column: Iterable[Any], labels: list[str], place: Place) -> Array:
    numbers = numbers_of(column, "confidence", len(labels), np.arange(len(labels)), place)
    for at in np.flatnonzero((numbers < 0) | (numbers > 1)).tolist():
        raise ZscError(f"{place(at)} has the confidence {numbers[at]:g}. Each must be from 0 to 1, as zsc gave it.")
    for at in np.flatnonzero(np.isnan(numbers)).tolist():
        if labels[at]:
            raise ZscError(f"{place(at)} has a label but no confidence. Give the labels as zsc gave them.")
    return numbers


def _weights(column: Iterable[Any], length: int, kept: Array, place: Place) -> Array:
    weights = numbers_of(column, "weight", length, kept, place)
    for at in np.flatnonzero(~(weights >= 0)):
        fault = "no weight" if np.isnan(weights[at]) else f"the negative weight {weights[at]:g}"
        raise ZscError(f"{place(kept[at])} has {fault}. Give it one above 0, or 0 to leave the row out.")
    return weights


def _meant(cells: dict[str, int], labels: dict[str, frozenset[str]], place: Place) -> dict[str, frozenset[str]]:
    """What each checked cell says, in zsc's spellings. `cells` has the position at which each first stands."""
    given = set().union(*labels.values())
    names = sorted(topics_of(given))
    if len(names) > MAX_LABELS:
        raise ZscError(f"The rows have more than {MAX_LABELS:,} different labels. Give labels, and not texts.")
    has_tones = given != set(names)
    find = LabelFinder([Label(paired(name, tone)) for name in names for tone in ("", *TONES)])
    new: dict[str, str] = {}
    # After a run with `other`, "no label fits" goes by that name.
    catch_all = frozenset() if "" in labels else frozenset(filter(None, [find.find("other")]))

    def label(typed: str, position: int) -> str:
        topic, tone = topic_and_tone(find.find(typed) or typed)
        if not (known := find.find(topic)) and find.find(topic.rpartition("=")[0]):
            raise ZscError(f"{place(position)} is checked as {typed!r}. Make its tone one of {', '.join(TONES)}.")
        return paired(known or new.setdefault(spelling_key(topic), topic), tone * has_tones)

    def answer(cell: str, position: int) -> frozenset[str]:
        if label_key(cell) == NO_LABEL and "" in labels:
            return frozenset()
        typed = [one for one in find.split(cell) if find.find(one) or spelling_key(one) != spelling_key(NO_LABEL)]
        return frozenset(label(one, position) for one in typed) or catch_all

    truth = {cell: answer(cell, position) for cell, position in sorted(cells.items(), key=lambda item: item[1])}
    if unknown := list(new.values()):
        warn(
            f"The checked rows have labels that zsc gave to no row: {', '.join(map(repr, unknown[:_NAMES_SHOWN]))}"
            f"{', ...' * (len(unknown) > _NAMES_SHOWN)}. Each counts as a class of its own, so correct any that is "
            f"mistyped.{did_you_mean(unknown[0], names)}"
        )
    return truth
