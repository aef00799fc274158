"""The kinds of option, and the options that several commands share.

A name such as "-q --quiet progress" gives an option's flags, and then its name in Python if that differs.
"""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from zsc.contract.errors import ZscError
from zsc.files.formats.detection import FORMATS
from zsc.parts.options import Typed
from zsc.runtime.session import Session

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, allow_dash=True)
REPEAT = "You can repeat this option."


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


def file(name: str, help: str, **more: Any) -> Callable[[F], F]:
    return click.option(*name.split(), type=PATH, help=help, **more)


def text(name: str, metavar: str, help: str, **more: Any) -> Callable[[F], F]:
    return click.option(*name.split(), metavar=metavar, help=help, **more)


def number(name: str, help: str, least: int = 1, **more: Any) -> Callable[[F], F]:
    return click.option(name, type=click.IntRange(least), metavar="N", help=help, **more)


def switch(name: str, help: str, **more: Any) -> Callable[[F], F]:
    return click.option(*name.split(), is_flag=True, help=help, **more)


def encoding_of(name: str) -> Callable[[F], F]:
    """Files come from different programs, so each has an option of its own."""
    what = "--labels-file" if name == "labels" else f"--{name}"
    return text(f"--{name}-encoding", "NAME", f"Read {what} in this encoding, such as cp1252.")


def quiet(command: Callable[..., None]) -> Callable[..., None]:
    """The whole command runs in one session, which honours --quiet and gathers the warnings for the report."""

    @wraps(command)
    def in_session(**options: Any) -> None:
        with Session(progress=options["progress"]).active():
            command(**options)

    return switch("-q --quiet progress", "Show only warnings and errors.", callback=_negated)(in_session)


labels = _together(
    text(
        "--labels label_list",
        "A,B,C",
        "Name the classes, with commas between them. Put a name that has a comma in double quotes.",
        multiple=True,
    ),
    text(
        "--label single_labels",
        "NAME",
        "Name one class, which may have commas. Repeat the option for each.",
        multiple=True,
    ),
    file("--labels-file", "Read the classes from a text file with one on each line, a table, or a TOML file."),
    encoding_of("labels"),
)
model = file("--model", "Start from the model that `zsc run --save DIR` kept.", metavar="DIR")
questions = text(
    "--question questions",
    "COLUMN[=FILE]",
    f"Label this column by itself, into COLUMN_predicted. A labels file gives it classes of its own. {REPEAT}",
    multiple=True,
)
plugin = file("--plugin plugins", f"Load a plugin from a Python file. {REPEAT}", metavar="FILE.py", multiple=True)
settings = text(
    "--set settings",
    "KEY=VALUE",
    f"Change a stage or a part's option, as in clusterer=kmeans or nearest.keep=30. {REPEAT}",
    multiple=True,
    callback=_settings,
)
pipeline = text(
    "--pipeline",
    "NAME|FILE.toml",
    "Choose the method. `zsc pipelines` lists them. [default: auto, or multilingual for other languages]",
)
seed = number("--seed", "Set the number that decides every random choice. [default: 0]", least=0)
fitting = _together(
    text("--knowledge", "SOURCE", f"Get more words for the classes from this source. {REPEAT}", multiple=True),
    text(
        "--about",
        "TEXT",
        "Tell a chat model what the texts are and what the labels mean. For the labels yes,no, give the question.",
    ),
    file(
        "--reply replies", f"Learn from a chat's reply to `zsc prompt`, saved as a text file. {REPEAT}", multiple=True
    ),
    switch(
        "--scale/--no-scale",
        "Say whether the labels are the steps of one scale, with the lowest first. "
        "[default: zsc recognises the usual scales]",
        default=None,
    ),
    file(
        "--examples",
        f"Learn from a table with the columns `text` and `label`, or from an output that you corrected. {REPEAT}",
        multiple=True,
    ),
    text("--examples-column", "NAME", "Take the labels of --examples from this column."),
    encoding_of("examples"),
    file("--unlabelled", f"Learn from the texts of this file too, without labelling them. {REPEAT}", multiple=True),
    encoding_of("unlabelled"),
    switch("--balanced", "Say that the classes are about equally common."),
    number("--fit-rows", "Fit on at most N unlabelled texts. [default: 20000]"),
    seed,
)
answers = _together(
    file(
        "--answers",
        "Keep each of the teacher's answers in this table. A text that is there is not asked about again.",
        metavar="FILE",
    ),
    encoding_of("answers"),
)
teaching = _together(
    text(
        "--teacher",
        "PART|PIPELINE",
        "Who labels a few rows for zsc to learn from: ask (you), chat (a chat model), or a pipeline such as nli.",
    ),
    number("--teacher-rows", "Ask the teacher about at most N texts. [default: 200]"),
    answers,
)
other = text("--other", "LABEL", "Give this label to a row that fits none. It is never read as a topic.")
thorough = switch("--thorough", "Have the full pipeline read every row, however large the file.")
decisions = _together(
    switch("--multi-label", "Give a row every label that fits, joined by |."),
    switch("--sentiment", "Give a row every topic that fits, and the tone of each: negative, neutral or positive."),
    switch("--abstain", "Give no label to a row that fits none."),
    other,
    switch("--parents", "For labels written Parent > Child, also give each row's parent."),
    text("--min-confidence", "P", "Withhold answers less sure than P.", type=click.FloatRange(0, 1)),
)
reading = _together(
    text(
        "--text-column text_columns",
        "NAME",
        "Read the texts from this column, or from a nested key such as fields.body. Repeat the option to join several.",
        multiple=True,
    ),
    text(
        "--format",
        "NAME",
        f"Read FILE as {', '.join(FORMATS[:-1])} or lines, which means one text on each line.",
        type=click.Choice(FORMATS, case_sensitive=False),
    ),
    text("--encoding", "NAME", "Read FILE in this encoding, such as cp1252. It does not apply to any other file."),
    switch("--no-header", "Say that FILE has no header, so that its first row gets a label too."),
    number("--header-rows", "Say that the header of FILE has N rows, which get no label.", least=0),
    text(
        "--sheet sheets",
        "NAME",
        "Read this worksheet. Repeat the option if several inputs are workbooks.",
        multiple=True,
    ),
)
overwrite = switch("--overwrite", "Replace an output file even if it has been edited or zsc did not write it.")
report = file("--report", "Write a report to open in a browser.", metavar="FILE.html")
writing = _together(
    file("-o --output", "Write the labelled rows to this .csv, .tsv, .xlsx, .json, .jsonl, .parquet or .sav file."),
    text(
        "--output-column",
        "NAME",
        "Name the new columns NAME and NAME_confidence, in place of `predicted` and `confidence`.",
    ),
    switch("--verbatim", "In CSV and TSV, leave cells that look like formulas as they are."),
    number("--top-k", "Give the N best labels, with their scores.", default=1),
    file("--passages", "Write a table with the passage that speaks for each label of each row."),
    report,
    file("--review", "Write the rows most worth checking, in a form that --examples reads."),
    number("--review-rows", "Write this many rows to --review.", default=20, show_default=True),
    overwrite,
    number("--sample", "Label N random rows, and estimate the full run's time."),
)
as_json = switch("--json as_json", "Print the result as JSON. Any shares run from 0 to 1.")
device = text("--device", "NAME", "Run on cpu, cuda, cuda:N or mps. [default: the best there is]")
machine = _together(device, switch("--no-cache cache", "Keep no vectors on disk.", callback=_negated), quiet)
cluster = text(
    "--cluster", "ADDRESS", "Label the texts on the dask.distributed cluster whose scheduler has this address."
)
