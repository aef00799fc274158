"""`zsc.write_passages`: a table of quotations, with a line for each label of each row."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zsc.contract.errors import ZscError
from zsc.files.destination import check_destination
from zsc.files.formats.writing import write_table
from zsc.files.sheets.labelled import one_for_each, report_formulas
from zsc.files.spool import Spool
from zsc.files.table import Table
from zsc.files.texts import Texts, table_of

if TYPE_CHECKING:
    from zsc.model.decisions import Prediction

_COLUMNS: dict[str, type] = {"row": int, "label": str, "sentiment": str, "confidence": float, "passage": str}


def write_passages(
    texts: Texts,
    predictions: Iterable["Prediction"],
    file: Path | str,
    *,
    verbatim: bool = False,
    overwrite: bool = False,
) -> None:
    """Write the passage that speaks for each label of each row. The keywords are those of `write_labelled`."""
    path, source = Path(file), table_of(texts)
    check_destination(path, [source.path], overwrite=overwrite)
    lines = Spool(_lines(texts, one_for_each(texts, predictions)))
    table = Table(path.name, [], lambda: ([] for _ in lines), source.separator)
    report_formulas(write_table(path, table, _COLUMNS, lines, verbatim=verbatim, overwrite=overwrite))


def _lines(texts: Texts, predictions: Iterable["Prediction"]) -> Iterator[list[Any]]:
    for row, (one, cells) in enumerate(zip(predictions, zip(*texts.by_column(), strict=True), strict=True), 1):
        if one.labels and not one.passages:
            raise ZscError("The predictions have no passages. Make them with stream(texts, passages=True).")
        for label, tone, chance, passage in zip_longest(
            one.labels, one.sentiments, one.passage_confidences, one.passages
        ):
            yield [row, label, tone, round(chance, 4), _within_one(cells, passage)]


def _within_one(cells: Iterable[str], passage: str) -> str:
    """The cells were joined into one text. A passage that runs from one into the next keeps its longest part."""
    cells = list(filter(None, cells))
    start, parts = " ".join(cells).find(passage), []
    for cell in cells:
        parts.append(cell[max(start, 0) : max(start + len(passage), 0)].strip())
        start -= len(cell) + 1
    return max(parts, key=len) if len(cells) > 1 else passage
