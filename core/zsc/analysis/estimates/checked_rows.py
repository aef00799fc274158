"""What an audit is given, checked and lined up."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import hypergeom, ks_2samp

from zsc.analysis.metrics import NO_LABEL
from zsc.contract.errors import Remedy, ZscError, did_you_mean
from zsc.contract.task import Array, Label
from zsc.model.labels.checking import SEPARATOR, LabelFinder, label_key, split_labels
from zsc.model.labels.spellings import spelling_key, usual_spellings
from zsc.model.texts import clean_text
from zsc.runtime.console import warn

_NOT_BY_CHANCE = 1e-6
_NAMES_SHOWN = 5


@dataclass(frozen=True)
class CheckedRows:
    """The rows that have an answer. `checked` has the positions of those whose `truth` is known."""

    given: list[frozenset[str]]
    confidence: Array | None
    checked: Array
    truth: list[frozenset[str]]
    values: list[str] | None


def lined_up(
    predicted: Iterable[Any], checked: Iterable[Any], confidence: Iterable[Any] | None, by: Iterable[Any] | None
) -> CheckedRows:
    given = _cells(predicted, "predicted")
    true = _cells(checked, "checked", len(given))
    confidences = None if confidence is None else _confidences(_cells(confidence, "confidence", len(given)))
    values = None if by is None else _cells(by, "by", len(given))
    # With neither a label nor a confidence, a row was blank or a non-answer.
    kept = [at for at, cell in enumerate(given) if cell or confidences is None or not np.isnan(confidences[at])]
    if confidences is not None and np.isnan(confidences := confidences[kept]).any():
        raise ZscError("Some rows have a label but no confidence. Audit the labels as zsc gave them, without edits.")
    positions = np.array([place for place, at in enumerate(kept) if true[at]], int)
    if not len(positions):
        raise ZscError("No row has been checked. Give the true label of some rows that were drawn at random.")
    if confidences is not None:
        _check_randomness(confidences, positions)
    labels, truth = _as_labels([given[at] for at in kept], [true[kept[place]] for place in positions])
    return CheckedRows(labels, confidences, positions, truth, values and [values[at] for at in kept])


def _cells(column: Iterable[Any], name: str, length: int | None = None) -> list[str]:
    if isinstance(column, str | bytes | dict) or not isinstance(column, Iterable):
        raise ZscError(f"`{name}` is one {type(column).__name__}. Give a list with an entry for each row.")
    cells = list(map(_cell, column))
    if length not in (None, len(cells)):
        raise ZscError(
            f"`predicted` has {length:,} entries and `{name}` has {len(cells):,}. Give each an entry for every row, "
            "with None for a row that was not checked."
        )
    return cells


def _cell(entry: Any) -> str:
    if not isinstance(entry, list | tuple | set | np.ndarray):
        return clean_text(entry)
    labels = list(filter(None, map(clean_text, entry)))
    return json.dumps(labels, ensure_ascii=False) if len(labels) > 1 else "".join(labels)


def _confidences(cells: list[str]) -> Array:
    fix = "Each must be a number from 0 to 1, as zsc gave it."
    try:
        numbers = np.array([float(cell or "nan") for cell in cells])
    except ValueError as error:
        raise ZscError(f"A confidence cannot be read: {error}. {fix}") from error
    if (outside := numbers[(numbers < 0) | (numbers > 1)]).size:
        raise ZscError(f"A confidence is {outside[0]:g}. {fix}")
    return numbers


def served_as_examples(confidence: Array, rows: Array) -> bool:
    """Whether more of the rows are examples than chance would explain."""
    examples = confidence == 1
    return bool(hypergeom.sf(examples[rows].sum() - 1, len(examples), examples.sum(), len(rows)) < _NOT_BY_CHANCE)


def labels_in(cells: Iterable[str]) -> dict[str, frozenset[str]]:
    """Each of zsc's answers, to its labels in their usual spellings. The answers may have been edited by hand."""
    counts = Counter(cells)
    whole = set(map(spelling_key, counts))
    # A bar is part of a name, unless what stands beside it is an answer too.
    bars = any(spelling_key(piece) in whole for cell in counts if SEPARATOR in cell for piece in split_labels(cell))
    typed = {cell: split_labels(cell) if bars or cell.startswith("[") else [cell] * bool(cell) for cell in counts}
    usual = usual_spellings(
        label for cell in counts.elements() for label in typed[cell] if label_key(label) != NO_LABEL
    )
    return {cell: frozenset(usual[label] for label in own if label in usual) for cell, own in typed.items()}


def _check_randomness(confidence: Array, checked: Array) -> None:
    if served_as_examples(confidence, checked):
        raise ZscError(
            "The checked rows were also given as examples, so zsc's labels for them are right by definition.",
            Remedy(
                "Draw a new sample with another $seed, or audit the output from before they were examples.", seed=...
            ),
        )
    others = np.delete(confidence, checked)
    if len(others) and ks_2samp(confidence[checked], others, method="asymp").pvalue < _NOT_BY_CHANCE:
        raise ZscError(
            f"The checked rows are not a random sample: their mean confidence is {confidence[checked].mean():.2f}, and "
            f"that of the others is {others.mean():.2f}.",
            Remedy("Check rows from $draw, and skip none.", draw=...),
        )


def _as_labels(given: list[str], true: list[str]) -> tuple[list[frozenset[str]], list[frozenset[str]]]:
    labels = labels_in(given)
    names = sorted({name for own in labels.values() for name in own})
    find, new = LabelFinder([Label(name) for name in names]), dict[str, str]()

    # After a run with `other`, "no label fits" goes by that name.
    catch_all = frozenset() if "" in labels else frozenset(filter(None, [find.find("other")]))

    def meant(cell: str) -> frozenset[str]:
        if label_key(cell) == NO_LABEL and "" in labels:
            return frozenset()
        typed = [one for one in find.split(cell) if find.find(one) or spelling_key(one) != spelling_key(NO_LABEL)]
        return frozenset(find.find(one) or new.setdefault(spelling_key(one), one) for one in typed) or catch_all

    truth = list(map(meant, true))
    if unknown := list(new.values()):
        warn(
            f"The checked rows have labels that zsc gave to no row: {', '.join(map(repr, unknown[:_NAMES_SHOWN]))}"
            f"{', ...' * (len(unknown) > _NAMES_SHOWN)}. Each counts as a class of its own, so correct any that is "
            f"mistyped.{did_you_mean(unknown[0], names)}"
        )
    return [labels[cell] for cell in given], truth
