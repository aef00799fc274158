"""Measure the confidence that the clusterer `calibrated` gives a recipe: python benchmarks/calibrated.py --data DIR"""

import argparse
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from common.data_sets import load
from common.results import Results, markdown_table
from common.scenarios import fitted
from zsc.analysis.metrics import reliability

ROWS = 300
GROUPS = {
    "benchmark sets": ["agnews-titles", "banking77", "emotion", "sst2", "stackoverflow", "trec"],
    "other sets": ["app_reviews", "app_stars", "fomc_stance", "us_bills"],
}
# Each is laid over `match`.
RECIPES: dict[str, dict[str, Any]] = {
    "match": {},
    "match, calibrated": {"clusterer": "calibrated"},
    "bgmm": {"clusterer": "bgmm"},
    "bgmm, calibrated": {"clusterer": "calibrated", "calibrated.clusterer": "bgmm"},
}


def calibration_error(folder: Path, name: str, settings: dict[str, Any]) -> float:
    data = load(folder, name, ROWS)
    answers = fitted(data, pipeline="match", settings={"encoder": "sentence-small", **settings}).classify(data.texts)
    best = [answer.ranking[0] for answer in answers]
    right = [label == true for (label, _), true in zip(best, data.truth, strict=True)]
    return 100 * reliability([confidence for _, confidence in best], right).error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder, results = parser.parse_args().data, Results("calibrated")

    def error(name: str, settings: dict[str, Any]) -> float:
        key = {"set": name, "rows": ROWS, "settings": settings}
        return float(results.get(key, partial(calibration_error, folder, name, settings)))

    rows: list[list[object]] = []
    for group, names in GROUPS.items():
        errors = {name: [error(name, settings) for settings in RECIPES.values()] for name in names}
        rows += [[name, *own] for name, own in errors.items()]
        rows.append([f"**mean of the {len(names)} {group}**", *map(fmean, zip(*errors.values(), strict=True))])
    print(markdown_table(["set", *RECIPES], rows))


if __name__ == "__main__":
    main()
