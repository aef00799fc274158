"""The options that several commands share."""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from zsc.contract.errors import ZscError
from zsc.files.formats.detection import FORMATS
from zsc.parts.options import Typed

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, allow_dash=True)


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _settings(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for setting in given:
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise ZscError(f"--set {setting!r} is not KEY=VALUE. Write it as in --set nearest.keep=30.")
        settings[key.strip()] = Typed(value)
        if value.startswith(('"', "'")):
            # Quoted as in a recipe file, commas and all, unless the quote is only the first character of a template.
            with suppress(ValueError, RecursionError):
                [settings[key.strip()]] = tomllib.loads(f"value = {value}").values()
    return settings


def _negated(_context: click.Context, _parameter: click.Parameter, given: bool) -> bool:
    # What `flag_value=False` does differs between click's releases.
    return not given


def encoding_of(name: str, what: str) -> Callable[[F], F]:
    """Files come from different programs, so each has an option of its own."""
    return click.option(f"--{name}-encoding", metavar="NAME", help=f"Read {what} in this encoding, such as cp1252.")


labels = _together(
    click.option(
        "--labels",
        "label_list",
        metavar="A,B,C",
        multiple=True,
        help="Name the classes, with commas between them. Put a name that has a comma in double quotes.",
    ),
    click.option(
        "--label",
        "single_labels",
        metavar="NAME",
        multiple=True,
        help="Name one class, which may have commas. Repeat the option for each.",
    ),
    click.option(
        "--labels-file",
        type=PATH,
        help="Read the classes from a text file with one on each line, a table, or a TOML file.",
    ),
    encoding_of("labels", "--labels-file"),
)
plugin = click.option(
    "--plugin",
    "plugins",
    type=PATH,
    metavar="FILE.py",
    multiple=True,
    help="Load a plugin from a Python file. You can repeat this option.",
)
settings = click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_settings,
    help="Change a stage or a part's option, as in clusterer=kmeans or nearest.keep=30. You can repeat this option.",
)
pipeline = click.option(
    "--pipeline",
    metavar="NAME|FILE.toml",
    help="Choose the method. `zsc pipelines` lists them. [default: auto, or multilingual for other languages]",
)
seed = click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="Set the number that decides every random choice. [default: 0]"
)
fitting = _together(
    click.option(
        "--knowledge",
        metavar="SOURCE",
        multiple=True,
        help="Get more words for the classes from this source. You can repeat this option.",
    ),
    click.option(
        "--about",
        metavar="TEXT",
        help="Tell a chat model what the texts are and what the labels mean. For the labels yes,no, give the question.",
    ),
    click.option(
        "--scale/--no-scale",
        default=None,
        help="Say whether the labels are the steps of one scale, with the lowest first. "
        "[default: zsc recognises the usual scales]",
    ),
    click.option(
        "--examples",
        type=PATH,
        multiple=True,
        help="Learn from a table with the columns `text` and `label`, or from an output that you corrected. "
        "You can repeat this option.",
    ),
    click.option("--examples-column", metavar="NAME", help="Take the labels of --examples from this column."),
    encoding_of("examples", "--examples"),
    click.option(
        "--unlabelled",
        type=PATH,
        multiple=True,
        help="Learn from the texts of this file too, without labelling them. You can repeat this option.",
    ),
    encoding_of("unlabelled", "--unlabelled"),
    click.option("--balanced", is_flag=True, help="Say that the classes are about equally common."),
    click.option(
        "--fit-rows", type=click.IntRange(1), metavar="N", help="Fit on at most N unlabelled texts. [default: 20000]"
    ),
    seed,
)
other = click.option(
    "--other", metavar="LABEL", help="Give this label to a row that fits none. It is never read as a topic."
)
thorough = click.option(
    "--thorough", is_flag=True, help="Have the full pipeline read every row, however large the file."
)
decisions = _together(
    click.option("--multi-label", is_flag=True, help="Give a row every label that fits, joined by |."),
    click.option("--abstain", is_flag=True, help="Give no label to a row that fits none."),
    other,
    click.option("--parents", is_flag=True, help="For labels written Parent > Child, also give each row's parent."),
    click.option(
        "--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="Withhold answers less sure than P."
    ),
)
reading = _together(
    click.option(
        "--text-column",
        "text_columns",
        metavar="NAME",
        multiple=True,
        help="Read the texts from this column, or from a nested key such as fields.body. "
        "Repeat the option to join several.",
    ),
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        metavar="NAME",
        help=f"Read FILE as {', '.join(FORMATS[:-1])} or lines, which means one text on each line.",
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        help="Read FILE in this encoding, such as cp1252. It does not apply to any other file.",
    ),
    click.option(
        "--no-header", is_flag=True, help="Say that FILE has no header, so that its first row gets a label too."
    ),
    click.option(
        "--header-rows",
        type=click.IntRange(0),
        metavar="N",
        help="Say that the header of FILE has N rows, which get no label.",
    ),
    click.option(
        "--sheet",
        "sheets",
        metavar="NAME",
        multiple=True,
        help="Read this worksheet. Repeat the option if several inputs are workbooks.",
    ),
)
overwrite = click.option(
    "--overwrite", is_flag=True, help="Replace an output file even if it has been edited or zsc did not write it."
)
report = click.option("--report", type=PATH, metavar="FILE.html", help="Write a report to open in a browser.")
writing = _together(
    click.option(
        "-o",
        "--output",
        type=PATH,
        help="Write the labelled rows to this .csv, .tsv, .xlsx, .json, .jsonl or .parquet file.",
    ),
    click.option(
        "--output-column",
        metavar="NAME",
        help="Name the new columns NAME and NAME_confidence, in place of `predicted` and `confidence`.",
    ),
    click.option("--verbatim", is_flag=True, help="In CSV and TSV, leave cells that look like formulas as they are."),
    click.option(
        "--top-k", type=click.IntRange(1), default=1, metavar="N", help="Give the N best labels, with their scores."
    ),
    report,
    click.option("--review", type=PATH, help="Write the rows most worth checking, in a form that --examples reads."),
    click.option(
        "--review-rows",
        type=click.IntRange(1),
        default=20,
        metavar="N",
        show_default=True,
        help="Write this many rows to --review.",
    ),
    overwrite,
    click.option(
        "--sample", type=click.IntRange(1), metavar="N", help="Label N random rows, and estimate the full run's time."
    ),
)
quiet = click.option(
    "-q", "--quiet", "progress", is_flag=True, callback=_negated, help="Show only warnings and errors."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON. Any shares run from 0 to 1.")
device = click.option("--device", metavar="NAME", help="Run on cpu, cuda, cuda:N or mps. [default: the best there is]")
machine = _together(
    device,
    click.option("--no-cache", "cache", is_flag=True, callback=_negated, help="Keep no vectors on disk."),
    quiet,
)
cluster = click.option(
    "--cluster",
    metavar="ADDRESS",
    help="Label the texts on the dask.distributed cluster whose scheduler has this address.",
)
