"""`zsc discover`."""

from pathlib import Path
from typing import Any

import click

import zsc
from zsc import notice
from zsc.cli import flags, inputs
from zsc.cli.display import one_line, print_json
from zsc.cli.saved_model import file_and_flags, loading
from zsc.files.sheets.labels import check_labels_path
from zsc.runtime.shell import command_line, quoted

_TEXTS_SHOWN, _WIDTH = 3, 110


@click.command()
@click.argument("file", type=flags.PATH)
@flags.labels
@flags.file("--model", "Find what is new to the model that `zsc run --save DIR` kept.", metavar="DIR")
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
    """Propose classes for the texts in FILE. If you give labels, propose the themes that they miss.

    With --model, name the groups of texts that are unlike those which the model has met.
    """
    labels, output = inputs.given_labels(options), options["output"]
    if output:
        check_labels_path(output, inputs.input_paths(file, options), overwrite=options["overwrite"])
    model = zsc.SavedModel(options["model"], **loading(options)) if options["model"] else None
    texts = inputs.open_texts(file, options, model)
    themes = zsc.discover(texts, labels, **inputs.keywords_for(zsc.discover, options | {"model": model}))
    if output:
        zsc.write_labels([*(labels or ()), *(theme.label for theme in themes)], output, overwrite=options["overwrite"])

    if options["as_json"]:
        print_json([theme.to_dict() for theme in themes])
    else:
        _show(themes)
    if labels and not model:
        notice("These are the themes farthest from your labels. Read their texts, as a label may still cover them.")
    if output:
        notice(
            f"Wrote {output}, which quotes some of your texts. Rename or delete themes there, and then give it to "
            f"zsc run{' --model' * bool(model)} as --labels-file {quoted(output)}."
        )
    elif model:
        words = [*file_and_flags(options | {"file": file}), "--model", str(options["model"]), "--label", themes[0].name]
        command = command_line(["run", *words, "--save", str(options["model"])])
        notice(f"If no class covers the first theme, add it, under this name or a better one: {command}")
    else:
        notice("To use the themes as classes, add -o labels.toml.")


def _show(themes: list["zsc.Theme"]) -> None:
    for number, theme in enumerate(themes, 1):
        name = click.style(zsc.printable(theme.name), bold=True)
        click.echo(f"{number}. {name} ({theme.rows:,} row{'s' * (theme.rows != 1)})")
        lines = [f"Words: {', '.join(theme.words)}", *(f"- {text}" for text in theme.texts[:_TEXTS_SHOWN])]
        click.echo("".join(f"   {zsc.printable(one_line(line, _WIDTH))}\n" for line in lines))
