import pytest

from zsc import ZscError, read_examples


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
