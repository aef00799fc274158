"""Sharing out the names after --sheet among the workbooks that a command reads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from zsc.contract.errors import ZscError
from zsc.files.cells import folded, listed
from zsc.files.formats.reading import sheet_titles

Use: TypeAlias = tuple[str, int]
"""The option that gave a file, and the file's place among that option's."""


def sheets_by_use(options: Mapping[str, Any]) -> dict[Use, str]:
    """Each use of a workbook takes the next of the names that the workbook has."""
    paths: dict[Use, Path] = {(name, 0): options[name] for name in ("file", "labels_file") if options.get(name)}
    for name in ("examples", "unlabelled"):
        paths |= {(name, place): path for place, path in enumerate(options.get(name, ()))}
    names = options["sheets"]
    sheets: dict[Use, str] = {}
    for book in dict.fromkeys(path.resolve() for path in paths.values()):
        uses = [use for use, path in paths.items() if path.resolve() == book]
        titles = sheet_titles(paths[uses[0]]) if names or len(uses) > 1 else []
        own = [name for name in names if folded(name) in map(folded, titles)]
        if len(titles) > 1 and len(uses) > max(len(own), 1):
            raise ZscError(
                f"{paths[uses[0]]} is given {len(uses)} times, and has the sheets {listed(titles)}. Give --sheet once "
                "for each, in this order: the texts, the labels, the examples, the unlabelled texts."
            )
        sheets |= dict(zip(uses, own, strict=False))

    unused = [name for name in names if name not in sheets.values()]
    # What a pipe holds shows only when it is read, which also refuses a wrong name.
    if unused and options["file"] and not options["file"].suffix:
        sheets["file", 0] = unused.pop(0)
    if unused:
        raise _unused(unused[0], [title for path in paths.values() for title in sheet_titles(path)])
    return sheets


def _unused(name: str, titles: list[str]) -> ZscError:
    if folded(name) in map(folded, titles):
        return ZscError(f"No input is left to read the sheet {name!r}: each reads one sheet. Leave out that --sheet.")
    fix = f"Give --sheet one of: {listed(dict.fromkeys(titles))}" if titles else "Leave out --sheet"
    return ZscError(f"No input is a workbook with the sheet {name!r}. {fix}.")
