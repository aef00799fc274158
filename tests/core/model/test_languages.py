import pickle

import pytest
from sklearn.base import clone

import zsc
from zsc.model.languages import other_language
from zsc.recipes.recipe import is_the_default

GERMAN = ["Meine Rechnung wurde zweimal abgebucht", "Das Paket ist immer noch nicht angekommen"]
CHINESE = ["我的账单被重复扣款了", "包裹到现在还没有送到"]
LABELS = ["billing", "delivery"]


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (GERMAN, "de"),
        ([text.upper() for text in GERMAN], "de"),
        (CHINESE, "zh"),
        (GERMAN + zsc.background_texts()[:4], "de"),
        (GERMAN + zsc.background_texts()[:30], None),
        (["ok", "gut", "no", "48213", "a1 b2", ""], None),
    ],
)
def test_a_file_is_in_another_language_if_a_good_share_of_it_is(texts, language):
    assert (other_language(texts) or [None])[0] == language


@pytest.mark.parametrize("texts", [GERMAN, CHINESE])
def test_the_default_reads_other_languages_and_says_so(texts, capsys):
    classifier = zsc.Classifier(LABELS).fit(texts)

    assert list(classifier.predict(texts)) == LABELS
    assert "uses the pipeline multilingual" in capsys.readouterr().err
    assert not any("cannot read" in warning for warning in classifier.warnings_)
    assert zsc.evaluate(classifier, texts, LABELS).to_dict()["pipeline"] == "multilingual"


@pytest.mark.parametrize("options", [{"pipeline": "auto"}, {"settings": {"mask.max_tokens": 64}}])
def test_a_choice_of_the_users_is_kept(options, capsys):
    zsc.Classifier(LABELS, **options).find_words(GERMAN)

    assert "multilingual" not in capsys.readouterr().err


def test_a_copy_still_knows_that_nobody_chose_its_pipeline():
    classifier = zsc.Classifier(LABELS)

    for copy in clone(classifier), pickle.loads(pickle.dumps(classifier)):
        assert copy.pipeline == "auto"
        assert is_the_default(copy.pipeline)
