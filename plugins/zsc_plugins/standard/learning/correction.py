"""Fitting the Gaussian process and the groups, once to all examples and again without each fold of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import zsc
from zsc_plugins.standard.calibration.space import fit_space, place
from zsc_plugins.standard.discriminant import log_likelihood
from zsc_plugins.standard.learning.gaussian_process import (
    MOST_SUPPORT,
    NOISE,
    Hyperparameters,
    Inputs,
    Regression,
    centred,
    hyperparameters,
    kernel,
)
from zsc_plugins.standard.learning.pseudo_labels import fit_groups

_FOLDS = 10
_GROUP_WEIGHT = 0.08
_MOST_FOR_SPACE = 4000
_SAME_TEXT = 0.999


class Corrected(NamedTuple):
    """`shares` estimates each label's part in the truth, from 0 to 1. `scores` adds the groups' view, and decides."""

    shares: zsc.Array
    scores: zsc.Array
    near_an_example: zsc.Array


def fit_correction(
    pool: Inputs, examples: Inputs, truth: zsc.Array, stand_ins: dict[int, int], balanced: bool
) -> tuple[zsc.State, Corrected]:
    """The state for `corrected`, and what each example gets from a fit without it.

    The views are not yet centred. `stand_ins` has the rows of the pool that count as examples, with their labels.
    """
    count, labels = truth.shape
    space = fit_space(pool.joined(examples.take(slice(_MOST_FOR_SPACE))).take(slice(_MOST_FOR_SPACE)).views, labels)
    pool_places, places = _places(pool, space), _places(examples, space)
    pool, examples = _directions(pool, space), _directions(examples, space)

    added = pool.take(np.array(list(stand_ins), int))
    added_truth = np.array(list(stand_ins.values()), int)[:, None] == np.arange(labels)
    hyper = hyperparameters(len(space))
    regression = Regression(examples.joined(added), np.vstack([truth, added_truth]), hyper)
    pool_kernel = kernel(pool, regression.support, hyper.weights)
    # An example vouches for the texts that are nearer to it than most texts are to any example.
    real = min(count, MOST_SUPPORT)
    near = float(np.median((pool_kernel if len(pool_kernel) else regression.kernel)[:, :real].max(axis=1)))

    def fitted(without: zsc.Array) -> zsc.State:
        state = {"trust": hyper.trust, "coefficients": regression.coefficients(without)}
        pool_shares, kept = _shares(state, pool_kernel, pool.prior), np.delete(np.arange(count), without)
        has_texts = space and len(kept) + len(pool_shares)
        groups = fit_groups(pool_places, pool_shares, places[kept], truth[kept], balanced) if has_texts else None
        return state | {"groups": groups, "group_weight": _GROUP_WEIGHT, "examples": real, "near": near}

    folds = [
        _corrected(fitted(fold), regression.kernel[fold], examples.prior[fold], places[fold])
        for fold in np.array_split(np.arange(count), min(_FOLDS, count))
    ]
    views, prior = regression.support
    stored = {"space": space, "views": [view.astype(np.float16) for view in views], "prior": prior}
    left_out = Corrected(*map(np.concatenate, zip(*folds, strict=True)))
    return {**fitted(np.arange(0)), **stored, "weights": hyper.weights, "noise": hyper.noise}, left_out


def with_more_examples(state: zsc.State, examples: Inputs, truth: zsc.Array) -> zsc.State:
    """The process after it has also seen these examples. The earlier ones are worked out from its coefficients."""
    old = Inputs([view.astype(np.float32) for view in state["views"]], state["prior"])
    hyper = Hyperparameters(state["weights"], state.get("noise", NOISE), state["trust"])
    old_truth = _shares(state, kernel(old, old, hyper.weights), old.prior) + hyper.noise * state["coefficients"]
    examples, groups = _directions(examples, state["space"]), state["groups"]
    if truth.shape[1] > old_truth.shape[1]:
        # These are the first examples of texts that fit no label.
        old_truth, groups = np.pad(old_truth, [(0, 0), (0, 1)]), None
        old = Inputs(old.views, np.pad(old.prior, [(0, 0), (0, 1)]))
    # A text that is labelled again counts once, with its new label.
    kept = np.ones(len(old_truth), bool)
    if old.views:
        kept = (old.views[0] @ examples.views[0].T).max(axis=1) < _SAME_TEXT
    regression = Regression(examples.joined(old.take(kept)), np.vstack([truth, old_truth[kept]]), hyper)
    return {
        **state,
        "views": [view.astype(np.float16) for view in regression.support.views],
        "prior": regression.support.prior,
        "coefficients": regression.coefficients(np.arange(0)),
        "examples": min(len(truth) + int(kept[: state["examples"]].sum()), MOST_SUPPORT),
        "groups": groups,
    }


def corrected(state: zsc.State, rows: Inputs) -> Corrected:
    support = Inputs([view.astype(np.float32) for view in state["views"]], state["prior"])
    alike = kernel(_directions(rows, state["space"]), support, state["weights"])
    return _corrected(state, alike, rows.prior, _places(rows, state["space"]))


def _corrected(state: zsc.State, alike: zsc.Array, prior: zsc.Array, places: zsc.Array) -> Corrected:
    shares = _shares(state, alike, prior)
    by_groups = state["group_weight"] * log_likelihood(state["groups"], places) if state["groups"] else 0
    return Corrected(shares, shares + by_groups, alike[:, : state["examples"]].max(axis=1) > state["near"])


def _shares(state: zsc.State, alike: zsc.Array, prior: zsc.Array) -> zsc.Array:
    return np.asarray(alike @ state["coefficients"] + state["trust"] * centred(prior) + 1 / prior.shape[1], np.float32)


def _directions(rows: Inputs, space: Sequence[zsc.State]) -> Inputs:
    return Inputs(
        [zsc.unit_length(view - own["mean"]) for view, own in zip(rows.views, space, strict=True)], rows.prior
    )


def _places(rows: Inputs, space: Sequence[zsc.State]) -> zsc.Array:
    return place(rows.views, space).places if space else np.empty((len(rows.prior), 0), np.float32)
