"""Where a command will write, checked before the work starts."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from zsc import files
from zsc.cli.inputs import Options
from zsc.contract.errors import ZscError
from zsc.files.cells import is_blank
from zsc.runtime.model_folder import check_model_folder


def output_path(options: Options) -> Path | None:
    return None if options["output"] in (None, Path("-")) else Path(options["output"])


def check_outputs(options: Options, inputs: Sequence[Path], table: files.Table | None = None) -> None:
    """Refuse, before any encoding, an output that cannot be written or that would destroy something."""
    paths = {name: options[name] for name in ("output", "review", "report", "save") if options.get(name)}
    if paths.get("output") == Path("-"):
        del paths["output"]
    for name, path in paths.items():
        if name == "save":
            check_model_folder(path)
        else:
            files.check_output(path, inputs, table=None if name == "report" else table)
    if "review" in paths and _has_labels(paths["review"]):
        raise ZscError(
            f"{paths['review']} has rows whose 'label' is filled in, and --review would replace them. "
            "Choose another name; give that file as --examples."
        )
    for (first, one), (second, other) in combinations(paths.items(), 2):
        if one.resolve().is_relative_to(other.resolve()):
            raise ZscError(f"--{first} {one} would be replaced by --{second} {other}. Give each a place of its own.")


def _has_labels(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        # Latin-1 reads any bytes, in whatever encoding a spreadsheet saved them.
        table = files.open_table(path, files.ReadOptions("latin-1"), ["label"])
        columns = table.matching("label")
        return any(not is_blank(row[column]) for row in table.rows() for column in columns)
    except ZscError:
        return False
