"""`zsc discover`."""

from pathlib import Path
from typing import Any

import click

import zsc
from zsc import notice
from zsc.cli import flags, inputs
from zsc.cli.display import one_line, print_json
from zsc.files.sheets.labels import check_labels_path
from zsc.runtime.shell import quoted

_TEXTS_SHOWN, _WIDTH = 3, 110


@click.command()
@click.argument("file", type=flags.PATH)
@flags.labels
@flags.number("--themes", "Find N themes. [default: what the texts suggest]")
@flags.file("-o --output", "Write any labels and the themes as a labels file.", metavar="FILE.toml")
@flags.overwrite
@flags.as_json
@flags.pipeline
@flags.settings
@flags.plugin
@flags.text("--teacher", "NAME", "Let this teacher name the themes. Setting chat.url implies chat.")
@flags.text("--about", "TEXT", "Tell the chat model what the texts are.")
@flags.other
@flags.number("--fit-rows", "Read at most N different texts. [default: 3000]")
@flags.seed
@flags.reading
@flags.machine
def discover(file: Path, **options: Any) -> None:
    """Propose classes for the texts in FILE. If you give labels, propose the themes that they miss."""
    labels, output = inputs.given_labels(options), options["output"]
    if output:
        check_labels_path(output, inputs.input_paths(file, options), overwrite=options["overwrite"])
    texts = inputs.open_texts(file, options)
    themes = zsc.discover(texts, labels, **inputs.keywords_for(zsc.discover, options))
    if output:
        zsc.write_labels([*(labels or ()), *(theme.label for theme in themes)], output, overwrite=options["overwrite"])

    if options["as_json"]:
        print_json([theme.to_dict() for theme in themes])
    else:
        _show(themes)
    if labels:
        notice("These are the themes farthest from your labels. Read their texts, as a label may still cover them.")
    if output:
        notice(
            f"Wrote {output}, which quotes some of your texts. Rename or delete themes there, and then give it to "
            f"zsc run as --labels-file {quoted(output)}."
        )
    else:
        notice("To use the themes as classes, add -o labels.toml.")


def _show(themes: list["zsc.Theme"]) -> None:
    for number, theme in enumerate(themes, 1):
        name = click.style(zsc.printable(theme.name), bold=True)
        click.echo(f"{number}. {name} ({theme.rows:,} row{'s' * (theme.rows != 1)})")
        lines = [f"Words: {', '.join(theme.words)}", *(f"- {text}" for text in theme.texts[:_TEXTS_SHOWN])]
        click.echo("".join(f"   {zsc.printable(one_line(line, _WIDTH))}\n" for line in lines))
