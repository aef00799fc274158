"""The Markdown fence that comes along when a table is copied from a chat or a README."""

import re
from collections.abc import Iterator
from itertools import chain

from zsc.contract.errors import ZscError

_OPENING = re.compile(r"\s*```+[\w-]*\s*")
_CLOSING = re.compile(r"\s*```+\s*")


def is_fence(line: str) -> bool:
    return bool(_OPENING.fullmatch(line))


def unfenced(lines: Iterator[str], name: str) -> Iterator[str]:
    """The lines, with a blank one in place of a fence around all of them, so that each keeps its number."""
    while (first := next(lines, "")).isspace():
        yield first
    if not is_fence(first):
        yield from chain(filter(None, [first]), lines)
        return
    yield "\n"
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
        raise ZscError(
            f"{name} begins with a Markdown fence (```) but does not end with one, so it may be cut short or "
            "have remarks below the table. Check its last lines, and keep only the table, without the fence."
        )
