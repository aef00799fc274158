"""Where a command will write, checked before the work starts."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import zsc
from zsc.cli.inputs import Options
from zsc.contract.errors import ZscError
from zsc.files.destination import check_destination
from zsc.files.formats.writing import check_format
from zsc.files.sheets.answers import answer_names
from zsc.files.sheets.answers_file import check_room_for
from zsc.files.sheets.review import check_review
from zsc.files.texts import table_of
from zsc.runtime.exports import is_light
from zsc.runtime.model_folder import check_model_folder
from zsc.runtime.user_files import check_report_path


def output_path(options: Options) -> Path | None:
    return None if options["output"] in (None, Path("-")) else Path(options["output"])


def check_outputs(options: Options, inputs: Sequence[Path], texts: "zsc.Texts | None" = None) -> None:
    """Refuse, before any encoding, an output that cannot be written or that would destroy something."""
    outputs = "output", "passages", "review", "report", "answers", "save"
    paths = {name: options[name] for name in outputs if options.get(name)}
    if paths.get("output") == Path("-"):
        del paths["output"]
    for name, path in paths.items():
        if name == "save":
            check_model_folder(path)
        elif name == "report":
            if is_light():
                raise ZscError("A report needs the full zsc, and this one came with an export. Leave out --report.")
            check_destination(path, inputs, overwrite=True)
            check_report_path(path, overwrite=bool(options.get("overwrite")))
        else:
            # Answers are only added to, so the same file can serve as --examples.
            added_to = options["examples"] if name == "answers" and path != options["file"] else ()
            overwrite = name == "answers" or bool(options.get("overwrite"))
            check_destination(path, [other for other in inputs if other not in added_to], overwrite=overwrite)
    for (first, one), (second, other) in combinations(paths.items(), 2):
        if one.resolve().is_relative_to(other.resolve()):
            raise ZscError(f"--{first} {one} would be replaced by --{second} {other}. Give each a place of its own.")
    if texts is None:
        return
    table, ranks = table_of(texts), max(options["top_k"], 1 + ("review" in paths))
    added = answer_names(table, options["output_column"], ranks, sentiment=options["sentiment"])
    if "output" in paths:
        check_format(paths["output"], table, len(added), some_rows=bool(options["sample"]))
    if "passages" in paths:
        check_format(paths["passages"], table, 0, some_rows=True)
    if "review" in paths:
        check_review(paths["review"], table)
    if "answers" in paths:
        check_room_for(texts, paths["answers"], options["answers_encoding"])
