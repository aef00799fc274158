from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

import zsc
from zsc import Scores, Word, testing
from zsc.testing import ToyEncoder, ToySource

encode, related = ToyEncoder().encode, ToySource().related
calls = count(1)


def test_the_toys_keep_the_contract_and_sort_the_toy_task():
    testing.check_encoder(ToyEncoder())
    testing.check_knowledge_source(ToySource(), ["sports", "Chrysler"])
    task = testing.toy_task(examples=True)
    classifier = zsc.Classifier(
        task.labels, pipeline="match", knowledge=ToySource(), settings={"encoder": ToyEncoder()}
    )

    assert classifier.fit(task.texts).score(*zip(*task.examples, strict=True)) == 1


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda texts: encode(texts)[:, 0], r"returned vectors of shape \(12,\)"),
        (lambda texts: np.ones((len(texts), 3)), "every text the same vector"),
        (lambda texts: np.roll(encode(texts), next(calls), 1), "on a second call"),
        (lambda texts: encode(texts) - encode(texts).mean(axis=0), "alone than in a batch"),
        (lambda texts: encode(texts.sort() or texts), "changes what it is given"),
        (lambda texts: encode([text.encode("ascii").decode() for text in texts]), "failed: UnicodeEncodeError"),
    ],
)
def test_a_wrong_encoder_fails(wrong, message):
    with pytest.raises(AssertionError, match=f"The encoder SimpleNamespace .*{message}"):
        testing.check_encoder(SimpleNamespace(encode=wrong))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda terms, limit: {term: ["goal"] for term in terms}, "where a zsc.Word"),
        (lambda terms, limit: related(terms, 5), "more words than the limit of 1"),
        (lambda terms, limit: {term: own[::-1] for term, own in related(terms, limit).items()}, "best words"),
        (lambda terms, limit: {}, "knows none of the terms"),
        (lambda terms, limit: {term: related(terms, limit)[term] for term in terms}, "failed: KeyError"),
        (lambda terms, limit: {term: [Word("goal", next(calls), "x")] for term in terms}, "on a second call"),
        (lambda terms, limit: related(terms[:1], limit), "'business' other words when asked alone"),
    ],
)
def test_a_wrong_knowledge_source_fails(wrong, message):
    with pytest.raises(AssertionError, match=message):
        testing.check_knowledge_source(SimpleNamespace(related=wrong), ["sports", "business"])


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda task: related(["goal"], 3), "'goal', which is not a label"),
        (lambda task: {}, "finds no words"),
        (lambda task: {"sports": [Word(task.texts[5], 1, "x")]}, "failed: IndexError"),
        (lambda task: {"sports": [Word(task.texts.pop(), 1, "x")]}, "changes what it is given"),
        (lambda task: {"sports": [Word("goal", next(calls), "x")]}, "on a second call"),
    ],
)
def test_a_wrong_expander_fails(wrong, message):
    with pytest.raises(AssertionError, match=message):
        testing.check_expander(SimpleNamespace(expand=wrong))


def drop_in_place(words, task):
    del words["sports"][1:]
    return words


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda words, task: {key: [w for w in own if w.text != "club"] for key, own in words.items()}, "keep one"),
        (drop_in_place, "changes what it is given"),
        (lambda words, task: {key: [Word("new", 1, "x")] for key in words}, r"adds \['new'\]"),
        (lambda words, task: {key: [own[0]._replace(score=next(calls))] for key, own in words.items()}, "second call"),
    ],
)
def test_a_wrong_refiner_fails(wrong, message):
    with pytest.raises(AssertionError, match=message):
        testing.check_refiner(SimpleNamespace(refine=wrong))


class Scorer:
    def fit(self, words, task):
        return {"anchors": encode(task.ids)}

    def load(self, state):
        return lambda texts: Scores(encode(texts) @ state["anchors"].T)


class KeepsItsState(Scorer):
    def fit(self, words, task):
        self.state = {"anchors": encode([task.texts[0], *task.ids[1:]])}
        return {}

    def load(self, state):
        return super().load(self.state)


class CannotBeSaved(Scorer):
    def fit(self, words, task):
        return super().fit(words, task) | {"encoder": ToyEncoder()}


class Unseeded(Scorer):
    def fit(self, words, task):
        return {"anchors": np.random.default_rng().normal(size=encode(task.ids).shape)}


class CentresTheBatch(Scorer):
    def load(self, state):
        return lambda texts: Scores((encode(texts) - encode(texts).mean(axis=0)) @ state["anchors"].T)


class FitsByTheBatch(Scorer):
    gives_fits = True

    def load(self, state):
        def score(texts):
            logits = encode(texts) @ state["anchors"].T
            return Scores(logits, logits >= logits.max(axis=0))

        return score


class PromisesFits(Scorer):
    gives_fits = True


class RefusesItsOptions(Scorer):
    def check(self):
        raise zsc.ZscError("The size is 0. Give 1 or more.")


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (KeepsItsState(), r"logits of shape \(12, 2\)|needs more than its saved state"),
        (CannotBeSaved(), r"ToyEncoder as state\['encoder'\]"),
        (Unseeded(), "after a second fit"),
        (CentresTheBatch(), "alone than in a batch"),
        (FitsByTheBatch(), "alone than in a batch"),
        (PromisesFits(), "without `fits`"),
        (RefusesItsOptions(), "The size is 0"),
        (Scorer, "is no scorer. Pass an object with fit and load"),
        (ToyEncoder(), "is no scorer"),
    ],
)
def test_a_wrong_scorer_fails(wrong, message):
    testing.check_scorer(Scorer())

    with pytest.raises(AssertionError, match=message):
        testing.check_scorer(wrong)


def clusterer(fit=lambda words, task, scores: {}, correct=lambda texts, scores: scores):
    return SimpleNamespace(fit=fit, load=lambda state: correct)


def remembering_clusterer():
    seen = []
    return clusterer(
        lambda words, task, scores: seen.append(len(task.texts)) or {},
        lambda texts, scores: Scores(scores.logits * seen[-1]),
    )


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (clusterer(fit=lambda words, task, scores: {"second": task.texts[1]}), "failed: IndexError"),
        (clusterer(fit=lambda words, task, scores: scores.logits.fill(0) or {}), "changes what it is given"),
        (clusterer(correct=lambda texts, scores: scores.logits), "where zsc.Scores is expected"),
        (clusterer(correct=lambda texts, scores: Scores(scores.logits - scores.logits.mean(axis=0))), "in a batch"),
        (clusterer(correct=lambda texts, scores: Scores(np.roll(scores.logits, next(calls), 1))), "on a second call"),
        (remembering_clusterer(), "needs more than its saved state"),
    ],
)
def test_a_wrong_clusterer_fails(wrong, message):
    testing.check_clusterer(clusterer())

    with pytest.raises(AssertionError, match=message):
        testing.check_clusterer(wrong)


def test_the_labels_of_an_authors_task_arrive_sorted_and_named():
    seen = []
    task = replace(testing.toy_task(), labels=[zsc.Label("late_delivery"), zsc.Label("billing")])

    testing.check_refiner(SimpleNamespace(refine=lambda words, task: seen.append(task.labels) or words), task)

    assert seen[0] == [zsc.Label("billing", ("billing",)), zsc.Label("late_delivery", ("late delivery",))]
