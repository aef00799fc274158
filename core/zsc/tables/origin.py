"""Where a table's rows came from: what it needs to name a row, to quote one, and to write them all again."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from zsc.analysis.estimates.columns import Place, row_number


class Quotation(NamedTuple):
    """A text, or a passage of one, that has a label. `position` counts the rows of all waves from 0."""

    position: int
    label: str
    confidence: float
    text: str


@dataclass(frozen=True)
class Origin:
    """The functions are called only when a file is written. `passages` take the place of the whole `texts`."""

    columns: Sequence[str]
    rows: Callable[[], Iterable[Sequence[Any]]]
    texts: Callable[[], Iterable[str]]
    passages: Sequence[Quotation] = ()
    place: Place = row_number
    title: str = "Labelled texts"
    paths: Sequence[Path] = ()
