from contextlib import contextmanager
from dataclasses import replace
from itertools import count, repeat
from types import SimpleNamespace

import numpy as np
import pytest

from zsc import Scores, testing

calls = count(1)


def learner(fit=lambda words, task, scores: {}, load=lambda state: lambda texts, scores: scores):
    return SimpleNamespace(fit=fit, load=load)


def left_out(words, task, scores):
    return {"left_out": scores.probabilities[-len({example.text for example in task.examples}) :]}


def test_a_learner_finds_the_examples_last_among_the_texts():
    tasks = []

    testing.check_learner(learner(lambda words, task, scores: tasks.append(task) or left_out(words, task, scores)))

    assert {(len(task.examples), task.multi_label) for task in tasks} == {(6, False), (1, False), (7, True), (1, True)}
    for task in tasks:
        labelled = list(dict.fromkeys(example.text for example in task.examples))
        assert task.texts[-len(labelled) :] == labelled
        assert len(set(task.texts)) == len(task.texts) > len(labelled)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (learner(lambda words, task, scores: {"second": task.examples[1].text}), "failed: IndexError"),
        (learner(lambda words, task, scores: task.examples.clear() or {}), "changes what it is given"),
        (learner(lambda words, task, scores: {"left_out": scores.probabilities}), r"\(24, 3\), where \(6, 3\)"),
        (learner(lambda words, task, scores: {"left_out": np.eye(3)[[0] * len(task.examples)]}), "left_out of shape"),
        (learner(lambda words, task, scores: {"left_out": scores.logits[-6:]}), "not all probabilities"),
        (learner(left_out, lambda state: state["left_out"]), "failed: KeyError: 'left_out'"),
        (learner(load=lambda state: lambda texts, scores: Scores(scores.logits * len(texts))), "alone than in a batch"),
    ],
)
def test_a_wrong_learner_fails(wrong, message):
    with pytest.raises(AssertionError, match=f"The learner SimpleNamespace .*{message}"):
        testing.check_learner(wrong)


def test_a_learner_is_not_checked_without_examples():
    with pytest.raises(AssertionError, match="the task has none"):
        testing.check_learner(learner(), testing.toy_task())


def by_length(texts, task):
    return [task.ids[len(text) % 3] for text in texts]


def shortening(texts, task):
    while texts:
        yield by_length([texts.pop(0)], task)[0]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda texts, task: dict(zip(texts, by_length(texts, task), strict=True)), "a list of answers is expected"),
        (lambda texts, task: by_length(texts[1:], task), "8 answers for 9 texts"),
        (lambda texts, task: repeat("sports"), "more answers than there are texts"),
        (lambda texts, task: ["Sports"] * len(texts), "'Sports', which is no label's id"),
        (lambda texts, task: [task.ids] * len(texts), "several labels for one text"),
        (lambda texts, task: [None] * len(texts), "answers none of the texts"),
        (lambda texts, task: by_length(sorted(texts), task), "in another order"),
        (lambda texts, task: by_length([text.encode("ascii") for text in texts], task), "failed: UnicodeEncodeError"),
        (shortening, "changes what it is given"),
    ],
)
def test_a_wrong_teacher_fails(wrong, message):
    testing.check_teacher(SimpleNamespace(answer=by_length))

    with pytest.raises(AssertionError, match=f"The teacher SimpleNamespace .*{message}"):
        testing.check_teacher(SimpleNamespace(answer=wrong))


def test_a_teacher_is_checked_within_one_lesson_and_may_stop_early():
    steps = []

    @contextmanager
    def lesson(task):
        steps.append("begin")
        yield SimpleNamespace(answer=lambda texts, task: steps.append(len(texts)) or iter(by_length(texts[:2], task)))
        steps.append("end")

    testing.check_teacher(SimpleNamespace(answer=None, lesson=lesson))

    assert steps == ["begin", 9, 9, 4, "end"]


def writer(write):
    return SimpleNamespace(related=lambda terms, limit: {}, write_labels=write)


def with_texts(labels, about):
    return [replace(label, texts=(f"All about {label.id}.",)) for label in labels]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda labels, about: labels, "knows none of the terms"),
        (lambda labels, about: with_texts(labels[::-1], about), "the same in another order"),
        (lambda labels, about: [replace(label, words="goal") for label in labels], "a tuple of strings is expected"),
        (lambda labels, about: [replace(label, words=(str(next(calls)),)) for label in labels], "on a second call"),
        (lambda labels, about: with_texts([labels[0], labels[1]], about), "failed: IndexError"),
        (lambda labels, about: with_texts([labels.pop(0), labels.pop()], about), "changes what it is given"),
    ],
)
def test_a_wrong_label_writer_fails(wrong, message):
    testing.check_knowledge_source(writer(with_texts), ["sports", "business"])

    with pytest.raises(AssertionError, match=message):
        testing.check_knowledge_source(writer(wrong), ["sports", "business"])
