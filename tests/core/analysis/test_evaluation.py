import json
from pathlib import Path

import pytest

import zsc

TEXTS = [f"{word} {number}" for word in ("goal", "loan") for number in range(5)]
TRUTH = ["sport"] * 5 + ["money"] * 5


def without_times(figures):
    return {**figures, "seconds": 0, "runs": [{**run, "seconds": 0} for run in figures["runs"]]}


def test_python_gives_what_the_command_prints(toy, toy_plugin, zsc_command):
    texts, truth = [*TEXTS, "goal x", "", "bank"], [*TRUTH, "MONEY", "sport", None]
    Path("in.csv").write_text("text,label\n" + "".join(f"{a},{b or ''}\n" for a, b in zip(texts, truth, strict=True)))
    flags = ["--plugin", toy_plugin, "--pipeline", "toy", "--shots", 1, "--seeds", 2, "--json"]
    [printed] = json.loads(zsc_command("eval", "in.csv", *flags).stdout)
    classifier = toy()

    figures = zsc.evaluate(classifier, texts, truth, shots=1, seeds=2).to_dict()

    assert without_times(figures) == without_times(printed)
    assert figures["rows"] == 9
    assert not hasattr(classifier, "classes_")


def test_a_fitted_classifier_is_measured_as_it_stands_without_its_own_examples(toy, monkeypatch):
    classifier = toy().fit(TEXTS, ["money"] + [None] * 9)
    monkeypatch.delattr(zsc.Classifier, "fit")

    figures = zsc.evaluate(classifier, TEXTS, TRUTH).to_dict()

    assert (figures["rows"], figures["accuracy"]) == (9, 1)


def test_no_repeat_of_a_shot_is_scored(toy):
    assert zsc.evaluate(toy(), TEXTS * 2, TRUTH * 2, shots=2).to_dict()["rows"] == 12


def test_held_out_rows_are_never_fitted_on(toy, monkeypatch):
    fitted_on, scored, fit, classify = [], [], zsc.Classifier.fit, zsc.Classifier.classify
    monkeypatch.setattr(
        zsc.Classifier,
        "fit",
        lambda self, texts, y, model_answers: fitted_on.extend([*texts, *model_answers]) or fit(self, texts, y),
    )
    monkeypatch.setattr(zsc.Classifier, "classify", lambda self, texts: classify(self, scored.extend(texts) or scored))

    zsc.evaluate(toy(), TEXTS * 2, TRUTH * 2, unlabelled=TEXTS, model_answers=dict.fromkeys(TEXTS), holdout=True)

    assert len(set(fitted_on)) == len(set(scored)) == 5
    assert not set(fitted_on) & set(scored)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (["sprot"] * 10, {}, "A row has the label 'sprot'"),
        (TRUTH[:3], {}, "differ in length"),
        ([None] * 10, {}, "No row has both"),
        (TRUTH, {"shots": 5}, "No row is left"),
        (TRUTH, {"seeds": 0}, "seeds is 0"),
    ],
)
def test_a_mistake_is_named(toy, y, options, message):
    with pytest.raises(zsc.ZscError, match=message):
        zsc.evaluate(toy(), TEXTS, y, **options)
