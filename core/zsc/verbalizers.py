"""Running the expanders and the refiners."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from zsc.console import notice
from zsc.task import Task, Word


class Dropped(NamedTuple):
    word: Word
    refiner: str


class Wording(NamedTuple):
    """By label: the words that stay, and those that a refiner dropped."""

    words: dict[str, list[Word]]
    dropped: dict[str, list[Dropped]]


def verbalize(expanders: Sequence[Any], refiners: Sequence[Any], task: Task) -> Wording:
    proposals = [expander.expand(task) for expander in expanders]
    words = {label: without_repeats(word for found in proposals for word in found.get(label, ())) for label in task.ids}
    if bare := [label for label in task.labels if not words[label.id]]:
        which = repr(bare[0].id) + (f" and {len(bare) - 1} more labels" if len(bare) > 1 else "")
        notice(f"No expander found a word for {which}, so the names are used.")
        words |= {label.id: [Word(name, 1.0, "name") for name in label.names] for label in bare}

    dropped: dict[str, list[Dropped]] = {label: [] for label in words}
    for refiner in refiners:
        refined = refiner.refine(words, task)
        for label, own in words.items():
            kept = {word.text for word in refined[label]}
            dropped[label] += [Dropped(word, refiner.name) for word in own if word.text not in kept]
        words = refined
    return Wording(words, dropped)


def without_repeats(words: Iterable[Word]) -> list[Word]:
    """The first of each word, ignoring case."""
    first: dict[str, Word] = {}
    for word in words:
        first.setdefault(word.text.casefold(), word)
    return list(first.values())
