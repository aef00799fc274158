import numpy as np
import pytest

import zsc

LABELS = ["business", "sports"]


@pytest.mark.parametrize("texts", [zsc.background_texts()[:30], ["!"]], ids=["some texts", "one without words"])
def test_plst_expands_from_the_masked_model(on_tiny_models, texts):
    classifier = zsc.Classifier(LABELS, pipeline=on_tiny_models("plst"), settings={"nearest.keep": 3}).fit(texts)

    assert {word.source for words in classifier.words_.values() for word in words} == {"name", "hearst"}
    assert all(len(words) <= 4 for words in classifier.words_.values())
    assert np.isfinite(classifier.predict_proba(texts)).all()


def test_the_published_recipe_reads_probase_and_tunes(on_tiny_models, tmp_path):
    dump = tmp_path / "probase.tsv"
    dump.write_text("company\tford\t9\nteam\tarsenal\t5\nfruit\tapple\t3\n")
    classifier = zsc.Classifier(LABELS, pipeline=on_tiny_models("plst-paper"), settings={"probase.path": dump})

    classifier.fit(["Ford grows", "Arsenal wins", "a sale", "a goal"], [None, None, *LABELS])

    assert {word.text for words in classifier.words_.values() for word in words} == {*LABELS, "company", "team"}
    assert classifier.predict(["Ford shrinks"])[0] in LABELS


def test_the_published_recipe_says_how_to_get_probase():
    with pytest.raises(zsc.ZscError, match="hearst"):
        zsc.Classifier(LABELS, pipeline="plst-paper").fit(["a text"])
