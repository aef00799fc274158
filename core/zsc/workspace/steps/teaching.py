"""The texts that the model would learn most from."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from zsc.model.fitting.near_copies import one_of_each
from zsc.workspace.question import Question
from zsc.workspace.steps.asking import lend
from zsc.workspace.store import TAUGHT

_TEXTS_COMPARED = 500


def next_texts(question: Question, tab: str) -> list[dict[str, Any]]:
    """If the users are ahead of the model, its least sure rows follow those that it chose."""
    results, corpus = question.results(), question.corpus
    skipped = {one.text for one in question.log.answers(TAUGHT) if not one.classes}
    settled = {*question.answers(), *skipped}
    chosen = [row for row in results.facts.queue if corpus.keys[row] not in settled]

    def unsure() -> Iterator[int]:
        passed = settled | {corpus.keys[row] for row in chosen}
        rows = (
            (confidence, own[0])
            for text, own in corpus.rows_of.items()
            if (confidence := results.predictions[own[0]].confidence) is not None and text not in passed
        )
        for text in one_of_each((corpus.keys[row] for _, row in sorted(rows)), passed, _TEXTS_COMPARED):
            yield corpus.rows_of[text][0]

    found = lend(question, TAUGHT, tab, chain(chosen, unsure()))
    return [one | {"likely": [label for label, _ in results.predictions[one["row"]].ranking]} for one in found]
