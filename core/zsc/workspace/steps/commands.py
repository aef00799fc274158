"""The commands that do on a terminal what the user has done on the page."""

from dataclasses import asdict
from typing import Any

from zsc.runtime.shell import as_argument, command_line
from zsc.workspace.question import Question
from zsc.workspace.shelf import plain_name
from zsc.workspace.steps import checking, coding, tables
from zsc.workspace.store import TAUGHT
from zsc.workspace.waves import Part

LABELS, ANSWERS, REPLY, MODEL = "labels.toml", "answers.csv", "reply.txt", "model"
_SCALE = {True: ["--scale"], False: ["--no-scale"], None: []}


def file_for(what: str, name: str) -> str:
    return plain_name(f"{what}-{name}.csv")


def commands(question: Question) -> list[str]:
    settings, layout, parts = question.classes.settings(), tables.layout_of(question), question.corpus.parts
    first, *others = [part for part in parts if part.digest in question.results().facts.fitted]
    fitting = _flags(
        labels_file=LABELS,
        examples=ANSWERS if question.answers([TAUGHT]) else None,
        reply=REPLY if question.model_answers() else None,
        unlabelled=[as_argument(part.wave.file.name) for part in others],
        **{name: settings[name] for name in ("other", "about", "sentiment")},
        multi_label=settings["multi_label"] and not settings["sentiment"],
    )
    lines = [["run", *_labelling(first), *fitting, *_SCALE[settings["scale"]], "--save", MODEL]]
    lines += [["predict", MODEL, *_labelling(part)] for part in parts if part is not first]
    crossed = [f"{name}+file" for name in layout.by if layout.cross and len(parts) > 1]
    table = _flags(
        checked=[file_for("checked", one.part.wave.name) for one in checking.samples(question) if one.counted],
        by=[*layout.by, *crossed],
        period=layout.period != "month" and layout.period,
        **{name: getattr(layout, name) for name in ("weight", "score", "census")},
    )
    lines += [["table", *(file_for("labelled", part.wave.name) for part in parts), *table, "-o", "table.xlsx"]]
    if len(coders := coding.coded(question)) > 1:
        lines += [["agree", *(file_for("coder", name) for name in coders)]]
    return list(map(command_line, lines))


def _labelling(part: Part) -> list[str]:
    reading = _flags(text_column=part.opened.text_columns, **asdict(part.wave.reading))
    return [as_argument(part.wave.file.name), *reading, "-o", file_for("labelled", part.wave.name)]


def _flags(**options: Any) -> list[str]:
    words = []
    for name, value in options.items():
        for one in value if isinstance(value, list) else [value]:
            if one is not None and one is not False:
                words += [f"--{name.replace('_', '-')}", *[str(one)] * (one is not True)]
    return words
