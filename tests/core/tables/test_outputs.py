from pathlib import Path

import openpyxl
import pytest
from selectolax.lexbor import LexborHTMLParser

import zsc

AWKWARD = ["=1+1", "<b &amp; co", "@home", "+44 20", "007"]


def sheets(name):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(name)}


def words(name):
    if name.endswith(".html"):
        return " ".join(LexborHTMLParser(Path(name).read_text(encoding="utf-8")).body.text().split())
    return str(sheets(name))


def test_the_workbook_has_the_figures_as_numbers_with_charts_and_the_rows(wave, check, figures):
    rows, _ = wave("q1.csv"), check("q1.csv", "s1.csv")
    found = figures("q1.csv", "--checked", "s1.csv", "--by", "date", "--score", "rating", "-o", "table.xlsx")
    book, cells = openpyxl.load_workbook("table.xlsx"), sheets("table.xlsx")

    def line(sheet, name):
        return next(row[1:] for row in cells[sheet] if row[0] == name)

    assert list(cells) == ["Summary", "By date", "Drivers", "Quotations", "Method", "Rows"]
    assert [len(book[name]._charts) for name in ("Summary", "By date", "Drivers")] == [1, 1, 1]
    assert line("Summary", "pay")[:3] == pytest.approx(tuple(found["shares"]["pay"].values()))
    assert line("By date", "pay")[:3] == pytest.approx(
        [own["shares"]["pay"]["estimate"] for own in found["by"]["date"].values()]
    )
    assert line("Drivers", "pay")[:3] == pytest.approx(tuple(found["drivers"][0]["effect"].values()))
    assert "rating is lower in rows with pay (2.0" in words("table.xlsx")
    assert line("By date", "rows")[:4] == (134, 133, 133, 400)
    assert "pay" in line("Quotations", "pay")[0]
    header, *written = cells["Rows"]
    assert header == (*rows[0], "checked as", "hours", "pay")
    assert [row[:7] for row in written] == [tuple(row.values()) for row in rows]
    assert [row[-1] for row in written] == [int(row["predicted"] == "pay") for row in rows]
    assert sum(row[-3] is not None for row in written) == 120


@pytest.mark.parametrize("census", [False, True])
def test_every_output_says_which_intervals_it_has_and_that_it_is_uncorrected(census, wave, zsc_command):
    wave("q1.csv")
    arguments = "table", "q1.csv", "--by", "site", "--score", "rating", *["--census"] * census
    printed = zsc_command(*arguments, "-o", "table.xlsx").stdout
    beside_json = zsc_command(*arguments, "-o", "table.html", "--json").stderr
    pages = [str(rows) for name, rows in sheets("table.xlsx").items() if name not in ("Quotations", "Rows")]

    for text in printed, beside_json, words("table.html"), *pages:
        assert ("are for a census" in text, "are for the population" in text) == (census, not census)
        assert "uncorrected" in text.lower()


def test_a_small_group_is_marked_and_only_the_others_are_starred(write, zsc_command):
    sites = ["x"] * 100 + ["y"] * 100 + ["z"] * 20
    write("out.csv", [{"site": site, "predicted": "a" if site == "x" else "b"} for site in sites])
    printed = zsc_command("table", "out.csv", "--by", "site", "-o", "table.xlsx").stdout
    zsc_command("table", "out.csv", "--by", "site", "-o", "table.html")
    row = next(row for row in openpyxl.load_workbook("table.xlsx")["By site"] if row[0].value == "a")
    shown = LexborHTMLParser(Path("table.html").read_text(encoding="utf-8")).css(".breakdown td")

    assert all("z (small)" in text for text in (printed, words("table.xlsx"), words("table.html")))
    assert ['"*"' in cell.number_format for cell in row[1:4]] == [True, True, False]
    assert ["*" in cell.text() for cell in shown] == [True, True, False] * 2
    assert printed.count("%*") == 4


def test_a_users_text_stays_text(tmp_path):
    table = zsc.tabulate(AWKWARD * 40, by={"<i>a/b</i>": sorted(AWKWARD * 40)}, texts=AWKWARD * 40, score=range(200))
    for name in "table.xlsx", "table.html":
        table.write(tmp_path / name, title="=2+2 <b>")
    book = openpyxl.load_workbook(tmp_path / "table.xlsx")
    page = LexborHTMLParser((tmp_path / "table.html").read_text(encoding="utf-8"))

    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert [row[0] for row in book["Rows"].values][1:6] == AWKWARD
    assert {row[1] for row in book["Quotations"].values} >= set(AWKWARD)
    assert not page.css("i, script, h1 b, blockquote b, .tag b")
    assert {node.text() for node in page.css(".classes .tag")} == set(AWKWARD)


def test_the_page_draws_trends_for_dates_and_not_for_sites(wave, zsc_command):
    wave("q1.csv")
    zsc_command("table", "q1.csv", "--by", "date", "--by", "site", "-o", "table.html")
    charts = LexborHTMLParser(Path("table.html").read_text(encoding="utf-8")).css(".trends svg")

    assert [[dot.text()[:7] for dot in chart.css("circle")] for chart in charts] == [
        ["2025-01", "2025-02", "2025-03"]
    ] * 2


def test_a_row_that_the_check_found_wrong_is_not_quoted(tmp_path):
    zsc.tabulate(list("aab"), ["b", "a", "b"], texts=["wrong", "right", "other"]).write(tmp_path / "table.xlsx")

    assert [row[:2] for row in sheets(tmp_path / "table.xlsx")["Quotations"][1:]] == [("b", "other"), ("a", "right")]


def test_passages_are_quoted_by_tone_and_must_be_of_the_same_run(write, zsc_command):
    answer = {"predicted": "food|service", "confidence": 0.9, "sentiment": "positive|negative"}
    write("out.csv", [{"text": "Lovely soup, but we waited an hour", **answer}])
    passage = {"row": 1, "label": "service", "sentiment": "negative", "confidence": 0.8, "passage": "we waited an hour"}
    write("passages.csv", [passage])
    write("other.csv", [passage | {"label": "price"}])

    zsc_command("table", "out.csv", "--passages", "passages.csv", "-o", "table.xlsx")
    refused = zsc_command("table", "out.csv", "--passages", "other.csv")

    assert sheets("table.xlsx")["Quotations"][1:] == [("service=negative", "we waited an hour", "Row 2 of out.csv")]
    assert ("food", 0, 0, 1) in [row[:4] for row in sheets("table.xlsx")["Tone"]]
    assert "Row 2 of other.csv gives row 1 of out.csv the label 'price'" in refused.stderr


def test_a_workbook_that_was_edited_is_replaced_only_when_asked(wave, zsc_command):
    wave("q1.csv")
    Path("table.xlsx").write_text("mine")

    assert "--overwrite" in zsc_command("table", "q1.csv", "-o", "table.xlsx").stderr
    assert Path("table.xlsx").read_text() == "mine"
    zsc_command("table", "q1.csv", "-o", "table.xlsx", "--overwrite")
    assert "Summary" in sheets("table.xlsx")
