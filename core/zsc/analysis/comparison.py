"""`zsc.compare`: several evaluations on the same rows, with the differences between them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from zsc.analysis.differences import PAIRED_MEASURES, Run, difference
from zsc.analysis.evaluation import Evaluation, Trial, figures_of
from zsc.analysis.metrics import measure
from zsc.contract.errors import ZscError
from zsc.runtime.console import counted, notice

Key = tuple[str, int]
"""A row's text, and how many rows with that text come before it."""


def compare(evaluations: Iterable[Evaluation]) -> list[Evaluation]:
    """Measure the results of `evaluate` again on the rows that all of them scored, and so that none had as examples.

    In `to_dict`, each then has "differences": its figures less those of each earlier one, with paired 95% intervals.
    """
    evaluations = list(evaluations)
    if len(evaluations) < 2:
        return evaluations
    seeds = max(len(one._runs) for one in evaluations)
    if any(len(one._trials) not in (1, seeds) for one in evaluations):
        raise ZscError("The evaluations differ in their number of seeds. Give each the same number, or one seed.")
    # A classifier that was measured as it stands meets each of the others' seeds.
    by_seed = list(zip(*(one._trials * (seeds // len(one._trials)) for one in evaluations), strict=True))
    places: dict[Key, int] = {}
    trials, runs = zip(*(_on_shared_rows(own, places) for own in by_seed), strict=True)
    if dropped := max(len(one.rows) for one in by_seed[0]) - len(trials[0][0].rows):
        notice(f"The comparison leaves out {counted(dropped, 'more row')}, so that all are scored on the same rows.")

    compared: list[Evaluation] = []
    for at, evaluation in enumerate(evaluations):
        first, *later = (own[at] for own in trials)
        figures = list(map(figures_of, (first, *later)))
        differences: list[dict[str, Any]] = [
            {"against": earlier._pipeline}
            | {
                name: difference(name, [(own[before], own[at]) for own in runs])
                for name in PAIRED_MEASURES
                if name in figures[0] and name in earlier._runs[0]
            }
            for before, earlier in enumerate(compared)
        ]
        compared.append(replace(evaluation, _first=first, _later=tuple(later), _runs=figures, _differences=differences))
    return compared


def _on_shared_rows(trials: Sequence[Trial], places: dict[Key, int]) -> tuple[list[Trial], list[Run]]:
    found = list(map(_rows_by_key, trials))
    if not (shared := [key for key in found[0] if all(key in own for own in found)]):
        raise ZscError("No row was scored in all the evaluations. Evaluate them on the same labelled texts.")
    numbers = np.array([places.setdefault(key, len(places)) for key in shared])
    cut, runs = [], []
    for trial, own in zip(trials, found, strict=True):
        rows, predictions = [trial.rows[own[key]] for key in shared], [trial.predictions[own[key]] for key in shared]
        figures = measure([row.labels for row in rows], predictions)
        cut.append(trial._replace(rows=rows, predictions=predictions, figures=figures))
        runs.append(Run(numbers, [row.truth for row in rows], predictions))
    return cut, runs


def _rows_by_key(trial: Trial) -> dict[Key, int]:
    before, rows = Counter[str](), {}
    for at, row in enumerate(trial.rows):
        rows[row.text, before[row.text]] = at
        before[row.text] += 1
    return rows
