import numpy as np
import pytest

import zsc
from zsc.recipes.resolving import assemble

LABELS = ["business", "sports"]


@pytest.mark.parametrize("texts", [zsc.background_texts()[:30], ["!"]], ids=["some texts", "one without words"])
def test_plst_expands_from_the_masked_model(on_tiny_models, texts):
    classifier = zsc.Classifier(LABELS, pipeline=on_tiny_models("plst"), settings={"nearest.keep": 3}).fit(texts)
    dropped = classifier.find_words(texts).dropped

    assert ("hearst", "attested") in {(word.source, refiner) for own in dropped.values() for word, refiner in own}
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


def test_names_that_share_a_word_are_told_apart():
    labels = ["credit card", "credit score", "credit union"]
    texts = ["My Visa was declined at the till", "Why did my FICO rating drop?", "Can I join the members' cooperative?"]
    classifier = zsc.Classifier(
        labels, pipeline="plst", settings={"sentence.model": "sentence-transformers/all-MiniLM-L6-v2"}
    )

    assert list(classifier.fit(texts).predict(texts)) == labels


def test_the_published_recipe_has_only_the_papers_steps():
    recipe = assemble("plst-paper", {"probase.url": "http://127.0.0.1"}, []).recipe()

    assert (recipe.stages["refiners"], recipe.stages["scorer"]) == (("no-derivations", "nearest"), ("prompt",))
