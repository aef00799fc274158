"""What the user takes away: the labelled files, the table, the report, the model, and the means to repeat it all."""

import json
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

import zsc
from zsc.contract.sentiment import TONES, paired
from zsc.files.formats.writing import write_table
from zsc.files.sheets.checked_sample import ROW_COLUMN
from zsc.files.sheets.labelled import answer_columns, write_columns
from zsc.files.table import Choices, Table
from zsc.files.texts import table_of
from zsc.model.labels.checking import SEPARATOR
from zsc.workspace.listening import listening
from zsc.workspace.project import Project
from zsc.workspace.question import Question
from zsc.workspace.shelf import plain_name
from zsc.workspace.steps import checking, coding, tables
from zsc.workspace.steps.asking import or_none
from zsc.workspace.steps.commands import ANSWERS, LABELS, MODEL, REPLY, commands, file_for
from zsc.workspace.store import TAUGHT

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
            blank = [(text, ()) for text in coding.sample(question)]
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
    checked = checking.checked_rows(question)
    for part in question.corpus.parts:
        if rows := [row for row in checked if row in part.rows]:
            cells = ([row - part.start + 1, SEPARATOR.join(checked[row])] for row in rows)
            table = table_of(part.opened).only([row - part.start for row in rows])
            write_table(folder / file_for("checked", part.wave.name), table, {ROW_COLUMN: int, "label": str}, cells)
    (folder / "commands.txt").write_text("".join(f"{line}\n" for line in commands(question)), encoding="utf-8")
