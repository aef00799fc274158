"""Contract checks for parts. Call one from a test; it raises AssertionError, saying which rule the part breaks."""

import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import asdict, is_dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from zsc.contract import kinds
from zsc.contract.errors import PartError, ZscError, ZscWarning
from zsc.contract.protocols import Clusterer, Encoder, Expander, KnowledgeSource, Refiner, Scorer
from zsc.contract.task import Array, Scores, State, Task, Word
from zsc.model import storage
from zsc.model.decisions import Rules
from zsc.model.labels import topic_labels
from zsc.model.model import Model
from zsc.parts import outputs
from zsc.parts.guards import blamed_on, check_parts, guard
from zsc.parts.options import options_of
from zsc.recipes.recipe import Recipe
from zsc.runtime.session import Session
from zsc.testing.toys import ToyEncoder, ToySource, toy_task

T = TypeVar("T")

# A model in half precision or int8 rounds differently in batches of different shapes.
_ROUNDING = 0.02
_ODD_TEXTS = ["x", "?!", "Ça coûte 5 €\n\t{0} <b> 東京 🙂", "a very long text " * 400]


def check_encoder(encoder: Encoder) -> None:
    """A finite vector for any text, the same on every call and in every batch."""
    with _checking(encoder, kinds.ENCODER):
        texts = [*toy_task().texts[:8], *_ODD_TEXTS]

        def encode(batch: list[str]) -> Array:
            return outputs.checked_vectors(_untouched(encoder.encode, batch), len(batch))

        vectors = encode(texts)
        _require(not (vectors == vectors[0]).all(), "gives every text the same vector")
        _require(_close(encode(texts), vectors), "gives other vectors on a second call")
        alone = all(_close(encode([text]), vectors[[row]]) for row, text in enumerate(texts))
        _require(alone, "gives a text another vector alone than in a batch")


def check_knowledge_source(source: KnowledgeSource, terms: Sequence[str]) -> None:
    """At most `limit` words a term, best first, whatever else is asked. The source must know one of the `terms`."""
    with _checking(source, kinds.KNOWLEDGE):

        def related(asked: list[str], limit: int = 10) -> dict[str, list[Word]]:
            found = outputs.checked_related(_untouched(source.related, asked, limit), asked, limit + 1)
            for term, words in found.items():
                _require(len(words) <= limit, f"gives {term!r} more words than the limit of {limit}")
                scores = [word.score for word in words]
                _require(scores == sorted(scores, reverse=True), f"does not put the best words for {term!r} first")
            return found

        asked = [*terms, "qzxv unheard-of 東京"]
        found = related(asked)
        _require(any(found.get(term) for term in terms), f"knows none of the terms {terms!r}. Pass some that it knows")
        _require(related(asked) == found, "gives other words on a second call")
        related(asked, 1)
        related([])
        for term in terms:
            alone, together = ({word.text for word in given.get(term, ())} for given in (related([term]), found))
            # Rounding can swap a word at the end of a list.
            _require(len(alone ^ together) <= len(together) // 5, f"gives {term!r} other words when asked alone")


def check_expander(expander: Expander, task: Task | None = None) -> None:
    """Words for the task's labels only, the same on every call. It must find one at least."""
    with _checking(expander, kinds.EXPANDER) as guarded:
        for whole in _tasks(task):
            words = _untouched(guarded.expand, whole)
            _require(any(words.values()), "finds no words. Pass a task for which it has some")
            guarded.expand(_smallest(whole))
            _require(guarded.expand(whole) == words, "gives other words on a second call")


def check_refiner(refiner: Refiner, task: Task | None = None) -> None:
    """Only words that it was given, and one at least for every label, even if all have the same word."""
    with _checking(refiner, kinds.REFINER):

        def refine(words: dict[str, list[Word]], task: Task) -> dict[str, list[Word]]:
            kept = outputs.checked_words(_untouched(refiner.refine, words, task), task.ids, for_every_label=True)
            for label, own in kept.items():
                added = {word.text for word in own} - {word.text for word in words[label]}
                _require(not added, f"adds {sorted(added)} to {label!r}, which is an expander's job")
            return kept

        for whole in _tasks(task):
            kept = refine(_words(whole), whole)
            refine({label: [Word("club", 0.1, "toy")] for label in whole.ids}, whole)
            refine(_words(_smallest(whole)), _smallest(whole))
            _require(refine(_words(whole), whole) == kept, "keeps other words on a second call")


def check_scorer(scorer: Scorer, task: Task | None = None) -> None:
    """Scores that depend only on the text and on a state that survives saving, and the same state from every fit."""
    with _checking(scorer, kinds.SCORER) as guarded:
        for whole in _tasks(task):
            _check_fitted(guarded, whole, lambda texts, task: [])


def check_clusterer(clusterer: Clusterer, task: Task | None = None) -> None:
    """As `check_scorer`, starting from the scores of a toy scorer."""
    with _checking(clusterer, kinds.CLUSTERER) as guarded:
        for whole in _tasks(task):
            _check_fitted(guarded, whole, lambda texts, task: [_toy_scores(texts, task)])


def _check_fitted(part: Any, whole: Task, earlier: Callable[[Sequence[str], Task], list[Scores]]) -> None:
    def fit(task: Task) -> State:
        state: State = _untouched(part.fit, _words(task), task, *earlier(task.texts, task))
        return state

    def score(function: Callable[..., Scores], task: Task, texts: list[str]) -> Scores:
        return _untouched(function, texts, *earlier(texts, task))

    def scoring(state: State, task: Task = whole) -> Callable[[list[str]], Scores]:
        return partial(score, part.load(state, len(task.labels)), task)

    texts = [*whole.texts[:8], *_ODD_TEXTS]
    state = fit(whole)
    saved, score_texts = _saved_and_opened(state), scoring(state)
    scores = score_texts(texts)
    _require(_agree([score_texts(texts)], scores), "gives other scores on a second call")
    _require(_agree([score_texts([text]) for text in texts], scores), "scores a text otherwise alone than in a batch")

    # Whatever the part kept outside its state now belongs to this other fit.
    scoring(fit(_smallest(whole)), _smallest(whole))(texts)
    _require(_agree([scoring(saved)(texts)], scores), "needs more than its saved state. Return all it learns from fit")
    _require(_agree([scoring(fit(whole))(texts)], scores), "gives other scores after a second fit. Use task.seed")


@contextmanager
def _checking(part: Any, kind: kinds.Kind) -> Iterator[Any]:
    """Yield the part in its guard, and turn whatever goes wrong into a failed assertion that names it."""
    part_class: type = type(part)
    title = f"The {kind.name} {part_class.__name__}"
    if isinstance(part, type) or kinds.missing_methods(part, kind.protocol):
        methods = " and ".join(kinds.missing_methods(None, kind.protocol))
        raise AssertionError(f"{part!r} is no {kind.name}. Pass an object with {methods}.")
    guarded = guard(part_class.__name__, kind, title, part, {}, [])
    try:
        with Session(cache=False, progress=False, reuse=False).active(), warnings.catch_warnings(), blamed_on(title):
            # Warnings about how few texts there are say nothing about the part.
            warnings.simplefilter("ignore", ZscWarning)
            options_of(part_class)
            check_parts([guarded])
            guarded.info()
            yield guarded
    except _BrokenRuleError as rule:
        raise AssertionError(f"{title} {rule}.") from None
    except (ZscError, PartError) as error:
        raise AssertionError(str(error)) from error


class _BrokenRuleError(ZscError):
    """The message completes "The part ..."."""


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise _BrokenRuleError(otherwise)


def _untouched(method: Callable[..., T], *arguments: Any) -> T:
    copies = deepcopy(arguments)
    result = method(*copies)
    try:
        np.testing.assert_equal(_plain(copies), _plain(arguments))
    except AssertionError:
        raise _BrokenRuleError("changes what it is given. Work on a copy") from None
    return result


def _plain(arguments: Sequence[Any]) -> list[Any]:
    return [asdict(given) if is_dataclass(given) and not isinstance(given, type) else given for given in arguments]


def _tasks(given: Task | None) -> list[Task]:
    if given is None:
        return [toy_task(), toy_task(examples=True)]
    return [replace(given, labels=topic_labels(given.labels, None))]


def _smallest(task: Task) -> Task:
    """The least that a user can bring: two labels and one text."""
    examples = [example for example in task.examples if example.label in task.ids[-2:]]
    return replace(task, labels=task.labels[-2:], texts=task.texts[-1:], examples=examples)


def _words(task: Task) -> dict[str, list[Word]]:
    words = {}
    for label in task.labels:
        own = [Word(text, 1.0, "name") for text in (*label.names, *label.words)]
        words[label.id] = [*own, *ToySource().related([label.id], 10).get(label.id, ())]
    return words


def _toy_scores(texts: Sequence[str], task: Task) -> Scores:
    anchors = ToyEncoder().encode([" ".join(word.text for word in own) for own in _words(task).values()])
    return Scores(10 * ToyEncoder().encode(texts) @ anchors.T)


def _saved_and_opened(state: State) -> State:
    model = Model(Recipe.from_content({"scorer": "part"}), (), {}, Rules(), {"part": state}, {}, {}, False, 0, 1)
    with tempfile.TemporaryDirectory() as folder:
        storage.save(model, Path(folder, "model"))
        return storage.load(Path(folder, "model")).states["part"]


def _close(found: Array, expected: Array) -> bool:
    allowed = _ROUNDING * np.linalg.norm(expected) + 1e-6
    return found.shape == expected.shape and bool(np.linalg.norm(found - expected) <= allowed)


def _agree(pieces: list[Scores], expected: Scores) -> bool:
    """Whether scores, given in pieces, are the expected ones. A constant added to a row's logits changes nothing."""
    logits = [np.concatenate([piece.logits for piece in pieces]), expected.logits]
    fits = [piece.fits for piece in pieces if piece.fits is not None]
    if expected.fits is not None and (len(fits) < len(pieces) or (np.concatenate(fits) != expected.fits).sum() > 1):
        return False
    return _close(*(matrix - matrix.mean(axis=1, keepdims=True) for matrix in logits))
