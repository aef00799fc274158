"""The shares with their intervals, by wave and by the user's other columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

import numpy as np

import zsc
from zsc.analysis.estimates.codes import Codes
from zsc.analysis.estimates.columns import is_missing
from zsc.model.labels.checking import SEPARATOR
from zsc.tables.comparing import WAVES
from zsc.tables.origin import Origin, Quotation
from zsc.workspace.listening import for_the_page, listening
from zsc.workspace.question import Question
from zsc.workspace.steps.checking import checked_rows, samples
from zsc.workspace.waves import Corpus

_CELLS_READ, _CHARACTERS_IN_A_VALUE = 200, 60
_NUMBER = re.compile(r"[-+\d\s.,]+")


@dataclass(frozen=True)
class Layout:
    """It holds for all of a project's questions. With `cross`, the waves are compared within each group."""

    by: tuple[str, ...] = ()
    weight: str | None = None
    score: str | None = None
    period: Literal["month", "quarter", "year"] = "month"
    census: bool = False
    cross: bool = False

    @property
    def columns(self) -> list[str]:
        return [name for name in (*self.by, self.weight, self.score) if name]


def layout_of(question: Question) -> Layout:
    stored = question.log.store.get("table", {})
    return Layout(**stored | {"by": tuple(stored.get("by", ()))})


def lay_out(question: Question, layout: Layout) -> None:
    question.log.store.put("table", vars(layout))


def version(question: Question) -> str:
    """It changes whenever a label or a figure may have."""
    facts, log = question.results().facts, question.log
    # Two files with the same texts may differ in their other columns.
    files = [(part.wave.number, part.wave.name, part.wave.reading) for part in question.corpus.parts]
    return repr(
        [facts.basis, facts.learnt, facts.waves, files, len(log.every()), len(log.undone()), log.get("sample sizes")]
    )


def tabulation(question: Question, layout: Layout, corrected: bool = True) -> tuple["zsc.Tabulation", list[str]]:
    """The table, and any warnings."""
    return _tabulated(question, layout, corrected, version(question))


@lru_cache(maxsize=2)
def _tabulated(question: Question, layout: Layout, corrected: bool, _: str) -> tuple["zsc.Tabulation", list[str]]:
    corpus, checked = question.corpus, checked_rows(question) if corrected else {}
    # The checks correct zsc's own answers. People's answers, on rows that may have been checked, would bias that.
    predictions = question.own_predictions(checked) if checked else question.predictions()
    by = {name: _cells(corpus, name) for name in layout.by}
    if len(corpus.parts) > 1:
        by = {WAVES: [part.wave.name for part in corpus.parts for _ in part.rows]} | by
    crossed = [(name, WAVES) for name in layout.by if layout.cross and len(corpus.parts) > 1]
    try:
        with listening() as heard:
            table = zsc.tabulate(
                [one.pairs for one in predictions],
                list(map(checked.get, range(len(predictions)))) if checked else None,
                [one.confidence for one in predictions],
                by,
                weight=_Numbers(corpus, layout.weight) if layout.weight else None,
                score=_Numbers(corpus, layout.score) if layout.score else None,
                census=layout.census,
                cross=crossed,
                period=layout.period,
            )
    except zsc.ZscError as error:
        raise zsc.ZscError(re.sub(r"^Row ([\d,]+)", lambda row: _place(corpus, row[1]), for_the_page(error))) from error
    return table, list(map(for_the_page, heard.warnings))


def changes(question: Question) -> dict[str, Any]:
    """The waves' shares. Corrected, those of a wave with no checks could be anything, and would show no change."""
    return figures(question, plain=True, corrected=all(one.counted for one in samples(question)))


def figures(question: Question, plain: bool = False, corrected: bool = True) -> dict[str, Any]:
    """A `plain` table has only the waves. Lists stand for objects, whose keys a browser would sort if numbers."""
    layout = Layout() if plain else layout_of(question)
    found: dict[str, Any] = {} if plain else {"layout": vars(layout), **_columns(question)}
    try:
        table, warnings = tabulation(question, layout, corrected)
    except zsc.ZscError as error:
        return found | {"problem": for_the_page(error)}
    tones, starred, classes = table.tones, table.starred, table.classes
    labels = [one for one in table.shares if one in classes or one in {label for _, _, label in starred}]
    return found | {
        **{name: getattr(table, name) for name in ("rows", "checked", "accuracy", "notes", "key", "about_drivers")},
        "findings": table.findings if table.by else [],
        "warnings": warnings,
        "shares": [
            {"label": one, "outline": table.outline(one), "share": table.shares[one], "tones": tones.get(one)}
            | {"uncorrected": table.uncorrected[one], "is_class": one in classes}
            for one in labels
        ],
        "by": [
            {
                "name": by,
                "is_trend": table.workings.breakdowns[by].is_trend,
                "groups": [
                    {"value": value, "rows": group.rows, "small": group.small}
                    | {"shares": [(*group.shares[one], (by, value, one) in starred) for one in labels]}
                    for value, group in groups.items()
                ],
            }
            for by, groups in table.by.items()
        ],
        "drivers": table.drivers,
    }


def rows_in(question: Question, by: str, value: str) -> list[int]:
    workings = tabulation(question, Layout() if by == WAVES else layout_of(question))[0].workings
    if by not in workings.breakdowns or value not in (grouping := workings.breakdowns[by].grouping).names:
        raise zsc.ZscError("The table has changed, perhaps in another tab. Please choose the figure again.")
    return [int(row) for row in workings.rows.kept[grouping.of_rows == grouping.names.index(value)]]


def for_writing(question: Question) -> "zsc.Tabulation":
    """The table with all the files' columns, and with people's answers in its rows and quotations."""
    table, corpus = tabulation(question, layout_of(question))[0], question.corpus
    predictions, workings = question.predictions(), table.workings
    names = list(dict.fromkeys(name for part in corpus.parts for name in part.wave.fields))

    def rows() -> Iterator[Sequence[str]]:
        waves = (part.wave.name for part in corpus.parts for _ in part.rows)
        labels = (SEPARATOR.join(one.pairs) for one in predictions)
        return zip(waves, *(_cells(corpus, name) for name in names), labels, strict=True)

    passages = [
        Quotation(row, *one)
        for row, own in enumerate(predictions)
        for one in zip(own.pairs, own.passage_confidences, own.passages, strict=False)
    ]
    origin = Origin([WAVES, *names, f"{question.name} label"], rows, lambda: corpus.texts, passages)
    final = [frozenset(predictions[row].pairs) for row in workings.rows.kept]
    answers = {answer: at for at, answer in enumerate(dict.fromkeys([*workings.rows.answers, *final]))}
    given = replace(workings.rows, answers=list(answers), given=np.array([answers[one] for one in final]))
    return replace(
        table, workings=replace(workings, origin=origin, rows=given, codes=Codes(list(answers), parents=True))
    )


def _cells(corpus: Corpus, name: str) -> list[str]:
    """They are empty in a wave that lacks the column."""
    found: list[str] = []
    for wave in (part.wave for part in corpus.parts):
        found += wave.cells[own] if (own := wave.column(name)) else [""] * wave.rows
    return found


class _Numbers(list[Any]):
    """Cells under the `name` of their column, which `tabulate` reads as it does a Series's."""

    def __init__(self, corpus: Corpus, name: str) -> None:
        super().__init__(map(_number, _cells(corpus, name)))
        self.name = name


def _number(cell: str) -> Any:
    """A cell from SPSS may show the label of its number."""
    return cell and getattr(cell, "code", cell)


def _place(corpus: Corpus, number: str) -> str:
    part = corpus.part_at(row := int(number.replace(",", "")) - 1)
    return f"Row {row - part.start + 1:,} of {part.wave.name}"


def _columns(question: Question) -> dict[str, list[str]]:
    """Those that could group the rows, and those that hold numbers."""
    groups, numbers = {}, {}
    for part in question.corpus.parts:
        for name, cells in part.wave.cells.items():
            first = [cell for cell in cells[:_CELLS_READ] if not is_missing(cell)]
            if name not in (*part.columns, WAVES) and first and max(map(len, first)) <= _CHARACTERS_IN_A_VALUE:
                groups[name] = True
                numbers[name] = all(
                    _NUMBER.fullmatch(str(_number(one))) and "-" not in str(_number(one))[1:] for one in first
                )
    return {"columns": list(groups), "numbers": [name for name in numbers if numbers[name]]}
