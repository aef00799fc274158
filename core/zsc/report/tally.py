"""Gathering what a report shows, a row at a time, in memory that does not grow with the rows."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

from zsc.analysis.metrics import NO_LABEL, Reliability
from zsc.analysis.summary import branches, mean_confidence
from zsc.contract.task import Verbalizer
from zsc.model.decisions import Prediction
from zsc.model.texts import draw_sample, normalised
from zsc.runtime.console import printable

CONFIDENCE_BINS = 20
MAPPED_TEXTS = 800
TYPICAL_TEXTS = 3
LEAST_SURE_ROWS = 12
# Few texts are longer, so the text that is kept nearly always has its vector in the cache.
_CHARACTERS_KEPT = 4_000
_CHARACTERS_AROUND = 70


class Quote(NamedTuple):
    """A row that the report may quote. `number` counts from 1."""

    number: int
    text: str
    prediction: Prediction
    truth: str | None
    passage: str = ""

    @property
    def label(self) -> str:
        return self.prediction.label or NO_LABEL

    def around_its_passage(self) -> tuple[str, str, str]:
        before, passage, after = " ".join(self.text.split()).partition(" ".join(normalised(self.passage).split()))
        if len(before) > _CHARACTERS_AROUND:
            before = "\u2026" + before[-_CHARACTERS_AROUND:].split(" ", 1)[-1]
        if len(after) > _CHARACTERS_AROUND:
            after = after[:_CHARACTERS_AROUND].rsplit(" ", 1)[0] + "\u2026"
        return printable(before), passage, printable(after)


class Leaders:
    """Keeps the `size` rows with the lowest keys, of which no two have the same text."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: list[tuple[float, Quote]] = []

    def add(self, key: float, row: Quote) -> None:
        full = len(self._entries) == self._size
        if not (full and key >= self._entries[-1][0]) and all(row.text != kept.text for kept in self.rows):
            insort(self._entries, (key, row), key=lambda entry: entry[0])
            del self._entries[self._size :]

    @property
    def rows(self) -> list[Quote]:
        return [row for _, row in self._entries]


class Report:
    """The counts and sample rows of one pipeline on one table. `words` has every label except the catch-all."""

    def __init__(self, title: str, pipeline: str, words: Verbalizer, seed: int, scale: Sequence[str] = ()) -> None:
        self.title, self.pipeline, self.words, self.seed = title, pipeline, words, seed
        self.scale = scale
        # The non-answers are among the blank rows.
        self.rows = self.blank = self.non_answers = self.examples = 0
        self.taught_by_model = False
        self.differences: Sequence[Mapping[str, Any]] = ()
        self.under = Counter[str]()
        self.has_several_labels = False
        self.counts = Counter[str]()
        self.confidence_total = self.highest_confidence = 0.0
        self.histogram = [0] * CONFIDENCE_BINS
        self.close_calls = Counter[tuple[str, str]]()
        # This counts the rows for each pair of a true label and a given label.
        self.outcomes = Counter[tuple[str, str]]()
        self.reliability = Reliability()
        self.typical = {label: Leaders(TYPICAL_TEXTS) for label in words}
        self.least_sure = Leaders(LEAST_SURE_ROWS)
        # Both are under a label and a tone.
        self.tones = Counter[tuple[str, str]]()
        self.quotations = defaultdict[tuple[str, str], Leaders](partial(Leaders, TYPICAL_TEXTS))
        self._candidates: dict[str, Quote] = {}

    def add(self, text: str, prediction: Prediction, truth: str | None = None) -> None:
        """Count the next row. Its prediction must rank at least two labels, unless the text is blank."""
        self.rows += 1
        confidence = prediction.confidence
        if confidence is None:
            self.blank += 1
            self.non_answers += prediction.non_answer
            return
        row = Quote(self.rows, text.strip()[:_CHARACTERS_KEPT], prediction, truth)
        (best, _), (second, second_chance) = prediction.ranking[:2]

        for label in prediction.labels or (row.label,):
            self.counts[label] += 1
        self.under.update(branches(prediction.labels))
        self.has_several_labels |= len(prediction.labels) > 1
        self.confidence_total += confidence
        self.examples += confidence == 1
        self.highest_confidence = max(self.highest_confidence, confidence)
        self.histogram[min(int(confidence * CONFIDENCE_BINS), CONFIDENCE_BINS - 1)] += 1
        if second_chance >= confidence / 2:
            self.close_calls[min(best, second), max(best, second)] += 1
        if truth is not None:
            self.outcomes[truth, row.label] += 1
            self.reliability.add(confidence, best == truth)

        if row.label in self.words:
            # Many rows have a confidence that rounds to 1, while the runner-up's chance still tells them apart.
            self.typical[row.label].add(second_chance / confidence, row)
        self.tones.update(zip(prediction.labels, prediction.sentiments, strict=False))
        pairs = zip_longest(prediction.labels, prediction.sentiments, fillvalue="")
        for pair, passage, sure in zip(pairs, prediction.passages, prediction.passage_confidences, strict=False):
            self.quotations[pair].add(-sure, row._replace(text=text, passage=passage))
        self.least_sure.add(confidence, row)
        self._candidates.setdefault(row.text, row)
        if len(self._candidates) > 4 * MAPPED_TEXTS:
            self._candidates = {row.text: row for row in self.sample()}

    @property
    def mean_confidence(self) -> float:
        return mean_confidence(self.confidence_total, self.rows - self.blank, self.examples * self.taught_by_model)

    def sample(self) -> list[Quote]:
        """Return a random sample of the rows, in which no text is repeated."""
        return [self._candidates[text] for text in draw_sample(self._candidates, MAPPED_TEXTS, self.seed)]
