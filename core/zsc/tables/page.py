"""A table as one web page."""

from pathlib import Path
from typing import Any

from zsc.contract.sentiment import TONES
from zsc.report.page import render
from zsc.runtime.session import current
from zsc.tables import wording
from zsc.tables.figures import Figures
from zsc.tables.quotations import quotations

_TRENDS = 24


def write_page(path: Path, table: Figures, title: str) -> None:
    trends = {
        by: [_trend(table, by, own.series[0], label) for label in table.classes[:_TRENDS]]
        for by, own in table.workings.breakdowns.items()
        if own.is_trend
    }
    values = {"kind": "table", "title": title, "table": table, "wording": wording, "trends": trends}
    values |= {"tones": TONES, "quotations": quotations(table)}
    render(path, "table.html", [], **values, warnings=list(dict.fromkeys(current().warnings)))


def _trend(table: Figures, by: str, series: list[int], label: str) -> dict[str, Any]:
    """`top` is the round figure at which the chart ends. The wide interval of a small group may run past it."""
    groups = list(table.by[by].items())
    points = [(name, group.shares[label], group.small) for name, group in (groups[at] for at in series)]
    highest = max(share.estimate if small else share.high for _, share, small in points)
    top = next((step for step in (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8) if highest <= step), 1)
    return {"label": label, "points": points, "top": top}
