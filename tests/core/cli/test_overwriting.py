import os
import sys
from pathlib import Path

import pytest

import zsc
from zsc.runtime import untouched

LABELS = ["--labels", "sport,money"]
COMMANDS = [
    *(["run", "in.csv", *LABELS, "-o", f"out.{suffix}"] for suffix in ("csv", "xlsx", "jsonl", "parquet", "sav")),
    ["run", "in.csv", *LABELS, "--review", "check.xlsx"],
    ["run", "in.csv", *LABELS, "--report", "report.html"],
    ["eval", "in.csv", "--report", "report.html"],
    ["words", "in.csv", *LABELS, "-o", "labels.toml"],
    ["discover", "in.csv", "--themes", "2", "-o", "labels.toml"],
]


@pytest.fixture(autouse=True)
def marks(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("marks")
    monkeypatch.setattr(untouched, "_marks", lambda: folder)
    return folder


def names():
    return sorted(file.name for file in Path().iterdir())


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_only_untouched_output_is_replaced_unasked(zsc_command, toy_flags, jargon, command):
    Path("in.csv").write_text("text,label\n" + "".join(f"{a},{b}\n" for a, b in jargon(40, ["sport", "money"]).items()))
    output = Path(command[-1])
    output.touch()
    assert [zsc_command(*command, *toy_flags).exit_code for _ in range(2)] == [0, 0]

    output.write_bytes(edited := output.read_bytes() + b"\n")
    refused = zsc_command(*command, *toy_flags, "--no-cache", "--set", "bag.log=encoded.txt")

    assert (refused.exit_code, output.read_bytes()) == (2, edited)
    assert f"{output} has been edited" in refused.stderr
    assert "--overwrite" in refused.stderr
    assert zsc_command(*command, *toy_flags, "--overwrite").exit_code == 0
    assert output.read_bytes() != edited
    # Nothing was encoded before the refusal, and nothing is left beside the output.
    assert names() == sorted(["in.csv", output.name])


def test_output_is_known_whatever_becomes_of_the_cache(run, zsc_command, monkeypatch, tmp_path):
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "one"))
    run("-o", "out.csv", "--no-cache")
    zsc_command("cache", "clear")
    monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "two"))
    Path("copy.csv").write_bytes(Path("out.csv").read_bytes())

    assert [run("-o", name).exit_code for name in ("out.csv", "copy.csv")] == [0, 0]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives files an attribute")
def test_without_a_state_folder_only_the_file_itself_is_known(run, monkeypatch):
    monkeypatch.setattr(untouched, "_marks", lambda: Path("in.csv", "no folder"))
    assert run("-o", "out.csv").exit_code == 0
    if not os.listxattr("out.csv"):
        pytest.skip("this file system has no attributes")
    Path("copy.csv").write_bytes(Path("out.csv").read_bytes())

    assert [run("-o", name).exit_code for name in ("out.csv", "copy.csv")] == [0, 2]


def test_an_edit_of_the_same_size_and_time_is_seen(run):
    run("-o", "out.csv")
    before = Path("out.csv").stat()
    Path("out.csv").write_bytes(Path("out.csv").read_bytes().replace(b"sport", b"money"))
    os.utime("out.csv", ns=(before.st_atime_ns, before.st_mtime_ns))

    assert run("-o", "out.csv").exit_code == 2


def test_an_input_is_not_replaced_even_when_asked(run):
    assert "also an input" in run("-o", "in.csv", "--overwrite").stderr


def test_a_file_of_answers_never_counts_as_output(run):
    zsc.AnswersFile("answers.csv")["a late goal"] = "sport"

    assert "will not replace it" in run("-o", "answers.csv").stderr


def test_an_edit_saved_during_the_work_is_kept(run, toy):
    run("-o", "out.csv")
    texts = zsc.read_texts("in.csv")

    def predictions():
        Path("out.csv").write_text("mine")
        yield from toy().fit(texts).stream(texts)

    with pytest.raises(zsc.ZscError, match="overwrite=True"):
        zsc.write_labelled(texts, predictions(), "out.csv")
    assert (Path("out.csv").read_text(), names()) == ("mine", ["in.csv", "out.csv"])


def test_python_asks_with_a_keyword(run, toy):
    texts = zsc.read_texts("in.csv")
    classifier = toy().fit(texts)
    audit = zsc.audit(["sport", "money"] * 5, ["sport", "money"] * 5)
    writers = {
        "a.toml": lambda file, **asked: zsc.write_labels(["sport"], file, **asked),
        "a.csv": lambda file, **asked: zsc.write_labelled(texts, classifier.stream(texts), file, **asked),
        "b.csv": lambda file, **asked: zsc.write_review(classifier, texts, file, **asked),
        "a.html": lambda file, **asked: zsc.write_report(classifier, texts, file, **asked),
        "b.html": lambda file, **asked: zsc.write_audit(audit, file, **asked),
    }
    for name, write in writers.items():
        Path(name).write_text("mine")
        with pytest.raises(zsc.ZscError, match="overwrite=True"):
            write(name)
        assert Path(name).read_text() == "mine"
        write(name, overwrite=True)
        assert "sport" in Path(name).read_text(encoding="utf-8")
