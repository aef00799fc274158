import pytest

from zsc import ZscError, read_examples
from zsc.files.sheets.examples import classes_in


def test_a_half_corrected_review_file_gives_its_corrected_rows(file):
    content = (
        "body,predicted,confidence, Label \n"
        "My card was declined,card is not working,0.5, Card is lost \n"
        "Where is my card,card is not working,0.5,\n"
        ",,,refund\n"
    )
    assert read_examples(file("e.csv", content)) == [("My card was declined", "Card is lost")]


def test_the_runs_text_columns_are_used_if_the_file_has_them_all(file):
    path = file("e.csv", "subject,body,text,label\na,b,c,x\n")
    assert read_examples(path, ["Subject", "body"]) == [("a b", "x")]
    assert read_examples(path, ["subject", "note"]) == [("c", "x")]


def test_numeric_labels_read_as_typed(file):
    path = file("e.jsonl", '{"text": "a", "label": 1.0}\n{"text": "b", "label": 0}\n{"text": "c", "label": 1.5}\n')
    assert read_examples(path) == [("a", "1"), ("b", "0"), ("c", "1.5")]


def test_examples_need_a_label_column(file):
    with pytest.raises(ZscError, match="no column 'label'; its columns are 'text', 'kind'"):
        read_examples(file("e.csv", "text,kind\na,b\n"))


@pytest.mark.parametrize(
    "content",
    [
        "text,predicted,confidence\nwritten elsewhere,sport,0.6123\nan example,money,1\n",
        "text,predicted\nwritten elsewhere,sport\n",
        "text,predicted,confidence\nwritten elsewhere,sport,\n",
        "text,label,label_confidence\nwritten elsewhere,sport,61.23%\n",
        "text,topic,topic_confidence\nwritten elsewhere,sport,61%\n",
    ],
)
def test_an_output_that_zsc_has_no_record_of_is_refused(file, content):
    with pytest.raises(ZscError, match=r"(?s)cannot tell which labels.*Copy the labels that you have checked"):
        read_examples(file("e.csv", content))


def test_a_column_that_was_added_to_an_output_is_pointed_out_and_can_be_named(file):
    path = file("e.csv", "text,predicted,confidence,Mine\na,sport,0.6123,money\nb,sport,0.6123,\n")

    with pytest.raises(ZscError, match="If they are in 'Mine'"):
        read_examples(path)
    assert read_examples(path, label_column="mine") == [("a", "money")]


@pytest.mark.parametrize(("one", "two"), [("high", 4), (0.9, 0.55), ("70%", ""), (1, 0.5)])
@pytest.mark.parametrize(
    ("names", "column"),
    [("label,label_confidence", None), ("label,confidence", None), ("kind,kind_confidence", "kind")],
)
def test_a_persons_own_confidence_is_not_taken_for_zscs(file, names, column, one, two):
    path = file("e.csv", f"text,{names}\na,x,{one}\nb,y,{two}\n")
    assert read_examples(path, label_column=column) == [("a", "x"), ("b", "y")]


def test_totals_and_a_repeated_header_are_no_examples(file, recwarn):
    assert read_examples(file("e.csv", "text,label\na,x\ntext,label\nb,y\nTotal,2\n")) == [("a", "x"), ("b", "y")]


def test_the_error_for_excels_plain_csv_names_the_flag_of_the_examples(file):
    path = file("e.csv", "text,label\ncafé,x\n".encode("cp1252"))

    with pytest.raises(ZscError, match="encoding='cp1252'"):
        read_examples(path)
    assert read_examples(path, encoding="cp1252") == [("café", "x")]


@pytest.mark.parametrize(
    ("cells", "several", "classes"),
    [
        (["LOGIN", "login", "login.", "login", "1.0", "1", ""], False, ["1", "login"]),
        (["C", "C#", "C++", "Fees, charges"], True, ["C", "C#", "C++", "Fees, charges"]),
        (["a#b", "a#c", "b"], True, ["a", "b", "c"]),
        (["C##C++", "C#", "C"], True, ["C", "C#", "C++"]),
        (["a, b|c", "a"], True, ["a", "a, b", "c"]),
        (["Arts, crafts", "Arts"], False, ["Arts", "Arts, crafts"]),
        (["a; b", "a", "b"], False, ["a", "b"]),
        (['["a"]', '["a", "b"]', "[]"], False, ["a", "b"]),
    ],
)
def test_the_classes_of_a_column_are_found_in_any_spelling_and_however_they_are_joined(cells, several, classes):
    assert [label.id for label in classes_in(cells, several=several)] == classes


def test_an_apostrophe_is_part_of_an_examples_text_in_json(file):
    assert read_examples(file("e.jsonl", '{"text": "\'=refund", "label": "x"}\n')) == [("'=refund", "x")]
