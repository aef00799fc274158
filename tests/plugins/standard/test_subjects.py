import pytest

import zsc
from zsc_plugins.standard.clauses import Clauses
from zsc_plugins.standard.subjects.pieces import Pieces

LABELS = ["business", "politics", "sports", "technology"]
TEXTS = {
    "Club shares soar after the cup win": {"sports", "business"},
    "Parliament passed the election law. Apple unveiled a faster laptop chip.": {"politics", "technology"},
    "The striker scored twice and the keeper saved a penalty": {"sports"},
}


def pieces_of(text):
    return Pieces().of(text, Clauses().split([text])[0])


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("The app froze. I was charged twice!", ["The app froze.", "I was charged twice!"]),
        ("It came very late again, but the staff helped", ["It came very late again", "the staff helped"]),
        ("Oil climbs amid fears of war", ["Oil climbs", "fears of war"]),
        ("Dr. Who met the U.S. team", []),
        ("salt and pepper", []),
        ("快递太慢了。客服态度很差。", ["快递太慢了。", "客服态度很差。"]),
    ],
)
def test_a_text_is_cut_into_sentences_and_clauses(text, pieces):
    assert pieces_of(text) == pieces


def test_a_long_text_has_only_a_few_pieces_which_leave_nothing_out():
    text = " ".join(f"This is sentence {number}, and it has two clauses." for number in range(1000))

    assert (len(pieces_of(text)), " ".join(pieces_of(text))) == (8, text)


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_the_recipes_splitter_decides_what_the_pieces_are():
    class Whole:
        def split(self, texts):
            return [[zsc.Passage(text, 0)] for text in texts]

    text = "The striker scored twice. Parliament passed the law."

    def labels(**settings):
        classifier = zsc.Classifier(LABELS, pipeline="fast", multi_label=True, settings=settings)
        return classifier.fit(list(TEXTS)).predict([text])[0]

    assert (set(labels()), len(labels(splitter=Whole()))) == ({"sports", "politics"}, 1)


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_a_second_subject_is_found_and_none_is_made_up(tmp_path):
    zsc.Classifier(LABELS, pipeline="fast", multi_label=True).fit(list(TEXTS)).save(tmp_path / "model")

    classifier = zsc.Classifier.load(tmp_path / "model")

    assert list(map(set, classifier.predict(list(TEXTS)))) == list(TEXTS.values())
    assert [set(classifier.predict([text])[0]) for text in TEXTS] == list(TEXTS.values())
