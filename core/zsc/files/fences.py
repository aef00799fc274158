"""The Markdown fence that comes along when a table is copied from a chat or a README."""

import re
from collections.abc import Callable, Iterator

_OPENING = re.compile(r"\s*```+[\w-]*\s*")
_CLOSING = re.compile(r"\s*```+\s*")


def unfenced(lines: Iterator[str], unclosed: Callable[[], None]) -> Iterator[str]:
    """The lines, with a blank one in place of a fence around all of them, so that each keeps its number."""
    for line in lines:
        if _OPENING.fullmatch(line):
            yield "\n"
            break
        yield line
        if line.strip():
            yield from lines
            return
    else:
        return
    # A fence that more content follows is part of some text.
    held: list[str] = []
    for line in lines:
        if line.strip():
            yield from held
            held.clear()
        if held or _CLOSING.fullmatch(line):
            held.append(line)
        else:
            yield line
    if not held:
        unclosed()
