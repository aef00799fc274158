"""Any table keeps its cells through each format."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsc.files.formats.reading import open_table
from zsc.files.formats.writing import write_table
from zsc.files.table import Table

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
AWKWARD = ["007", "null", "NA", "text", "=1", "_x000D_", "_x0041_", "😀", *",;|\t\r\n\"' \0\x1b\ufeff\uffff<&"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=4).map("".join)
SCALARS = [TEXTS.filter(bool), st.booleans(), st.integers(-(10**14), 10**14), st.floats(-1e300, 1e300)]
DATES = st.dates(min_value=date(1900, 3, 1))


@st.composite
def tables(draw, kinds):
    """Named columns of one kind each, beside a row number, since a row with nothing in it is no row."""
    names = draw(st.lists(TEXTS.filter(lambda name: name.strip() not in ("", "row", "text")), max_size=3, unique=True))
    cells = st.tuples(*(draw(st.sampled_from(kinds)) for _ in names), kinds[0])
    rows = [[str(number), *row] for number, row in enumerate(draw(st.lists(cells, min_size=1, max_size=5)))]
    return ["row", *names, "text"], rows


def through(path, columns, rows, separator=","):
    write_table(path, Table("a", columns, lambda: iter(rows), separator), {}, [[]] * len(rows), verbatim=True)
    table = open_table(path)
    return table.columns, list(table.rows())


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", ",")])
@seeded
@given(table=tables([TEXTS]))
def test_text_cells_survive_csv(tmp_path_factory, name, separator, table):
    assert through(tmp_path_factory.getbasetemp() / name, *table, separator) == table


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
@seeded
@given(table=tables([kind | st.none() for kind in [*SCALARS, DATES]]))
def test_typed_cells_survive(tmp_path_factory, name, table):
    assert through(tmp_path_factory.getbasetemp() / name, *table) == table


@seeded
@given(table=tables([st.recursive(st.one_of(st.none(), st.integers(), *SCALARS), st.lists, max_leaves=3)]))
def test_json_values_survive_json_lines(tmp_path_factory, table):
    assert through(tmp_path_factory.getbasetemp() / "a.jsonl", *table) == table
