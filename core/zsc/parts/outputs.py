"""Checking what a part returns. Each function gives the value in its plain form, or raises `WrongOutputError`."""

import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from zsc.contract.sentiment import topic_and_tone
from zsc.contract.task import Array, Label, Passage, Scores, Task, Word


class WrongOutputError(Exception):
    """A part returned something wrong. The message is written to follow the words "The part returned"."""


def checked_texts(texts: Any, count: int) -> list[str]:
    if isinstance(texts, str | Mapping) or not isinstance(texts, Iterable):
        raise WrongOutputError(f"a {type(texts).__name__}, where a list of texts is expected")
    if len(texts := list(texts)) != count:
        raise WrongOutputError(f"{len(texts)} texts for {count}")
    for text in texts:
        if not isinstance(text, str):
            raise WrongOutputError(f'{text!r} as a text; "" means that there is nothing to classify')
    return list(map(str, texts))


def checked_passages(split: Any, texts: Sequence[str]) -> list[list[Passage]]:
    if (
        not isinstance(split, Sequence)
        or len(split) != len(texts)
        or not all(isinstance(one, Sequence) for one in split)
    ):
        raise WrongOutputError(f"something other than a list of passages for each of the {len(texts)} texts")
    for text, passages in zip(texts, split, strict=True):
        if text.strip() and not passages:
            raise WrongOutputError(f"no passage for {text[:60]!r}; a text that cannot be cut is one passage")
        done = 0
        for one in passages:
            if not (isinstance(one, Passage) and isinstance(one.start, Integral) and str(one.text).strip()):
                raise WrongOutputError(f"{one!r:.80}, where a zsc.Passage(text, start) that is not blank is expected")
            if one.start < done:
                raise WrongOutputError(f"{one!r:.80}, which is out of order or overlaps the passage before it")
            if text[one.start : (done := one.end)] != one.text:
                raise WrongOutputError(f"{one!r:.80}, which its text does not have at that place, letter for letter")
    return list(map(list, split))


def checked_vectors(vectors: Any, count: int) -> Array:
    return _matrix(vectors, "vectors", count, None).astype(np.float32, copy=False)


def checked_related(related: Any, terms: Sequence[str], limit: int) -> dict[str, list[Word]]:
    return {term: words[:limit] for term, words in _word_lists(related, terms, "term").items()}


def checked_words(words: Any, labels: Sequence[str], *, for_every_label: bool) -> dict[str, list[Word]]:
    lists = _word_lists(words, labels, "label")
    for label in labels if for_every_label else ():
        if not lists.get(label):
            raise WrongOutputError(f"no words for the label {label!r}; every label must keep one")
    return lists


def checked_labels(written: Any, labels: Sequence[Label]) -> list[Label]:
    """The labels, with the words and texts that were written for them after their own."""
    if not isinstance(written, Sequence) or [getattr(one, "id", None) for one in written] != [one.id for one in labels]:
        raise WrongOutputError("other labels than it was given, or the same in another order")

    def joined(own: Sequence[str], more: Any) -> tuple[str, ...]:
        if isinstance(more, str) or not all(isinstance(text, str) for text in more):
            raise WrongOutputError(f"{more!r} as a label's words or texts, where a tuple of strings is expected")
        return tuple(dict.fromkeys([*own, *filter(None, map(str.strip, more))]))

    return [
        replace(label, words=joined(label.words, new.words), texts=joined(label.texts, new.texts))
        for label, new in zip(labels, written, strict=True)
    ]


def check_answers(answers: Any, count: int) -> None:
    if isinstance(answers, str | Mapping) or not isinstance(answers, Iterable):
        raise WrongOutputError(f"a {type(answers).__name__}, where a list of answers is expected")
    if isinstance(answers, Sized) and len(answers) != count:
        raise WrongOutputError(f"{len(answers)} answers for {count} texts")


def checked_answer(answer: Any, task: Task) -> tuple[str, ...]:
    if answer is None:
        return ()
    labels = [answer] if isinstance(answer, str) or not isinstance(answer, Iterable) else list(answer)
    for label in labels:
        topic = topic_and_tone(label)[0] if task.sentiment and isinstance(label, str) else label
        if not isinstance(topic, str) or topic not in (*task.ids, task.other):
            raise WrongOutputError(f"the answer {label!r}, which is no label's id; None means that it cannot tell")
    if len(set(labels)) > 1 and not task.multi_label:
        raise WrongOutputError(
            f"several labels for one text, {labels[0]!r} and {labels[1]!r}, where a text may have only one"
        )
    return tuple(dict.fromkeys(map(str, labels or filter(None, [task.other]))))


def checked_scores(scores: Any, count: int, labels: int | None, *, with_fits: bool) -> Scores:
    if not isinstance(scores, Scores):
        raise WrongOutputError(f"a {type(scores).__name__}, where zsc.Scores is expected")
    logits = _matrix(scores.logits, "logits", count, labels)
    vectors = None if scores.vectors is None else checked_vectors(scores.vectors, count)
    if scores.fits is None:
        if with_fits:
            raise WrongOutputError("scores without `fits`, though it sets gives_fits")
        return Scores(logits, None, vectors)
    fits = np.asarray(scores.fits)
    if fits.shape != logits.shape or fits.dtype != bool:
        raise WrongOutputError(
            f"fits of {fits.dtype} and shape {fits.shape}, where bool and {logits.shape} are expected"
        )
    return Scores(logits, fits, vectors)


def checked_left_out(left_out: Any, task: Task) -> Array:
    rows = len({example.text for example in task.examples}) + len(task.strays)
    matrix = _matrix(left_out, "left-out probabilities", rows, None)
    with_other = task.strays and matrix.shape[1] == len(task.labels) + 1
    return matrix if with_other else _matrix(matrix, "left-out probabilities", rows, len(task.labels))


def checked_state(state: Any) -> dict[str, Any]:
    """Convert a state to the form that it will have when a saved model is opened."""
    if not isinstance(state, Mapping):
        raise WrongOutputError(f"a {type(state).__name__} from fit, where a dictionary is expected")
    stored: dict[str, Any] = _stored(state, "state")
    return stored


def _stored(value: Any, where: str) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return np.asarray(value, order="C")
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: _stored(item, f"{where}[{key!r}]") for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_stored(item, f"{where}[{index}]") for index, item in enumerate(value)]
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise WrongOutputError(
        f"a {type(value).__name__} as {where}, which is neither an array of numbers nor a JSON value"
    )


def _matrix(given: Any, what: str, rows: int, columns: int | None) -> Array:
    try:
        matrix = np.asarray(given)
    except ValueError as error:
        raise WrongOutputError(f"{what} of unequal lengths") from error
    if matrix.ndim != 2 or len(matrix) != rows or not matrix.shape[1] or columns not in (None, matrix.shape[1]):
        raise WrongOutputError(f"{what} of shape {matrix.shape}, where ({rows}, {columns or 'd'}) is expected")
    if matrix.dtype.kind not in "biuf" or not np.isfinite(matrix).all():
        raise WrongOutputError(f"{what} that are not all finite numbers")
    return matrix if matrix.dtype.kind == "f" else matrix.astype(np.float32)


def _word_lists(given: Any, keys: Sequence[str], what: str) -> dict[str, list[Word]]:
    if not isinstance(given, Mapping):
        raise WrongOutputError(f"a {type(given).__name__}, where a dictionary from {what} to words is expected")
    for stranger in given.keys() - set(keys):
        raise WrongOutputError(f"words for {stranger!r}, which is not a {what} that it was given")
    lists = {}
    for key, words in given.items():
        if isinstance(words, str | Word) or not isinstance(words, Iterable | None):
            raise WrongOutputError(f"{words!r} for {key!r}, where a list of zsc.Word is expected")
        lists[key] = [_word(word) for word in words or ()]
    return lists


def _word(word: Any) -> Word:
    match word:
        case Word(str(), Real(), str()) if word.text.strip() and math.isfinite(word.score):
            return word._replace(score=float(word.score))
    raise WrongOutputError(
        f"{word!r}, where a zsc.Word(text, score, source) with a text and a finite score is expected"
    )
