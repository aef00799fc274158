"""Contract checks for parts. Call one from a test; it raises AssertionError, saying which rule the part breaks."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from zsc.contract import kinds, protocols
from zsc.contract.sentiment import TONES, Mention
from zsc.contract.task import Answer, Array, Example, Label, Passage, Scores, State, Task, Word
from zsc.model.decisions import Rules
from zsc.model.labels.checking import topic_labels
from zsc.model.model import Model
from zsc.model.storage import folders
from zsc.parts import outputs
from zsc.recipes.recipe import Recipe
from zsc.testing.rules import checking, require, untouched
from zsc.testing.toys import ToyEncoder, ToySource, toy_task

# A model in half precision or int8 rounds differently in batches of different shapes.
_ROUNDING = 0.02
_ODD_TEXTS = ["x", "?!", "Ça coûte 5 €\n\t{0} <b> 東京 🙂", "a very long text " * 400]


def check_cleaner(cleaner: protocols.Cleaner) -> None:
    """A text for any text, the same on every call and in every batch. Plain sentences must not become blank."""
    with checking(cleaner, kinds.CLEANER):
        plain = list(toy_task().texts[:8])

        def clean(batch: list[str]) -> list[str]:
            return outputs.checked_texts(untouched(cleaner.clean, batch), len(batch))

        texts = [*plain, *_ODD_TEXTS]
        cleaned = clean(texts)
        require(all(map(str.strip, cleaned[: len(plain)])), "leaves nothing of a plain text")
        require(clean(texts) == cleaned, "gives other texts on a second call")
        require([clean([text])[0] for text in texts] == cleaned, "cleans a text differently alone than in a batch")


def check_splitter(splitter: protocols.Splitter) -> None:
    """Passages that stand in their text letter for letter and in order, the same on every call and in every batch."""
    with checking(splitter, kinds.SPLITTER):

        def split(batch: list[str]) -> list[list[Passage]]:
            return outputs.checked_passages(untouched(splitter.split, batch), batch)

        texts = [*toy_task().texts[:8], *_ODD_TEXTS, "", " 🙂 Good food, but slow.\r\n\r\n- Good food "]
        passages = split(texts)
        require(split(texts) == passages, "gives other passages on a second call")
        require([split([text])[0] for text in texts] == passages, "cuts a text differently alone than in a batch")


def check_encoder(encoder: protocols.Encoder) -> None:
    """A finite vector for any text, the same on every call and in every batch."""
    with checking(encoder, kinds.ENCODER):
        texts = [*toy_task().texts[:8], *_ODD_TEXTS]

        def encode(batch: list[str]) -> Array:
            return outputs.checked_vectors(untouched(encoder.encode, batch), len(batch))

        vectors = encode(texts)
        require(not (vectors == vectors[0]).all(), "gives every text the same vector")
        require(_close(encode(texts), vectors), "gives other vectors on a second call")
        alone = all(_close(encode([text]), vectors[[row]]) for row, text in enumerate(texts))
        require(alone, "gives a text another vector alone than in a batch")


def check_knowledge_source(source: protocols.KnowledgeSource, terms: Sequence[str]) -> None:
    """At most `limit` words a term, best first, whatever else is asked. The source must know one of the `terms`.

    A `LabelWriter` may know no terms. It is given them as labels, and must write something for one of them.
    """
    with checking(source, kinds.KNOWLEDGE) as guarded:

        def related(asked: list[str], limit: int = 10) -> dict[str, list[Word]]:
            found = outputs.checked_related(untouched(source.related, asked, limit), asked, limit + 1)
            for term, words in found.items():
                require(len(words) <= limit, f"gives {term!r} more words than the limit of {limit}")
                scores = [word.score for word in words]
                require(scores == sorted(scores, reverse=True), f"does not put the best words for {term!r} first")
            return found

        asked = [*terms, "qzxv unheard-of 東京"]
        found = related(asked)
        writes = _writes_for(guarded, [Label(term, (term,)) for term in terms])
        knows = writes or any(found.get(term) for term in terms)
        require(knows, f"knows none of the terms {terms!r}. Pass some that it knows")
        require(related(asked) == found, "gives other words on a second call")
        related(asked, 1)
        related([])
        for term in terms:
            alone, together = ({word.text for word in given.get(term, ())} for given in (related([term]), found))
            # Rounding can swap a word at the end of a list.
            require(len(alone ^ together) <= len(together) // 5, f"gives {term!r} other words when asked alone")


def _writes_for(source: Any, labels: list[Label]) -> bool:
    if not isinstance(source.part, protocols.LabelWriter):
        return False
    written = outputs.checked_labels(untouched(source.write_labels, labels, ""), labels)
    require(source.written(labels, "") == written, "writes other words or texts on a second call")
    # `zsc lookup` gives it a single label.
    source.written(labels[:1], _ODD_TEXTS[2])
    return written != labels


def check_expander(expander: protocols.Expander, task: Task | None = None) -> None:
    """Words for the task's labels only, the same on every call. It must find one at least."""
    with checking(expander, kinds.EXPANDER) as guarded:
        for whole in _tasks(task):
            words = untouched(guarded.expand, whole)
            require(any(words.values()), "finds no words. Pass a task for which it has some")
            guarded.expand(_smallest(whole))
            require(guarded.expand(whole) == words, "gives other words on a second call")


def check_refiner(refiner: protocols.Refiner, task: Task | None = None) -> None:
    """Only words that it was given, and one at least for every label, even if all have the same word."""
    with checking(refiner, kinds.REFINER):

        def refine(words: dict[str, list[Word]], task: Task) -> dict[str, list[Word]]:
            kept = outputs.checked_words(untouched(refiner.refine, words, task), task.ids, for_every_label=True)
            for label, own in kept.items():
                added = {word.text for word in own} - {word.text for word in words[label]}
                require(not added, f"adds {sorted(added)} to {label!r}, which is an expander's job")
            return kept

        for whole in _tasks(task):
            kept = refine(_words(whole), whole)
            refine({label: [Word("club", 0.1, "toy")] for label in whole.ids}, whole)
            refine(_words(_smallest(whole)), _smallest(whole))
            require(refine(_words(whole), whole) == kept, "keeps other words on a second call")


def check_scorer(scorer: protocols.Scorer, task: Task | None = None) -> None:
    """Scores that depend only on the text and on a state that survives saving, and the same state from every fit."""
    with checking(scorer, kinds.SCORER) as guarded:
        for whole in _tasks(task):
            _check_fitted(guarded, whole, _smallest(whole))


def check_clusterer(clusterer: protocols.Clusterer, task: Task | None = None) -> None:
    """As `check_scorer`, starting from the scores of a toy scorer."""
    with checking(clusterer, kinds.CLUSTERER) as guarded:
        for whole in _tasks(task):
            _check_fitted(guarded, whole, _smallest(whole))


def check_learner(learner: protocols.Learner, task: Task | None = None) -> None:
    """As `check_clusterer`, with examples, and with only one. Any `left_out` has a row for each example's text."""
    with checking(learner, kinds.LEARNER) as guarded:
        taught = toy_task(examples=True)
        twice = [*taught.examples, Example(taught.examples[0].text, "politics")]
        for whole in _tasks(task) if task else [taught, replace(taught, examples=twice, multi_label=True)]:
            require(whole.examples, "learns from examples, and the task has none. Pass a task with some")
            smallest = replace(_smallest(whole), examples=[Example(whole.examples[0].text, whole.ids[-1])])
            _check_fitted(guarded, _with_examples_last(whole), _with_examples_last(smallest))


def check_sentiment_model(model: protocols.SentimentModel) -> None:
    """Scores that depend only on the mention and on a state that survives saving, with examples and without."""
    with checking(model, kinds.SENTIMENT) as guarded:
        task = toy_task()
        topics = cycle([*task.labels, Label("other")])
        mentions = [Mention(text, next(topics), (Passage(text, 0),), (1.0,)) for text in (*task.texts[:8], *_ODD_TEXTS)]
        state = None
        for known in (0, len(TONES), 1):
            state = untouched(guarded.fit, mentions[:known], TONES[:known], state)
            scores, score = untouched(guarded.load(state), mentions), guarded.load(_saved_and_opened(state))
            require(_agree([score(mentions)], scores), "needs more than its saved state. Return all it learns from fit")
            require(_agree([score([one]) for one in mentions], scores), "scores otherwise alone than in a batch")


def check_teacher(teacher: protocols.Teacher, task: Task | None = None) -> None:
    """A label or None for any text, in the order asked. It must answer one at least, and is asked about 22."""
    with checking(teacher, kinds.TEACHER) as guarded:
        [whole] = _tasks(task or toy_task())
        with guarded.lesson(whole) as teaching:

            def answer(texts: list[str]) -> list[tuple[str, ...]]:
                given = untouched(partial(_all_answers, teaching.part), texts, whole)
                require(len(given) <= len(texts), "gives more answers than there are texts")
                return [outputs.checked_answer(one, whole) for one in given]

            texts = list(whole.texts[:9])
            answers = answer(texts)
            require(any(answers), "answers none of the texts. Pass a task with some that it can answer")
            # Neither a person nor a chat model always says the same, so a few answers may differ.
            first = dict(zip(texts, answers, strict=False))
            again = dict(zip(texts[::-1], answer(texts[::-1]), strict=False))
            changed = sum(set(first[text]) != set(again[text]) for text in first.keys() & again.keys())
            require(changed <= len(texts) // 4, "gives other answers when the texts come in another order")
            answer(_ODD_TEXTS)


def _all_answers(teacher: protocols.Teacher, texts: list[str], task: Task) -> list[Answer]:
    """A generator is run here, so that it is watched while it works."""
    answers = teacher.answer(texts, task)
    outputs.check_answers(answers, len(texts))
    return list(islice(answers, len(texts) + 1))


def _check_fitted(part: Any, whole: Task, smallest: Task) -> None:
    def earlier(texts: Sequence[str], task: Task) -> list[Scores]:
        return [] if part.kind == kinds.SCORER else [_toy_scores(texts, task)]

    def fit(task: Task) -> State:
        state: State = untouched(part.fit, _words(task), task, *earlier(task.texts, task))
        return _without_left_out(state, task) if part.kind == kinds.LEARNER else state

    def score(function: Callable[..., Scores], task: Task, texts: list[str]) -> Scores:
        return untouched(function, texts, *earlier(texts, task))

    def scoring(state: State, task: Task = whole) -> Callable[[list[str]], Scores]:
        return partial(score, part.load(state, len(task.labels)), task)

    texts = [*whole.texts[:8], *_ODD_TEXTS]
    state = fit(whole)
    saved, score_texts = _saved_and_opened(state), scoring(state)
    scores = score_texts(texts)
    require(_agree([score_texts(texts)], scores), "gives other scores on a second call")
    require(_agree([score_texts([text]) for text in texts], scores), "scores a text otherwise alone than in a batch")

    # Whatever the part kept outside its state now belongs to this other fit.
    scoring(fit(smallest), smallest)(texts)
    require(_agree([scoring(saved)(texts)], scores), "needs more than its saved state. Return all it learns from fit")
    require(_agree([scoring(fit(whole))(texts)], scores), "gives other scores after a second fit. Use task.seed")


def _with_examples_last(task: Task) -> Task:
    labelled = dict.fromkeys(example.text for example in task.examples)
    return replace(task, texts=[*(text for text in task.texts if text not in labelled), *labelled])


def _without_left_out(state: State, task: Task) -> State:
    if "left_out" in state:
        rows, shape = np.asarray(state["left_out"]), (len({one.text for one in task.examples}), len(task.labels))
        require(rows.shape == shape, f"gives a left_out of shape {rows.shape}, where {shape} is expected")
        require(((rows >= 0) & (rows <= 1)).all(), "gives a left_out whose values are not all probabilities")
    return {key: value for key, value in state.items() if key != "left_out"}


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
        folders.save(model, Path(folder, "model"))
        return folders.load(Path(folder, "model")).states["part"]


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
