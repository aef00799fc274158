"""What the user takes away: the labelled file, the reports, the model, and the means to repeat the run."""

import shutil
from pathlib import Path
from typing import Any, Literal, TypeAlias

import zsc
from zsc.files.formats.writing import write_table
from zsc.files.table import Table
from zsc.model.labels.checking import SEPARATOR
from zsc.runtime.shell import command_line
from zsc.workspace import checking
from zsc.workspace.listening import listening
from zsc.workspace.workspace import Workspace

Export: TypeAlias = Literal["xlsx", "xlsm", "csv", "tsv", "json", "jsonl", "parquet", "report", "audit", "model", "run"]
_TABLES = ("xlsx", "xlsm", "csv", "tsv", "json", "jsonl", "parquet")
_LABELS, _ANSWERS = "labels.toml", "answers.csv"


def choices(workspace: Workspace) -> dict[str, Any]:
    """The formats for the labelled file, with the file's own first, and the command that repeats the run."""
    return {"formats": _formats(workspace), "command": _command(workspace)}


def write(workspace: Workspace, what: Export, folder: Path) -> Path:
    source, model = workspace.source, workspace.results().model
    assert source.opened
    stem, title = source.file.stem, source.file.name
    with listening() as heard:
        if what in _TABLES:
            zsc.write_labelled(source.opened, workspace.predictions(), file := folder / f"{stem}-labelled.{what}")
        elif what == "report":
            heard.warnings += workspace.results().warnings
            file = folder / f"{stem}-report.html"
            zsc.write_report(model, source.texts, file, predictions=workspace.predictions(), title=title)
        elif what == "audit":
            zsc.write_audit(checking.audit(workspace), file := folder / f"{stem}-audit.html", title=title)
        else:
            content = folder / "content"
            content.mkdir()
            model.save(content / "model") if what == "model" else _write_inputs(workspace, content)
            file = Path(shutil.make_archive(str(folder / f"{stem}-{what}"), "zip", content))
    return file


def _formats(workspace: Workspace) -> list[str]:
    own = workspace.source.file.suffix.lower().removeprefix(".")
    return list(dict.fromkeys([own if own in _TABLES else "csv", *(one for one in _TABLES if one != "xlsm")]))


def _write_inputs(workspace: Workspace, folder: Path) -> None:
    zsc.write_labels(workspace.classes.labels(), folder / _LABELS)
    if rows := [[text, SEPARATOR.join(labels)] for text, labels in workspace.answers().items()]:
        write_table(folder / _ANSWERS, Table(_ANSWERS, ["text", "label"], lambda: iter(rows)), {}, [[]] * len(rows))
    (folder / "command.txt").write_text(f"{_command(workspace)}\n", encoding="utf-8")


def _command(workspace: Workspace) -> str:
    source, settings = workspace.source, workspace.settings()
    assert source.opened
    prefix = "./" * source.file.name.startswith("-")
    words = ["run", prefix + source.file.name, "--labels-file", _LABELS]
    values = [
        ("--examples", _ANSWERS if workspace.answers() else None),
        *(("--text-column", name) for name in source.opened.text_columns),
        ("--sheet", source.reading.sheet),
        ("--encoding", source.reading.encoding),
        ("--header-rows", source.reading.header_rows),
        ("--other", settings["other"]),
        ("--about", settings["about"]),
    ]
    words += [word for flag, value in values if value is not None for word in (flag, str(value))]
    words += ["--scale"] * settings["scale"] + ["--multi-label"] * settings["multi_label"]
    return command_line([*words, "-o", f"{prefix}{source.file.stem}-labelled.{_formats(workspace)[0]}"])
