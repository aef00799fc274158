"""Checking the user's labels, and reading their names as words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from zsc.console import warn
from zsc.errors import ZscError, did_you_mean
from zsc.task import Label
from zsc.texts import normalised

MAX_LABELS = 10_000
MAX_LABEL_CHARACTERS = 1_000

_CATCH_ALLS = {"other", "others", "misc", "miscellaneous", "none", "none of the above", "unknown", "uncategorized"}
# What joins words in an identifier or a path. Short pieces, as in "I/O" and "e-mail", stay together.
_JOINERS = re.compile(r"_+|\s*(?:-?>+|::|\u203a|\u00bb)\s*|(?<=\w\w)\s*[/\\|]\s*(?=\w\w)|(?<=\w\w)[-.](?=[^\W\d]{2})")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def as_words(name: str) -> str:
    """`card_not_working`, `billingIssue`, `Sci/Tech` and `Billing > Refunds`, with spaces between their words."""
    words = " ".join(_JOINERS.sub(" ", name).split())
    if " " not in name.strip():
        words = _CAMEL_HUMP.sub(" ", words)
        if " " in words:
            words = words.lower()
    return words or name


def label_key(label: str) -> str:
    """What two spellings of one label have in common."""
    return " ".join(normalised(label).split()).casefold()


def topic_labels(given: Iterable[str | Label], other: str | None) -> list[Label]:
    """The labels that texts are matched with: checked, sorted, named, and without the catch-all."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise ZscError(f"The labels are one {type(given).__name__}. Give a list of strings or of zsc.Label.")
    labels: dict[str, Label] = {}
    for label in map(_label, given):
        if label_key(label.id) in labels:
            raise ZscError(f"The label {label.id!r} is given twice. Remove one, or give it another name.")
        labels[label_key(label.id)] = label
        if len(labels) > MAX_LABELS:
            raise ZscError(f"There are more than {MAX_LABELS:,} labels. Check that the list holds labels, not texts.")

    if other is None:
        for label in labels.values():
            if label_key(label.id) in _CATCH_ALLS and not (label.description or label.words):
                warn(
                    f"{label.id!r} is read as a topic. To give it to texts that fit no label, add --other {label.id!r}."
                )
    else:
        labels.pop(label_key(other), None)
    if len(labels) < 2:
        besides = "" if other is None else f" besides {other!r}"
        raise ZscError(
            f"At least two labels are needed{besides}, and there {'is one' if labels else 'are none'}. Add more."
        )
    return sorted(labels.values(), key=lambda label: label.id)


class LabelFinder:
    """Finds the label that an example or a file of true labels means, whatever its case and padding."""

    def __init__(self, ids: Sequence[str]) -> None:
        self._ids = {label_key(label): label for label in ids}

    def __call__(self, given: str, owner: str = "An example") -> str:
        if label_key(given) not in self._ids:
            ids = list(self._ids.values())
            fix = f"Correct it, or add it to: {', '.join(ids[:20])}{', ...' if len(ids) > 20 else '.'}"
            if label_key(given) in _CATCH_ALLS:
                fix = f"If it stands for texts that fit no label, add --other {given!r}."
            raise ZscError(
                f"{owner} has the label {given!r}, which is not among the labels.{did_you_mean(given, ids)} {fix}"
            )
        return self._ids[label_key(given)]


def _label(given: Any) -> Label:
    label = Label(str(given)) if isinstance(given, str) else given
    if not isinstance(label, Label) or not label.id.strip():
        raise ZscError(f"{given!r} cannot be a label. Give each class a name, such as 'billing'.")
    if len(label.id) > MAX_LABEL_CHARACTERS:
        raise ZscError(f"The label {label.id[:40]!r}... has over {MAX_LABEL_CHARACTERS:,} characters. Shorten it.")
    names = _strings(label.names) or _strings(label.id)
    return replace(label, names=tuple(dict.fromkeys(map(as_words, names))), words=_strings(label.words))


def _strings(given: Iterable[str]) -> tuple[str, ...]:
    return tuple(normalised(text) for text in ([given] if isinstance(given, str) else given) if text.strip())
