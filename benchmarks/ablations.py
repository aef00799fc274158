"""What each statistical extra gains, as Markdown tables: python benchmarks/ablations.py --data DIR [SECTION]...

The section `weights` fits the weights that zsc ships again, and writes them to their files.
"""

import pkgutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.stats import sem

import zsc
from common import situations as on
from common import weights
from common.results import Results, markdown_table, print_sections

AUTO, STANDARD = "zsc_plugins.auto", "zsc_plugins.standard"
CALIBRATION, LEARNING, SUBJECTS = (f"{STANDARD}.{name}" for name in ("calibration", "learning", "subjects"))
Change = Callable[[Any], Any]


class Extra(NamedTuple):
    """It is left out by putting `change(target)` in the place of `target`, which is a dotted name."""

    title: str
    target: str
    change: Change
    situations: Sequence[on.Situation]

    @contextmanager
    def left_out(self) -> Iterator[None]:
        with patch(self.target, self.change(pkgutil.resolve_name(self.target))):
            yield


def set_to(value: object) -> Change:
    return lambda _: value


def result(change: Change) -> Change:
    """The function, with its result changed."""
    return lambda function: lambda *arguments: change(function(*arguments))


def state_with(**values: object) -> Change:
    """The function, with other values in the state that it returns."""

    def changed(state: zsc.State) -> zsc.State:
        if missing := values.keys() - state.keys():
            raise KeyError(f"The state no longer has {missing}.")
        return {**state, **values}

    return result(changed)


def pieces_with(**rules: object) -> Change:
    return lambda pieces: lambda **stored: pieces(**stored)._replace(**rules)


ZERO, ZEROS = set_to(0), result(np.zeros_like)
FILES = [on.NAMES, on.LOPSIDED, on.SMALL]
RANDOM_EXAMPLES = [on.FEW, on.HUNDRED]

EXTRAS = {
    "names": [
        Extra("neighbour smoothing", f"{CALIBRATION}.evidence.Sample.__init__",
              lambda init: lambda *given: init(*given[:-1], 0.0), FILES),
        Extra("smoothing more than once", f"{CALIBRATION}.neighbours._SPREADING_ROUNDS", set_to(1), FILES),
        Extra("familiarity", f"{CALIBRATION}.neighbours.Neighbours.familiarity", result(np.ones_like),
              [on.NAMES, on.NEW_CLASSES, on.STRAYS]),
        Extra("the mixture", f"{AUTO}.mixture.log_likelihood", ZEROS, FILES),
        Extra("the mixture's share weight", f"{AUTO}.mixture._SHARE_WEIGHT", ZERO, FILES[:2]),
        Extra("the floor under an unseen class", f"{AUTO}.mixture.fit_discriminant", state_with(floors=-1e9),
              [on.LOPSIDED, on.NEW_CLASSES]),
        Extra("the first guess at each label's bias", f"{CALIBRATION}.evidence.Sample.bias", ZEROS, FILES),
        Extra("a smaller first guess for uneven classes", f"{CALIBRATION}.evidence.unevenness", set_to(lambda *_: 0),
              FILES[1:]),
        Extra("`advantage`", f"{AUTO}.anchored.advantage", set_to(lambda sample, answers, first_guess, _: first_guess),
              FILES[:2]),
        Extra("the second voice again after the mixture", f"{CALIBRATION}.voices._VOICE_AFTER", ZERO, FILES[:1]),
        Extra("the fitted confidence", f"{CALIBRATION}.calibrating.with_confidence", set_to(lambda logits, *_: logits),
              [on.CONFIDENCE]),
        Extra("the neighbours' say in abstaining", f"{CALIBRATION}.scope.mixed", set_to(lambda own, *_: own),
              [on.STRAYS]),
    ],
    "several_labels": [
        Extra("the head start", f"{AUTO}.anchored.head_start", ZEROS, [on.LONG_LISTS]),
        Extra("reading the pieces", f"{SUBJECTS}.pieces.Pieces.of", set_to(lambda *_: []), [on.TAGS]),
        Extra("the share of texts with a second subject", f"{SUBJECTS}.further._SHARE_WEIGHT", ZERO, [on.TAGS]),
        Extra("lenience", f"{SUBJECTS}.further._LENIENCE", ZERO, [on.TAGS]),
        Extra("halving a plain sentence", f"{SUBJECTS}.further.Pieces", pieces_with(words_to_halve=10**6), [on.TAGS]),
    ],
    "written_texts": [
        Extra("self-training", f"{STANDARD}.made_up._ROUNDS", ZERO, [on.WRITTEN]),
        Extra("counting them before the mixture", f"{CALIBRATION}.voices.fit_made_up",
              state_with(weight_before=0.0), [on.WRITTEN, on.WRITTEN_CONFIDENCE]),
        Extra("their own spread in the scale", f"{STANDARD}.made_up._TEXTS_TO_TRUST", ZERO, [on.WRITTEN_FEW_ROWS]),
        Extra("the fit for some labels", f"{CALIBRATION}.voices.fit_made_up", set_to(lambda *_: None),
              [on.SOME_WRITTEN]),
    ],
    "learner": [
        Extra("stand-ins for labels without examples", f"{LEARNING}.pseudo_labels._MOST_EACH", ZERO,
              [on.ONE_CLASS, on.FEW]),
        Extra("stand-ins for right answers", f"{LEARNING}.pseudo_labels._MOST", ZERO, [on.MISTAKES]),
        Extra("the second opinion", f"{LEARNING}.second_opinion._SHARE", ZERO, RANDOM_EXAMPLES),
        Extra("groups", f"{LEARNING}.correction.fit_groups", set_to(lambda *_: None), RANDOM_EXAMPLES),
        Extra("the groups' share weight", f"{LEARNING}.pseudo_labels._SHARE_WEIGHT", ZERO, RANDOM_EXAMPLES),
        Extra("the kernel on the probabilities", f"{LEARNING}.gaussian_process._PRIOR_WEIGHT", ZERO, RANDOM_EXAMPLES),
        Extra("fitting the temperature", f"{LEARNING}.residual._fit_inverse_temperature", set_to(lambda *_: 3.3),
              [on.LEARNT_CONFIDENCE]),
        Extra("belief in further labels", f"{LEARNING}.residual._BELIEFS", lambda old: old | {"further": 0},
              [on.LEARNT_TAGS]),
        Extra("belief in strays", f"{LEARNING}.residual._BELIEFS", lambda old: old | {"stray": old["no_stray"]},
              [on.LEARNT_STRAYS]),
        Extra("falling back for unseen labels", f"{LEARNING}.residual.Residual.fit", state_with(unseen=np.zeros(1)),
              [on.EXAMPLES_ALONE]),
    ],
}  # fmt: skip


def figures(folder: Path, situation: on.Situation, extra: Extra | None) -> list[float]:
    """Each set's mean over the draws, without the extra."""

    def measure(name: str) -> list[float]:
        with extra.left_out() if extra else nullcontext():
            return [situation.figure(folder, on.untuned(folder, name), draw) for draw in range(situation.draws)]

    key = {"situation": situation.title, "without": extra and extra.title}
    return [fmean(Results("ablations").get(key | {"set": name}, partial(measure, name))) for name in situation.sets]


def gains(extras: Sequence[Extra], folder: Path) -> str:
    rows = []
    for extra in extras:
        for situation in extra.situations:
            whole = figures(folder, situation, None)
            gain = np.subtract(whole, figures(folder, situation, extra))
            spread = [sem(gain), f"{gain.min():+.1f}", f"{gain.max():+.1f}"]
            rows.append([extra.title, situation.title, fmean(whole), f"{gain.mean():+.1f}", *spread])
    return markdown_table(["extra", "situation", "with it", "gain", "standard error", "worst set", "best set"], rows)


SECTIONS = {name: partial(gains, extras) for name, extras in EXTRAS.items()} | {"weights": weights.write_all}


if __name__ == "__main__":
    warnings.simplefilter("ignore", zsc.ZscWarning)
    print_sections(__doc__, SECTIONS, Path)
