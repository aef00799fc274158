import csv
import json
from pathlib import Path

import pytest


@pytest.fixture
def write(zsc_command):
    def rows_to(name, rows, before="", encoding="utf-8", separator=","):
        with Path(name).open("w", encoding=encoding, newline="") as stream:
            stream.write(before)
            writer = csv.DictWriter(stream, list(rows[0]), delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)

    return rows_to


@pytest.fixture
def wave(write):
    """Writes a labelled file, and returns its rows. Every `step`th row is about pay, and a few more are labelled so."""

    def labelled(name, step=4):
        rows = [
            {
                "date": f"2025-0{1 + at % 3}-15",
                "site": "NA" if at % 50 == 49 else ["north", "south"][at // 200],
                "weight": [0.5, 1.25, 2][at % 3],
                "rating": at % 3 + (3 if at % step else 1),
                "text": f"my {'hours' if at % step else 'pay'} as person {at} of {name} would put it",
                "predicted": "hours" if at % step and at % 19 else "pay",
                "confidence": 0.5 + at % 47 / 100,
            }
            for at in range(400)
        ]
        write(name, rows)
        return rows

    return labelled


@pytest.fixture
def check(zsc_command, write):
    """Draws a sample of a file, fills it in, and returns its rows."""

    def filled(name, sample, rows=120):
        zsc_command("audit", name, "--draw", rows, "-o", sample)
        with Path(sample).open(encoding="utf-8-sig", newline="") as stream:
            found = [row | {"label": row["text"].split()[1]} for row in csv.DictReader(stream)]
        write(sample, found)
        return found

    return filled


@pytest.fixture
def figures(zsc_command):
    def as_json(*arguments):
        result = zsc_command("table", *arguments, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return as_json
