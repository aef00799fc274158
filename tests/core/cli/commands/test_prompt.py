import json
import shlex
from pathlib import Path

import pytest

import zsc

WORDS = {"sport": ["scrum", "wicket", "birdie"], "money": ["escrow", "coupon", "ledger"]}


@pytest.fixture
def truth(zsc_command, jargon):
    truth = jargon(600, list(WORDS))
    Path("many.csv").write_text("\n".join(["text", *truth]))
    return truth


@pytest.fixture
def options(toy_flags):
    return [*toy_flags, "--labels", "sport,money", "--knowledge", "none", "--set", "bag.width=128"]


def chat(prompt, truth):
    """What a chat window says to either prompt."""
    lines = [json.loads(line) for line in prompt.splitlines() if line.startswith('{"id"')]
    reply = {line["id"]: truth[line["text"]] for line in lines} or {
        label: {"words": WORDS[label], "texts": [f"Text {n}" for n in range(24)]} for label in WORDS
    }
    return f"Here you are:\n```json\n{json.dumps(reply)}\n```"


def commands(result):
    return [
        shlex.split(line.partition(": zsc ")[2]) for line in result.stderr.splitlines() if line[:4] in ("Next", "Then")
    ]


def test_the_suggested_commands_lead_from_names_to_knowledge_to_answers_to_a_check(
    zsc_command, options, truth, rows_of
):
    result, right = (
        zsc_command("run", "many.csv", *options, "--about", "Club's mail", "--no-scale", "-o", "out.csv"),
        [],
    )
    first, _ = commands(result)
    assert first == ["prompt", "--labels", "sport,money", "--about", "Club's mail", "--no-scale", "-o", "prompt.txt"]

    while len(suggested := commands(result)) == 2:
        right.append(sum(row["predicted"] == truth[row["text"]] for row in rows_of("out.csv")))
        ask, rerun = suggested
        assert zsc_command(*ask).exit_code == 0
        Path(rerun[-1]).write_text(chat(Path(ask[-1]).read_text(), truth))
        result = zsc_command(*rerun)

    assert rerun[-6:] == ["--reply", "reply.txt", "--set", "learner=residual", "--reply", "reply-2.txt"]
    assert "words and texts for 2 classes, and its answers for 100 texts" in result.stderr
    assert suggested[0][0] == "audit"
    assert right[0] < right[1] < sum(row["predicted"] == truth[row["text"]] for row in rows_of("out.csv"))


def test_a_reply_survives_a_sorted_file_and_a_small_fit_and_counts_as_a_models(
    zsc_command, options, truth, rows_of, monkeypatch
):
    asked = zsc_command("prompt", "many.csv", *options, "--rows", 30, "--quiet")
    assert "holds texts from your file" in asked.stderr
    wrong = {text: "sport" if label == "money" else "money" for text, label in truth.items()}
    Path("reply.txt").write_text(chat(asked.stdout, wrong))
    Path("sorted.csv").write_text("\n".join(["text", *sorted(truth)]))
    fit, seen = zsc.Classifier.fit, {}
    monkeypatch.setattr(zsc.Classifier, "fit", lambda *given, **named: seen.update(named) or fit(*given, **named))

    zsc_command("run", "sorted.csv", *options, "--reply", "reply.txt", "--fit-rows", 10, "-o", "out.csv")

    answered = [row for row in rows_of("out.csv") if f'"{row["text"]}"' in asked.stdout]
    assert [row["predicted"] for row in answered] == [wrong[row["text"]] for row in answered]
    assert (len(answered), len(seen["model_answers"]), seen["answers"]) == (30, 30, {})


def test_eval_and_words_take_a_reply(zsc_command, options, truth):
    Path("reply.txt").write_text(chat(zsc_command("prompt", "--labels", "sport,money").stdout, truth))
    Path("answers.txt").write_text(json.dumps({zsc.ChatPrompts.id_of(text): label for text, label in truth.items()}))
    Path("gold.csv").write_text("\n".join(["text,label", *map(",".join, list(truth.items())[:40])]))
    replies = ["--reply", "reply.txt", "--reply", "answers.txt"]

    assert "wicket" in zsc_command("words", *options, *replies).stdout
    [result] = json.loads(
        zsc_command("eval", "gold.csv", *options, *replies, "--unlabelled", "many.csv", "--json").stdout
    )
    assert (result["rows"], result["accuracy"]) == (40, 1)


def test_parts_are_marked_and_a_reply_leaves_only_the_rest_to_ask(zsc_command):
    labels = [f"class {number}" for number in range(12)]
    Path("reply.txt").write_text(json.dumps({label: {"texts": list("abcdefgh")} for label in labels[:10]}))

    whole, rest = (
        zsc_command("prompt", "--labels", ",".join(labels), *more) for more in ([], ["--reply", "reply.txt"])
    )

    assert ("Part 2 of 2" in whole.stdout, "its 2 parts" in whole.stderr, "Part" in rest.stdout) == (True, True, False)
    assert rest.stdout.endswith('these classes: "class 10", "class 11"\n')


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--rows", 5], "needs a file"),
        (["-o", "mine.txt"], "will not replace"),
        (["--reply", "mine.txt", "-o", "mine.txt", "--overwrite"], "also an input"),
    ],
)
def test_a_slip_is_refused_and_loses_nothing(flags, message, zsc_command):
    Path("mine.txt").write_text("mine")

    assert message in zsc_command("prompt", "--labels", "a,b", *flags).stderr
    assert Path("mine.txt").read_text() == "mine"


@pytest.mark.parametrize(("distinct", "said"), [(1, "check 1 random row:"), (120, "Labels for 60 rows")])
def test_no_step_asks_for_more_labels_than_there_are_different_texts(distinct, said, run, truth):
    Path("repeats.csv").write_text("\n".join(["text", *list(truth)[:distinct] * (1200 // distinct)]))

    assert said in run("-o", "out.csv", file="repeats.csv").stderr
