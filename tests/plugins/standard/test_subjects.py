import pytest

import zsc
from zsc_plugins.standard.subjects.pieces import Cutter

LABELS = ["business", "politics", "sports", "technology"]
TEXTS = {
    "Club shares soar after the cup win": {"sports", "business"},
    "Parliament passed the election law. Apple unveiled a faster laptop chip.": {"politics", "technology"},
    "The striker scored twice and the keeper saved a penalty": {"sports"},
}


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("The app froze. I was charged twice!", ["The app froze.", "I was charged twice!"]),
        ("It came very late again, but the staff helped", ["It came very late again", "the staff helped"]),
        ("Dr. Who met the U.S. team", []),
        ("salt and pepper", []),
        ("快递太慢了。客服态度很差。", ["快递太慢了。", "客服态度很差。"]),
    ],
)
def test_a_text_is_cut_into_sentences_and_clauses(text, pieces):
    assert Cutter().pieces(text) == pieces


def test_a_long_text_has_only_a_few_pieces():
    assert len(Cutter().pieces("One more sentence. " * 10_000)) == 8


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_a_second_subject_is_found_and_none_is_made_up(tmp_path):
    zsc.Classifier(LABELS, pipeline="fast", multi_label=True).fit(list(TEXTS)).save(tmp_path / "model")

    classifier = zsc.Classifier.load(tmp_path / "model")

    assert list(map(set, classifier.predict(list(TEXTS)))) == list(TEXTS.values())
    assert [set(classifier.predict([text])[0]) for text in TEXTS] == list(TEXTS.values())
