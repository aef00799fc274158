"""`--model`: a saved model, with whatever the command adds to it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import zsc
from zsc.cli import inputs
from zsc.cli.inputs import Options
from zsc.cli.messages import COMMANDS
from zsc.contract.kinds import STAGES
from zsc.recipes.draft import part_and_option
from zsc.runtime.console import counted, notice
from zsc.runtime.model_folder import parts_in
from zsc.runtime.shell import as_argument, command_line

_MOVES_SHOWN = 5


def load_model(options: Options, labels: Sequence[zsc.Label] | None) -> "zsc.Classifier":
    """A fit goes on from it. An option that would need a new model makes that fit fail."""
    classifier = zsc.Classifier.load(options["model"], **loading(options))
    # A switch that is off was not given, but for --no-scale.
    given = {name: value for name, value in options.items() if value is not False or name == "scale"}
    return classifier.set_params(**inputs.keywords_for(zsc.Classifier, given)).add_labels(labels or ())  # type: ignore[no-any-return]


def loading(options: Options) -> dict[str, Any]:
    """The keywords that open the model. Settings for other parts than its own, such as a teacher, are checked later."""
    if options.get("pipeline"):
        raise zsc.ZscError("A saved model keeps its pipeline. Leave out --pipeline or --model.")
    parts = parts_in(options["model"]) - STAGES.keys()
    own = {key: value for key, value in options["settings"].items() if part_and_option(key)[0] in parts}
    return inputs.keywords_for(zsc.SavedModel, {**options, "settings": own})


def file_and_flags(options: Options) -> list[str]:
    """The words by which another command reads the same texts."""
    given = {name: options[name] for name in ("format", "encoding", "header_rows") if options[name] is not None}
    words = [word for name, value in given.items() for word in (f"--{name.replace('_', '-')}", str(value))]
    for flag, name in {"--text-column": "text_columns", "--sheet": "sheets", "--plugin": "plugins"}.items():
        words += [word for value in options[name] for word in (flag, str(value))]
    file = "FILE" if options["file"] == Path("-") else as_argument(str(options["file"]))
    return [file, *words, *["--no-header"] * options["no_header"]]


def offer_discovery(classifier: "zsc.Classifier | zsc.SavedModel", options: Options) -> None:
    """Let the warning of unfamiliar texts give the command that names them. A new model has met its own file."""
    classifier.watches = bool(options["model"])
    if options["model"]:
        command = ["discover", *file_and_flags(options), "--model", str(options.get("save") or options["model"])]
        click.get_current_context().meta.setdefault(COMMANDS, {})["discover"] = f"`{command_line(command)}`"


def show_changes(changes: "dict[tuple[tuple[str, ...], tuple[str, ...]], int]", rows: int) -> None:
    def named(labels: Sequence[str]) -> str:
        return repr("|".join(labels)) if labels else "no label"

    moves = [f"{count:,} from {named(old)} to {named(new)}" for (old, new), count in changes.items()]
    most = f": {', '.join(moves[:_MOVES_SHOWN])}{', and others' * (len(moves) > _MOVES_SHOWN)}" * bool(moves)
    notice(f"{sum(changes.values()):,} of {counted(rows, 'row')} changed label from the saved model's answer{most}.")
