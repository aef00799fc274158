"""Searching, filtering and sorting the labelled rows."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

import zsc
from zsc.analysis.estimates.codes import counted_for
from zsc.analysis.estimates.columns import is_missing
from zsc.analysis.metrics import NO_LABEL
from zsc.model.texts import normalised
from zsc.workspace.listening import listening
from zsc.workspace.question import Question
from zsc.workspace.steps import tables
from zsc.workspace.steps.asking import shown
from zsc.workspace.store import CHAT, CHECKED, TAUGHT
from zsc.workspace.waves import as_searched

PAGE_ROWS = 25
_CHARACTERS_IN_A_CELL = 300


class Search(BaseModel):
    """A row is found if its text has all the `words`. `by` and `value` name one of a table's groups."""

    words: Annotated[str, Field(max_length=200)] = ""
    label: str = ""
    by: str = ""
    value: str = ""
    show: Literal["", "0.8", "0.5", "answered"] = ""
    sort: Literal["row", "text", "label", "confidence"] = "row"
    descending: bool = False
    page: Annotated[int, Field(ge=0)] = 0
    only: int | None = None


def page_of(question: Question, search: Search) -> dict[str, Any]:
    corpus, predictions, said = question.corpus, question.predictions(), question.said(CHAT, TAUGHT, CHECKED)
    rows: Sequence[int] = tables.rows_in(question, search.by, search.value) if search.by else range(len(predictions))
    if search.only is not None:
        rows = [search.only] * (search.only in rows)
    for word in set(as_searched(normalised(search.words)).split()):
        rows = [row for row in rows if word in corpus.searched[row]]
    if search.label:
        rows = [row for row in rows if search.label in _counts_for(predictions[row].pairs)]
    if search.show == "answered":
        rows = [row for row in rows if predictions[row].confidence == 1]
    elif search.show:
        rows = [row for row in rows if (predictions[row].confidence or 1) < float(search.show)]
    keys: dict[str, Callable[[int], Any]] = {
        "row": int,
        "text": lambda row: corpus.searched[row],
        "label": lambda row: (predictions[row].label or "").casefold(),
        # A blank row is neither the surest nor the least sure.
        "confidence": lambda row: predictions[row].confidence or (-1 if search.descending else 2),
    }
    rows = sorted(rows, key=keys[search.sort], reverse=search.descending)
    pages = max(1, -(-len(rows) // PAGE_ROWS))
    page = min(search.page, pages - 1)

    def line(row: int) -> dict[str, Any]:
        part, given = corpus.part_at(row), said.get(corpus.keys[row])
        cells = [(name, own[row - part.start]) for name, own in part.wave.cells.items() if name not in part.columns]
        return {
            **shown(question, row),
            **{name: getattr(predictions[row], name) for name in ("labels", "sentiments", "passages", "confidence")},
            "answer": given and {name: getattr(given[0], name) for name in ("number", "kind", "author", "time")},
            "cells": [(name, cell[:_CHARACTERS_IN_A_CELL]) for name, cell in cells if not is_missing(cell.strip())],
        }

    found = list(map(line, rows[page * PAGE_ROWS : (page + 1) * PAGE_ROWS]))
    return {"found": len(rows), "page": page, "pages": pages, "rows": found}


def reasons(question: Question, row: int) -> dict[str, Any]:
    model: zsc.SavedModel = question.results().model
    with listening():
        return model.explain(question.corpus.text_at(row)).to_dict()


@lru_cache(maxsize=4096)
def _counts_for(labels: tuple[str, ...]) -> set[str]:
    """The labels and their parents, each alone and with its tone."""
    return {code for label in labels for code in counted_for(label, parents=True)} or {NO_LABEL}
