"""Letting the file's own texts say where an axis is cut. Each function gives what turns smoothed scores into odds."""

import numpy as np

import zsc

_ROUNDS = 40
# The steps overlap too much for their shares to be trusted alone, so each real row brings this many even ones.
_EVEN_STEPS = 0.5
# What is believed before the file is seen: where "no" and "yes" lie, their variance, and the share of "yes".
_NO, _YES, _VARIANCE, _SHARE = -1.0, 1.0, 0.5, 0.3
_BELIEF_IN_PLACES, _BELIEF_IN_SHARE = 0.02, 0.15
_LEAST_GAP = 1.0
# Texts are not spread as two bell curves are, which makes the fitted odds about twice too long.
_QUESTION_SURENESS = 0.5


def cut_scale(scores: zsc.Array, balanced: bool) -> zsc.State:
    """The scores are log likelihoods already. EM finds the steps' shares, as when ratings pile up at the ends."""
    count, steps = scores.shape
    log_shares = np.zeros(steps)
    for _ in range(_ROUNDS):
        sizes = zsc.Scores(scores + log_shares).probabilities.sum(axis=0) + (_EVEN_STEPS * count + 10) / steps
        log_shares = log_shares - np.log(sizes / sizes.mean()) if balanced else np.log(sizes / sizes.mean())
    return {"slope": 1.0, "biases": log_shares}


def cut_question(scores: zsc.Array, yes: int, balanced: bool) -> zsc.State:
    """EM for two bell curves of one width. They are kept apart, so that a file without X is not split in two."""
    places, count = scores[:, yes] - scores[:, 1 - yes], len(scores)
    belief, extra = _BELIEF_IN_PLACES * count + 2, _BELIEF_IN_SHARE * count + 3
    is_yes = (places > max(places.mean(), _NO - 0.5)).astype(float)
    for _ in range(_ROUNDS):
        low = ((1 - is_yes) @ places + belief * _NO) / (count - is_yes.sum() + belief)
        high = max((is_yes @ places + belief * _YES) / (is_yes.sum() + belief), low + _LEAST_GAP)
        squares = is_yes @ (places - high) ** 2 + (1 - is_yes) @ (places - low) ** 2
        slope = (high - low) * (count + belief) / (squares + belief * _VARIANCE)
        share = (is_yes.sum() + extra * _SHARE) / (count + extra)
        cut = np.median(places) if balanced else (low + high) / 2 - np.log(share / (1 - share)) / slope
        is_yes = 1 / (1 + np.exp(-np.clip(slope * (places - cut), -30, 30)))
    slope *= _QUESTION_SURENESS
    return {"slope": float(slope), "biases": -slope * cut * (np.arange(2) == yes)}
