import json
import random
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill
from openpyxl.worksheet.table import Table

import zsc
from zsc.files.formats import amending
from zsc.files.sheets import answers_file

ANSWERS = {"=SUM(A1)": "sport", 'two\nlines, "quoted"; 東京': "money", "007": "01", "no idea": None}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "json", "jsonl", "parquet"])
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


@pytest.mark.parametrize(
    ("old", "added", "encoding"),
    [
        ('Checked by Ann\n\nnote;Text;Label\n"=1+1";"a goal";sport\n\n', ";é, too;money\n", "utf-8"),
        ("sep=;\r\ntext;label;price\r\na goal;sport;-0,50 €", "\r\né, too;money;\r\n", "cp1252"),
        ("\ufefflabel\ttext\r\nsport\ta goal\r\n", "money\té, too\r\n", "utf-16-be"),
        ("\ufefftext,label\ra goal,sport,\r", '"é, too",money,\r', "utf-8"),
        ("label, text\nsport, a goal\n", 'money, "é, too"\n', "utf-8"),
        ("text,label\na goal,sport\n\nChecked by Ann\n", '"é, too",money\n', "utf-8"),
    ],
)
def test_csv_gains_a_line_in_its_own_manner_and_nothing_else(file, old, added, encoding):
    path = file("answers.csv", old.encode(encoding))

    zsc.AnswersFile(path, encoding=encoding)["é, too"] = "money"

    assert path.read_bytes() == (old + added).encode(encoding)
    assert zsc.AnswersFile(path, encoding=encoding).items() >= {"a goal": "sport", "é, too": "money"}.items()


def test_a_workbook_gains_a_row_and_nothing_else(workbook):
    rows = [["Checked by Ann"], [], ["text", "label", "length"], ["a goal", "sport", "=LEN(A4)"]]
    path = workbook(Classes=[["label"], ["sport"]], Mine=rows)
    book = openpyxl.load_workbook(path)
    book["Mine"]["B4"].comment, book["Mine"]["B4"].fill = Comment("Sure?", "Ann"), PatternFill("solid", "FFFF00")
    book["Mine"].add_table(Table(displayName="Answers", ref="A3:C4"))
    book.save(path)

    def parts():
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    before = parts()
    zsc.AnswersFile(path)["=loan"] = "money"

    sheet = openpyxl.load_workbook(path)["Mine"]
    assert [[cell for cell in row if cell] for row in sheet.values] == [*rows, ["=loan", "money"]]
    assert (sheet["B4"].comment.text, sheet["B4"].fill.fgColor.rgb) == ("Sure?", "00FFFF00")
    assert (sheet["A5"].data_type, sheet.tables["Answers"].ref) == ("s", "A3:C5")
    changed = {name for name, _ in before.items() ^ parts().items()}
    assert changed == {"xl/worksheets/sheet2.xml", "xl/tables/table1.xml"}


@pytest.mark.parametrize(
    ("name", "old", "end"),
    [
        ("a.json", '[\n  {"label": "sport",\n   "text": "caf\\u00e9", "n": 1.10}', "\n]\n"),
        ("a.jsonl", '{"text":"a","label":"sport","n":1e3}\n{"text":"b"}', "\n"),
    ],
)
def test_json_keeps_its_spelling(file, name, old, end):
    zsc.AnswersFile(path := file(name, old + end))["a loan"] = "money"

    assert path.read_text() == old + "," * ("]" in end) + '\n{"text": "a loan", "label": "money"}' + end


def test_parquet_keeps_its_types(tmp_path):
    columns = {"text": ["a"], "label": pa.array(["sport"]).dictionary_encode(), "n": pa.array([1], pa.int8())}
    pq.write_table(pa.table(columns, metadata={"by": "Ann"}), path := tmp_path / "a.parquet")
    schema = pq.read_schema(path)

    zsc.AnswersFile(path)["b"] = "money"

    assert pq.read_table(path).to_pydict() == {"text": ["a", "b"], "label": ["sport", "money"], "n": [1, None]}
    assert pq.read_schema(path).equals(schema, check_metadata=True)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json", "parquet"])
def test_changing_or_deleting_an_answer_keeps_the_note_beside_it(file, convert, grid, suffix):
    path = convert(file("in.csv", 'text,label,note\n"a\nb",sport,one\nc,sport,two\nd,sport,three\n'), f"a.{suffix}")
    answers = zsc.AnswersFile(path)

    answers["a\nb"] = "money"
    del answers["c"]

    rows = [[cell or "" for cell in row] for row in grid(path)[1:]]
    assert rows == [["a\nb", "money", "one"], ["", "", "two"], ["d", "sport", "three"]]
    assert dict(answers) == dict(zsc.AnswersFile(path)) == {"a\nb": "money", "d": "sport"}


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_a_text_with_an_apostrophe_is_found_again(tmp_path, suffix):
    given = {"'=a": "sport", "=a": "money", "'@b": "-1", "@b": "+A1"}
    zsc.AnswersFile(tmp_path / f"a.{suffix}").update(given)

    assert dict(zsc.AnswersFile(tmp_path / f"a.{suffix}")) == given


def test_what_cannot_take_a_row_is_refused_at_the_start(file):
    path = file("a.json", json.dumps({"by": "Ann", "rows": [{"text": "a goal", "label": "sport"}]}))

    with pytest.raises(zsc.ZscError, match="cannot add rows"):
        zsc.AnswersFile(path)


def test_a_save_while_zsc_is_writing_is_kept(file, monkeypatch):
    path = file("a.csv", "text,label\na goal,money\na loan,sport\n")
    answers, amend_csv = zsc.AnswersFile(path), amending.amend_csv

    def interrupted(*arguments):
        amend_csv(*arguments)
        path.write_bytes(b"text,label\na goal,sport\na loan,sport\n")

    monkeypatch.setattr(amending, "amend_csv", interrupted)
    answers["a loan"] = "money"

    assert path.read_text() == "text,label\na goal,sport\na loan,money\n"


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl"])
def test_more_answers_neither_read_nor_copy_the_file(tmp_path, monkeypatch, name):
    answers = zsc.AnswersFile(path := tmp_path / name)
    answers.update(a="sport", b="sport")
    answers["c"] = "money"
    with monkeypatch.context() as changed:
        changed.delattr(answers_file, "AnswerTable")
        changed.delattr(answers_file, "amend")
        answers.update(d="money", a="sport", e=None)
        answers["f"] = "sport"

    assert list(zsc.AnswersFile(path).items()) == list(answers.items())
    assert "".join(answers) == "abcdef"


@pytest.mark.parametrize(("written", "kept"), [(b'"b,', b""), (b'"b,c",money\n', b'"b,c",money\n'), (b"x,y", b"x,y")])
def test_half_a_row_that_a_kill_left_is_taken_out_and_nothing_else(file, written, kept):
    old = b"text,label\na,sport\n"
    path = file("a.csv", old + written)
    file(".a.csv.zsc-adding", b'%d\n"b,c",money\n' % len(old))

    zsc.AnswersFile(path)

    assert [found.read_bytes() for found in path.parent.iterdir()] == [old + kept]


def test_a_file_that_was_moved_away_is_begun_anew(tmp_path):
    answers = zsc.AnswersFile(path := tmp_path / "a.csv")
    answers.update(a="sport", b="money")
    path.rename(tmp_path / "march.csv")

    answers["c"] = "money"

    assert dict(zsc.AnswersFile(path)) == {"c": "money"}


PIECES = [
    "a",
    "Total",
    "text",
    "Note:",
    " ",
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    '"',
    "'",
    "=",
    "@",
    "1",
    "|",
    "```",
    "é",
    "\0",
]


def test_tsv_refuses_a_text_that_it_would_give_back_as_two_rows(tmp_path):
    with pytest.raises(zsc.ZscError, match="both a tab and a line break"):
        zsc.AnswersFile(tmp_path / "a.tsv").update({"a": "sport", "b\tc\nd": "money"})
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_any_text_comes_back_the_same(tmp_path, name):
    dice = random.Random(0)
    for trial in range(30):
        texts = ("".join(dice.choices(PIECES, k=dice.randint(1, 6))) for _ in range(5))
        given = {text: dice.choice(["sport", "a, b"]) for text in texts if text.strip()}
        answers = zsc.AnswersFile(path := tmp_path / f"{trial}{name}")
        for text, label in given.items():
            answers[text] = label

        assert dict(zsc.AnswersFile(path)) == given
        assert [(text.strip(), label) for text, label in zsc.read_examples(path)] == [
            (text.strip(), label) for text, label in given.items()
        ]


def test_saving_an_old_copy_loses_no_answer_but_a_deleted_row_stays_deleted(file):
    path = file("a.csv", "text,label\n")
    answers = zsc.AnswersFile(path)
    answers.update(dict.fromkeys("abcd", "money"))

    path.write_bytes(b"text,label\nb,sport\n")
    answers["e"] = "money"

    assert dict(zsc.AnswersFile(path)) == {"b": "sport", "c": "money", "d": "money", "e": "money"}


def test_a_label_that_somebody_gave_meanwhile_is_not_written_over(file):
    path = file("a.csv", "text,label\n")
    answers = zsc.AnswersFile(path)
    path.write_bytes(b"text,label\na,sport\nb,sport\nc,sport\n")

    answers.update(a="sport", b=None)
    with pytest.warns(zsc.ZscWarning, match="another label for 'c'"):
        answers["c"] = "money"

    assert path.read_text() == "text,label\na,sport\nb,sport\nc,sport\nc,money\n"


ANSWERING = """
import sys, zsc
answers = zsc.AnswersFile(sys.argv[1])
print(flush=True)
sys.stdin.read()
for number in range(int(sys.argv[3])):
    answers[f"{sys.argv[2]} {number}"] = "sport"
    print(number, flush=True)
"""


def answering(*arguments):
    """A process that has opened the file, and starts to answer when its input is closed."""
    command = [sys.executable, "-c", ANSWERING, *map(str, arguments)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_two_runs_at_once_keep_all_answers(tmp_path, name):
    with answering(tmp_path / name, "one", 25) as one, answering(tmp_path / name, "two", 25) as two:
        one.stdin.close()
        two.stdin.close()
        assert (one.wait(), two.wait()) == (0, 0)

    assert set(zsc.AnswersFile(tmp_path / name)) == {
        f"{run} {number}" for run in ("one", "two") for number in range(25)
    }
    assert [found.name for found in tmp_path.iterdir()] == [name]


def test_a_killed_run_leaves_its_answers_and_blocks_nobody(tmp_path):
    with answering(tmp_path / "a.csv", "one", 10_000) as process:
        process.stdin.close()
        for _ in range(5):
            process.stdout.readline()
        process.kill()

    zsc.AnswersFile(tmp_path / "a.csv")["later"] = "money"

    assert set(zsc.AnswersFile(tmp_path / "a.csv")) >= {"later", *(f"one {number}" for number in range(5))}


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_total_is_no_answer_even_with_new_rows_below_it(file, workbook, suffix):
    rows = [["text", "label"], ["a goal", "sport"], ["a loan", "money"], ["Total", "2"]]
    path = workbook(Data=rows) if suffix == "xlsx" else file("a.csv", "\n".join(map(",".join, rows)))

    zsc.AnswersFile(path)["a match"] = "sport"

    expected = {"a goal": "sport", "a loan": "money", "a match": "sport"}
    assert dict(zsc.AnswersFile(path)) == dict(zsc.read_examples(path)) == expected


def test_among_numbered_classes_average_is_a_text(tmp_path):
    given = {"Average": "3", "Superb": "5"}
    zsc.AnswersFile(tmp_path / "a.csv").update(given)

    assert dict(zsc.AnswersFile(tmp_path / "a.csv")) == given
