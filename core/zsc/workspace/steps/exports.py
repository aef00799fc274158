"""What the user takes away: the labelled files, the table, the report, the model, and the means to repeat it all."""

import json
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

import zsc
from zsc.contract.sentiment import TONES, paired
from zsc.files.cells import folded
from zsc.files.fields import Field
from zsc.files.formats.writing import write_table
from zsc.files.sheets.checked_sample import ROW_COLUMN
from zsc.files.sheets.labelled import answer_columns, write_columns
from zsc.files.table import Choices, Table
from zsc.model.labels.checking import SEPARATOR
from zsc.workspace.listening import listening
from zsc.workspace.project import Project
from zsc.workspace.question import Question
from zsc.workspace.shelf import plain_name
from zsc.workspace.steps import checking, coding, tables
from zsc.workspace.steps.asking import or_none
from zsc.workspace.steps.commands import (
    ANSWERS,
    LABELS,
    MODEL,
    REPLY,
    commands,
    file_for,
    needs_copy,
    needs_untaught,
    unlabelled,
)
from zsc.workspace.store import TAUGHT
from zsc.workspace.waves import Part

Format: TypeAlias = Literal["xlsx", "xlsm", "csv", "tsv", "json", "jsonl", "parquet", "sav"]
Export: TypeAlias = Literal[Format, "workbook", "table", "report", "passages", "sheet", "model", "run"]
_FORMATS = get_args(Format)


def choices(question: Question) -> dict[str, Any]:
    """The formats for a labelled file, with the last wave's own first, and the commands."""
    own = question.corpus.parts[-1].wave.file.suffix.lower().removeprefix(".")
    formats = list(dict.fromkeys([own if own in _FORMATS else "csv", *(one for one in _FORMATS if one != "xlsm")]))
    return {"formats": formats, "commands": commands(question)}


def write(project: Project, question: Question, what: Export, wave: int | None, folder: Path) -> Path:
    """A labelled file and the passages are of one `wave`, which by default is the last."""
    corpus, results, title = question.corpus, question.results(), f"{project.store.get('name')}: {question.name}"
    part = corpus.part_of(wave) if wave else corpus.parts[-1]

    def named(ending: str) -> Path:
        return folder / plain_name(f"{question.name}-{ending}".replace("/", "_").replace("\\", "_"))

    with listening() as heard:
        if what in _FORMATS:
            _write_labelled(
                project, question, part.wave.number, file := folder / f"{part.wave.file.stem}-labelled.{what}"
            )
        elif what in ("workbook", "table"):
            file = named("table.xlsx" if what == "workbook" else "table.html")
            tables.for_writing(question).write(file, title=title)
        elif what == "passages":
            own = question.predictions()[part.start : part.rows.stop]
            zsc.write_passages(part.opened, own, file := named(f"{part.wave.name}-passages.xlsx"))
        elif what == "report":
            heard.warnings += [*results.facts.warnings, *_about_the_check(question)]
            file = named("report.html")
            zsc.write_report(results.model, corpus.texts, file, predictions=question.predictions(), title=title)
        elif what == "sheet":
            options, names = question.classes.options, question.classes.choices().values()
            offered = [paired(name, tone) for name in names for tone in (TONES if options.sentiment else [""])]
            offered += [name for name in or_none(question, ()) if name not in names]
            blank = [(text, ()) for text in coding.hand_out(question)]
            _write_sheet(file := named("coder.xlsx"), blank, Choices(offered, strict=not options.multi_label))
        else:
            (content := folder / "content").mkdir()
            results.model.save(content / MODEL) if what == "model" else _write_inputs(question, content)
            file = Path(shutil.make_archive(str(named(what)), "zip", content))
    return file


def _write_labelled(project: Project, question: Question, wave: int, file: Path) -> None:
    """The file gets the columns of every question that has classes."""
    parts = {one: part for one in project.questions.values() for part in one.corpus.parts if part.wave.number == wave}
    asked, columns = [one for one in parts if one.classes.live()], []
    for one in asked:
        if not one.current_results():
            raise zsc.ZscError(f"The question {one.name!r} has no labels yet. Open its Results, and then try again.")
        own, name = one.predictions()[parts[one].start : parts[one].rows.stop], f"{one.name}_predicted"
        model = one.results().model
        column = name if len(asked) > 1 else None
        columns.append(answer_columns(parts[one].opened, own, column, 1, False, model.sentiment, model))
    write_columns(parts[question].opened, columns, file, verbatim=False, overwrite=False)


def _about_the_check(question: Question) -> list[str]:
    if not (checking.checked_rows(question) and (table := tables.tabulation(question, tables.Layout())[0]).accuracy):
        return []
    return [
        "On {:,} random rows that were checked, zsc was {:.0%} right ({:.0%} to {:.0%}). The shares here count its "
        "mistakes too. The table has the corrected ones.".format(table.checked, *table.accuracy)
    ]


def _write_sheet(file: Path, answers: Iterable[tuple[str, Sequence[str]]], choices: Choices | None = None) -> None:
    rows = list(answers)
    table = Table(file.name, ["text"], lambda: ([text] for text, _ in rows))
    write_table(file, table, {"label": str}, ([SEPARATOR.join(own) or None] for _, own in rows), choices=choices)


def _write_inputs(question: Question, folder: Path) -> None:
    zsc.write_labels(question.classes.labels(), folder / LABELS)
    if taught := question.answers([TAUGHT]):
        _write_sheet(folder / ANSWERS, taught.items())
    if reply := {zsc.ChatPrompts.id_of(text): labels for text, labels in question.model_answers().items()}:
        (folder / REPLY).write_text(json.dumps(reply), encoding="utf-8")
    for name, own in coding.coded(question).items():
        _write_sheet(folder / file_for("coder", name), own.items())
    _write_waves(question, folder)
    (folder / "commands.txt").write_text("".join(f"{line}\n" for line in commands(question)), encoding="utf-8")


def _write_waves(question: Question, folder: Path) -> None:
    """The checked rows, and whatever the commands read in place of the user's own files."""
    checked, model = checking.checked_rows(question), question.results().model
    untaught = question.own_predictions(checked) if needs_untaught(question) else []
    for part, is_plain in unlabelled(question):
        if not is_plain:
            _write_cells(folder / file_for("texts", part.wave.name), {"text": list(part.opened)})
    for part in question.corpus.parts:
        name, opened = part.wave.name, part.opened
        if needs_copy(question, part):
            opened = _write_copy(question, part, folder / file_for("wave", name))
        if untaught:
            own = answer_columns(opened, untaught[part.start : part.rows.stop], None, 1, False, model.sentiment, model)
            write_columns(opened, [own], folder / file_for("untaught", name), verbatim=False, overwrite=False)
        if rows := sorted(row - part.start for row in checked if row in part.rows):
            added = {
                ROW_COLUMN: [str(row + 1) for row in rows],
                "label": [SEPARATOR.join(checked[part.start + row]) for row in rows],
            }
            kept = {key: [one[row] for row in rows] for key, one in part.wave.cells.items() if folded(key) not in added}
            _write_cells(folder / file_for("checked", name), kept | added)


def _write_copy(question: Question, part: Part, file: Path) -> "zsc.Texts":
    """It has the page's names for the columns, and an empty one for each of the table's that the wave lacks."""
    wave = part.wave
    lacking = {name: [""] * wave.rows for name in tables.layout_of(question).columns if not wave.column(name)}
    table = _write_cells(file, wave.cells | lacking)
    return zsc.Texts(table, [Field(name, list(wave.cells).index(name)) for name in part.columns], wave.rows)


def _write_cells(file: Path, columns: dict[str, list[str]]) -> Table:
    table = Table(file.name, list(columns), lambda: map(list, zip(*columns.values(), strict=True)))
    write_table(file, table, {}, ([] for _ in table.rows()))
    return table
