"""Every figure on examples, teachers and label knowledge: python benchmarks/teaching.py --data DIR [SECTION]..."""

import random
import time
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import zsc
from common.data_sets import DataSet, load
from common.replays import ReplayedTeacher, model_labels, with_written
from common.results import Results, markdown_table, print_sections
from common.scenarios import accuracy, at_random, examples_at, fitted, only, others, refitted, share_right
from peers.setfit_labels import SETFIT_RECORDED, setfit_labels
from zsc.analysis.evaluation import draw_shots
from zsc.analysis.metrics import measure

REPLAYED = ["app_reviews", "app_stars", "fomc_stance", "sst5", "trec", "us_bills"]
NINE = "app_reviews app_stars sst5 trec emotion sms_spam agnews banking77 contract_clauses".split()  # noqa: SIM905
# On these the names alone do well, so examples could easily do harm.
EASY = ["sib200_en", "snippets", "sst2", "stackoverflow"]
SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ROWS, DRAWS = 1000, 3


@dataclass(frozen=True)
class Bench:
    folder: Path

    def rows(self, what: str, names: Sequence[str], measure: Callable[..., Any], draws: int = 1) -> list[list[Any]]:
        """For each set, its name and the means over the draws of the figures that `measure(data, draw)` gives."""

        def once(name: str, draw: int) -> Any:
            key = {"what": what, "set": name, "draw": draw}
            return Results("teaching").get(key, lambda: measure(load(self.folder, name, ROWS), draw))

        return [[name, *np.mean([once(name, draw) for draw in range(draws)], axis=0)] for name in names]


def with_mean(rows: list[list[Any]]) -> list[list[Any]]:
    return [*rows, [f"**mean of the {len(rows)}**", *np.mean([row[1:] for row in rows], axis=0)]]


def figures(classifier: zsc.Classifier, data: DataSet) -> tuple[float, float]:
    """The accuracy and the calibration error."""
    found = measure([[label] for label in data.truth], classifier.classify(data.texts))
    return 100 * found.accuracy, 100 * found.calibration_error


def knowledge(bench: Bench) -> str:
    def replay(whole: DataSet, _: int) -> list[float]:
        data = only(whole, range(min(600, len(whole.texts))))
        return [accuracy(with_written(bench.folder, data, *kinds)) for kinds in ([], ["words"], ["words", "texts"])]

    header = ["set", "names alone", "with the words", "with the words and the texts"]
    return markdown_table(header, with_mean(bench.rows("knowledge", REPLAYED, replay)))


def some_labels(bench: Bench) -> str:
    def replay(whole: DataSet, _: int) -> list[float]:
        data = only(whole, range(min(600, len(whole.texts))))

        def with_every_second(kind: str, start: int) -> DataSet:
            labels = list(data.labels)
            labels[start::2] = with_written(bench.folder, data, kind).labels[start::2]
            return replace(data, labels=labels)

        halves = [with_every_second(kind, start) for kind in ("texts", "words") for start in (0, 1)]
        return list(map(accuracy, [data, *halves]))

    header = ["set", "names alone", "texts: odd labels", "even labels", "words: odd labels", "even labels"]
    return markdown_table(header, with_mean(bench.rows("some labels", REPLAYED, replay)))


def teacher(bench: Bench) -> str:
    def replay(data: DataSet, draw: int) -> list[float]:
        said, answers = model_labels(bench.folder, data), {}
        replayed = ReplayedTeacher(dict(zip(data.texts, said, strict=True)))
        taught = zsc.Classifier(data.labels, teacher=replayed, seed=draw, progress=False).fit(
            data.texts, answers=answers
        )
        informed = accuracy(with_written(bench.folder, data, "words", "texts"), teacher=replayed, seed=draw)
        unasked = figures(taught, others(data, list(answers.items())))[0]
        return [accuracy(data), figures(taught, data)[0], unasked, informed, share_right(said, data.truth)]

    header = ["set", "names alone", "200 answers", "on the unasked rows", "also with chat-words", "the teacher"]
    return markdown_table(header, with_mean(bench.rows("teacher", REPLAYED, replay, DRAWS)))


def examples(bench: Bench) -> str:
    def hundred(data: DataSet, draw: int) -> list[float]:
        given, classifier = at_random(data, 100, draw), fitted(data)
        rest = others(data, given)
        before = figures(classifier, rest)[0]
        right, error = figures(refitted(classifier, data, given), rest)
        estimate = classifier.estimate_
        without = figures(refitted(classifier.set_params(settings={"learner": "none"}), data, given), rest)[0]
        return [
            before,
            without,
            right,
            error,
            100 * estimate.accuracy,
            100 * (estimate.low <= right / 100 <= estimate.high),
        ]

    header = [
        "set",
        "no labels",
        "learner=none",
        "100 labels",
        "calibration error",
        "zsc's estimate",
        "in its interval, %",
    ]
    rows = [row for sets in (NINE, EASY) for row in with_mean(bench.rows("100 labels", sets, hundred, 5))]
    return markdown_table(header, rows)


def hand_picked(bench: Bench) -> str:
    def picks(data: DataSet, draw: int) -> list[float]:
        classifier, shuffled = fitted(data), at_random(data, len(data.texts), draw)
        before = dict(zip(data.texts, classifier.predict(data.texts), strict=True))
        kinds = [
            draw_shots(shuffled, 5, draw),
            [example for example in shuffled if example.label == shuffled[0].label][:5],
            [example for example in shuffled if example.label != before[example.text]][:20],
        ]
        gains = []
        for given in kinds:
            rest = others(data, given)
            base = share_right([before[text] for text in rest.texts], rest.truth)
            gains.append(figures(refitted(classifier, data, given), rest)[0] - base)
        return gains

    header = ["set", "5 of each class", "5 of one class", "20 mistakes"]
    return markdown_table(header, with_mean(bench.rows("hand-picked", NINE, picks, DRAWS)))


def review(bench: Bench) -> str:
    def chosen(data: DataSet, draw: int) -> list[float]:
        """Three rows in ten cannot be asked about, and are scored."""
        rows = random.Random(draw).sample(range(len(data.texts)), len(data.texts))
        scored, open_rows = only(data, rows[: 3 * len(rows) // 10]), rows[3 * len(rows) // 10 :]
        asked = others(only(data, open_rows), examples_at(scored, range(len(scored.texts))))
        classifier, given = fitted(data), []
        at_once = examples_at(asked, classifier.to_review(asked.texts, 200))
        for _ in range(10):
            given += examples_at(asked, classifier.to_review(asked.texts, 20))
            refitted(classifier, data, given)
        found = [
            figures(refitted(classifier, data, own), scored) for own in (at_random(asked, 200, draw), at_once, given)
        ]
        return [*(own[0] for own in found), found[0][1], found[2][1]]

    header = ["set", "at random", "chosen at once", "chosen 20 at a time", "calibration error, random", "and chosen"]
    return markdown_table(header, with_mean(bench.rows("review", NINE, chosen, DRAWS)))


def wrong_examples(bench: Bench) -> str:
    def warned(data: DataSet, draw: int) -> list[float]:
        dice, given, classifier = random.Random(draw), at_random(data, 100, draw), fitted(data)
        (one, _), (other, _) = Counter(label for _, label in given).most_common(2)
        swapped = [zsc.Example(text, {one: other, other: one}.get(label, label)) for text, label in given]
        ids = list(classifier.classes_)
        spoilt = {text: dice.choice([new for new in ids if new != label]) for text, label in given[::5]}
        noisy = [zsc.Example(text, spoilt.get(text, label)) for text, label in given]

        def says(own: list[zsc.Example], *words: str) -> float:
            return 100.0 * any(
                all(word in said for word in words) for said in refitted(classifier, data, own).warnings_
            )

        found = [says(swapped, "swapped", repr(one), repr(other)), says(given, "swapped"), says(noisy, "look wrong")]
        named = [doubt.text in spoilt for doubt in classifier.estimate_.doubtful]
        return [*found, says(given, "look wrong"), len(named), sum(named)]

    header = ["set", "swap named, %", "false alarm, %", "wrong ones warned of, %", "without any, %", "named", "rightly"]
    return markdown_table(header, with_mean(bench.rows("wrong examples", NINE, warned, 5)))


def several_labels(bench: Bench) -> str:
    def micro_f1(data: DataSet, draw: int) -> list[float]:
        given = at_random(data, 200, draw)
        rest = others(data, given)
        fits = [fitted(data, own, multi_label=True) for own in ([], given)]
        return [
            100 * measure([cell.split("|") for cell in rest.truth], fit.classify(rest.texts)).micro_f1 for fit in fits
        ]

    return markdown_table(
        ["set", "no labels", "200 labels"], bench.rows("multi-label", ["goemotions"], micro_f1, DRAWS)
    )


def relearning(bench: Bench) -> str:
    def seconds(first: DataSet, _: int) -> list[float]:
        data = load(bench.folder, first.name, 20_000)
        fitted(data, thorough=True)
        times = [time.perf_counter()]
        classifier = zsc.Classifier(data.labels, thorough=True, progress=False)
        refitted(classifier, data, examples_at(data, range(180)))
        times.append(time.perf_counter())
        refitted(classifier, data, examples_at(data, range(200)))
        times.append(time.perf_counter())
        refitted(classifier, data, examples_at(data, range(19_000)))
        return np.diff([*times, time.perf_counter()]).tolist()

    header = ["20,000 cached rows of", "first fit, s", "relearning from 200 labels, s", "from 19,000 labels, s"]
    return markdown_table(header, bench.rows("relearning", ["stackoverflow"], seconds))


def setfit(bench: Bench) -> str:
    def timed(data: DataSet, draw: int) -> list[float]:
        given, start = at_random(data, 100, draw), time.process_time()
        rest = others(data, given)
        return [share_right(setfit_labels(SMALL_MODEL, given, rest.texts), rest.truth), time.process_time() - start]

    if not find_spec("setfit"):
        return "SetFit is not installed. For this table, run `pip install setfit`."
    rows = bench.rows("100 labels, SetFit", list(SETFIT_RECORDED), timed)
    return markdown_table(["set", "SetFit", "CPU seconds"], with_mean(rows))


_ALL = (
    knowledge,
    some_labels,
    teacher,
    examples,
    hand_picked,
    review,
    wrong_examples,
    several_labels,
    relearning,
    setfit,
)
SECTIONS = {section.__name__: section for section in _ALL}


if __name__ == "__main__":
    warnings.simplefilter("ignore", zsc.ZscWarning)
    print_sections(__doc__, SECTIONS, Bench)
