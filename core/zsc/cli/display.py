"""Tables and figures for the terminal."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import click

from zsc.runtime.console import printable, terminal

_BAR_WIDTH = 24


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[Any]], *, right: Sequence[int] = (), stderr: bool = False
) -> None:
    """The columns in `right` are aligned right."""
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for column, heading in enumerate(headings):
        table.add_column(Text(printable(heading)), justify="right" if column in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = terminal(stderr=stderr)
    # In a file or a pipe, a row stays on one line.
    lines = console.render_lines(
        table, console.options.update_width(console.width if console.is_terminal else 1000), pad=False
    )
    for line in lines:
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text, soft_wrap=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def bar(share: float) -> str:
    return ("\u2588" if terminal().encoding.startswith("utf") else "#") * round(_BAR_WIDTH * share)


def one_line(text: str, width: int) -> str:
    text = " ".join(text[: 10 * width].split())
    return text if len(text) <= width else f"{text[: width - 3]}..."


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
