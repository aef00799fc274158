"""Where a command will write, checked before the work starts."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from zsc import files
from zsc.cli.inputs import Options
from zsc.errors import ZscError


def output_path(options: Options) -> Path | None:
    return None if options["output"] in (None, Path("-")) else Path(options["output"])


def check_outputs(options: Options, inputs: Sequence[Path], table: files.Table | None = None) -> None:
    """Refuse, before any encoding, an output that cannot be written or that would destroy something."""
    paths = {name: options[name] for name in ("output", "review", "report", "save") if options.get(name)}
    if paths.get("output") == Path("-"):
        del paths["output"]
    for name, path in paths.items():
        if name == "save":
            from zsc.storage import check_model_folder

            check_model_folder(path)
        else:
            files.check_output(path, inputs, table=None if name == "report" else table)
    for (first, one), (second, other) in combinations(paths.items(), 2):
        if one.resolve().is_relative_to(other.resolve()):
            raise ZscError(f"--{first} {one} would be replaced by --{second} {other}. Give each a place of its own.")
