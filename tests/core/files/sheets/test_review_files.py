import openpyxl
import pytest

import zsc
from zsc import ZscError


@pytest.fixture
def review(file, toy, tmp_path):
    """Writes a review file of this name."""
    texts = zsc.read_texts(file("in.csv", "id,text\n1,a late goal\n2,my bank loan\n"))

    def write(name, **options):
        zsc.write_review(toy(["sport", "money", "007", "a, b"], **options).fit(texts), texts, tmp_path / name)
        return tmp_path / name

    return write


@pytest.mark.parametrize(("options", "strict"), [({}, True), ({"multi_label": True}, False)])
def test_a_workbook_offers_the_classes_and_reads_back(review, options, strict):
    path = review("check.xlsx", other="Other", **options)
    book = openpyxl.load_workbook(path)
    [rule] = book.active.data_validations.dataValidation

    assert (book.active["G1"].value, str(rule.sqref), rule.formula1) == ("label", "G2:G3", "Classes!$A$1:$A$5")
    assert (rule.type, rule.showErrorMessage) == ("list", strict)
    assert [cell.value for cell in book["Classes"]["A"]] == ["007", "Other", "a, b", "money", "sport"]

    book.active["G2"] = "007"
    book.save(path)
    assert zsc.read_examples(path) == [(book.active["B2"].value, "007")]


@pytest.mark.parametrize("name", ["check.csv", "check.xlsx", "check.json", "check.jsonl", "check.parquet", "check.sav"])
def test_a_file_that_nobody_has_filled_in_is_replaced(review, name):
    review(name)
    assert zsc.read_examples(review(name)) == []


@pytest.mark.parametrize("name", ["check.csv", "check.jsonl"])
def test_a_correction_typed_over_zscs_own_label_is_never_replaced(review, name):
    path = review(name)
    path.write_bytes(corrected := path.read_bytes().replace(b"sport", b"007", 1))

    with pytest.raises(ZscError, match="has been edited"):
        review(name)
    assert path.read_bytes() == corrected


def test_a_label_that_was_plainly_typed_over_zscs_own_is_learnt_too(file):
    content = "text,predicted,predicted_2,label\na,sport,money,sport\nb,money,money,\nc,sport,money,\n"

    assert zsc.read_examples(file("a.csv", content)) == [("b", "money"), ("a", "sport")]
