"""Where a report may be written."""

from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.runtime.user_files import check_replaceable


def check_report_path(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise ZscError(f"Cannot write the report {path}, because a report is a web page. End its name in .html.")
    if not overwrite:
        check_replaceable(path)
