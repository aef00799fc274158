"""The columns that zsc adds to a table: their names, and their cells for one prediction."""

import re
from contextlib import suppress
from numbers import Integral
from typing import TYPE_CHECKING, Any

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import folded, quoted
from zsc.files.table import Codes, Table
from zsc.model.labels.checking import SEPARATOR

if TYPE_CHECKING:
    from zsc.model.decisions import Prediction
    from zsc.model.labeller import Labeller


def answer_names(
    table: Table, output_column: str | None, top_k: int, parents: bool = False, sentiment: bool = False
) -> dict[str, type]:
    """The new columns with their types. None of them has a name that the table has."""
    if not isinstance(top_k, Integral) or top_k < 1:
        raise ZscError(f"The number of labels to give each row is {top_k!r}. Give a whole number, 1 or more.")
    if output_column is None:
        names = _ranked("predicted", "confidence", top_k, parents) | dict.fromkeys(["sentiment"] * sentiment, str)
        while any(map(table.matching, names)):
            names = {f"zsc_{name}": kind for name, kind in names.items()}
        return names
    if not (name := output_column.strip()):
        raise ZscError(
            "The name for the new column is blank.", Remedy("Give one, as in $output_column.", output_column="topic")
        )
    names = _ranked(name, f"{name}_confidence", top_k, parents) | dict.fromkeys([f"{name}_sentiment"] * sentiment, str)
    if taken := next(filter(table.matching, names), None):
        raise ZscError(
            f"{table.name} already has a column {quoted(taken)}, and zsc never writes over one.",
            Remedy("Give $output_column another name.", output_column=...),
        )
    return names


def answer_cells(prediction: "Prediction", top_k: int, parents: bool = False, sentiment: bool = False) -> list[Any]:
    if top_k == 1 and not (parents or sentiment) and prediction.confidence is not None:
        return [SEPARATOR.join(prediction.labels) or None, _rounded(prediction.confidence)]
    runners_up = [pair for pair in prediction.ranking if pair[0] != prediction.label]
    ranked = [(SEPARATOR.join(prediction.labels) or None, prediction.confidence), *runners_up[: top_k - 1]]
    ranked += [(None, None)] * (top_k - len(ranked))
    if parents:
        if prediction.parent_confidence is None and prediction.confidence is not None:
            raise ZscError("The predictions have no parents. Make them with Classifier(..., parents=True).")
        ranked.append((SEPARATOR.join(prediction.parents) or None, prediction.parent_confidence))
    if sentiment and prediction.labels and not prediction.sentiments:
        raise ZscError("The predictions have no tones. Make them with Classifier(..., sentiment=True).")
    cells = [cell for label, chance in ranked for cell in (label, None if chance is None else _rounded(chance))]
    return [*cells, SEPARATOR.join(prediction.sentiments) or None] if sentiment else cells


def answer_codes(names: list[str], top_k: int, sentiment: bool, classifier: "Labeller") -> dict[str, Codes]:
    """For the columns of labels among the `answer_names`. A class keeps its number when others are added."""
    ids, other = classifier._fitted().model.ids_as_they_came, classifier.other_
    own = [label for label in (*ids, other) if label and re.fullmatch(r"0|[1-9][0-9]{0,4}", label)]
    if set(ids) <= set(own):
        numbers = {label: int(label) for label in own}
    else:
        numbers = {label: number for number, label in enumerate(ids, 1)}
    if other:
        numbers.setdefault(other, next(code for code in (99, 999, 999_999) if code > max(numbers.values())))
    first = Codes(numbers, classifier.multi_label or sentiment, names[1], names[-1] * sentiment)
    return {name: Codes(numbers) for name in names[: 2 * top_k : 2]} | {names[0]: first}


def confidence_column(table: Table, labels: int) -> int | None:
    """The column of confidences that goes with a column of zsc's labels."""
    name = folded(table.columns[labels])
    found = table.matching(f"{name}_confidence") or table.matching(name.replace("predicted", "confidence"))
    return found[-1] if found and found[-1] != labels else None


def confidence_in(cell: Any) -> float | None:
    """The cell as a number from 0 to 1. A spreadsheet may have saved it with a decimal comma, or as a percentage."""
    text = folded(cell)
    with suppress(ValueError):
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
        return number if 0 <= number <= 1 else None
    return None


def _rounded(chance: float) -> float:
    # An example is known by its confidence of 1.
    return round(chance, 4) if chance < 0.9999 else 1.0 if chance == 1 else 0.9999


def _ranked(label: str, confidence: str, top_k: int, parents: bool) -> dict[str, type]:
    columns: dict[str, type] = {label: str, confidence: float}
    for rank in [*range(2, top_k + 1), *["parent"] * parents]:
        columns |= {f"{label}_{rank}": str, f"{confidence}_{rank}": float}
    return columns
