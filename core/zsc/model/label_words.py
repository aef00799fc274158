"""Running the expanders and the refiners."""

from dataclasses import replace
from typing import NamedTuple

from zsc.contract.kinds import EXPANDER, KNOWLEDGE, REFINER
from zsc.contract.task import Label, Task, Word
from zsc.parts.combined_sources import without_repeats
from zsc.recipes.assembly import Assembly
from zsc.runtime.console import notice, warn


class Wording(NamedTuple):
    """The words that a pipeline finds for the labels."""

    labels: list[Label]
    """The labels with those words as their own, ready to edit and to use again."""
    words: dict[str, list[Word]]
    """The words that each label keeps."""
    dropped: dict[str, list[tuple[Word, str]]]
    """The words that each label lost, each with the name of the refiner that dropped it."""


def find_words(assembly: Assembly, task: Task) -> Wording:
    for source in set(assembly.stage(KNOWLEDGE)) - assembly.held():
        warn(f"No part of this pipeline asks {source.name!r} for words. Add 'names' to its expanders.")
    proposals = [expander.expand(task) for expander in assembly.stage(EXPANDER)]
    words = {label: without_repeats(word for found in proposals for word in found.get(label, ())) for label in task.ids}
    if bare := [label for label in task.labels if not words[label.id]]:
        which = repr(bare[0].id) + (f" and {len(bare) - 1} more labels" if len(bare) > 1 else "")
        notice(f"No expander found a word for {which}, so the names are used.")
        words |= {label.id: [Word(name, 1.0, "name") for name in label.names] for label in bare}

    dropped: dict[str, list[tuple[Word, str]]] = {label: [] for label in words}
    for refiner in assembly.stage(REFINER):
        refined = refiner.refine(words, task)
        for label, own in words.items():
            kept = {word.text for word in refined[label]}
            dropped[label] += [(word, refiner.name) for word in own if word.text not in kept]
        words = refined
    return Wording([_with_words(label, words[label.id]) for label in task.labels], words, dropped)


def _with_words(label: Label, own: list[Word]) -> Label:
    return replace(label, words=tuple(word.text for word in own if word.text not in (*label.names, label.description)))
