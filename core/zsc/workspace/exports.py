"""What the user takes away: the labelled file, the reports, the model, and the means to repeat the run."""

import json
import shutil
from pathlib import Path
from typing import Any, Literal, TypeAlias

import zsc
from zsc.files.formats.writing import write_table
from zsc.files.table import Table
from zsc.model.labels.checking import SEPARATOR
from zsc.workspace import checking
from zsc.workspace.commands import ANSWERS, LABELS, REPLY, run_command
from zsc.workspace.listening import listening
from zsc.workspace.store import TAUGHT
from zsc.workspace.workspace import Workspace

Export: TypeAlias = Literal[
    "xlsx", "xlsm", "csv", "tsv", "json", "jsonl", "parquet", "sav", "report", "audit", "model", "run"
]
_TABLES = ("xlsx", "xlsm", "csv", "tsv", "json", "jsonl", "parquet", "sav")


def choices(workspace: Workspace) -> dict[str, Any]:
    """The formats for the labelled file, with the file's own first, and the command that repeats the run."""
    file = workspace.source.file
    own = file.suffix.lower().removeprefix(".")
    formats = list(dict.fromkeys([own if own in _TABLES else "csv", *(one for one in _TABLES if one != "xlsm")]))
    return {"formats": formats, "command": run_command(workspace, f"{file.stem}-labelled.{formats[0]}")}


def write(workspace: Workspace, what: Export, folder: Path) -> Path:
    source, model = workspace.source, workspace.results().model
    assert source.opened
    stem, title = source.file.stem, source.file.name
    with listening() as heard:
        if what in _TABLES:
            file = folder / f"{stem}-labelled.{what}"
            zsc.write_labelled(source.opened, workspace.predictions(), file, classifier=model)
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


def _write_inputs(workspace: Workspace, folder: Path) -> None:
    zsc.write_labels(workspace.classes.labels(), folder / LABELS)
    if rows := [[text, SEPARATOR.join(labels)] for text, labels in workspace.answers([TAUGHT]).items()]:
        write_table(folder / ANSWERS, Table(ANSWERS, ["text", "label"], lambda: iter(rows)), {}, [[]] * len(rows))
    if reply := {zsc.ChatPrompts.id_of(text): labels for text, labels in workspace.model_answers().items()}:
        (folder / REPLY).write_text(json.dumps(reply), encoding="utf-8")
    (folder / "command.txt").write_text(f"{choices(workspace)['command']}\n", encoding="utf-8")
