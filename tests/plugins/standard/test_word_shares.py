import numpy as np
import pytest

import zsc
from zsc.testing import ToyEncoder

MATCH = {"encoder": ToyEncoder(), "expanders": ["names"], "scorer": "anchors"}
# Every text has these words, so they would raise their label's score for all.
FORM = "dear team please kindly look into this"


@pytest.mark.parametrize("known", [{"description": f"{FORM} wicket"}, {"words": (FORM, "wicket")}], ids=str)
def test_a_label_that_alone_has_words_gains_its_own_rows_and_no_others(known):
    named = {f"{FORM} {label} {number}": label for label in ("sport", "money", "food") for number in range(100)}
    unnamed = [f"{FORM} wicket {number}" for number in range(20)]
    labels = [zsc.Label("sport", **known), "money", "food"]

    classifier = zsc.Classifier(labels, pipeline=MATCH).fit([*named, *unnamed])
    plain = zsc.Classifier(["sport", "money", "food"], pipeline=MATCH).fit([*named, *unnamed])

    assert classifier.score([*named], named.values()) == 1
    assert set(classifier.predict(unnamed)) == {"sport"}
    means = [one.predict_proba([*named]).mean(axis=0) for one in (classifier, plain)]
    np.testing.assert_allclose(*means, atol=0.05)
