"""Running the expanders and the refiners."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from zsc.contract.kinds import EXPANDER, KNOWLEDGE, REFINER
from zsc.contract.task import Label, Task, Word
from zsc.model.labels.checking import as_words
from zsc.model.labels.hierarchy import ancestors_of, child_of, parent_of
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


def with_written_labels(assembly: Assembly, task: Task) -> tuple[Task, dict[tuple[str, str], str]]:
    """The task with what the `LabelWriter`s add to its labels, and the source of each added word by label and text."""
    sources: dict[tuple[str, str], str] = {}
    for source in assembly.stage(KNOWLEDGE):
        written = source.written(task.labels, task.about)
        for old, new in zip(task.labels, written, strict=True):
            sources |= {(new.id, word): source.name for word in new.words[len(set(old.words)) :]}
        task = replace(task, labels=written)
    return task, sources


def credited(wording: Wording, sources: Mapping[tuple[str, str], str]) -> Wording:
    """The stages take a written word for the user's own, but the user should see who wrote it."""

    def credit(label: str, word: Word) -> Word:
        return word._replace(source=sources.get((label, word.text), word.source)) if word.source == "label" else word

    return wording._replace(
        words={label: [credit(label, word) for word in own] for label, own in wording.words.items()}
    )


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
    labels = [_with_words(label, words[label.id]) for label in task.labels]
    return Wording(
        labels, {label: [_child_first(label, word) for word in own] for label, own in words.items()}, dropped
    )


def _child_first(label: str, word: Word) -> Word:
    """In the name of `Billing > Refund` the parent would lead, and blur its children. In brackets it helps them."""
    if word.source != "name" or word.text != as_words(label) or not ancestors_of(label):
        return word
    return word._replace(text=f"{as_words(child_of(label))} ({as_words(parent_of(label))})")


def _with_words(label: Label, own: list[Word]) -> Label:
    return replace(label, words=tuple(word.text for word in own if word.text not in (*label.names, label.description)))
