"""One round of learning: a fit to the answers so far, and then a label for every row."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import zsc
from zsc.contract.task import Answer
from zsc.workspace import results
from zsc.workspace.listening import Listener
from zsc.workspace.results import Results
from zsc.workspace.source import Source
from zsc.workspace.wording import for_the_page

KeepAnswer: TypeAlias = Callable[[str, tuple[str, ...]], None]

_QUEUE_ROWS, _LABELS_RANKED = 30, 5


class Learning:
    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace
        # It is kept, since a classifier that is fitted again reuses what the answers do not change.
        self._classifier: zsc.Classifier | None = None

    def results(
        self,
        file: Source,
        settings: Mapping[str, Any],
        answers: Mapping[str, tuple[str, ...]],
        basis: str,
        earlier: Results | None,
        listener: Listener,
        keep_answer: KeepAnswer | None = None,
    ) -> Results:
        """`settings` are keywords of `Classifier`. If they name a teacher, its answers go to `keep_answer`."""
        classifier = self._classifier = self._classifier or zsc.Classifier(())
        # Unless the user has chosen a scale, zsc looks for one itself.
        scale = settings["scale"] or None
        classifier.set_params(**zsc.Classifier(**{**settings, "scale": scale}).get_params())
        examples, heard = [list(own) for own in answers.values()], _Heard(keep_answer)
        classifier.fit([*answers, *file.keys], [*examples, *[None] * len(file.keys)], answers=heard)
        predictions = []
        with zsc.progress("Labelling the rows", len(file.keys)) as advance:
            for prediction in classifier.stream(file.keys, top_k=_LABELS_RANKED):
                predictions.append(prediction)
                advance(1)
        learnt, confidence = {**heard.labels, **answers}, zsc.summarise(classifier, predictions).confidence
        history = [point for point in (earlier.history if earlier else ()) if point[0] < len(learnt)]
        facts = {
            "basis": basis,
            "learnt": digest(learnt),
            "queue": classifier.to_review(file.keys, _QUEUE_ROWS, predictions=predictions),
            "warnings": list(map(for_the_page, listener.warnings)),
            "history": [*history, (len(learnt), confidence)],
        }
        before = earlier.untaught().predictions if earlier else predictions
        own = {row: before[row] for text in learnt for row in file.rows_of[text] if before[row].confidence != 1}
        listener.check()
        assert file.opened
        return results.keep(self._workspace, classifier, file.opened, predictions, own, **facts)


class _Heard(dict[str, Answer]):
    """Hands on each of a teacher's answers as it comes."""

    def __init__(self, keep: KeepAnswer | None) -> None:
        super().__init__()
        self._keep, self.labels = keep, dict[str, tuple[str, ...]]()

    def __setitem__(self, text: str, answer: Answer) -> None:
        if labels := (answer,) if isinstance(answer, str) else tuple(answer or ()):
            self.labels[text] = labels
        if self._keep:
            self._keep(text, labels)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
