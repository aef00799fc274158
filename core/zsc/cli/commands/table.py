"""`zsc table`."""

from collections.abc import Mapping
from typing import Any

import click

import zsc
from zsc.cli import flags, inputs
from zsc.cli.commands.audit import as_cells, census
from zsc.cli.display import one_line, print_json, print_table
from zsc.files.destination import check_destination
from zsc.runtime.console import printable, terminal

_MOST_GROUPS_SHOWN = 24
_LONGEST_NAME = 40


@click.command()
@click.argument("files", type=flags.PATH, metavar="LABELLED...", nargs=-1, required=True)
@flags.text("--column", "NAME", "Count this column of labels, if LABELLED has several.")
@flags.file("--checked", f"Read a sample that you filled in. {flags.REPEAT}", multiple=True)
@flags.text(
    "--by",
    "COLUMN",
    f"Compare the groups in this column. site+file compares the waves within each site. {flags.REPEAT}",
    multiple=True,
)
@flags.text("--period", "NAME", "Group dates by month, quarter or year. [default: month]")
@flags.text("--weight", "COLUMN", "Weight the rows by this column.")
@flags.text("--score", "COLUMN", "Estimate each topic's effect on this rating.")
@census
@flags.as_json
@flags.file("-o --output", "Write a workbook (.xlsx) or a web page (.html).")
@flags.overwrite
@flags.file("--passages", "Quote from this table of passages. Give one for each file.", multiple=True)
@flags.text("--text-column text_columns", "NAME", "Quote from this column.", multiple=True)
@flags.switch("--same-classes", "Say that the waves have the same classes, though one lacks a common class.")
@flags.text("--sheet", "NAME", "Read this worksheet of LABELLED.")
@flags.text("--encoding", "NAME", "Read LABELLED in this encoding, such as cp1252.")
@flags.encoding_of("checked")
@flags.quiet
def table(files: tuple[Any, ...], **options: Any) -> None:
    """Give the shares in labelled files, with tested differences. Several files are waves."""
    if output := options["output"]:
        check_destination(output, [*files, *options["checked"], *options["passages"]], overwrite=options["overwrite"])
    result = zsc.tabulate_files(*files, **inputs.keywords_for(zsc.tabulate_files, options))
    if output:
        result.write(output, overwrite=options["overwrite"])
    if options["as_json"]:
        print_json(result.to_dict())
        for note in filter(None, [*result.notes, result.about_drivers]):
            zsc.notice(note, always=not result.checked and note == result.notes[0])
    else:
        _show(result)
    if output:
        zsc.notice(f"Wrote {output}.")
    if not result.checked:
        zsc.notice("To correct the shares, check rows of each file from `zsc audit --draw`, and add --checked.")


def _show(result: "zsc.Tabulation") -> None:
    _say(*result.notes)
    corrected, tones = bool(result.checked), result.tones
    rows = [
        [_name(result, label), *as_cells(result.shares[label]), *[f"{result.uncorrected[label]:.1%}"] * corrected]
        + [f"{share:.1%}" for share in tones.get(label, ())]
        for label in result.classes
    ]
    headings = ["class", "share", "95% interval", *["uncorrected"] * corrected]
    print_table(headings + [*zsc.TONES] * bool(tones), rows, right=range(1, 7))
    for by, groups in result.by.items():
        click.echo()
        if len(groups) > _MOST_GROUPS_SHOWN:
            click.echo(printable(f"By {by}, there are {len(groups)} groups. To see them, use -o or --json."))
        else:
            _show_groups(result, by, groups)
    if result.by:
        click.echo()
        _say(result.key)
        click.echo(printable("\n".join(result.findings)))
    if result.about_drivers:
        click.echo()
        _say(result.about_drivers)
        effects = [
            (label, "unknown", "") if small else (label, f"{effect[0]:+.2f}", "{1:+.2f} to {2:+.2f}".format(*effect))
            for label, effect, small in result.drivers
        ]
        print_table(["topic", "effect", "95% interval"], effects, right=(1, 2))


def _show_groups(result: "zsc.Tabulation", by: str, groups: Mapping[str, Any]) -> None:
    """The groups stand side by side, as many at a time as fit. A tone is shown only if it is starred."""
    shown = {*result.classes, *(label for own, _, label in result.starred if own == by)}
    labels = [label for label in result.shares if label in shown]
    names = [
        f"by {one_line(by, _LONGEST_NAME)}",
        "rows",
        *["checked"] * bool(result.checked),
        *(_name(result, label) for label in labels),
    ]
    blocks: list[list[list[str]]] = [[names]]
    for value, group in groups.items():
        counts = [f"{group.rows:,}", *[f"{group.checked:,}"] * bool(result.checked)]
        column = [one_line(value, _LONGEST_NAME) + " (small)" * group.small, *counts]
        for label in labels:
            estimate, low, high = group.shares[label]
            star = "*" if (by, value, label) in result.starred else " "
            column.append(f"{estimate:.1%}{star}{f'({100 * low:.0f}-{100 * high:.0f})':>8}")
        if len(blocks[-1]) > 1 and sum(max(map(len, one)) + 2 for one in [*blocks[-1], column]) > terminal().width:
            blocks.append([names])
        blocks[-1].append(column)
    for at, block in enumerate(blocks):
        click.echo("\n" * bool(at), nl=False)
        headings, *rows = zip(*block, strict=True)
        print_table(headings, rows, right=range(1, len(block)))


def _name(result: "zsc.Tabulation", label: str) -> str:
    depth, name = result.outline(label)
    return "  " * depth + one_line(name, _LONGEST_NAME)


def _say(*paragraphs: str) -> None:
    if text := "\n".join(filter(None, paragraphs)):
        click.echo(printable(text) + "\n")
