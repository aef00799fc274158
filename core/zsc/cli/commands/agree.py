"""`zsc agree`."""

from pathlib import Path
from typing import Any

import click

import zsc
from zsc.cli import flags, inputs
from zsc.cli.display import print_json, print_table
from zsc.files.destination import check_destination
from zsc.runtime.console import counted


@click.command()
@click.argument("files", type=flags.PATH, metavar="SHEET...", nargs=-1, required=True)
@flags.as_json
@flags.file("-o --output", "Write the disputed rows to this file, such as disputed.xlsx.")
@flags.overwrite
@flags.text("--text-column text_columns", "NAME", f"Read the texts from this column. {flags.REPEAT}", multiple=True)
@flags.text("--sheet", "NAME", "Read this worksheet of each workbook.")
@flags.text("--encoding", "NAME", "Read the files that are not UTF-8 in this encoding, such as cp1252.")
@flags.quiet
def agree(files: tuple[Path, ...], **options: Any) -> None:
    """Measure how far people agree on the labels of the same texts.

    Give one sheet for each coder, with the columns `text` and `label`. An empty label is no answer.
    """
    if output := options["output"]:
        check_destination(output, files, overwrite=options["overwrite"])
    texts, answers = zsc.read_coders(*files, **inputs.keywords_for(zsc.read_coders, options))
    result = zsc.agree(answers)
    if output:
        zsc.write_disputed(texts, result, output, overwrite=options["overwrite"])
    if options["as_json"]:
        print_json(result.to_dict())
    else:
        _show(result)
    if left_out := len(texts) - result.rows:
        zsc.notice(f"Left out {counted(left_out, 'row')} that fewer than two coders answered.")
    if output:
        zsc.notice(f"Wrote {counted(len(result.disputed), 'disputed row')} to {output}.")
    if result.disputed:
        settle = "Type each row's right label in the column 'label', and give the file to `zsc run` as --examples."
        zsc.notice(f"Next: {settle}" if output else "To settle the disputed rows, add -o disputed.xlsx.")


def _show(result: "zsc.Agreement") -> None:
    click.echo(
        f"{len(result.coders)} coders share {counted(result.rows, 'row')}, and differ on {len(result.disputed):,}. "
        f"Two coders give the same answer {result.matching:.1%} of the time.\n\n"
        "Krippendorff's alpha: {:.3f} (95% interval: {:.3f} to {:.3f}).\n".format(*result.alpha)
        + f"{result.verdict}\n"
        "Alpha is 1 if coders always agree, and 0 if they agree no more than by chance.\n"
        "The usual bar is 0.8, or 0.667 for tentative conclusions.\n"
    )
    labels = [(label, "unknown" if alpha is None else f"{alpha:.3f}") for label, alpha in result.labels.items()]
    print_table(["class, least agreed first", "alpha"], labels, right=(1,))
    if len(result.coders) > 2:
        click.echo()
        coders = [(name, f"{coder.rows:,}", f"{coder.matching:.1%}") for name, coder in result.coders.items()]
        print_table(["coder", "shared rows", "same answer as another"], coders, right=(1, 2))
    click.echo()
