from dataclasses import replace
from pathlib import Path

import pytest

import zsc
from zsc import testing
from zsc_plugins.cleaners.extract import Extract
from zsc_plugins.encoders.sentence import SmallSentence
from zsc_plugins.standard.clauses import Clauses
from zsc_plugins.standard.sentences import sentences_of

pytestmark = pytest.mark.filterwarnings("ignore::zsc.ZscWarning")

TALK = (Path(__file__).parents[3] / "benchmarks/common/small_talk.txt").read_text().splitlines()[:32]
POINTS = {
    "billing": "You charged my card twice for the same invoice. Please refund the second of those two payments.",
    "delivery": "The parcel still has not arrived after three weeks. The courier says that it was lost in transit.",
    "login problems": "I cannot sign in to my account any more. The link to reset the password does not work.",
}
EXTRACT = Extract(SmallSentence(), Clauses(), subjects=tuple(POINTS))
ARTICLE = " ".join(f"The courier delivered parcel number {number} to the wrong depot." for number in range(80))


def buried(point, before=16):
    return " ".join([*TALK[:before], point, *TALK[before:]])


@pytest.fixture(scope="module")
def fitted_on_short_texts():
    return zsc.Classifier(list(POINTS), pipeline="fast").fit(list(POINTS.values()))


def test_a_saved_model_finds_the_point_in_the_middle_of_a_long_text(fitted_on_short_texts, tmp_path, capsys):
    fitted_on_short_texts.save(tmp_path / "model")

    answers = zsc.Classifier.load(tmp_path / "model").predict(list(map(buried, POINTS.values())))

    assert list(answers) == list(POINTS)
    assert "too long" not in capsys.readouterr().err


def test_the_place_of_a_decisive_passage_makes_no_difference():
    extracts = EXTRACT.clean([buried(POINTS["billing"], before) for before in (0, 16, 32)])

    assert len(set(extracts)) == 1
    assert set(extracts[0].splitlines()) <= {sentence + "." for sentence in POINTS["billing"][:-1].split(". ")}


def test_a_personal_review_keeps_all_its_sentences_though_they_resemble_small_talk():
    sentences = [
        "My sister was in town last weekend, so on Saturday we walked over to this restaurant for lunch.",
        "We had heard about the restaurant from a neighbour who eats there every week.",
        "It was raining, and we waited by the door of the restaurant for a table.",
        "My sister ordered the fish and I ordered the chicken.",
        "We talked about her new job while we waited for our lunch.",
        "The chicken came with potatoes and the fish came with rice.",
        "The service was absolutely terrible.",
        "After lunch my sister wanted coffee, so we ordered two cups and shared a slice of cake.",
        "The waiter brought the coffee and then forgot the cake.",
        "My sister said that she had eaten the same cake at another restaurant.",
        "We paid for lunch at the counter and walked home in the rain.",
        "Next time my sister is in town we will have lunch at home, and I will cook the fish myself.",
    ]
    [extract] = replace(EXTRACT, subjects=("negative", "positive")).clean([" ".join(sentences)])

    assert [one for one in sentences if one not in extract] == []


def test_an_article_is_left_as_it_is_until_it_is_longer_than_the_extract_may_be():
    whole, cut = EXTRACT.clean([ARTICLE[:1889], ARTICLE])

    assert whole == ARTICLE[:1889]
    assert 1900 < len(cut) <= 2000
    assert cut.splitlines() == sorted(cut.splitlines(), key=ARTICLE.index)


def test_with_several_labels_each_subject_keeps_a_sentence():
    text = f"{ARTICLE} I was also overcharged by a few pounds at one point. {ARTICLE}"

    assert "overcharged" not in EXTRACT.clean([text])[0]
    assert "overcharged" in replace(EXTRACT, multi_label=True).clean([text])[0]


def test_with_several_labels_a_long_text_keeps_both_of_its_points():
    text = " ".join([*TALK[:10], POINTS["billing"], *TALK[10:20], POINTS["login problems"], *TALK[20:]])
    classifier = zsc.Classifier(list(POINTS), pipeline="fast", multi_label=True).fit(list(POINTS.values()))

    assert set(classifier.predict([text])[0]) == {"billing", "login problems"}


def test_short_texts_need_no_model_and_nor_do_texts_without_labels():
    assert replace(EXTRACT, encoder=None, splitter=None).clean([ARTICLE[:800]]) == [ARTICLE[:800]]
    assert Extract(None, None).clean([ARTICLE]) == [ARTICLE]


def test_past_the_limit_the_middle_is_left_out_and_the_run_says_so(capsys):
    classifier = zsc.Classifier(list(POINTS), pipeline="fast", settings={"extract.most_characters": 1000})
    texts = [f"{buried(POINTS['billing'])} {POINTS['delivery']}", f"<p>{POINTS['billing']}{'<br>' * 500}</p>"]

    assert list(classifier.fit(list(POINTS.values())).predict(texts)) == ["delivery", "billing"]
    assert "1 text was too long" in capsys.readouterr().err


def test_it_keeps_the_contract_once_it_knows_the_labels():
    testing.check_cleaner(replace(EXTRACT, encoder=testing.ToyEncoder()))


@pytest.mark.parametrize("text", [ARTICLE, "no stop " * 500, "x" * 3000, "快递太慢了。" * 300, "a, b\n\n- c\n" * 200])
def test_sentences_hold_all_of_a_text_and_none_is_long(text):
    sentences = sentences_of(text, Clauses().split([text])[0])

    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert max(map(len, sentences)) <= 500
