import pytest

import zsc

ANSWERS = {"=SUM(A1)": "sport", 'two\nlines, "quoted"; 東京': "money", "007": "01", "no idea": None}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_every_answer_is_on_disk_at_once_and_serves_as_an_example(tmp_path, suffix):
    file = tmp_path / f"answers.{suffix}"
    answers = zsc.AnswersFile(file)

    for count, (text, label) in enumerate(ANSWERS.items(), 1):
        answers[text] = label
        assert len(zsc.AnswersFile(file)) == count

    assert dict(zsc.AnswersFile(file)) == ANSWERS
    assert zsc.read_examples(file) == [pair for pair in ANSWERS.items() if pair[1]]


def test_what_a_person_changes_meanwhile_is_kept(tmp_path):
    file = tmp_path / "answers.csv"
    answers = zsc.AnswersFile(file)
    answers["a goal"] = "money"

    file.write_text("Note;Text;Label\nmended;a goal;sport\n")
    answers["a loan"] = ["money", "sport"]

    assert file.read_text(encoding="utf-8-sig") == "Note;Text;Label\nmended;a goal;sport\n;a loan;money|sport\n"


def test_a_header_alone_is_an_empty_file(tmp_path):
    (tmp_path / "answers.csv").write_text("text,label\n")

    assert dict(zsc.AnswersFile(tmp_path / "answers.csv")) == {}


@pytest.mark.parametrize(
    ("name", "message"),
    [("tickets.csv", "not a file of answers"), ("answers.doc", "Cannot tell a format"), ("no/a.csv", "no folder")],
)
def test_an_unfit_file_is_refused_before_any_answer(tmp_path, name, message):
    (tmp_path / "tickets.csv").write_text("id,text\n1,a late goal\n")

    with pytest.raises(zsc.ZscError, match=message):
        zsc.AnswersFile(tmp_path / name)
