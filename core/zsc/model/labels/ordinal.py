"""Labels that are the steps of a scale: recognising them, and putting them in order."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from zsc.contract.errors import Remedy, ZscError
from zsc.contract.task import Label
from zsc.model.labels.questions import is_explained

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_STAR, _EMPTY_STAR = "\u2605\u2b50\U0001f31f*", "\u2606\u2729\ufe0f "
_UNIT = rf"(?:stars?|sterne?|étoiles?|estrell?as?|stell[ae]|ster(?:ren)?|星|points?|[{_STAR}]\ufe0f?|(?:/|out of) ?\d+)"
_NUMBER = rf"([-+]?\d+(?:\.\d)?|{'|'.join(_NUMBER_WORDS)})"
_RATING = re.compile(rf"{_NUMBER}(?:[ -]?{_UNIT})+|(?:rating|rated|stars?|score):? ?{_NUMBER}")
_NUMBERED = re.compile(r"([-+]?\d+)(?:[\s.:=)(\u2013-]+(\D+?)\)?)?")
_RANGE = re.compile(rf"(\d+) ?(?:-|\u2013|to|\.\.) ?(\d+) ?({_UNIT})?", re.IGNORECASE)
_MOST_STEPS = 11
_RANKS = {
    -2: "terrible awful lowest worst never",
    -1: "negative bad poor dissatisfied unsatisfied unhappy disagree unlikely low detractor worse rarely difficult "
    "negativ negativo négatif schlecht malo mauvais",
    0: "neutral mixed average fair ok okay acceptable adequate medium moderate passive neither same sometimes "
    "neutro neutre mittel regular moyen",
    1: "positive good satisfied happy agree likely high promoter better often easy "
    "positiv positivo positif gut bueno bon",
    1.6: "great",
    2: "excellent highest best always",
}
_RANK_OF = {word: rank for rank, words in _RANKS.items() for word in words.split()}
_DEGREES = {
    "not at all": -1.5, "not": -1, "not very": -0.5, "slightly": 0.3, "somewhat": 0.5, "moderately": 0.7, "fairly": 0.7,
    "quite": 0.8, "": 1, "very": 1.5, "strongly": 1.5, "much": 1.5, "highly": 1.5, "extremely": 1.8, "completely": 1.8,
    "sehr": 1.5, "muy": 1.5, "très": 1.5,
}  # fmt: skip
_DEGREE = re.compile(rf"(?:({'|'.join(sorted(filter(None, _DEGREES), key=len, reverse=True))}) )?(.+)", re.DOTALL)


def spelt_out(labels: Sequence[Label]) -> list[Label]:
    """A single label such as `1-5` or `1 to 5 stars` stands for each of its steps."""
    if len(labels) > 1 or not (span := _RANGE.fullmatch(labels[0].id.strip())):
        return list(labels)
    numbers = range(int(span[1]), int(span[2]) + 1)
    if not 2 <= len(numbers) <= _MOST_STEPS:
        return list(labels)
    names = [f"{number} {span[3] or ''}".strip().removesuffix("s" * (number == 1)) for number in numbers]
    return [Label(name, (name,)) for name in names]


def recognised_steps(labels: Sequence[Label], *, taught: bool) -> list[Label]:
    """The labels with the lowest first if they are plainly a scale, and otherwise none."""
    names = [label.names[0].casefold() for label in labels]
    if None not in (numbers := list(map(_number, names))):
        has_meaning = taught or any(map(is_explained, labels))
        if len(labels) > 1 and not has_meaning and all(abs(number or 0) < _MOST_STEPS for number in numbers):
            raise ZscError(
                f"The labels {names[0]} to {names[-1]} are bare numbers, which may be ratings or codes.",
                Remedy("For ratings, with the highest best, add $scale.", scale=True),
                "For codes, say what each means in a description, or give examples.",
            )
        return []
    # Two opinions, such as good and bad, do as well as topics.
    return _in_order(labels) if len(labels) > 2 or None not in map(_rating, names) else []


def check_steps(steps: Sequence[Label], multi_label: bool) -> None:
    check_one_label(multi_label)
    if {label.names[0].casefold() for label in steps} == {"yes", "no"}:
        raise ZscError(
            "Yes and no answer a question.",
            Remedy("Leave out $scale, and give the question with $about.", scale=..., about=...),
        )
    # People differ on whether "great" is above "very good".
    rises = {second > first for first, second in pairwise(_ranks(steps)) if abs(second - first) > 0.2}
    if (ordered := _in_order(steps)) and len(rises) > 1:
        listed = ",".join(label.id for label in ordered)
        raise ZscError(f"The steps of a scale must be in order, with the lowest first: {listed}.")


def check_one_label(multi_label: bool) -> None:
    if multi_label:
        raise ZscError(
            "A text has only one place on a scale.",
            Remedy("Leave out $scale, or $multi_label and $sentiment.", scale=..., multi_label=..., sentiment=...),
        )


def named_for_a_scorer(step: Label) -> Label:
    """A model makes little of "one star" or of a row of stars, so a rating is named as a number of stars."""
    name = step.names[0].casefold()
    if (number := _rating(name)) is not None:
        return replace(step, names=(f"{number:g} star{'s' * (number != 1)}", *step.names[1:]))
    return replace(step, names=(str(_NUMBER_WORDS.index(name)), *step.names[1:])) if name in _NUMBER_WORDS else step


def _in_order(labels: Sequence[Label]) -> list[Label]:
    by_rank = dict(zip(_ranks(labels), labels, strict=False))
    return [by_rank[rank] for rank in sorted(by_rank)] if len(by_rank) == len(labels) else []


def _ranks(labels: Sequence[Label]) -> list[float]:
    """Each label's place, by the first way of reading that suits them all. It is empty if none does."""
    names = [label.names[0].casefold() for label in labels]
    for ranks in list(map(_rating, names)), list(map(_numbered, names)), _opinions(names), _degrees(names):
        if ranks and None not in ranks:
            return [rank or 0 for rank in ranks]
    return []


def _rating(name: str) -> float | None:
    if not name.strip(_STAR + _EMPTY_STAR):
        return sum(map(name.count, _STAR))
    found = _RATING.fullmatch(name)
    return _number(found[1] or found[2]) if found else None


def _number(name: str) -> float | None:
    if not re.fullmatch(_NUMBER, name):
        return None
    return _NUMBER_WORDS.index(name) if name in _NUMBER_WORDS else float(name)


def _numbered(name: str) -> float | None:
    """As in "1 = very poor" and "2", but not "1. billing"."""
    found = _NUMBERED.fullmatch(name)
    return int(found[1]) if found and not (found[2] and _opinion(found[2]) is None) else None


def _opinions(names: Sequence[str]) -> list[float | None]:
    """A subject that all the names share, as in "low risk" and "high risk", has no part in their order."""
    subjects = {name.rpartition(" ")[2] for name in names}
    return [_opinion(name.rpartition(" ")[0] if len(subjects) == 1 else name) for name in names]


def _opinion(name: str) -> float | None:
    degree, word = _split(name)
    rank = _RANK_OF.get("neither" if word.startswith("neither ") else word)
    return None if rank is None else _DEGREES[degree] * rank


def _degrees(names: Sequence[str]) -> list[float | None]:
    """As in "not urgent", "somewhat urgent" and "very urgent"."""
    degrees, words = zip(*map(_split, names), strict=True)
    return [_DEGREES[degree] for degree in degrees] if len(set(words)) == 1 else []


def _split(name: str) -> tuple[str, str]:
    found = _DEGREE.fullmatch(name)
    return (found[1] or "", found[2]) if found else ("", name)
