"""Fitting the weights that zsc ships, on the sets that `auto` is tuned on."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

import zsc
from common.data_sets import ENGLISH, HARD, HELD_OUT, REAL, REPLAYED, DataSet, first_rows, with_one_label
from common.replays import with_written
from common.results import Results
from common.scenarios import cut, examples_for, fitted, in_pairs, only
from zsc.analysis.metrics import reliability
from zsc.model.texts import draw_sample
from zsc_plugins.auto.anchored import Anchored
from zsc_plugins.standard.calibration import confidence
from zsc_plugins.standard.subjects import further

# hyperpartisan is a yes-or-no question, whose confidence does not come from these weights.
SETS = [name for name in dict.fromkeys([*REAL, *HARD, *ENGLISH, *HELD_OUT]) if name != "hyperpartisan"]
# Pipeline, scenario, examples a class, draws, and weight in the fit. The first is the one reported.
CASES = [
    ("auto", "whole", 0, 1, 4),
    ("no voice", "whole", 0, 1, 2),
    ("auto", "written", 0, 1, 4),
    ("no voice", "written", 0, 1, 3),
    *(("auto", scenario, 0, 1, 1) for scenario in ("tail", "half", "big", 50)),
    *(("no voice", scenario, 0, 1, 0.5) for scenario in ("tail", "half", "big", 50)),
    ("auto", 8, 0, 2, 0.5),
    ("auto", 1, 0, 3, 0.25),
    ("fast", "whole", 0, 1, 2),
    ("fast", "written", 0, 1, 2),
    ("fast", "big", 0, 1, 0.5),
    ("fast", 50, 0, 1, 0.5),
    ("fast", 200, 5, 1, 1),
]
REAL_WEIGHT = 1.5
SUBJECT_SETS = ["agnews", "agnews-titles", "banking77", "sib200_en", "stackoverflow", "us_bills"]
# Sets that share texts are left out together.
KIN = {"sst5": "sst2", "agnews-titles": "agnews", "app_stars": "app_reviews"}


def observe(data: DataSet, examples: list[zsc.Example], pipeline: str) -> dict[str, Any]:
    """Each row's features, and whether its best label is right."""
    # With a learner, the clusterer would not see the examples.
    settings = {"learner": "none"} | ({"anchored.voice": "none"} if pipeline == "no voice" else {})
    classifier = fitted(
        data, examples, pipeline="fast" if pipeline == "fast" else "auto", scale=False, settings=settings
    )
    model, predictor = classifier._fitted().model, classifier._fitted().predictor()
    scorer, clusterer = predictor.stages[:2]
    with classifier._session().active():
        texts = [predictor.clean(text) or text for text in data.texts]
        judged = clusterer.judge(model.states[clusterer.name])(texts, scorer.load(model.states[scorer.name])(texts))
    return {
        "features": judged.features.round(3).tolist(),
        "right": (np.array(model.ids)[judged.logits.argmax(axis=1)] == data.truth).tolist(),
        "doubt": judged.unreadability.round(3).tolist(),
        "labels": len(model.ids),
    }


def observations(folder: Path, names: Sequence[str] = SETS) -> dict[str, list[dict[str, Any]]]:
    """By set, one for each draw of each case."""

    def measure(data: DataSet, pipeline: str, scenario: str | int, shots: int, draw: int) -> dict[str, Any]:
        if scenario == "written":
            return observe(with_written(folder, data, "words", "texts"), [], pipeline)
        if pipeline != "fast" and scenario != "whole":
            # The slow second voice has read these already.
            read = set(draw_sample(data.texts, Anchored.voice_rows, 0))
            data = only(data, [row for row, text in enumerate(data.texts) if text in read])
        part = cut(data, min(scenario, len(data.texts)) if isinstance(scenario, int) else scenario, draw)
        # A lone row may be a non-answer.
        has_words = any(map(str.isalpha, "".join(part.texts)))
        return observe(part if has_words else data, examples_for(folder, data, shots, draw) if shots else [], pipeline)

    results, found = Results("calibrate"), {}
    for name in names:
        data = with_one_label(folder, name)
        found[name] = [
            results.get({"set": name, "case": [*case, draw]}, partial(measure, data, *case, draw))
            | {"case": case, "weight": weight / draws * (1 if name in ENGLISH else REAL_WEIGHT)}
            for *case, draws, weight in CASES
            for draw in range(draws)
            if (case[1] != "written" or name in REPLAYED) and (not case[2] or name in ENGLISH)
        ]
    return found


def fit_weights(seen: list[dict[str, Any]]) -> LogisticRegression:
    weights = np.concatenate([np.full(len(one["right"]), 100 * one["weight"] / len(one["right"])) for one in seen])
    features, right = (np.concatenate([one[key] for one in seen]) for key in ("features", "right"))
    # There are only a few kinds of file to learn from, so the penalty is a firm one.
    return LogisticRegression(C=0.05, solver="newton-cholesky").fit(features, right, sample_weight=weights)


def leaving_each_out(found: dict[str, list[dict[str, Any]]]) -> dict[str, tuple[float, float]]:
    """Each set's mean confidence and calibration error in points, with weights fitted on the other sets."""
    figures = {}
    for name, (whole, *_) in found.items():
        others = [one for other, seen in found.items() if KIN.get(other, other) != KIN.get(name, name) for one in seen]
        chances = fit_weights(others).predict_proba(whole["features"])[:, 1] * (1 - np.array(whole["doubt"]))
        chances = np.maximum(chances, 1 / whole["labels"])
        figures[name] = 100 * float(chances.mean()), 100 * reliability(chances, whole["right"]).error
    return figures


def of_confidence(folder: Path) -> str:
    model = fit_weights([one for seen in observations(folder).values() for one in seen])
    return _write(confidence, "calibrator.json", [*confidence.ROW_FEATURES, *confidence.FILE_FEATURES], model)


def observe_pieces(data: DataSet) -> dict[str, Any]:
    """The features of each label that wins a piece, and whether it is right. Three texts in ten are joined pairs."""
    singles, pairs = only(data, range(210)), in_pairs(only(data, range(210, 390)))
    data = replace(data, texts=singles.texts + pairs.texts, truth=singles.truth + pairs.truth)
    classifier = fitted(data, pipeline="fast", multi_label=True)
    best = classifier.predict_proba(data.texts).argmax(axis=1)
    clusterer = classifier._fitted().predictor().stages[1]
    state = classifier._fitted().model.states[clusterer.name]["further"]
    with classifier._session().active():
        features = further.load_features(clusterer.part._reader(), state)(data.texts, best)
    rows, columns = np.nonzero(np.isfinite(features[..., 0]))
    right = [label in data.truth[row].split("|") for row, label in zip(rows, classifier.classes_[columns], strict=True)]
    return {"features": features[rows, columns].round(3).tolist(), "right": right}


def of_subjects(folder: Path) -> str:
    results = Results("subjects")
    seen = [results.get({"set": name}, partial(observe_pieces, first_rows(folder, name))) for name in SUBJECT_SETS]
    features, right = (np.concatenate([one[key] for one in seen]) for key in ("features", "right"))
    return _write(further, "weights.json", further.FEATURES, LogisticRegression().fit(features, right))


def write_all(folder: Path) -> str:
    return f"{of_subjects(folder)}\n{of_confidence(folder)}"


def _write(beside: ModuleType, name: str, features: Sequence[str], model: LogisticRegression) -> str:
    values = np.append(model.coef_, model.intercept_).round(4).tolist()
    weights = dict(zip([*features, "bias"], values, strict=True))
    Path(beside.__file__).with_name(name).write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
    return f"Wrote {name}: {weights}"
