"""A plugin's copy of a built-in part is treated as the original is."""

import inspect
import random
import sys

import numpy as np
import pytest

import zsc
from zsc.model.fitting import distillation as tutoring
from zsc_plugins.standard import anchors

OFFER = """
FITS = []


@dataclass(frozen=True)
class Copy(Anchors):
    def fit(self, words, task):
        FITS.append(len(task.texts))
        return super().fit(words, task)


@zsc.hookimpl
def zsc_scorers():
    return {"copy": Copy}
"""


@pytest.fixture
def fast_with(toy_plugin, tmp_path, monkeypatch):
    (tmp_path / "copied.py").write_text(inspect.getsource(anchors) + OFFER)
    monkeypatch.setattr(tutoring, "LARGE_ROWS", 600)
    monkeypatch.setattr(tutoring, "_LESSON_ROWS", 300)

    def classifier(scorer):
        parts = {"bag": {"width": 128}, "anchors": {"use": scorer}, "anchored": {"encoders": ["bag"]}}
        parts["model-student"] = {"encoders": ["bag"]}
        recipe = {"extends": "fast", "encoder": "bag", "students": ["model-student"], "parts": parts}
        plugins = [toy_plugin, tmp_path / "copied.py"]
        return zsc.Classifier(["sport", "money"], pipeline=recipe, plugins=plugins, progress=False)

    return classifier


def texts(count, seed):
    dice, words = (
        random.Random(seed),
        ["the", "a", "new", "big", "old", "today", "again", "late", "very", "some", "our", "local"],
    )
    return [" ".join([dice.choice(["sport", "money"]), *dice.sample(words, 4)]) for _ in range(count)]


def test_a_copy_of_anchors_gets_the_learner_and_the_students(fast_with):
    fitted, y = texts(1000, 0), [text.split()[0] for text in texts(20, 0)] + [None] * 980
    copy = fast_with("copy").fit(fitted, y)
    answers = copy.classify(texts(100, 1))

    assert copy.estimate_.rows == 20
    assert np.mean([one.student == "model-student" for one in answers]) > 0.5
    assert [one.label for one in answers] == [text.split()[0] for text in texts(100, 1)]


def test_a_copy_of_anchors_is_not_fitted_again_for_more_examples(fast_with):
    classifier, fitted = fast_with("copy"), texts(100, 0)
    classifier.fit(fitted, [text.split()[0] for text in fitted[:5]] + [None] * 95)
    [fits] = [module.FITS for module in list(sys.modules.values()) if "FITS" in getattr(module, "__dict__", ())]
    fits.clear()

    classifier.fit(fitted, [text.split()[0] for text in fitted[:10]] + [None] * 90)

    assert fits == []
    assert classifier.estimate_.rows == 10


@pytest.mark.parametrize(("cache", "again"), [(True, ["a new loan"]), (False, ["a goal", "a loan", "a new loan"])])
def test_a_scorer_that_names_its_model_scores_each_text_once_across_runs(toy, tmp_path, monkeypatch, cache, again):
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path))
    scored = []

    class Dear:
        gives_fits = True

        def model_info(self):
            return zsc.ModelInfo("dear", "1")

        def fit(self, words, task):
            return {"words": [words[label][1].text for label in task.ids]}

        def load(self, state):
            def score(texts):
                scored.extend(texts)
                logits = np.array([[2.0 * (word in text) for word in ("loan", "goal")] for text in texts])
                return zsc.Scores(logits, logits > 0)

            return score

    def run(texts):
        scored.clear()
        return list(toy(settings={"scorer": Dear()}, abstain=True, cache=cache).fit_predict(texts))

    assert run(["a goal", "a loan", "the rain"]) == ["sport", "money", None]
    assert run(["a goal", "a loan", "a new loan"]) == ["sport", "money", "money"]
    assert sorted(scored) == again
