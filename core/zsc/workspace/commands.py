"""The command that does on a terminal what the user has done on the page."""

from zsc.runtime.shell import as_argument, command_line
from zsc.workspace.store import TAUGHT
from zsc.workspace.workspace import Workspace

LABELS, ANSWERS, REPLY = "labels.toml", "answers.csv", "reply.txt"
_SCALE = {True: ["--scale"], False: ["--no-scale"], None: []}


def run_command(workspace: Workspace, output: str) -> str:
    source, settings = workspace.source, workspace.settings()
    values = [
        ("--labels-file", LABELS),
        ("--examples", ANSWERS if workspace.answers([TAUGHT]) else None),
        ("--reply", REPLY if workspace.model_answers() else None),
        *(("--text-column", name) for name in source.text_columns),
        ("--sheet", source.reading.sheet),
        ("--format", source.reading.format),
        ("--encoding", source.reading.encoding),
        ("--header-rows", source.reading.header_rows),
        ("--other", settings["other"]),
        ("--about", settings["about"]),
    ]
    words = [word for flag, value in values if value is not None for word in (flag, str(value))]
    words += _SCALE[settings["scale"]] + ["--multi-label"] * settings["multi_label"]
    return command_line(["run", as_argument(source.file.name), *words, "-o", as_argument(output)])
