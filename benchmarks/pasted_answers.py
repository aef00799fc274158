"""What pasted answers and examples teach: python benchmarks/pasted_answers.py --data DIR [SECTION]..."""

import json
import re
import time
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import zsc
from common.data_sets import HELD_OUT, REPLAYED, TUNED_ON, load
from common.replays import model_labels
from common.results import Results, markdown_table, print_sections
from common.scenarios import at_random, fitted, only, others, share_right
from peers.setfit_labels import SETFIT_RECORDED

ROWS, ONE_ROUND, TWO_ROUNDS = 1000, (200,), (100, 100)


def replay(folder: Path, name: str, rounds: Sequence[int], learner: str = "residual") -> dict[str, float]:
    """One knowledge reply, and then a reply to each round's prompt. The `learner` makes only the last fit."""

    def measure() -> dict[str, float]:
        data = load(folder, name, ROWS)
        said = model_labels(folder, data)
        by_id = {zsc.ChatPrompts.id_of(text): label or None for text, label in zip(data.texts, said, strict=True)}
        replies = [(folder / name / "model_written.json").read_text(encoding="utf-8")]
        classifier = zsc.Classifier(data.labels, progress=False)

        def learn() -> zsc.Replies:
            read = zsc.read_replies(zsc.Classifier(data.labels, progress=False), replies, data.texts)
            classifier.set_params(labels=read.labels).fit(data.texts, model_answers=read.answers)
            return read

        for rows in rounds:
            prompts = zsc.answer_prompts(classifier, data.texts, rows, asked=learn().answers)
            ids = re.findall(r'^\{"id": "(\w+)"', "\n".join(prompts), re.MULTILINE)
            replies.append(json.dumps({id_: by_id[id_] for id_ in ids}))
        classifier.set_params(settings={"learner": learner})
        answered, predictions = learn().answers, classifier.classify(data.texts)
        right = np.array([one.label for one in predictions]) == data.truth
        unasked, estimate = [not answered.get(text) for text in data.texts], classifier.estimate_
        shares = {
            "accuracy": right.mean(),
            "unasked": right[unasked].mean(),
            "estimate": estimate.accuracy,
            "agreement": estimate.agreement,
            "held": estimate.low <= right[unasked].mean() <= estimate.high,
            "confidence": zsc.summarise(classifier, predictions).confidence,
            "column": np.mean([one.confidence for one in predictions if one.confidence is not None]),
        }
        if learner == "residual":
            as_a_persons = classifier.fit(data.texts, answers=answered).predict_proba(data.texts)
            shares["without allowance"] = as_a_persons[unasked].max(axis=1).mean()
        return {key: 100 * float(share) for key, share in shares.items()} | {"teacher": share_right(said, data.truth)}

    with warnings.catch_warnings(action="ignore", category=zsc.ZscWarning):
        return Results("pasted_answers").get({"set": name, "rounds": rounds, "learner": learner}, measure)


def with_means(rows: list[list[Any]]) -> list[list[Any]]:
    groups = {"the six tuned on": TUNED_ON, "the three held out": HELD_OUT, "all nine": REPLAYED}
    means = [
        [f"**{title}**", *np.mean([row[1:] for row in rows if row[0] in names], axis=0)]
        for title, names in groups.items()
    ]
    return rows + means


def answers(folder: Path) -> str:
    def row(name: str) -> list[Any]:
        once, twice = (replay(folder, name, rounds) for rounds in (ONE_ROUND, TWO_ROUNDS))
        found = once["accuracy"], twice["accuracy"]
        return [name, *found, twice["teacher"], *(100 * own / twice["teacher"] for own in found)]

    header = ["set", "one round of 200", "two of 100", "the teacher", "one round, % of the teacher", "two rounds"]
    return markdown_table(header, with_means(list(map(row, REPLAYED))))


def estimate(folder: Path) -> str:
    def row(name: str) -> list[Any]:
        found = replay(folder, name, TWO_ROUNDS)
        gap = abs(found["estimate"] - found["unasked"])
        return [name, found["unasked"], found["estimate"], gap, *map(found.get, ("held", "confidence", "column"))]

    header = [
        "set",
        "accuracy on the unasked rows",
        "zsc's estimate",
        "points apart",
        "in its range, %",
        "mean confidence",
        "with the answered rows as 1",
    ]
    return markdown_table(header, with_means(list(map(row, REPLAYED))))


def teachers_mistakes(folder: Path) -> str:
    """zsc takes an agreement of a for an accuracy of a (1 - c (1 - a)). c is fitted without the set in question."""
    runs = [[replay(folder, name, rounds) for rounds in (ONE_ROUND, TWO_ROUNDS)] for name in TUNED_ON]
    agreement, right = (
        np.array([[run[key] for run in own] for own in runs]) for key in ("without allowance", "unasked")
    )
    slope, gap, rows = agreement * (1 - agreement / 100), agreement - right, []
    for at, name in enumerate(TUNED_ON):
        constant = np.delete(slope * gap, at, axis=0).sum() / np.delete(slope**2, at, axis=0).sum()
        rows.append([name, 100 * constant, abs(gap[at]).mean(), abs(gap[at] - constant * slope[at]).mean()])
    header = ["set left out", "c, %", "points apart, without c", "with it"]
    return markdown_table(header, [*rows, ["**mean**", *np.mean([own[1:] for own in rows], axis=0)]])


def answers_with_tuning(folder: Path) -> str:
    def row(name: str) -> list[Any]:
        plain, tuned = (replay(folder, name, TWO_ROUNDS, learner) for learner in ("residual", "tuned"))
        return [name, plain["accuracy"], tuned["accuracy"], 100 * tuned["accuracy"] / tuned["teacher"]]

    header = ["set", "`residual`", "`tuned`", "% of the teacher"]
    rows = list(map(row, TUNED_ON))
    return markdown_table(header, [*rows, ["**mean**", *np.mean([own[1:] for own in rows], axis=0)]])


def beside_setfit(folder: Path) -> str:
    """SetFit had the same examples and rows. `teaching.py setfit` measures it again."""

    def measure(name: str, pipeline: str, learner: str) -> list[float]:
        data = load(folder, name, ROWS)
        rest = others(data, given := at_random(data, 100, 0))
        # So that downloading and converting the models is not timed.
        fitted(only(data, [0]), pipeline=pipeline)
        start = time.process_time()
        classifier = fitted(rest, given, pipeline=pipeline, settings={"learner": learner}, cache=pipeline != "fast")
        return [share_right(classifier.predict(rest.texts), rest.truth), time.process_time() - start]

    def row(name: str) -> list[Any]:
        found = [
            Results("pasted_answers").get({"100 labels": own}, partial(measure, *own))
            for own in ((name, pipeline, learner) for pipeline in ("fast", "auto") for learner in ("residual", "tuned"))
        ]
        return [name, SETFIT_RECORDED[name], *found[0], *found[1], found[2][0], found[3][0]]

    rows = list(map(row, SETFIT_RECORDED))
    header = [
        "set",
        "SetFit, as recorded",
        "`fast`",
        "CPU seconds",
        "with `tuned`",
        "CPU seconds",
        "`auto`",
        "with `tuned`",
    ]
    return markdown_table(header, [*rows, ["**mean**", *np.mean([own[1:] for own in rows], axis=0)]])


SECTIONS = {
    section.__name__: section for section in (answers, estimate, teachers_mistakes, answers_with_tuning, beside_setfit)
}


if __name__ == "__main__":
    print_sections(__doc__, SECTIONS, Path)
