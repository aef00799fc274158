"""`--model` and `--question`."""

import json
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

NEXT = "id,text\n1,a fine goal\n2,modern art\n3,the bank\n4,puck puck goal\n"
SURVEY = "id,pros,cons\n1,a late goal,my bank loan\n2,the bank,modern art\n3,,the match\n"


@pytest.fixture
def toy_command(zsc_command, toy_plugin):
    return lambda *arguments, **options: zsc_command(*arguments, "--plugin", toy_plugin, **options)


@pytest.fixture
def go_on(run, toy_command):
    run("--save", "model", "--output-column", "topic")
    Path("next.csv").write_text(NEXT)
    return lambda *flags: toy_command("run", "next.csv", "--model", "model", *flags)


def test_a_class_is_added_in_place_and_the_changes_are_counted(go_on, toy_command, rows_of):
    Path("in.csv").unlink()
    result = go_on("--label", "art", "--save", "model", "-o", "out.csv")
    toy_command("predict", "model", "next.csv", "-o", "again.csv")

    assert [row["topic"] for row in rows_of("out.csv")][:3] == ["sport", "art", "money"]
    assert "1 of 4 rows changed label from the saved model's answer: 1 from 'money' to 'art'." in result.stderr
    assert rows_of("again.csv") == rows_of("out.csv")


def test_examples_are_added(go_on, rows_of):
    Path("examples.csv").write_text("text,label\npuck puck n1,sport\npuck puck n2,sport\nmy loan,money\n")
    go_on("--examples", "examples.csv", "-o", "out.csv")

    assert [row["topic"] for row in rows_of("out.csv")][2:] == ["money", "sport"]


def test_a_prompt_can_be_written_for_a_saved_model(go_on, toy_command):
    prompt = toy_command("prompt", "next.csv", "--model", "model", "--label", "art", "--rows", 2).stdout

    assert all(f'"{label}"' in prompt for label in ("art", "money", "sport"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--pipeline", "fast"], "keeps its pipeline"),
        (["--balanced"], "without balanced classes"),
        (["--knowledge", "wordnet"], "knowledge = thesaurus"),
        (["--set", "clusterer=kmeans"], "clusterer = none"),
        (["--set", "bga.width=3"], "which this pipeline does not use"),
        (["--other", "sport"], "Leave out --other"),
        (["-o", "model/model.json"], "also an input"),
    ],
)
def test_a_flag_that_contradicts_the_model_is_refused(go_on, flags, cause):
    result = go_on(*flags)

    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def labels_in(rows, column):
    return [row[column] for row in rows]


def test_each_question_has_its_own_classes_and_columns_in_every_wave(toy_command, rows_of):
    Path("cons.txt").write_text("money\nart\nsport\n")
    flags = "--pipeline", "toy", "--labels", "sport,money", "--question", "pros", "--question", "cons=cons.txt"
    toy_command("run", "-", *flags, "--save", "model", "-o", "first.csv", input=SURVEY)
    Path("next.csv").write_text(SURVEY)
    toy_command("predict", "model", "next.csv", "-o", "second.csv")
    rows = rows_of("first.csv")

    assert list(rows[0])[3:] == [f"{one}_predicted{end}" for one in ("pros", "cons") for end in ("", "_confidence")]
    assert labels_in(rows, "pros_predicted") == ["sport", "money", ""]
    assert labels_in(rows, "cons_predicted") == ["money", "art", "sport"]
    assert rows_of("second.csv") == rows

    Path("next.csv").write_text(SURVEY.replace("the bank", "the law"))
    toy_command("run", "next.csv", "--model", "model", "--question", "pros", "--label", "law", "--save", "model")
    toy_command("predict", "model", "next.csv", "-o", "third.csv")

    assert labels_in(rows_of("third.csv"), "pros_predicted") == ["sport", "law", ""]
    assert labels_in(rows_of("third.csv"), "cons_predicted") == ["money", "art", "sport"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--question", "pros"], "has no labels"),
        (["--labels", "a,b", "--question", "prose"], "Did you mean 'pros'?"),
        (["--labels", "a,b", "--question", "pros", "--question", "PROS"], "Keep one"),
        (["--labels", "a,b", "--question", "pros", "--text-column", "cons"], "leave out --text-column"),
        (["--labels", "a,b", "--question", "pros", "--save", "."], "would destroy it"),
    ],
)
def test_a_mistake_in_the_questions_is_named(toy_command, flags, cause):
    Path("survey.csv").write_text(SURVEY)
    result = toy_command("run", "survey.csv", "--pipeline", "toy", *flags)

    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def test_an_spss_file_keeps_its_codes_from_wave_to_wave(go_on, toy_command, zsc_command):
    cases = {
        "site": [1, 2, 1, 2],
        "text": ["a fine goal", "modern art", "the bank", ""],
        "label": [None, None, 7, None],
    }
    labels = {"site": {1: "North", 2: "South"}, "label": {7: "money"}}
    pyreadstat.write_sav(pd.DataFrame(cases), "next.sav", variable_value_labels=labels)
    toy_command("run", "next.sav", "--model", "model", "--label", "art", "--examples", "next.sav", "-o", "out.sav")
    written, dictionary = pyreadstat.read_sav("out.sav", output_format="dict")

    assert written["topic"] == [2, 3, 1, None]
    assert dictionary.variable_value_labels == labels | {"topic": {1: "money", 2: "sport", 3: "art"}}
    assert written["topic_confidence"][2] == 1
    assert list(json.loads(zsc_command("table", "out.sav", "--by", "site", "--json").stdout)["by"]["site"]) == [
        "North",
        "South",
    ]


def test_a_sample_from_an_spss_file_shows_none_of_its_answers(run, zsc_command, rows_of):
    run("--multi-label", "-o", "out.sav")
    zsc_command("audit", "out.sav", "--draw", 2, "-o", "sample.csv")

    assert "predicted_c2" in pyreadstat.read_sav("out.sav")[0]
    assert [name for name in rows_of("sample.csv")[0] if "predicted" in name] == []


@pytest.fixture
def ask_both(toy_command, rows_of):
    """Labels both questions, and gives each one's labels."""

    def labels(*flags):
        questions = "--question", "pros", "--question", "cons", "--labels", "sport,money", "--pipeline", "toy"
        result = toy_command("run", "survey.csv", *questions, *flags, "-o", "out.csv", "--overwrite")
        assert result.exit_code == 0, result.stderr
        return [labels_in(rows_of("out.csv"), f"{one}_predicted") for one in ("pros", "cons")]

    Path("survey.csv").write_text(SURVEY)
    return labels


def test_examples_teach_only_the_question_that_they_are_for(ask_both):
    pros, cons = ask_both("--review", "check.csv")
    review, output = (pd.read_csv(name, dtype=str) for name in ("check-cons.csv", "out.csv"))
    review.assign(label=review["id"].map({"3": "money"})).to_csv("review.csv", index=False)
    output.assign(cons_predicted=[*cons[:2], "money"]).to_csv("corrected.csv", index=False)
    Path("own.csv").write_text("pros,cons,cons_label\na late goal,the match,money\n")
    Path("one.csv").write_text("cons,label\nthe match,money\na late goal,money\n")

    for name in "review.csv", "corrected.csv", "own.csv", "one.csv":
        new_pros, new_cons = ask_both("--examples", name)
        assert (new_pros, cons[2], new_cons[2]) == (pros, "sport", "money"), name


def test_labels_that_could_be_for_either_question_are_refused(ask_both):
    Path("either.csv").write_text("pros,cons,label\na late goal,the match,money\n")

    with pytest.raises(AssertionError, match="as in 'pros_label'"):
        ask_both("--examples", "either.csv")


def test_a_user_is_led_to_the_questions_and_to_their_models(ask_both, toy_command):
    ask_both("--save", "model")

    assert "--question" in toy_command("run", "survey.csv", "--labels", "a,b", "--pipeline", "toy").stderr
    assert str(Path("model/cons")) in toy_command("discover", "survey.csv", "--model", "model").stderr


def test_a_run_that_fails_loses_no_saved_question_and_leaves_no_folder(ask_both, toy_command):
    ask_both("--save", "model")
    flags = "--question", "pros", "--labels", "sport,money", "--pipeline", "toy", "--examples", "absent.csv"

    assert [toy_command("run", "survey.csv", *flags, "--save", one).exit_code for one in ("model", "new")] == [2, 2]
    assert "cons_predicted" in toy_command("predict", "model", "survey.csv").stdout
    assert not Path("new").exists()
