"""Searching, filtering and sorting the labelled rows."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from zsc.model.texts import normalised
from zsc.workspace.workspace import Workspace

PAGE_ROWS = 25
_CHARACTERS_SHOWN = 5000


class Search(BaseModel):
    """A row is found if its text has all the `words`. The `label` "" finds the rows that have none."""

    words: Annotated[str, Field(max_length=200)] = ""
    label: str | None = None
    below: float | None = None
    answered: bool = False
    sort: Literal["row", "text", "label", "confidence"] = "row"
    descending: bool = False
    page: Annotated[int, Field(ge=0)] = 0


def page_of(workspace: Workspace, search: Search) -> dict[str, Any]:
    source, predictions = workspace.source, workspace.predictions()
    rows: Sequence[int] = range(len(predictions))
    for word in set(normalised(search.words).casefold().split()):
        rows = [row for row in rows if word in source.folded[row]]
    if search.label is not None:
        rows = [row for row in rows if search.label in (predictions[row].labels or ("",))]
    if search.below is not None:
        rows = [row for row in rows if (predictions[row].confidence or 1) < search.below]
    if search.answered:
        rows = [row for row in rows if predictions[row].confidence == 1]
    keys: dict[str, Callable[[int], Any]] = {
        "row": int,
        "text": source.folded.__getitem__,
        "label": lambda row: (predictions[row].label or "").casefold(),
        # A blank row is neither the surest nor the least sure.
        "confidence": lambda row: predictions[row].confidence or (-1 if search.descending else 2),
    }
    rows = sorted(rows, key=keys[search.sort], reverse=search.descending)
    pages = max(1, -(-len(rows) // PAGE_ROWS))
    page = min(search.page, pages - 1)
    shown = [
        {**text_shown(workspace, row), "labels": predictions[row].labels, "confidence": predictions[row].confidence}
        for row in rows[page * PAGE_ROWS : (page + 1) * PAGE_ROWS]
    ]
    return {"found": len(rows), "page": page, "pages": pages, "rows": shown}


def text_shown(workspace: Workspace, row: int) -> dict[str, Any]:
    text = workspace.source.texts[row]
    return {"row": row, "text": text if len(text) <= _CHARACTERS_SHOWN else f"{text[:_CHARACTERS_SHOWN]}\u2026"}
