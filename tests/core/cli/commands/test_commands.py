import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

LABELLED = "id,text,predicted,confidence\n007,a late goal,sport,0.7311\n2,,,\n3,my bank loan,money,0.8808\n"


def test_a_pipe_gets_csv_and_the_summary_goes_to_standard_error(run):
    result = run()

    assert result.stdout == LABELLED
    assert "2 classes: sport | money" in result.stderr
    assert "(empty text)" in result.stderr
    assert "3 rows from the column 'text'" in result.stderr
    assert run("--quiet").stderr == ""


def test_standard_input(run):
    assert run(file="-", input=Path("in.csv").read_text()).stdout == LABELLED


def test_a_second_run_on_an_output_keeps_the_first_answers(run):
    run("-o", "out.csv")

    assert run("--top-k", 2, file="out.csv").stdout.splitlines()[:2] == [
        "id,text,predicted,confidence,zsc_predicted,zsc_confidence,zsc_predicted_2,zsc_confidence_2",
        "007,a late goal,sport,0.7311,sport,0.7311,money,0.2689",
    ]


def test_several_labels_are_joined(run):
    assert "sport|money" in run("--multi-label", file="-", input="text\ngoal match bank\n").stdout


def test_a_saved_model_remembers_its_columns_and_options(run, zsc_command, toy_plugin, rows_of):
    Path("week1.csv").write_text("subject,body,text\ngoal,today,loan\n")
    Path("week2.csv").write_text("text,Body,Subject\nloan,goal,today\nloan,hello,there\n")
    run("--text-column", "subject", "--text-column", "body", "--other", "Other", "--save", "model", file="week1.csv")

    zsc_command("predict", "model", "week2.csv", "--plugin", toy_plugin, "-o", "out.csv")

    assert [row["predicted"] for row in rows_of("out.csv")] == ["sport", "Other"]


def test_a_printed_recipe_follows_edits_to_its_stages(zsc_command, toy_plugin):
    printed = zsc_command("pipelines", "toy", "--plugin", toy_plugin).stdout
    Path("mine.toml").write_text(printed)
    flags = ["--plugin", toy_plugin, "--labels", "sport,money", "--pipeline", "mine.toml", "--json"]

    assert "goal" in zsc_command("words", *flags).stdout
    assert list(json.loads(zsc_command("words", *flags, "--knowledge", "none").stdout)["sport"]) == [
        {"text": "sport", "score": 1.0, "source": "name", "dropped_by": None}
    ]


def test_a_sample_is_labelled_and_the_rest_estimated(run):
    Path("in.csv").write_text("text\n" + "".join(f"goal {number}\n" for number in range(100)))

    result = run("--sample", 5)

    assert len(result.stdout.splitlines()) == 6
    assert "All 100 rows would take about" in result.stderr
    assert "No rows got the label 'money'" in result.stderr


def test_formulas_are_counted(run):
    Path("in.csv").write_text("text,n\n=goal(),-5\n")

    assert "'=goal(),-5" in run().stdout
    assert "formula" in run().stderr
    assert "\n=goal(),-5" in run("--verbatim").stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--label", "Sport"], "given twice"),
        (["--text-column", "txet"], "Did you mean 'text'?"),
        (["--set", "bag.width"], "not KEY=VALUE"),
        (["--pipeline", "simtpc"], "Did you mean 'simptc'?"),
        (["--labels-file", "labels.txt"], "one or the other"),
        (["--examples", "gone.csv"], "gone.csv"),
        (["-o", "in.csv"], "also an input"),
        (["-o", "nowhere/out.csv"], "no folder"),
        (["-o", "out.doc"], "Cannot tell a format"),
        (["-o", "out.csv", "--review", "out.csv"], "a place of its own"),
        (["--report", "in.csv"], "also an input"),
        (["--sheet", "Data"], "Leave out --sheet"),
        (["--save", "."], "would destroy it"),
        (["--set", "nearest.keep=3"], "add --set refiners=nearest"),
        (["--set", "scorer=overlap,faulty"], "To add up several, use the scorer blend"),
    ],
)
def test_a_mistake_exits_with_2_before_any_encoding(run, flags, message):
    result = run("--set", "bag.log=log.txt", *flags)

    assert result.exit_code == 2
    assert message in result.stderr
    assert len(result.stderr[result.stderr.index("Error: ") :].splitlines()) <= 2
    assert [file.name for file in Path().iterdir()] == ["in.csv"]


@pytest.mark.parametrize(
    ("fault", "status", "message"), [("interrupt", 130, "Stopped"), ("full", 2, "The disk is full")]
)
def test_a_stopped_run_leaves_the_old_output(run, fault, status, message):
    Path("out.csv").write_text("old")

    result = run("--set", "scorer=faulty", "--set", f"faulty.fault={fault}", "-o", "out.csv", "--overwrite")

    assert (result.exit_code, Path("out.csv").read_text()) == (status, "old")
    assert message in result.stderr
    assert sorted(file.name for file in Path().iterdir()) == ["in.csv", "out.csv"]


def test_a_closed_pipe_ends_quietly(toy_flags, tmp_path):
    (tmp_path / "in.csv").write_text("text\n" + "a late goal\n" * 20_000)
    command = [sys.executable, "-m", "zsc", "run", tmp_path / "in.csv", *toy_flags, "--labels", "sport,money", "-q"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()

        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_table_on_which_texts_cannot_act(toy_flags, tmp_path):
    (tmp_path / "in.csv").write_text("text\ngoal \x1b]0;title\x07 [red]x[/red] :smile:\n")
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "zsc", "run", tmp_path / "in.csv", *toy_flags, "--labels", "sport,money", "-q"]
    subprocess.run(command, stdout=terminal, stderr=subprocess.DEVNULL, check=True, env=os.environ | {"COLUMNS": "100"})
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    os.close(terminal)

    assert r"goal \x1b]0;title\x07 [red]x[/red] :smile:  sport" in shown


def test_eval_compares_pipelines_and_shares_out_the_settings(zsc_command, toy_flags):
    Path("in.csv").write_text("text,label\ngoal,Sport\nmatch,sport\nloan,money\ngoal two,money\nbank,\n")
    Path("bare.toml").write_text('extends = "toy"\nknowledge = "none"')
    flags = ["--pipeline", "bare.toml", "--set", "thesaurus.order=backward", "--labels", "sport,money"]

    results = json.loads(zsc_command("eval", "in.csv", *toy_flags, *flags, "--json").stdout)

    assert [(each["pipeline"], each["rows"], each["accuracy"]) for each in results] == [
        ("toy", 4, 0.75),
        ("bare.toml", 4, 0.5),
    ]
    assert results[0]["runs"][0]["confusions"] == [{"true": "money", "predicted": "sport", "rows": 1}]
    assert zsc_command("eval", "in.csv", *toy_flags, "--set", "nearest.keep=3").exit_code == 2


def test_eval_draws_shots_from_the_file_or_from_the_examples(zsc_command, toy_flags):
    Path("in.csv").write_text("text,label\n" + "".join(f"goal {n},sport\nloan {n},money\n" for n in range(5)))
    Path("more.csv").write_text("text,label\ngoal 0,sport\nloan x,money\n")
    command = ["eval", "in.csv", *toy_flags, "--shots", 1, "--seeds", 2]

    assert zsc_command(*command).stdout.splitlines()[-1].split()[:5] == ["toy", "8", "100.0", "\u00b1", "0.0"]
    assert json.loads(zsc_command(*command, "--examples", "more.csv", "--json").stdout)[0]["rows"] == 9


def test_words_say_who_dropped_what_and_feed_back(zsc_command, toy_flags):
    command = ["words", *toy_flags, "--labels", "sport,money", "--set", "refiners=exclusive"]

    assert json.loads(zsc_command(*command, "--json").stdout)["sport"][-2:] == [
        {"text": "match", "score": 0.5, "source": "thesaurus", "dropped_by": None},
        {"text": "club", "score": 0.5, "source": "thesaurus", "dropped_by": "exclusive"},
    ]
    assert "sport club 0.500 thesaurus exclusive" in " ".join(zsc_command(*command).stdout.split())

    zsc_command(*command, "-o", "labels.toml")
    again = zsc_command(
        "run", "-", *toy_flags, "--labels-file", "labels.toml", "--knowledge", "none", input="text\ngoal\n"
    )
    assert again.stdout.splitlines()[1] == "goal,sport,0.7311"


def test_lookup(zsc_command, toy_plugin):
    result = zsc_command(
        "lookup",
        "thesaurus",
        "sport",
        "--plugin",
        toy_plugin,
        "--limit",
        1,
        "--set",
        "thesaurus.order=backward",
        "--json",
    )

    assert json.loads(result.stdout) == [{"text": "club", "score": 0.5, "source": "thesaurus"}]


def test_plugins_shows_a_part_with_its_options(zsc_command, toy_plugin):
    assert zsc_command("plugins", "bag", "--plugin", toy_plugin).stdout.splitlines()[:4] == [
        "Encoders",
        "  bag [toy_plugin.py]: Counts words.",
        "      width (int, default 4096)",
        "          How many numbers a vector has.",
    ]


def test_a_file_that_a_recipe_reads_is_never_written_over(run, zsc_command, toy_plugin):
    Path("words.csv").write_text("sport,goal\nmoney,loan\n")
    Path("base.toml").write_text('extends = "toy"\nknowledge = "wordlist"\nparts.wordlist.path = "words.csv"')
    Path("mine.toml").write_text('extends = "base.toml"')
    words = ["words", "--labels", "sport,money", "--plugin", toy_plugin, "--pipeline", "mine.toml"]

    assert "also an input" in run("--pipeline", "mine.toml", "-o", "words.csv").stderr
    assert "also an input" in zsc_command(*words, "-o", "base.toml").stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_output_stays_private(run):
    Path("out.csv").touch(0o600)

    assert run("-o", "out.csv").exit_code == 0
    assert Path("out.csv").stat().st_mode & 0o777 == 0o600


def test_the_report_repeats_the_warnings(run):
    Path("in.csv").write_text("text\ngoal\nloan\nmatch\n")

    run("--label", "<b>weather", "--report", "report.html")

    assert "Warning:</b> No rows got the label &#39;&lt;b&gt;weather&#39;" in Path("report.html").read_text("utf-8")


def test_a_recipe_that_cannot_run_is_printed_with_a_warning(zsc_command):
    result = zsc_command("pipelines", "auto", "--set", "blend.weights=1")

    assert 'scorer = "blend"' in result.stdout
    assert "cannot run as it stands. The blend has 2 scorers and 1 weights" in result.stderr


def test_words_leave_out_the_catch_all(zsc_command, toy_flags):
    result = zsc_command("words", *toy_flags, "--labels", "sport,money,Other", "--other", "Other", "--json")

    assert list(json.loads(result.stdout)) == ["money", "sport"]


def test_a_bug_in_a_part_shows_as_a_bug(run):
    result = run("--set", "scorer=faulty")

    assert result.exit_code == 1
    assert "Bug: The scorer 'faulty' of the plugin toy_plugin.py failed: KeyError: 'oops'" in result.stderr
    assert "ZSC_DEBUG=1, and report" in result.stderr


def test_a_saved_model_takes_the_decision_flags_and_keeps_those_not_given(run, zsc_command, toy_plugin):
    run("--other", "Other", "--min-confidence", 0.8, "--save", "model")

    def labels(*flags):
        lines = zsc_command("predict", "model", "in.csv", "--plugin", toy_plugin, *flags).stdout.splitlines()
        return [line.split(",")[2] for line in lines[1:]]

    assert labels() == ["Other", "", "money"]
    assert labels("--min-confidence", 0) == ["sport", "", "money"]
    assert labels("--other", "Misc") == ["Misc", "", "money"]
    assert "fit again" in zsc_command("predict", "model", "in.csv", "--plugin", toy_plugin, "--other", "Sport").stderr


def test_a_model_of_a_sample_is_not_saved(run):
    assert "not fit to --save" in run("--sample", 2, "--save", "model").stderr
    assert not Path("model").exists()


def test_when_every_answer_is_withheld_the_warning_names_the_threshold(run):
    assert "is 0.95 and the highest confidence of any row is 0.88" in run("--min-confidence", 0.95).stderr


def test_the_terminal_and_the_report_give_a_class_the_same_share(run):
    Path("in.csv").write_text("id,text\n1,goal bank\n2,goal\n3,loan\n4,\n")

    shown = " ".join(run("--multi-label", "--report", "report.html").stderr.split())

    assert "sport 2 67%" in shown
    assert "of the 3 rows that have a text" in shown
    assert Path("report.html").read_text("utf-8").count('<td class="n quiet">67%</td>') == 2


def test_without_the_cache_no_text_is_encoded_twice(run, monkeypatch):
    # Marking words scores each quoted excerpt again, with and without them.
    monkeypatch.setattr("zsc.report.writing.reasons_for", lambda *_: ())
    run("--no-cache", "--set", "bag.log=log.txt", "--review", "check.csv", "--report", "report.html")

    assert Path("log.txt").read_text().splitlines().count("a late goal") == 1


def test_a_label_that_the_terminal_cannot_spell_is_still_printed(toy_flags):
    command = [sys.executable, "-m", "zsc", "words", *toy_flags, "--labels", "sport,p\u0142atno\u015b\u0107"]

    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})

    assert rb"p\u0142atno" in done.stdout


def test_a_password_in_an_address_is_neither_printed_nor_saved(run, zsc_command, toy_flags):
    address = "http://ann:s3cr@t@127.0.0.1/words"
    results = [
        run("--set", f"thesaurus.extra={address}x", "--set", "names.limit=0", "--save", "model"),
        run("--set", f"bag.width={address}"),
        zsc_command("pipelines", "toy", *toy_flags[:2], "--set", f"thesaurus.extra={address}"),
    ]

    for text in [*(result.output for result in results), Path("model/model.json").read_text()]:
        assert "s3cr" not in text
    assert "http://127.0.0.1/words" in results[1].output
