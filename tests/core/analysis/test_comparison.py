import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import zsc
from zsc.analysis.differences import Run, difference
from zsc.analysis.metrics import measure

TEXTS = [f"{word} {number}" for word in ("goal", "loan") for number in range(10)] + ["odd one", "odd two"]
TRUTH = ["sport"] * 10 + ["money"] * 10 + ["sport"] * 2


def drawn(dice, rows, shares, changed, gain):
    """The first is right on about 80% of the rows. The second gives its own answer on the `changed` share of them."""
    truth = dice.choice(len(shares), rows, p=shares)
    first, own = (
        np.where(dice.random(rows) < right, truth, dice.integers(len(shares), size=rows)) for right in (0.75, gain)
    )
    answers = [zsc.Prediction(labels=(str(label),)) for label in range(len(shares))]
    second = np.where(dice.random(rows) < changed, own, first)
    true = [{str(label): ""} for label in truth.tolist()]
    return [Run(np.arange(rows), true, [answers[label] for label in labels.tolist()]) for labels in (first, second)]


@pytest.mark.parametrize("name", ["accuracy", "macro_f1"])
@pytest.mark.parametrize(
    ("rows", "shares", "changed", "gain", "most"),
    [
        (300, [0.25] * 4, 0.5, 0.9, 0.98),
        (300, [0.25] * 4, 1, 0.75, 0.98),
        # The two differ on only a few rows, and always one way.
        (100, [0.5, 0.5], 0.3, 1, 1),
        (150, [0.6, 0.25, 0.1, 0.05], 0.5, 0.9, 0.995),
    ],
)
def test_the_intervals_cover_the_true_difference_95_times_in_100(name, rows, shares, changed, gain, most):
    dice = np.random.default_rng(0)
    true = difference(name, [drawn(dice, 40_000, shares, changed, gain)])["estimate"]

    found = [difference(name, [drawn(dice, rows, shares, changed, gain)]) for _ in range(400)]

    assert 0.93 <= np.mean([one["low"] <= true <= one["high"] for one in found]) <= most


@pytest.mark.parametrize("name", ["accuracy", "macro_f1", "micro_f1", "answered"])
def test_an_estimate_is_the_difference_of_the_two_figures(name):
    runs = drawn(np.random.default_rng(0), 50, [0.7, 0.2, 0.1], 1, 0.3)
    runs[1].predictions[:3] = zsc.Prediction(), zsc.Prediction(labels=("0", "1")), zsc.Prediction(labels=("new",))
    first, second = (getattr(measure(list(map(tuple, run.truth)), run.predictions), name) for run in runs)

    assert difference(name, [runs])["estimate"] == pytest.approx(second - first)


@pytest.fixture
def models(toy, zsc_command):
    """`taught` has been given the two odd rows, which `plain` gets wrong, and one more."""
    Path("in.csv").write_text("text,label\n" + "".join(map("{},{}\n".format, TEXTS, TRUTH)))
    toy().fit(TEXTS).save("plain")
    toy().fit(["goal 1", "odd one", "odd two", "loan"], ["sport", "sport", "sport", None]).save("taught")


@pytest.mark.usefixtures("models")
def test_saved_models_and_a_pipeline_are_scored_on_the_rows_that_none_was_given(zsc_command, toy_plugin):
    Path("bare.toml").write_text('extends = "toy"\nknowledge = "none"')
    command = ["eval", "in.csv", "--plugin", toy_plugin, "--model", "plain"]
    [alone] = json.loads(zsc_command(*command, "--json").stdout)
    command += ["--model", "taught", "--pipeline", "bare.toml"]
    plain, taught, bare = json.loads(zsc_command(*command, "--json").stdout)

    assert (alone["rows"], alone["accuracy"], "differences" in alone) == (22, pytest.approx(20 / 22), False)
    assert [(one["pipeline"], one["rows"]) for one in (plain, taught, bare)] == [
        (name, 19) for name in ("plain", "taught", "bare.toml")
    ]
    assert taught["model"] == zsc.SavedModel("taught", plugins=[toy_plugin]).id
    same = {"estimate": 0, "low": pytest.approx(-0.179, abs=1e-3), "high": pytest.approx(0.179, abs=1e-3)}
    assert [(one["against"], one["accuracy"]) for one in taught["differences"]] == [("plain", same)]
    assert [one["accuracy"]["estimate"] for one in bare["differences"]] == [pytest.approx(bare["accuracy"] - 1)] * 2
    assert bare["differences"][0]["accuracy"]["high"] < 0

    shown = " ".join(zsc_command(*command, "--report", "report.html").stdout.split())
    assert "taught less plain +0.0 (-17.9 to +17.9)" in shown
    assert "+0.0 (-17.9 to +17.9)" in Path("report.html").read_text("utf-8")


@pytest.mark.usefixtures("models")
def test_a_saved_model_meets_each_seed_of_a_pipeline(toy, toy_plugin):
    saved = zsc.evaluate(zsc.SavedModel("plain", plugins=[toy_plugin]), TEXTS, TRUTH)
    fitted = zsc.evaluate(toy(), TEXTS, TRUTH, shots=2, seeds=3)

    first, second = (one.to_dict() for one in zsc.compare([saved, fitted]))

    assert [run["rows"] for run in first["runs"]] == [18] * 3
    assert second["differences"][0]["accuracy"]["estimate"] == pytest.approx(second["accuracy"] - first["accuracy"])
    with pytest.raises(zsc.ZscError, match="number of seeds"):
        zsc.compare([fitted, zsc.evaluate(toy(), TEXTS, TRUTH, seeds=2)])
    with pytest.raises(zsc.ZscError, match="No row was scored in all"):
        zsc.compare([saved, zsc.evaluate(toy(), ["a match", "a bank"], ["sport", "money"])])


@pytest.mark.usefixtures("models")
def test_a_saved_model_takes_rules_but_nothing_that_needs_a_fit(zsc_command, toy_plugin):
    command = ["eval", "in.csv", "--plugin", toy_plugin, "--model", "plain"]

    assert json.loads(zsc_command(*command, "--min-confidence", 0.6, "--json").stdout)[0]["answered"] == 20 / 22
    assert "--shots would have no effect" in zsc_command(*command, "--shots", 1).stderr
    assert zsc_command(*command, "--set", "nearest.keep=3").exit_code == 2
    with pytest.raises(zsc.ZscError, match="as it stands"):
        zsc.evaluate(zsc.SavedModel("plain", plugins=[toy_plugin]), TEXTS, TRUTH, seeds=2)


@pytest.mark.usefixtures("models")
def test_comparing_saved_models_needs_no_library_that_an_export_lacks(toy_plugin):
    program = "import sys; sys.modules.update(scipy=None, sklearn=None, pandas=None); import zsc.cli; zsc.cli.main()"
    flags = ["eval", "in.csv", "--plugin", toy_plugin, "--model", "plain", "--model", "taught"]

    assert b"taught less plain" in subprocess.check_output([sys.executable, "-c", program, *flags])


def test_the_tones_of_two_models_are_compared(moody):
    texts, truth = ["goal superb", "loan awful", "goal awful"], ["sport=positive", "money=negative", "sport=positive"]
    evaluation = zsc.evaluate(moody(), texts, truth)

    [found] = zsc.compare([evaluation, evaluation])[1].to_dict()["differences"]

    assert found["pair_f1"]["low"] < found["pair_f1"]["estimate"] == found["tone_accuracy"]["estimate"] == 0
