"""A table as a workbook, with real numbers and charts that a spreadsheet can edit."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import xlsxwriter  # type: ignore[import-untyped]
from xlsxwriter.utility import xl_range_abs  # type: ignore[import-untyped]

from zsc.analysis.estimates.intervals import MEANINGS, Interval
from zsc.analysis.metrics import NO_LABEL
from zsc.contract.sentiment import TONES, topic_and_tone
from zsc.runtime.atomic import scratch_folder
from zsc.tables import row_sheet, wording
from zsc.tables.figures import Figures
from zsc.tables.quotations import quotations
from zsc.tables.sheets import QUIET, ROW_PIXELS, Book, Cell, Sheet

_OWN_SHEETS = "Summary", "Differences", "Tone", "Drivers", "Quotations", "Rows", "Method"
_COLOURS = "#3B6FB6", "#E08A2E", "#3E9B6B", "#C4504F", "#8468B5", "#7A7F87"
_TONE_COLOURS = "#C4504F", "#B9BEC6", "#3E9B6B"
_SHARE, _CHANGE, _COUNT = ({"num_format": one} for one in ("0.0%", "+0.0%;-0.0%", "#,##0"))
# The room for the star keeps the digits in line.
_PLAIN, _STARRED = {"num_format": "0.0%_*"}, {"num_format": '0.0%"*"', "bold": True, "bg_color": "#FBEFC9"}
_TOTAL = {"bg_color": "#EEF1F6"}
_MOST_BARS, _MOST_GROUPS_DRAWN, _MOST_DIFFERENCES = 40, 20, 10_000
_CHART_WIDTH, _MOST_GROUPS_BESIDE = 720, 6
_ENDS = "95% low", "95% high"


def write_workbook(path: Path, table: Figures, title: str) -> None:
    names = row_sheet.header(table)
    with scratch_folder(path.parent) as scratch:
        draft = scratch / "book.xlsx" if names else path
        book = Book(xlsxwriter.Workbook(str(draft), {"tmpdir": str(scratch)}), _OWN_SHEETS)
        _summary(book, table, title)
        for by in table.by:
            _breakdown(book, table, by)
        for write in (_differences, _tones, _drivers, _quotations, _method):
            write(book, table)
        if names:
            rows = book.sheet("Rows", [min(max(len(name) + 5, 14), 30) for name in names])
            rows.headings(*names, left=len(names))
            rows.sheet.hide_gridlines(0)
            rows.sheet.fit_to_pages(0, 0)
            rows.sheet.freeze_panes(1, 0)
            rows.sheet.autofilter(0, 0, table.workings.rows.length, len(names) - 1)
        try:
            book.book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        if names:
            row_sheet.add_rows(draft, path, len(book.book.worksheets()), table, len(names))


def _summary(book: Book, table: Figures, title: str) -> None:
    sheet = book.sheet("Summary", [_width(table), *[14] * 4])
    sheet.title(title, size=16)
    for note in wording.notes(table):
        sheet.paragraph(note, bold=not table.checked and sheet.row == 1)
    sheet.title("Main findings")
    for finding in wording.headlines(table):
        sheet.paragraph(finding)
    sheet.title(_shares(table))
    _share_list(sheet, table, table.classes)
    _bars(book, sheet, [table.shares[one] for one in table.classes], f"{_shares(table)}, with 95% intervals", "0%")


def _breakdown(book: Book, table: Figures, by: str) -> None:
    groups = table.by[by]
    sheet = book.sheet(book.free_name(f"By {by}"), [_width(table), *[14] * max(len(groups) + 1, 3)])
    names = [f"{name} (small)" if group.small else name for name, group in groups.items()]
    sheet.title(f"{_shares(table)} by {by}", size=14)
    sheet.paragraph(f"{MEANINGS[table.interval]} {wording.key(table, by)}", 6, **QUIET)
    header, looks = sheet.row, {False: {}, True: QUIET | {"italic": True}}
    sheet.headings("class", *names, "all")
    sheet.sheet.freeze_panes(0, 1)
    for label in table.shares:
        shares = (
            Cell(group.shares[label].estimate, _STARRED if (by, name, label) in table.starred else looks[group.small])
            for name, group in groups.items()
        )
        sheet.line(_name(table, label), *shares, Cell(table.shares[label].estimate, _TOTAL), **_PLAIN)
    sheet.line("rows", *(group.rows for group in groups.values()), table.rows, **_COUNT, **QUIET, top=1)
    if table.checked:
        sheet.line("checked rows", *(group.checked for group in groups.values()), table.checked, **_COUNT, **QUIET)

    own = table.workings.breakdowns[by]
    drawn = [at for at, label in enumerate(table.shares) if not table.outline(label)[0] and label != NO_LABEL]
    count = len(own.series[0]) if own.is_trend else min(len(groups), _MOST_GROUPS_DRAWN)
    chart = book.book.add_chart({"type": "line" if own.is_trend else "column"})
    for at, colour in zip(drawn or [0], _COLOURS, strict=False):
        marker = {"type": "circle", "size": 5, "fill": {"color": colour}, "border": {"color": colour}}
        look = {"line": {"color": colour}, "marker": marker} if own.is_trend else {"fill": {"color": colour}, "gap": 80}
        series = {"name": sheet.cells(header + 1 + at, 0)[:3], "categories": sheet.cells(header, 1, 1, count)}
        chart.add_series(series | look | {"values": sheet.cells(header + 1 + at, 1, 1, count)})
    part = f", in the first {count} groups" * (count < len(groups) and not own.is_trend)
    chart.set_y_axis(_axis("0%") | {"min": 0})
    _place(sheet, chart, f"The largest classes{part}", 340, below=len(groups) > _MOST_GROUPS_BESIDE)

    for end in ("low", "high"):
        sheet.title(f"The {end} ends of the 95% intervals")
        sheet.headings("class", *names)
        for label in table.shares:
            sheet.line(_name(table, label), *(getattr(one.shares[label], end) for one in groups.values()), **_PLAIN)


def _differences(book: Book, table: Figures) -> None:
    if not table.significant:
        return
    sheet = book.sheet("Differences", [18, _width(table), 20, 20, *[11] * 6])
    sheet.title("Significant differences, the clearest first", size=14)
    cut = f" These are the first {_MOST_DIFFERENCES:,}." * (len(table.significant) > _MOST_DIFFERENCES)
    sheet.paragraph(f"{_shares(table)}. {MEANINGS[table.interval]} Each p is before Holm's correction.{cut}", **QUIET)
    sheet.headings("by", "class", "a", "b", "share in a", "share in b", "b less a", *_ENDS, "p", left=4)
    for by, label, a, b, difference, p, _ in table.significant[:_MOST_DIFFERENCES]:
        shares = (Cell(table.by[by][name].shares[label].estimate, _SHARE) for name in (a, b))
        chance = Cell(p, {"num_format": '[<0.0001]"<0.0001";0.0000'})
        sheet.line(by, label, a, b, *shares, *_interval(difference), chance, **_CHANGE)


def _tones(book: Book, table: Figures) -> None:
    if not (tones := table.tones):
        return
    sheet = book.sheet("Tone", [_width(table), *[14] * 4])
    sheet.title("Tone by topic", size=14)
    sheet.paragraph(f"{_shares(table)} of the whole base. {MEANINGS[table.interval]}", **QUIET)
    sheet.headings("topic", *TONES)
    first, count = sheet.row, min(len(tones), _MOST_BARS)
    for topic, shares in tones.items():
        sheet.line(_name(table, topic), *shares, **_SHARE)
    chart = book.book.add_chart({"type": "bar", "subtype": "stacked"})
    for column, (tone, colour) in enumerate(zip(TONES, _TONE_COLOURS, strict=True), 1):
        cells = {"categories": sheet.cells(first, 0, count), "values": sheet.cells(first, column, count)}
        chart.add_series(cells | {"name": tone, "fill": {"color": colour}, "gap": 50})
    _place_bars(sheet, chart, "Tone by topic", "0%", count)
    sheet.title("With their intervals")
    _share_list(sheet, table, [label for label in table.shares if topic_and_tone(label)[1]])


def _drivers(book: Book, table: Figures) -> None:
    if not table.workings.drivers:
        return
    sheet = book.sheet("Drivers", [_width(table), *[14] * 3])
    sheet.title(f"Each topic's effect on {table.workings.score_name}", size=14)
    sheet.paragraph(f"{wording.about_drivers(table)} {MEANINGS[table.interval]}", **QUIET)
    sheet.headings("topic", "effect", *_ENDS)
    if known := [one for one in table.drivers if not one.small]:
        for label, effect, _ in known:
            sheet.line(label, *_interval(effect), num_format="+0.00;-0.00")
        _bars(book, sheet, [one.effect for one in known], "Effects in points, with 95% intervals", "0.0")
    for unknown in table.drivers[len(known) :]:
        sheet.line(unknown.label, Cell("unknown", QUIET | {"align": "right"}))


def _quotations(book: Book, table: Figures) -> None:
    if not (found := quotations(table)):
        return
    sheet = book.sheet("Quotations", [_width(table), 100, 30])
    sheet.headings("class", "quotation", "source", left=3)
    sheet.sheet.freeze_panes(1, 0)
    for label, own in found.items():
        for at, one in enumerate(own):
            source = Cell(table.workings.origin.place(one.position), QUIET)
            sheet.line(label, one.text, source, text_wrap=True, valign="top", top=int(not at), top_color="#C9CED6")


def _method(book: Book, table: Figures) -> None:
    sheet = book.sheet("Method", [100])
    sheet.title("Method", size=14)
    sheet.paragraph(wording.method(table))
    sheet.title("The sheet of rows")
    sheet.paragraph(
        "A 1 marks a code that zsc gave the row, before any correction. A row outside the base has neither 0 nor 1, "
        "so the mean of a code's column, weighted if the table is, gives the uncorrected share."
    )


def _shares(table: Figures) -> str:
    return "Corrected shares" if table.checked else "Uncorrected shares"


def _width(table: Figures) -> int:
    return min(max(24, *(len(label) + 6 for label in table.shares)), 60)


def _name(table: Figures, label: str) -> Cell:
    """The whole name, so that the sheet can be sorted and looked up in."""
    look = QUIET if topic_and_tone(label)[1] else {"bold": label in table.workings.codes.children}
    return Cell(label, look | {"indent": table.outline(label)[0], "num_format": "@"})


def _interval(interval: Interval) -> list[Cell]:
    return [Cell(interval.estimate, {"bold": True}), Cell(interval.low, QUIET), Cell(interval.high, QUIET)]


def _share_list(sheet: Sheet, table: Figures, labels: Sequence[str]) -> None:
    sheet.headings("class", "share", *_ENDS, *["uncorrected"] * bool(table.checked))
    for label in labels:
        uncorrected = [Cell(table.uncorrected[label], QUIET)] * bool(table.checked)
        sheet.line(_name(table, label), *_interval(table.shares[label]), *uncorrected, **_SHARE)


def _bars(book: Book, sheet: Sheet, figures: list[Interval], title: str, form: str) -> None:
    """Draw the rows that were written last."""
    drawn, first = figures[:_MOST_BARS], sheet.row - len(figures)
    names, values = (sheet.cells(first, column, len(drawn)) for column in (0, 1))
    chart, errors = book.book.add_chart({"type": "bar"}), {"type": "custom"}
    # LibreOffice takes error bars only from cells, so their lengths go in two hidden columns.
    chart.show_hidden_data()
    margins = {"minus": [own - low for own, low, _ in drawn], "plus": [high - own for own, _, high in drawn]}
    for column, (side, lengths) in enumerate(margins.items(), len(sheet.widths)):
        sheet.sheet.set_column(column, column, options={"hidden": True})
        sheet.sheet.write_column(first, column, lengths)
        errors[f"{side}_values"] = f"={sheet.sheet.name}!{xl_range_abs(first, column, first + len(drawn) - 1, column)}"
    look = {"fill": {"color": "#8FAFD9"}, "gap": 50, "x_error_bars": errors}
    chart.add_series({"categories": names, "values": values} | look)
    chart.set_legend({"none": True})
    _place_bars(sheet, chart, title, form, len(drawn))


def _place_bars(sheet: Sheet, chart: Any, title: str, form: str, count: int) -> None:
    chart.set_y_axis({"reverse": True, "label_position": "low", "interval_unit": 1})
    chart.set_x_axis(_axis(form))
    _place(sheet, chart, title, 130 + 24 * count)


def _axis(form: str) -> dict[str, Any]:
    return {"num_format": form, "major_gridlines": {"visible": True, "line": {"color": "#E2E5EB"}}}


def _place(sheet: Sheet, chart: Any, title: str, height: int, *, below: bool = False) -> None:
    """Unless it is below the figures, a chart stands to the right of them, at the top."""
    chart.set_title({"name": title, "name_font": {"size": 11}})
    chart.set_size({"width": _CHART_WIDTH, "height": height})
    place = (sheet.row + 1, 0) if below else (1, len(sheet.widths))
    sheet.sheet.insert_chart(*place, chart, {"description": title, "x_offset": 16, "object_position": 3})
    sheet.row += (height // ROW_PIXELS + 2) * below
