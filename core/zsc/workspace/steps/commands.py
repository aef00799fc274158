"""The commands that do on a terminal what the user has done on the page."""

from dataclasses import asdict
from typing import Any

from zsc.files.texts import table_of
from zsc.runtime.shell import as_argument, command_line
from zsc.workspace.question import Question
from zsc.workspace.shelf import plain_name
from zsc.workspace.steps import checking, coding, tables
from zsc.workspace.store import TAUGHT
from zsc.workspace.waves import Part, Reading

LABELS, ANSWERS, REPLY, MODEL = "labels.toml", "answers.csv", "reply.txt", "model"
_SCALE = {True: ["--scale"], False: ["--no-scale"], None: []}


def file_for(what: str, name: str) -> str:
    whole = name.replace("/", "_").replace("\\", "_")
    return f"{what}-{plain_name(whole)}.csv"


def needs_copy(question: Question, part: Part) -> bool:
    """Whether a command could not name the wave's file, or one of its columns, as the page does."""
    files = [one.wave.file.name.casefold() for one in question.corpus.parts]
    table, names = table_of(part.opened), [*part.columns, *tables.layout_of(question).columns]
    return files.count(part.wave.file.name.casefold()) > 1 or any(len(table.matching(one)) != 1 for one in names)


def unlabelled(question: Question) -> list[tuple[Part, bool]]:
    """The further waves that the model was fitted to, and whether `--unlabelled` reads each file as the page does."""
    first, *others = _fitted(question)

    def is_plain(part: Part) -> bool:
        return part.wave.reading == Reading() and part.columns == first.columns and not needs_copy(question, part)

    return [(part, is_plain(part) and first.wave.reading.sheet is None) for part in others]


def needs_untaught(question: Question) -> bool:
    """`run` gives a taught row its answer, which a check would find right by definition."""
    return bool(checking.checked_rows(question) and question.answers([TAUGHT]))


def _fitted(question: Question) -> list[Part]:
    return [part for part in question.corpus.parts if part.digest in question.results().facts.fitted]


def commands(question: Question) -> list[str]:
    settings, layout, parts = question.classes.settings(), tables.layout_of(question), question.corpus.parts
    first, counted = _fitted(question)[0], "untaught" if needs_untaught(question) else "labelled"
    fitting = _flags(
        labels_file=LABELS,
        examples=ANSWERS if question.answers([TAUGHT]) else None,
        reply=REPLY if question.model_answers() else None,
        unlabelled=[
            as_argument(part.wave.file.name) if is_plain else file_for("texts", part.wave.name)
            for part, is_plain in unlabelled(question)
        ],
        **{name: settings[name] for name in ("other", "about", "sentiment")},
        multi_label=settings["multi_label"] and not settings["sentiment"],
    )
    lines = [["run", *_labelling(question, first), *fitting, *_SCALE[settings["scale"]], "--save", MODEL]]
    lines += [["predict", MODEL, *_labelling(question, part)] for part in parts if part is not first]
    crossed = [f"{name}+file" for name in layout.by if layout.cross and len(parts) > 1]
    table = _flags(
        checked=[file_for("checked", one.part.wave.name) for one in checking.samples(question) if one.counted],
        by=[*layout.by, *crossed],
        period=layout.period != "month" and layout.period,
        **{name: getattr(layout, name) for name in ("weight", "score", "census")},
        same_classes=len(parts) > 1,
    )
    lines += [["table", *(file_for(counted, part.wave.name) for part in parts), *table, "-o", "table.xlsx"]]
    if len(coders := coding.coded(question)) > 1:
        lines += [["agree", *(file_for("coder", name) for name in coders)]]
    return list(map(command_line, lines))


def _labelling(question: Question, part: Part) -> list[str]:
    wave, output = part.wave, ["-o", file_for("labelled", part.wave.name)]
    if needs_copy(question, part):
        return [file_for("wave", wave.name), *_flags(text_column=part.columns), *output]
    return [as_argument(wave.file.name), *_flags(text_column=part.opened.text_columns, **asdict(wave.reading)), *output]


def _flags(**options: Any) -> list[str]:
    words = []
    for name, value in options.items():
        for one in value if isinstance(value, list) else [value]:
            if one is not None and one is not False:
                words += [f"--{name.replace('_', '-')}", *[str(one)] * (one is not True)]
    return words
