"""Any two built-in parts of different stages work in one recipe, and give the right answers to an easy task."""

import string
from itertools import combinations, permutations, product

import numpy as np
import pytest

import zsc
from zsc.contract import kinds
from zsc.parts.registry import Registry

KINDS = [kinds.KNOWLEDGE, kinds.EXPANDER, kinds.REFINER, kinds.SCORER, kinds.CLUSTERER]
# These read only scales and questions.
FOR_AXES = {"ordinal", "yes-or-no", "cuts"}
PARTS = {name: offer.kind for name, (offer, *_) in Registry().parts.items() if name not in FOR_AXES}
STAGES = {kind.key: sorted(name for name in PARTS if PARTS[name] == kind) for kind in KINDS}
TOPICS = {
    "business": ["business", "company", "profit", "market", "bank"],
    "politics": ["politics", "election", "minister", "vote", "law"],
    "sports": ["sports", "team", "goal", "coach", "league"],
}
TRUTH = {
    f"The {one} and the {other} of the {third}.": label
    for label, words in TOPICS.items()
    for one, other, third in list(permutations(words, 3))[::5]
}


def save_knowing_model(folder, model_class, **config):
    """A one-layer BERT with weights set by hand. A topic's words lie along its axis, and each token sees their mean."""
    import torch
    import transformers

    words = {word for text in [*zsc.background_texts(), *TRUTH] for word in text.lower().split() if word.isalpha()}
    words |= {*string.ascii_lowercase, *string.digits, *string.punctuation}.union(*TOPICS.values())
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    pieces += [f"##{letter}" for letter in string.ascii_lowercase]
    transformers.BertTokenizer(vocab={piece: at for at, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    torch.manual_seed(0)
    model = getattr(transformers, model_class)(transformers.BertConfig(vocab_size=len(pieces), **sizes, **config))

    axes = torch.diag((torch.arange(32) < len(TOPICS)).float())
    vectors = 0.3 * torch.randn(len(pieces), 32) @ (torch.eye(32) - axes)
    for axis, own in enumerate(TOPICS.values()):
        vectors[list(map(pieces.index, own)), axis] = 3
    weights = {
        "word_embeddings.weight": vectors,
        "value.weight": 4 * axes,
        "attention.output.dense.weight": axes,
        "transform.dense.weight": axes,
        # Below its middle tanh is convex, so entailment is highest where the text and the label share one axis.
        "pooler.dense.weight": 0.5 * axes,
        "pooler.dense.bias": -2.5 * axes.diag(),
        "classifier.weight": torch.outer(torch.tensor([0, 0, 10]), axes.diag()),
    }
    for name, parameter in model.named_parameters():
        for ending in filter(name.endswith, weights):
            parameter.data.copy_(weights[ending])
    model.save_pretrained(folder)
    return {"model": str(folder)}


@pytest.fixture(scope="module")
def knowing_parts(tmp_path_factory):
    """Options that give every model and knowledge source the words of TOPICS."""
    folder = tmp_path_factory.mktemp("knowing")
    sentence = save_knowing_model(folder / "sentence", "BertModel")
    mask = save_knowing_model(folder / "mask", "BertForMaskedLM")
    verdicts = dict(enumerate(["contradiction", "neutral", "entailment"]))
    nli = save_knowing_model(folder / "nli", "BertForSequenceClassification", id2label=verdicts)

    pairs = [(label, word) for label, words in TOPICS.items() for word in words]
    vectors = [" ".join([word, *("1" if label == one else "0.1" for one in TOPICS)]) for label, word in pairs]
    files = {
        "numberbatch": [f"{len(pairs)} {len(TOPICS)}", *vectors],
        "probase": [f"{one}\t{other}\t9" for words in TOPICS.values() for one, other in permutations(words, 2)],
        "wordlist": map(",".join, TOPICS.values()),
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return {
        **{name: {"path": folder / name} for name in files},
        "sentence": sentence,
        "sentence-small": sentence,
        "backbone": {"use": "sentence", **sentence},
        "mask": mask,
        "contextual": mask,
        "classifier": {"use": "contextual", **mask},
        "nli": nli,
        # With a higher limit, so small a table would give every word to every label.
        "names": {"limit": 4},
        "finetune": {"epochs": 3, "learning_rate": 0.02},
        # Beyond its own five words, a class could grow only by the other classes' and by "the".
        "class-oriented": {"max_words": 5},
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
def test_parts_combine(parts, knowing_parts, request):
    stages = dict(zip(STAGES, parts, strict=True))
    if stages["knowledge"] == "wordnet":
        pytest.importorskip("wn", reason="the wordnet extra is not installed")
        # WordNet's words are not in the models' vocabulary, so the names have to stand beside them.
        stages["expanders"] = sorted({stages["expanders"], "names"})
    if stages["knowledge"] == "chat-words":
        server = request.getfixturevalue("chat_server")
        knowing_parts = knowing_parts | {"chat-words": {"url": server.url, "model": "tiny"}}
    recipe = {"extends": {"extends": "match", "parts": knowing_parts}, **stages}
    examples = dict(list(TRUTH.items())[::3]) if stages["scorer"] == "finetune" else {}
    texts = [text for text in TRUTH if text not in examples]

    classifier = zsc.Classifier(list(TOPICS), pipeline=recipe).fit(list(TRUTH), list(map(examples.get, TRUTH)))

    np.testing.assert_allclose(classifier.predict_proba(texts).sum(axis=1), 1)
    assert classifier.score(texts, list(map(TRUTH.get, texts))) > 0.9


def test_a_label_for_which_no_expander_finds_a_word_gets_its_names(on_tiny_models, small_tables, capsys):
    parts = {"wordlist": small_tables["wordlist"]}
    recipe = {"extends": on_tiny_models("match"), "expanders": ["entities"], "knowledge": "wordlist", "parts": parts}

    classifier = zsc.Classifier(["sports", "politics"], pipeline=recipe).fit(["Nothing that the list knows"])

    assert classifier.words_["politics"] == [zsc.Word("politics", 1.0, "name")]
    assert "No expander found a word for 'politics' and 1 more labels" in " ".join(capsys.readouterr().err.split())
