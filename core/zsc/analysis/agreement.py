"""`zsc.agree`: how far people who labelled the same rows agree, by Krippendorff's alpha for nominal data."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from zsc.analysis.estimates.codes import Codes
from zsc.analysis.estimates.columns import cells_of
from zsc.analysis.estimates.intervals import RISK, Interval
from zsc.analysis.metrics import NO_LABEL
from zsc.contract.errors import ZscError, did_you_mean
from zsc.contract.sentiment import paired, topic_and_tone
from zsc.contract.task import Array
from zsc.model.labels.checking import SEPARATOR, label_key, split_labels
from zsc.model.labels.spellings import spelling_key, usual_spellings
from zsc.runtime.console import warn

_RESAMPLES, _BATCH = 2000, 100
# Krippendorff's own bounds.
_RELIABLE, _TENTATIVE = 0.8, 0.667


class Coder(NamedTuple):
    """On the `rows` that a coder shares, how often another coder gave the same answer as this one, and as zsc."""

    rows: int
    matching: float
    zsc_matching: float | None


@dataclass(frozen=True)
class Agreement:
    """The agreement on the `rows` that have two answers or more."""

    rows: int
    alpha: Interval
    labels: dict[str, float | None]
    """The alpha for giving each label or not, lowest first. It is None for a label that is in every answer."""
    matching: float
    """How often two coders gave a row the same answer."""
    zsc_matching: float | None
    """How often zsc and a coder did, on the same rows."""
    coders: dict[str, Coder]
    disputed: dict[int, dict[str, str]]
    """The position of each row whose answers differ, and those answers by coder."""

    @property
    def verdict(self) -> str:
        """What the alpha means, in plain words."""
        grades = ["too low to rely on the labels", "enough for tentative conclusions", "enough to rely on the labels"]
        own, low, high = (grades[(alpha >= _TENTATIVE) + (alpha >= _RELIABLE)] for alpha in self.alpha)
        return f"The agreement is {own}." + " With more shared rows, that verdict could change." * (low != high)

    def to_dict(self) -> dict[str, Any]:
        """The figures, as `zsc agree` prints them in JSON."""
        return {"rows": self.rows, "coders": len(self.coders), "alpha": self.alpha._asdict(), "labels": self.labels}


def agree(answers: Mapping[str, Iterable[Any]], predicted: Iterable[Any] | None = None) -> Agreement:
    """Measure how far coders agree. Answers with several labels match only if all the labels do.

    Args:
        answers: For each coder's name, a list with an entry for every row, and None where there is no answer.
        predicted: zsc's labels for those rows, from a model that has not learnt from these answers. They do not count
            in alpha. zsc takes each coder's place in turn, since a majority is easier to match than one person is.
    """
    cells, guesses = _shared(answers, predicted)
    meant = _meanings(cells, guesses)
    distinct = sorted({meant[cell] for own in cells.values() for cell in own.values()}, key=sorted)
    names = [SEPARATOR.join(sorted(answer)) or NO_LABEL for answer in distinct]
    if len(distinct) == 1:
        raise ZscError(
            f"Every answer in the shared rows is {names[0]!r}, so agreement cannot be told from chance. "
            "Add rows of other classes."
        )
    number = {answer: at for at, answer in enumerate(distinct)}
    said = {name: {row: number[meant[cell]] for row, cell in own.items()} for name, own in cells.items()}
    votes: dict[int, Counter[int]] = {row: Counter() for row in sorted(set().union(*said.values()))}
    for own in said.values():
        for row, answer in own.items():
            votes[row][answer] += 1

    def matching(own: dict[int, int], stand_in: Mapping[int, int]) -> float:
        shares = ((votes[row][stand_in[row]] - (stand_in[row] == own[row])) / (votes[row].total() - 1) for row in own)
        return sum(shares) / len(own)

    zscs = {row: number.get(meant[cell], -1) for row, cell in enumerate(guesses)}
    coders = {
        name: Coder(len(own), matching(own, own), matching(own, zscs) if zscs else None) for name, own in said.items()
    }
    disputed = [row for row in votes if len(votes[row]) > 1]
    weights = [coder.rows for coder in coders.values()]
    # Rows with the same answers count as one, with a weight. That is quick, and their order cannot change the interval.
    kinds = sorted(Counter(tuple(sorted(row.elements())) for row in votes.values()).items())
    places = np.array([(at, answer) for at, (kind, _) in enumerate(kinds) for answer in kind]).T
    counts, repeats = csr_array((np.ones(places.shape[1]), tuple(places))), np.array([rows for _, rows in kinds])
    return Agreement(
        len(votes),
        _alpha(counts, repeats),
        _by_label(counts, repeats, Codes(distinct, parents=False)),
        float(np.average([coder.matching for coder in coders.values()], weights=weights)),
        float(np.average([coder.zsc_matching or 0 for coder in coders.values()], weights=weights)) if zscs else None,
        coders,
        {row: {name: names[own[row]] for name, own in said.items() if row in own} for row in disputed},
    )


def _shared(
    answers: Mapping[str, Iterable[Any]], predicted: Iterable[Any] | None
) -> tuple[dict[str, dict[int, str]], list[str]]:
    """Each coder's cells in the rows that another answered too, and zsc's cells in all rows."""
    if not hasattr(answers, "items"):
        raise ZscError("`answers` must map each coder's name to a list, as in {'first': [...], 'second': [...]}.")
    columns = {str(name): cells_of(column, str(name)) for name, column in answers.items()}
    guesses = [] if predicted is None else cells_of(predicted, "predicted")
    if len(columns) < 2:
        raise ZscError(f"Agreement takes the answers of two coders or more, and not of {len(columns)}.")
    if len(lengths := {*map(len, columns.values()), *[len(guesses)] * (predicted is not None)}) > 1:
        raise ZscError(f"The lists have {sorted(lengths)} entries. Give each one for every row, or None for no answer.")
    shared = [row for row, cells in enumerate(zip(*columns.values(), strict=True)) if sum(map(bool, cells)) > 1]
    if not shared:
        given = ", ".join(f"{name} answered {sum(map(bool, own)):,}" for name, own in columns.items())
        raise ZscError(f"No row has answers from two coders ({given}). Have them label some of the same texts.")
    found = {name: {row: own[row] for row in shared if own[row]} for name, own in columns.items()}
    if apart := [name for name, own in found.items() if not own]:
        warn(f"These coders answered no row that another did, and are left out: {', '.join(apart)}.")
    return {name: own for name, own in found.items() if own}, guesses


def _meanings(cells: Mapping[str, Mapping[int, str]], guesses: list[str]) -> dict[str, frozenset[str]]:
    """Each cell's labels, in the coders' usual spellings."""
    typed = sorted(cell for own in cells.values() for cell in own.values())
    known = {spelling_key(topic_and_tone(label)[0]) for cell in set(typed) for label in split_labels(cell)}

    def read(cell: str) -> list[tuple[str, str]]:
        # A comma is part of a name, unless all that it parts are labels.
        pairs = [topic_and_tone(piece.strip()) for piece in re.split("[|,;]", cell) if piece.strip()]
        if not all(tone or spelling_key(topic) in known for topic, tone in pairs):
            pairs = list(map(topic_and_tone, split_labels(cell)))
        return [pair for pair in pairs if label_key(pair[0]) != NO_LABEL]

    pairs = {cell: read(cell) for cell in {*typed, *guesses}}
    usual = usual_spellings(topic for cell in typed for topic, _ in pairs[cell])
    by_key = {spelling_key(topic): topic for topic in usual.values()}
    users = Counter(t for own in cells.values() for t in {usual[t] for cell in own.values() for t, _ in pairs[cell]})
    if lone := sorted(topic for topic, coders in users.items() if coders == 1):
        warn(
            f"Some labels are used by one coder alone: {', '.join(map(repr, lone[:5]))}{', ...' * (len(lone) > 5)}. "
            f"Each counts as a class, so correct any that is mistyped.{did_you_mean(lone[0], users.keys() - lone)}"
        )
    toned = {name: any(tone for cell in own.values() for _, tone in pairs[cell]) for name, own in cells.items()}
    if not (tones := all(toned.values())) and any(toned.values()):
        warn(f"Only the topics are compared, because {min(toned, key=toned.__getitem__)} gave no tones.")
    if tones and guesses and not any(tone for cell in guesses for _, tone in pairs[cell]):
        raise ZscError("The coders gave tones, and `predicted` has none. Write each label as in food=positive.")
    return {
        cell: frozenset(paired(by_key.get(spelling_key(topic), topic), tone * tones) for topic, tone in own)
        for cell, own in pairs.items()
    }


def _alpha(counts: csr_array, repeats: Array) -> Interval:
    """`counts` says how many coders gave each answer in each kind of row. The interval is a Bayesian bootstrap's."""
    sizes = counts.sum(axis=1)
    unlike = (sizes**2 - counts.power(2).sum(axis=1)) / (sizes - 1)

    def alpha(weights: Array, agreeing: Array | int = 0, disputed: Array | int = 0) -> Array:
        total = weights @ sizes
        by_chance = (total**2 - np.square(weights @ counts).sum(axis=-1)) / (total * (total - 1))
        return np.asarray(1 - (weights @ unlike + disputed) / (total + agreeing + disputed) / by_chance)

    dice, estimate, alphas = np.random.default_rng(0), float(alpha(repeats)), []
    for _ in range(_RESAMPLES // _BATCH):
        # Jeffreys' prior adds half a pair of each sort, or ten rows without a dispute would prove an alpha of 1.
        alphas.append(alpha(dice.dirichlet(repeats, _BATCH) * repeats.sum(), *dice.gamma(0.5, 2, (2, _BATCH))))
    low, high = np.quantile(alphas, [RISK / 2, 1 - RISK / 2]).tolist()
    return Interval(estimate, min(max(low, -1.0), estimate), max(high, estimate))


def _by_label(counts: csr_array, repeats: Array, codes: Codes) -> dict[str, float | None]:
    sizes, yes = counts.sum(axis=1), counts @ codes.marks
    total, weights = repeats @ sizes, repeats / (sizes - 1)
    unlike, given = (weights * sizes) @ yes - weights @ yes.power(2), repeats @ yes
    alphas = {
        label: float(1 - (total - 1) * unlike[at] / (given[at] * (total - given[at]))) if given[at] < total else None
        for label, at in codes.column.items()
    }
    return dict(sorted(alphas.items(), key=lambda item: np.inf if item[1] is None else item[1]))
