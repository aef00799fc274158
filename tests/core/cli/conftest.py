import csv
from pathlib import Path

import pytest


@pytest.fixture
def toy_flags(toy_plugin):
    return ["--plugin", toy_plugin, "--pipeline", "toy"]


@pytest.fixture
def run(zsc_command, toy_flags):
    Path("in.csv").write_text("id,text\n007,a late goal\n2,\n3,my bank loan\n")

    def command(*flags, file="in.csv", **options):
        usual = toy_flags[:2] if "--pipeline" in flags else toy_flags
        return zsc_command("run", file, *usual, "--labels", "sport, money", *flags, **options)

    return command


@pytest.fixture
def rows_of():
    def read(file):
        with Path(file).open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))

    return read
