"""Sharing out the names after --sheet among the workbooks that a command reads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from zsc.errors import ZscError
from zsc.files.cells import folded, listed
from zsc.files.reading import sheet_titles


def sheet_for(file: Path, options: Mapping[str, Any], *, holds_the_texts: bool) -> str | None:
    """The first of the names that the workbook has. One given as FILE and as another input gives FILE that name."""
    names, main = options["sheets"], options["file"]
    if not names:
        return None
    inputs = [main, options.get("labels_file"), *options.get("examples", ()), *options.get("unlabelled", ())]
    titles = {path: sheet_titles(path) for path in inputs if path}
    everywhere = list(dict.fromkeys(title for own in titles.values() for title in own))
    if strays := [name for name in names if folded(name) not in map(folded, everywhere)]:
        # What a pipe holds shows only when it is read, which also refuses a wrong name.
        if not main or main.suffix:
            fix = f"Give --sheet one of: {listed(everywhere)}" if everywhere else "Leave out --sheet"
            raise ZscError(f"No input is a workbook with the sheet {strays[0]!r}. {fix}.")
        if holds_the_texts:
            return str(strays[0])
    own: list[str] = [name for name in names if folded(name) in map(folded, titles[file])]
    if not holds_the_texts and main and main.resolve() == file.resolve():
        own = own[1:]
    return own[0] if own else None
