"""Checking the user's labels, and reading their names as words."""

import ast
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from zsc.contract.errors import Remedy, ZscError, did_you_mean
from zsc.contract.sentiment import paired, topic_and_tone
from zsc.contract.task import Label
from zsc.model.labels.hierarchy import child_of
from zsc.model.labels.ordinal import recognised_steps, spelt_out
from zsc.model.labels.questions import negation_of
from zsc.model.labels.spellings import cut_into_labels, pieces_of, spelling_key
from zsc.model.texts import clean_text, normalised

SEPARATOR = "|"
MAX_LABELS = 10_000
MAX_LABEL_CHARACTERS = 1_000

# The plainest come first, since only one label can be the catch-all.
_CATCH_ALLS = (
    "other", "others", "something else", "anything else", "everything else", "all other", "none of the above",
    "none of these", "misc", "miscellaneous", "sonstiges", "sonstige", "andere", "autre", "autres", "otro", "otros",
    "outro", "outros", "altro", "overig", "övrigt", "inne", "其他", "その他", "uncategorized", "uncategorised",
    "unclassified", "none", "unknown",
)  # fmt: skip
_OFF_A_SCALE = re.compile(r"n/?a|not applicable|(?:i )?do(?:n't| not) know|no (?:opinion|rating)|not sure|unsure")
# As in "99. Other (please specify)", "Other / Misc" and "Other issues".
_AROUND_A_CATCH_ALL = re.compile(
    r"^\d+\W+|\W*(?:\(.*\)|please specify)?\W*$"
    r"|(?<=other) (?:or )?(?:misc\w*|topics?|issues?|reasons?|comments?|feedback|unknown|unclear)$"
)
# What joins words in an identifier or a path. Short pieces, as in "I/O" and "e-mail", stay together.
_JOINERS = re.compile(r"_+|\s*(?:-?>+|::|\u203a|\u00bb)\s*|(?<=\w\w)\s*[/\\|]\s*(?=\w\w)|(?<=\w\w)[-.](?=[^\W\d]{2})")
_WHOLE_NUMBER = re.compile(r"^(-?\d+)(?:\.0+)?$")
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
    return sorted(labels_in_order(given, other), key=lambda label: label.id)


def named_labels(given: Iterable[str | Label], other: str | None) -> list[Label]:
    """The same labels, in the order given."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise ZscError(f"The labels are one {type(given).__name__}. Give a list of strings or of zsc.Label.")
    labels: dict[str, Label] = {}
    for label in map(_label, given):
        if label_key(label.id) in labels:
            raise ZscError(f"The label {label.id!r} is given twice. Remove one, or give it another name.")
        labels[label_key(label.id)] = label
        if len(labels) > MAX_LABELS:
            raise ZscError(f"There are more than {MAX_LABELS:,} labels. Check that the list holds labels, not texts.")

    if other is not None:
        labels.pop(label_key(other), None)
    found = list(labels.values())
    if not found:
        raise ZscError(f"There are no labels{'' if other is None else f' besides {other!r}'}. Name at least one.")
    return spelt_out(found)


def catch_all_among(labels: Sequence[Label]) -> Label | None:
    """The label for the texts that fit no other, by its name. One with words or texts of its own is a topic."""
    plain = (label for label in labels if not (label.words or label.texts))
    by_name = {_AROUND_A_CATCH_ALL.sub("", label.names[0].casefold()): label for label in plain}
    # Beside the steps of a scale, "N/A" is no step.
    off_a_scale = (
        label
        for name, label in by_name.items()
        if _OFF_A_SCALE.fullmatch(name) and recognised_steps([one for one in labels if one != label], taught=True)
    )
    return next(chain((by_name[name] for name in _CATCH_ALLS if name in by_name), off_a_scale), None)


def labels_in_order(given: Iterable[str | Label], other: str | None) -> list[Label]:
    """As `named_labels`, but a single label X gets "not X" before it."""
    if len(found := named_labels(given, other)) > 1:
        return found
    if mark := re.search(r"[;|\t\n]", found[0].id):
        raise ZscError(f"The only label is {found[0].id!r}. Put commas between the labels, in place of {mark[0]!r}.")
    if other is not None:
        raise ZscError(
            f"With the single label {found[0].id!r}, all other texts get {negation_of(found[0]).id!r}.",
            Remedy("Leave out $other, or add more labels.", other=...),
        )
    return [negation_of(found[0]), *found]


class LabelFinder:
    """Finds the label that an example or a true label means. With `several`, one entry can hold many.

    With `tones`, a label may be written with one, and is then found as in `food=positive`.
    """

    def __init__(
        self, labels: Sequence[Label], other: str | None = None, *, several: bool = False, tones: bool = False
    ) -> None:
        self._ids = [label.id for label in labels] + ([] if other is None else [other])
        self._several, self._tones = several, tones
        # A name that only one label has stands for that label, as it does after two labels were merged.
        names = {(name, label.id) for label in labels for name in (*label.names, child_of(label.id))}
        ids = {(label, label) for label in self._ids}
        self._by_key = _sole_owners(names, label_key) | _sole_owners(ids, label_key)
        self._by_spelling = _sole_owners(names, spelling_key) | _sole_owners(ids, spelling_key)

    def __call__(self, given: str, owner: str = "An example") -> str:
        if (label := self.find(given)) is not None:
            return label
        subject, pieces = f"the label {given!r}, which", pieces_of(given)
        for piece in (given, *pieces):
            topic, equals, tone = piece.rpartition("=")
            if equals and self._topic(topic) and not self.find(piece):
                if self._tones:
                    raise ZscError(
                        f"{owner} has {piece!r}, but {tone!r} is no tone. Use negative, neutral or positive."
                    )
                if topic_and_tone(piece)[1]:
                    raise ZscError(f"{owner} has a tone, in {piece!r}.", Remedy("Add $sentiment.", sentiment=True))
        if len(pieces) > 1 and any(map(self.find, pieces)):
            unknown = next((piece for piece in pieces if not self.find(piece)), given)
            subject, given = f"the labels {given!r}, of which {unknown!r}", unknown
        fix: list[str | Remedy] = [
            f"Correct it, or add it to: {', '.join(self._ids[:20])}{', ...' if len(self._ids) > 20 else '.'}"
        ]
        if label_key(given) in _CATCH_ALLS:
            fix.append(Remedy("If it stands for texts that fit no label, add $other.", other=given))
        elif _WHOLE_NUMBER.fullmatch(given):
            fix.append(f"If it is a class's code, make it that label's id, as in Label({given!r}, ('billing',)).")
        elif len(pieces) > 1 and not self._several:
            fix.append(Remedy("If it holds several labels, add $multi_label.", multi_label=True))
        raise ZscError(f"{owner} has {subject} is not among the labels.{did_you_mean(given, self._ids)}", *fix)

    def find(self, given: str) -> str | None:
        topic, tone = self.apart(given)
        return (label := self._topic(topic)) and paired(label, tone)

    def apart(self, label: str) -> tuple[str, str]:
        """The label's topic and its tone, which is "" if it has none."""
        return topic_and_tone(label) if self._tones else (label, "")

    def _topic(self, given: str) -> str | None:
        exact = self._by_key.get(label_key(given)) or self._by_key.get(label_key(as_words(given)))
        return exact or self._by_spelling.get(spelling_key(given))

    def split(self, cell: str) -> list[str]:
        """The labels in a cell, as they are typed. Any sign may join them if all the pieces are labels."""
        if not cell or self.find(cell):
            return [cell] * bool(cell)
        return cut_into_labels(cell, self.find) or split_labels(cell)

    def all_in(self, entry: Any, owner: str = "An example", *, strict: bool = True) -> tuple[str, ...]:
        """The labels in an entry of `y`. Unless `strict`, one that is not among the labels stays as it is."""
        if isinstance(entry, str | bytes) or not isinstance(entry, Iterable):
            given = self.split(text := clean_text(entry))
            if len(given) > 1 and not self._several and not all(map(self.find, given)):
                given = [text]
        else:
            given = list(filter(None, map(clean_text, entry)))
        found = tuple(dict.fromkeys(self(one, owner) if strict else self.find(one) or one for one in given))
        if len(found) > 1 and not self._several:
            raise ZscError(
                f"{owner} has several labels, {found[0]!r} and {found[1]!r}.",
                Remedy("Add $multi_label.", multi_label=True),
            )
        return found


def _sole_owners(names: Iterable[tuple[str, str]], key: Callable[[str], str]) -> dict[str, str]:
    """From pairs of a name and a label, the keys of the names that belong to just one label."""
    pairs = {(key(name), label) for name, label in names}
    owners = Counter(own for own, _ in pairs)
    return {own: label for own, label in pairs if owners[own] == 1}


def split_labels(cell: str) -> list[str]:
    """The labels in a cell: joined by bars, or as a list in JSON or as pandas prints one."""
    if cell.startswith("[") and cell.endswith("]"):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            items = ast.literal_eval(cell) if "'" in cell[:2] else json.loads(cell)
            return list(filter(None, map(clean_text, items)))
    return [label.strip() for label in cell.split(SEPARATOR) if label.strip()]


def _label(given: Any) -> Label:
    label = Label(str(given)) if isinstance(given, str) else given
    if isinstance(label, Label) and not isinstance(label.id, str):
        raise ZscError(f"The id of a label must be text, and {label.id!r} is not. Write it as {str(label.id)!r}.")
    if not isinstance(label, Label) or not label.id.strip():
        raise ZscError(f"{given!r} cannot be a label. Give each class a name, such as 'billing'.")
    if len(label.id) > MAX_LABEL_CHARACTERS:
        raise ZscError(f"The label {label.id[:40]!r}... has over {MAX_LABEL_CHARACTERS:,} characters. Shorten it.")
    names = _strings(label.names) or _strings(label.id)
    names = tuple(dict.fromkeys(map(as_words, names)))
    description = label.description and normalised(label.description)
    return replace(
        label, names=names, description=description, words=_strings(label.words), texts=_strings(label.texts)
    )


def _strings(given: Iterable[str]) -> tuple[str, ...]:
    return tuple(normalised(text) for text in ([given] if isinstance(given, str) else given) if text.strip())
