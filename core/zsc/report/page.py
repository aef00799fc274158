"""Writing reports as one HTML page."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import jinja2

from zsc.analysis.estimates.auditing import Audit
from zsc.contract.sentiment import TONES
from zsc.report import text_map
from zsc.report.section import Section, colours
from zsc.report.tally import MAPPED_TEXTS
from zsc.runtime.console import printable

_CLASSES_BY_GROUP = 30


def write_page(path: Path, sections: Sequence[Section], warnings: Sequence[str] = ()) -> None:
    # A label has one colour in every section.
    topics = list(dict.fromkeys(label for section in sections for label in section.topics))
    script = files("zsc.report").joinpath("templates", "search.js").read_text("utf-8")
    values = {"kind": "report", "title": sections[0].report.title, "warnings": warnings, "sections": sections}
    # The page's policy lets this one script run, and no other.
    digest = b64encode(sha256(script.encode()).digest()).decode()
    render(path, "page.html", topics, **values, script=script, script_digest=digest)


def write_audit_page(path: Path, audit: Audit, title: str, warnings: Sequence[str]) -> None:
    values = {"kind": "audit", "title": title, "warnings": warnings, "audit": audit, "most_classes": _CLASSES_BY_GROUP}
    render(path, "audit.html", list(audit.shares), **values)


def render(path: Path, template: str, topics: list[str], **values: object) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("zsc.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"clip": _clip, "number": "{:,}".format, "percent": _percent}
    templates.globals |= {"colours": colours(topics), "text_map": text_map, "most_sampled": MAPPED_TEXTS}
    templates.globals["all_tones"] = TONES
    page = templates.get_template(template).render(values)
    path.write_text(page, encoding="utf-8", errors="replace")


def _clip(text: str, characters: int) -> str:
    line = " ".join(text.split())
    return printable(line if len(line) <= characters else line[: characters - 1].rstrip() + "\u2026")


def _percent(share: float, digits: int = 0) -> str:
    """Format a share as a percentage. One that would round to zero is shown as less than the smallest step."""
    least = 10 ** -(digits + 2)
    return f"<{least:.{digits}%}" if 0 < share <= least / 2 else f"{share:.{digits}%}"
