"""A label for every row: from a fit to the answers so far or, in a new wave, from the model as it is."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import zsc
from zsc.workspace import results
from zsc.workspace.listening import Listener, for_the_page
from zsc.workspace.results import Facts, Results
from zsc.workspace.waves import Corpus, digest

KeepAnswer: TypeAlias = Callable[[str, tuple[str, ...]], None]

_QUEUE_ROWS, _LABELS_RANKED = 30, 5


def learn(
    folder: Path,
    classifier: "zsc.Classifier",
    corpus: Corpus,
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
    y, heard = [*given.values(), *[None] * len(corpus.keys)], _Heard(keep_answer)
    classifier.fit([*given, *corpus.keys], y, answers=heard, model_answers=replied)
    predictions = _labelled(classifier, corpus.texts)
    # This warns of a class that no row got.
    zsc.summarise(classifier, predictions)
    learnt = {**heard.labels, **answers}
    facts = Facts(
        basis,
        digest(learnt),
        classifier.to_review(corpus.keys, _QUEUE_ROWS, predictions=predictions),
        list(map(for_the_page, filter(None, listener.warnings))),
        corpus.waves,
        [part.digest for part in corpus.parts],
        classifier.estimate_ and _figures(classifier.estimate_),
    )
    before = earlier.untaught(corpus) if earlier else predictions
    own = {text: one for text in learnt if (one := before[corpus.rows_of[text][0]]).confidence != 1}
    listener.check()
    return results.keep(folder, facts, predictions, classifier, own, corpus.parts[-1].opened.text_columns)


def extend(folder: Path, earlier: Results, corpus: Corpus) -> Results:
    """The waves that had labels keep them."""
    rest, model = iter(earlier.predictions), earlier.model
    known = {wave: list(islice(rest, rows)) for wave, rows in earlier.facts.waves}
    predictions = [
        one
        for part in corpus.parts
        for one in known.get(part.digest) or _labelled(model, corpus.texts[part.start : part.rows.stop])
    ]
    queue = model.to_review(corpus.keys, _QUEUE_ROWS, predictions=predictions)
    facts = replace(earlier.facts, waves=corpus.waves, queue=queue)
    return results.keep(folder, facts, predictions, model, earlier.own)


def _labelled(model: "zsc.Classifier | zsc.SavedModel", texts: Sequence[str]) -> list["zsc.Prediction"]:
    predictions = []
    with zsc.progress("Labelling the rows", len(texts)) as advance:
        for prediction in model.stream(texts, top_k=_LABELS_RANKED):
            predictions.append(prediction)
            advance(1)
    return predictions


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
