"""One round of learning: a fit to the answers so far, and then a label for every row."""

from collections.abc import Callable, Container, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import zsc
from zsc.workspace import results
from zsc.workspace.listening import Listener, for_the_page
from zsc.workspace.results import Results, digest
from zsc.workspace.source import Source

KeepAnswer: TypeAlias = Callable[[str, tuple[str, ...]], None]

_QUEUE_ROWS, _LABELS_RANKED = 30, 5


def learn(
    workspace: Path,
    classifier: "zsc.Classifier",
    file: Source,
    answers: Mapping[str, tuple[str, ...]],
    by_model: Container[str],
    basis: str,
    earlier: Results | None,
    listener: Listener,
    keep_answer: KeepAnswer,
) -> Results:
    """A chat model gave the answers for the texts `by_model`. A teacher's new answers go to `keep_answer`."""
    given = {text: list(labels) for text, labels in answers.items() if text not in by_model}
    replied: dict[str, zsc.Answer] = {text: labels for text, labels in answers.items() if text in by_model}
    y, heard = [*given.values(), *[None] * len(file.keys)], _Heard(keep_answer)
    classifier.fit([*given, *file.keys], y, answers=heard, model_answers=replied)
    predictions = []
    with zsc.progress("Labelling the rows", len(file.keys)) as advance:
        for prediction in classifier.stream(file.keys, top_k=_LABELS_RANKED):
            predictions.append(prediction)
            advance(1)
    # This warns of a class that no row got.
    zsc.summarise(classifier, predictions)
    learnt = {**heard.labels, **answers}
    facts = {
        "basis": basis,
        "learnt": digest(learnt),
        "queue": classifier.to_review(file.keys, _QUEUE_ROWS, predictions=predictions),
        "warnings": list(map(for_the_page, filter(None, listener.warnings))),
        "estimate": classifier.estimate_ and _figures(classifier.estimate_),
    }
    before = earlier.untaught().predictions if earlier else predictions
    own = {row: before[row] for text in learnt for row in file.rows_of[text] if before[row].confidence != 1}
    listener.check()
    return results.keep(workspace, classifier, file, predictions, own, **facts)


def _figures(estimate: "zsc.Estimate") -> dict[str, Any]:
    # On the page it is zsc or the user who chooses the rows to answer, and never chance.
    sentence = str(estimate._replace(looks_random=False))
    return {name: getattr(estimate, name) for name in ("accuracy", "low", "high", "rows")} | {"sentence": sentence}


class _Heard(dict[str, zsc.Answer]):
    """Hands on each of a teacher's answers as it comes."""

    def __init__(self, keep: KeepAnswer) -> None:
        super().__init__()
        self._keep, self.labels = keep, dict[str, tuple[str, ...]]()

    def __setitem__(self, text: str, answer: zsc.Answer) -> None:
        if labels := (answer,) if isinstance(answer, str) else tuple(answer or ()):
            self.labels[text] = labels
        self._keep(text, labels)
