"""The options that several commands share."""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from zsc.contract.errors import ZscError
from zsc.files.formats import FORMATS
from zsc.parts.options import Typed

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, allow_dash=True)


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _settings(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, Typed]:
    settings = {}
    for setting in given:
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise ZscError(f"--set {setting!r} is not KEY=VALUE. Write it as in --set nearest.keep=30.")
        if value.startswith(('"', "'")):
            # Quoted as in a recipe file, unless the quote is only the first character of a template.
            with suppress(tomllib.TOMLDecodeError):
                value = tomllib.loads(f"value = {value}")["value"]
        settings[key.strip()] = Typed(value)
    return settings


def _negated(_context: click.Context, _parameter: click.Parameter, given: bool) -> bool:
    # What `flag_value=False` does differs between click's releases.
    return not given


labels = _together(
    click.option(
        "--labels", "label_list", metavar="A,B,C", multiple=True,
        help="The classes' names, with commas between them. Put a name that has a comma in double quotes.",
    ),
    click.option("--label", "single_labels", metavar="NAME", multiple=True, help="One class, never split. Repeatable."),
    click.option("--labels-file", type=PATH, help="The classes: a .txt with one a line, a .toml, or a sheet."),
)  # fmt: skip
plugin = click.option(
    "--plugin", "plugins", type=PATH, metavar="FILE.py", multiple=True, help="Load a plugin from one file. Repeatable."
)
settings = click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, callback=_settings,
    help="Change a stage or a part's option, as in clusterer=kmeans or nearest.keep=30. Repeatable.",
)  # fmt: skip
pipeline = click.option("--pipeline", metavar="NAME|FILE.toml", help="The method; see `zsc pipelines`. [default: auto]")
fitting = _together(
    click.option("--knowledge", metavar="SOURCE", multiple=True, help="Where more label words come from. Repeatable."),
    click.option("--about", metavar="TEXT", help="Tell a chat model what the texts are and what the labels mean."),
    click.option("--examples", type=PATH, multiple=True, help="A table with the columns text and label. Repeatable."),
    click.option(
        "--examples-column", metavar="NAME", help="The column of --examples that has the labels, if it is not `label`."
    ),
    click.option("--unlabelled", type=PATH, multiple=True, help="More texts to learn from. Repeatable."),
    click.option("--balanced", is_flag=True, help="The classes are about equally common."),
    click.option("--fit-rows", type=click.IntRange(1), metavar="N", help="Fit on at most N texts. [default: 20000]"),
    click.option("--seed", type=click.IntRange(0), metavar="N", help="Decides all that is random. [default: 0]"),
)
other = click.option(
    "--other", metavar="LABEL", help="Give this label to a row that fits none. It is never read as a topic."
)
decisions = _together(
    click.option("--multi-label", is_flag=True, help="Give a row every label that fits, joined by |."),
    click.option("--abstain", is_flag=True, help="Give no label to a row that fits none."),
    other,
    click.option(
        "--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="Withhold answers less sure than P."
    ),
)
reading = _together(
    click.option(
        "--text-column", "text_columns", metavar="NAME", multiple=True, help="Where the texts are. Several are joined."
    ),
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        metavar="NAME",
        help=f"The format of FILE, where its name does not say: {', '.join(FORMATS[:-1])}, or lines for a text a line.",
    ),
    click.option("--encoding", metavar="NAME", help="The encoding of FILE, such as cp1252, if it is not UTF-8."),
    click.option("--no-header", is_flag=True, help="FILE has no header, so its first row gets a label too."),
    click.option(
        "--header-rows", type=click.IntRange(0), metavar="N", help="The header of FILE has N rows, which get no label."
    ),
    click.option("--sheet", "sheets", metavar="NAME", multiple=True, help="The worksheet to read. One an input."),
)
report = click.option("--report", type=PATH, metavar="FILE.html", help="Write a report to open in a browser.")
writing = _together(
    click.option("-o", "--output", type=PATH, help="The file to write: .csv, .tsv, .xlsx, .json, .jsonl or .parquet."),
    click.option(
        "--output-column", metavar="NAME", help="Name the new columns NAME and NAME_confidence, for a second question."
    ),
    click.option("--verbatim", is_flag=True, help="In CSV and TSV, leave cells that look like formulas as they are."),
    click.option(
        "--top-k", type=click.IntRange(1), default=1, metavar="N", help="Give the N best labels, with their scores."
    ),
    report,
    click.option("--review", type=PATH, help="Write the rows most worth checking, in a form that --examples reads."),
    click.option("--review-rows", type=click.IntRange(1), default=20, metavar="N", show_default=True, help="How many."),
    click.option(
        "--sample", type=click.IntRange(1), metavar="N", help="Label N random rows, and estimate the full run's time."
    ),
)
machine = _together(
    click.option("--device", metavar="NAME", help="cpu, cuda, cuda:N or mps. [default: the best there is]"),
    click.option("--no-cache", "cache", is_flag=True, callback=_negated, help="Keep no vectors on disk."),
    click.option("-q", "--quiet", "progress", is_flag=True, callback=_negated, help="Show only warnings and errors."),
)
cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Label on the dask.distributed cluster with this scheduler."
)
