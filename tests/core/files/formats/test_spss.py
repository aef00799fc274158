import gzip
from datetime import date, datetime, timedelta

import pandas as pd
import pyreadstat
import pytest

import zsc
from zsc.files.formats.reading import open_table
from zsc.files.formats.spss import reader
from zsc.files.formats.spss.names import variable_names
from zsc.files.formats.writing import write_table
from zsc.files.source import ReadOptions
from zsc.files.table import Codes

LONG = "Très bien. " * 60 + "Fin"
CASES = {
    "site": [1, 2, 9, 4],
    "answer": [LONG, "-99", "=1+1", ""],
    "rating": [0, 3, 5, 7],
    "day": [date(2026, 1, 5), None, date(1999, 12, 31), date(2026, 2, 1)],
    "month": [13_986_604_800.0, -1, None, None],
    "took": [129_600.5, 0, None, None],
    "weight": [0.5, 1, None, 97],
}
DICTIONARY = {
    "file_label": "Wave 1",
    "column_labels": {"site": "Where do you work?"},
    "variable_value_labels": {"site": {1: "North", 2: "Süd", 9: "Refused"}, "rating": {0: "Never", 10: "Surely"}},
    "missing_ranges": {"site": [9], "month": [-1], "weight": [{"lo": 90, "hi": 99}]},
    "variable_measure": {"site": "nominal", "rating": "ordinal"},
    "variable_format": {"month": "MOYR8", "took": "TIME11.2", "site": "F1.0"},
}


@pytest.fixture
def survey(tmp_path):
    pyreadstat.write_sav(pd.DataFrame(CASES), tmp_path / "a.sav", row_compress=True, **DICTIONARY)
    return tmp_path / "a.sav"


def as_stored(path):
    return pyreadstat.read_sav(path, output_format="dict", user_missing=True, disable_datetime_conversion=True)


@pytest.mark.parametrize("cells_at_once", [14, 21, 1000])
def test_cells_are_value_labels_dates_and_blanks(survey, grid, monkeypatch, cells_at_once):
    monkeypatch.setattr(reader, "_CELLS_AT_ONCE", cells_at_once)
    columns = {name: cells for name, *cells in zip(*grid(survey), strict=True)}

    assert columns["site"] == ["North", "Süd", "", 4]
    assert (columns["answer"], columns["day"]) == (CASES["answer"], CASES["day"])
    assert columns["month"] == [date(2026, 1, 1), "", None, None]
    assert columns["took"][0] == timedelta(hours=36, seconds=0.5)
    assert columns["weight"] == [0.5, 1, None, ""]


def test_a_rating_with_labels_for_its_ends_stays_a_number(survey, grid):
    assert [row[2] for row in grid(survey)[1:]] == [0, 3, 5, 7]


def test_it_is_known_by_its_content_and_may_be_packed(survey, grid, piped, file):
    content = survey.read_bytes()

    assert grid(piped(content)) == grid(file("b.sav.gz", gzip.compress(content))) == grid(survey)


def test_a_copy_has_the_same_codes_and_dictionary(survey, convert):
    (cases, old), (copied, new) = as_stored(survey), as_stored(convert(survey, "b.sav"))

    assert copied == cases
    for name in (*DICTIONARY.keys() - {"variable_format"}, "original_variable_types"):
        assert getattr(new, name) == getattr(old, name)


def test_a_few_rows_keep_the_width_of_their_strings(survey, tmp_path):
    write_table(tmp_path / "b.sav", open_table(survey).only([2]), {}, [[]])

    assert as_stored(tmp_path / "b.sav")[1].original_variable_types == as_stored(survey)[1].original_variable_types


def test_columns_of_other_formats_become_variables(file, workbook, convert, grid):
    path = convert(file("a.csv", "id,How was it?,stars,by\n007,It was fine,4,x\n008,It was bad,,y\n"), "b.sav")
    moment = datetime(2026, 1, 5, 12, 30)

    assert grid(path) == [
        ["id", "How_was_it", "stars", "v_by"],
        ["007", "It was fine", 4, "x"],
        ["008", "It was bad", None, "y"],
    ]
    assert as_stored(path)[1].column_labels == [None, "How was it?", None, "by"]
    assert grid(convert(workbook(one=[["text", "at"], ["It was fine", moment]]), "c.sav"))[1] == ["It was fine", moment]


def test_long_names_stay_apart_and_keep_their_endings():
    questions = [f"{'Qu’est-ce que vous avez pensé de nous ' * 2}{end}?" for end in "ab"]  # noqa: RUF001
    added = [f"{one}_predicted{end}" for one in questions for end in ("", "_confidence")]
    names = variable_names([*questions, "x", "X", "", *added], 5)

    assert len({name.lower() for name in names}) == 9
    assert max(len(name.encode()) for name in names) <= 64
    assert names[5:] == [f"{one}_predicted{end}" for one in names[:2] for end in ("", "_confidence")]


def test_several_labels_a_row_get_a_variable_for_each_class_and_tone(survey, tmp_path):
    added = {"predicted": str, "confidence": float, "sentiment": str}
    cells = [["pay|hours", 0.9, "negative|positive"], [None, 0.2, None], ["hours", 0.8, "neutral"], [None] * 3]
    codes = {"predicted": Codes({"hours": 1, "pay": 2}, several=True, confidence="confidence", tones="sentiment")}
    write_table(tmp_path / "b.sav", open_table(survey), added, cells, codes=codes)
    cases, dictionary = as_stored(tmp_path / "b.sav")

    assert cases["predicted"] == ["pay|hours", "", "hours", ""]
    assert (cases["predicted_c1"], cases["predicted_c2"]) == ([1, 0, 1, None], [1, 0, 0, None])
    assert (cases["sentiment_c1"], cases["sentiment_c2"]) == ([1, None, 0, None], [-1, None, None, None])
    assert dictionary.column_names_to_labels["predicted_c2"] == "pay"


def test_a_table_groups_by_value_labels_and_scores_by_codes(tmp_path):
    cases = {"site": [1, 2, 9, 2] * 20, "stars": [1, 2, 9, 2] * 20, "predicted": ["pay", "hours"] * 40}
    labels = {"site": {1: "North", 2: "South", 9: "Refused"}, "stars": {1: "Poor", 2: "Good", 9: "Refused"}}
    missing = {"site": [9], "stars": [9]}
    pyreadstat.write_sav(pd.DataFrame(cases), tmp_path / "a.sav", variable_value_labels=labels, missing_ranges=missing)
    found = zsc.tabulate_files(tmp_path / "a.sav", by=["site"], score="stars").to_dict()

    assert {name: group["rows"] for name, group in found["by"]["site"].items()} == {
        "North": 20,
        "South": 40,
        "(missing)": 20,
    }
    assert 0.5 < next(one["effect"]["estimate"] for one in found["drivers"] if one["label"] == "hours") <= 1.001


@pytest.mark.parametrize("kept", [20, 300, -30])
def test_a_file_that_is_cut_short_is_refused(survey, file, kept):
    with pytest.raises(zsc.ZscError, match=r"b\.sav is damaged"):
        open_table(file("b.sav", survey.read_bytes()[:kept]))


def test_a_text_that_spss_cannot_hold_is_refused(file, tmp_path):
    texts = zsc.read_texts(file("a.csv", f"text\nshort one\n{'é ' * 11_000}\n"))

    with pytest.raises(zsc.ZscError, match=r"Row 3 of .* has 3[23],\d+ bytes in 'text'"):
        zsc.write_labelled(texts, [zsc.Prediction()] * 2, tmp_path / "b.sav")


def test_codes_that_would_be_one_number_stay_strings(tmp_path):
    (tmp_path / "a.csv").write_text("code,price,site\n1.1,2.50,1\n1.10,3.25,1.0\n")
    write_table(tmp_path / "a.sav", open_table(tmp_path / "a.csv", ReadOptions()), {}, [[], []])

    assert as_stored(tmp_path / "a.sav")[0] == {"code": ["1.1", "1.10"], "price": [2.5, 3.25], "site": [1, 1]}
