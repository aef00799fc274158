"""Any two built-in parts of different stages work in one recipe."""

from itertools import combinations, product

import numpy as np
import pytest

import zsc
from zsc import testing
from zsc.contract import kinds
from zsc.parts.registry import Registry

KINDS = [kinds.KNOWLEDGE, kinds.EXPANDER, kinds.REFINER, kinds.SCORER, kinds.CLUSTERER]
STAGES = {
    kind.key: sorted(name for name, (offer, *_) in Registry().parts.items() if offer.kind == kind) for kind in KINDS
}


def covering_recipes():
    """Few recipes that hold every pair between them: each is the one that adds the most new pairs."""
    candidates = {choice: set(combinations(choice, 2)) for choice in product(*STAGES.values())}
    missing = set().union(*candidates.values())
    while missing:
        best = max(candidates, key=lambda choice: len(candidates[choice] & missing))
        missing -= candidates[best]
        yield best


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
@pytest.mark.parametrize("parts", list(covering_recipes()), ids="+".join)
def test_parts_combine(parts, on_tiny_models, small_tables, request):
    stages = dict(zip(STAGES, parts, strict=True))
    if stages["knowledge"] == "wordnet":
        pytest.importorskip("wn", reason="the wordnet extra is not installed")
    if stages["knowledge"] == "chat-words":
        small_tables = small_tables | {
            "chat-words": {"url": request.getfixturevalue("chat_server").url, "model": "tiny"}
        }
    recipe = {"extends": {"extends": on_tiny_models("match"), "parts": small_tables}, **stages}
    task = testing.toy_task(examples=stages["scorer"] == "finetune")
    texts = [*task.texts, *(text for text, _ in task.examples)]
    y = [None] * len(task.texts) + [label for _, label in task.examples]

    probabilities = zsc.Classifier(task.labels, pipeline=recipe).fit(texts, y).predict_proba(task.texts)

    assert probabilities.shape == (len(task.texts), 3)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_a_label_for_which_no_expander_finds_a_word_gets_its_names(on_tiny_models, small_tables, capsys):
    parts = {"wordlist": small_tables["wordlist"]}
    recipe = {"extends": on_tiny_models("match"), "expanders": ["entities"], "knowledge": "wordlist", "parts": parts}

    classifier = zsc.Classifier(["sports", "politics"], pipeline=recipe).fit(["Nothing that the list knows"])

    assert classifier.words_["politics"] == [zsc.Word("politics", 1.0, "name")]
    assert "No expander found a word for 'politics' and 1 more labels" in " ".join(capsys.readouterr().err.split())
