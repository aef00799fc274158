"""The size of an export's environment, and how soon the exported `fast` model gives its first answer."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import zsc
from common.data_sets import load
from common.results import Results
from common.scenarios import fitted
from speed import cpu

RUNS = 7


def measure(data: Path, scratch: Path) -> dict[str, float]:
    """Each time is that of a whole process. The two take turns, after a run of each to fill the disk cache."""
    folder, programs, news = scratch / "export", scratch / "export-venv" / "bin", load(data, "agnews", 300)
    zsc.export(fitted(news, pipeline="fast"), folder)
    (scratch / "one.txt").write_text(load(data, "agnews", 301).texts[-1], encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run = partial(subprocess.run, cwd=folder, env=environment, check=True, capture_output=True, text=True)
    run([sys.executable, "-m", "venv", programs.parent])
    run([programs / "pip", "install", "-r", "requirements.txt"])

    def seconds(*command: object) -> float:
        start = time.perf_counter()
        run(command)
        return time.perf_counter() - start

    commands = (
        [programs / "zsc", "predict", ".", scratch / "one.txt"],
        [sys.executable, "-c", "import torch, transformers"],
    )
    _, *times = ([seconds(*command) for command in commands] for _ in range(1 + RUNS))
    answer, importing = map(median, zip(*times, strict=True))
    kibibytes = int(run(["du", "-sk", programs.parent]).stdout.split()[0])
    return {"bytes": 1024 * kibibytes, "answer": answer, "importing": importing}


def rows(data: Path, scratch: Path) -> list[list[str]]:
    found = Results("shipping").get({"section": "export", "cpu": cpu()}, partial(measure, data, scratch.resolve()))
    size, answer, importing = found["bytes"], found["answer"], found["importing"]
    return [
        [
            "the export's environment, without the model",
            "350 MB; aim for 250",
            f"{size / 1e6:.0f} MB ({size / 2**20:.0f} MiB)",
        ],
        [
            "the exported `fast` model's first answer, against importing torch and transformers",
            "0.25 of that time; about 1 s",
            f"{answer / importing:.2f} ({answer:.2f} s against {importing:.2f} s)",
        ],
    ]
