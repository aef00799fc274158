from datetime import date
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from zsc import ZscError
from zsc.files.formats.reading import open_table
from zsc.files.formats.writing import write_table

TYPED = pa.table(
    {
        "text": pa.array(["a", None], pa.large_string()),
        "small": pa.array([1, None], pa.int8()),
        "single": pa.array([0.1, None], pa.float32()),
        "money": [Decimal("1.50"), None],
        "day": [date(2024, 3, 1), None],
        "far": pa.array([4_000_000, None], pa.date32()),
        "instant": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "UTC")),
        "clock": pa.array([123_456_789, None], pa.time64("ns")),
        "kind": pa.array(["x", None]).dictionary_encode(),
        "nested": [{"tags": ["a"]}, None],
        "pairs": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int32())),
        "blob": [b"\xff", None],
        "nothing": [None, None],
    }
)


@pytest.fixture
def typed(tmp_path):
    pq.write_table(TYPED, tmp_path / "a.parquet")
    return tmp_path / "a.parquet"


def test_every_type_comes_back_beside_the_added_columns(typed, tmp_path):
    table = open_table(typed)
    rows = ([None, None] for _ in table.rows())
    write_table(tmp_path / "b.parquet", table, {"predicted": str, "confidence": float}, rows)
    written = pq.read_table(tmp_path / "b.parquet")
    assert written.select(TYPED.column_names).equals(pq.read_table(typed))
    assert written.schema.types[-2:] == [pa.string(), pa.float64()]


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx", "b.jsonl"])
def test_every_type_can_go_to_the_other_formats(typed, convert, grid, name):
    cells = dict(zip(*grid(convert(typed, name))[:2], strict=True))
    assert cells["instant"].startswith("2023-11-14 22:13:20.123456789")
    assert cells["clock"] == "00:00:00.123456789"
    assert cells["blob"] == "\\xff"


def test_a_column_of_mixed_types_is_text(file, convert, grid):
    path = file("a.jsonl", '{"a": 1, "b": 1, "c": 1}\n{"a": "x", "b": 1.5, "c": 99999999999999999999}\n')
    assert grid(convert(path, "a.parquet"))[1:] == [["1", 1.0, "1"], ["x", 1.5, "99999999999999999999"]]


def test_damage_inside_the_file_is_reported(typed, grid):
    content = typed.read_bytes()
    typed.write_bytes(content[:4] + bytes(200) + content[204:])
    with pytest.raises(ZscError, match="is damaged"):
        grid(typed)


@pytest.mark.parametrize("rows", [None, [4500, 1, 0]])
def test_categories_keep_their_order_and_those_that_no_row_has(tmp_path, rows):
    sizes = pd.Categorical(["large", "small"] * 2500, ["small", "medium", "large"], ordered=True)
    frame = pd.DataFrame({"text": list(map(str, range(5000))), "size": sizes})
    frame.to_parquet(tmp_path / "a.parquet", row_group_size=3000)
    table = open_table(tmp_path / "a.parquet")
    table = table.only(rows) if rows else table

    write_table(tmp_path / "b.parquet", table, {"predicted": str}, ([row[0]] for row in table.rows()))

    expected = frame.assign(predicted=frame["text"]).iloc[rows or slice(None)].reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "b.parquet"), expected)
