"""Labels that are the steps of a scale: checking their order, and noticing them where the user has not said so."""

import re
import shlex
from collections.abc import Sequence
from itertools import pairwise

from zsc.contract.errors import ZscError
from zsc.contract.task import Label
from zsc.runtime.console import warn

_NUMBER = re.compile(r"(\d+) ?(?:stars?|points?|(?:/|out of) ?\d+)?")
_RANKS = {
    -2: "terrible awful lowest",
    -1: "negative bad poor dissatisfied unsatisfied unhappy disagree unlikely low detractor",
    0: "neutral mixed average fair ok okay medium moderate passive neither",
    1: "positive good satisfied happy agree likely high promoter",
    1.6: "great",
    2: "excellent highest",
}
_RANK_OF = {word: rank for rank, words in _RANKS.items() for word in words.split()}
_DEGREES = {"very": 1.5, "strongly": 1.5, "extremely": 1.8, "somewhat": 0.5, "slightly": 0.4}


def check_steps(steps: Sequence[Label], multi_label: bool) -> None:
    check_one_label(multi_label)
    if {label.names[0].casefold() for label in steps} == {"yes", "no"}:
        raise ZscError("Yes and no answer a question. Leave out --scale, and give the question with --about.")
    ranks = [_rank(label.names[0].casefold()) or 0 for label in steps]
    # People differ on whether "great" is above "very good".
    rises = {second > first for first, second in pairwise(ranks) if abs(second - first) > 0.2}
    if (ordered := _in_order(steps)) and len(rises) > 1:
        raise ZscError(
            f"With --scale the labels must be in order, with the lowest first. Give them as {_flag(ordered)}."
        )


def check_one_label(multi_label: bool) -> None:
    if multi_label:
        raise ZscError("A text has only one place on a scale. Leave out --scale or --multi-label.")


def suggest_scale(labels: Sequence[Label]) -> None:
    # Numbers with descriptions are usually codes for topics.
    are_codes = any(label.description for label in labels) and all(label.names[0].isdigit() for label in labels)
    if len(labels) > 2 and not are_codes and (ordered := _in_order(labels)):
        warn(f"The labels look like the steps of a scale, but are read as topics. Use --scale {_flag(ordered)}.")


def _in_order(labels: Sequence[Label]) -> list[Label] | None:
    ranks = [_rank(label.names[0].casefold()) for label in labels]
    known = {rank: label for rank, label in zip(ranks, labels, strict=True) if rank is not None}
    return [known[rank] for rank in sorted(known)] if len(known) == len(labels) else None


def _rank(name: str) -> float | None:
    if number := _NUMBER.fullmatch(name):
        return int(number[1])
    first, *rest = name.split()
    if first in _DEGREES and len(rest) == 1 and rest[0] in _RANK_OF:
        return _DEGREES[first] * _RANK_OF[rest[0]]
    return _RANK_OF.get(first) if not rest or first in ("neither", "low", "medium", "high") else None


def _flag(labels: Sequence[Label]) -> str:
    return f"--labels {shlex.quote(','.join(label.id for label in labels))}"
