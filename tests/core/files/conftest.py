import io
import sys
from pathlib import Path

import openpyxl
import pytest

from zsc.files.formats.reading import open_table
from zsc.files.formats.writing import write_table


@pytest.fixture
def file(tmp_path):
    """Makes a file from text or bytes, with its line ends untouched."""

    def make(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make


@pytest.fixture
def workbook(tmp_path):
    """Makes a workbook from each sheet's rows."""

    def make(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return make


@pytest.fixture
def piped(monkeypatch):
    def pipe(content):
        data = content if isinstance(content, bytes) else content.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return Path("-")

    return pipe


@pytest.fixture
def grid():
    """Reads a file as its header, then its rows."""

    def read(path, *args, **kwargs):
        table = open_table(path, *args, **kwargs)
        return [table.columns, *table.rows()]

    return read


@pytest.fixture
def convert(tmp_path):
    """Writes a file's table to a file of this name, with nothing added."""

    def write(path, name):
        table = open_table(path)
        write_table(tmp_path / name, table, {}, ([] for _ in table.rows()))
        return tmp_path / name

    return write
