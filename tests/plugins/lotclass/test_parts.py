import numpy as np

import zsc
from zsc_plugins.lotclass import CategoryVocabulary, MaskedCategory, masked_category
from zsc_plugins.standard.names import Names
from zsc_plugins.standard.word_encoder import BLANK

LABELS = [zsc.Label(name, (name,)) for name in ("money", "sport")]
TASK = zsc.Task(LABELS, ["my bank called", "a late goal", "nice weather", "our team won", "the debt grew"])


def test_the_vocabulary_has_a_names_substitutes_without_the_name_or_stop_words(topic_words):
    related = CategoryVocabulary(topic_words).related(["sport", "weather"], 2)

    assert {term: [word.text for word in words] for term, words in related.items()} == {
        "sport": ["goal", "team"],
        "weather": [],
    }


def test_the_vocabulary_reads_the_texts_that_use_a_name_also_beside_another_source(on_tiny_models, monkeypatch):
    read = []
    monkeypatch.setattr(CategoryVocabulary, "_substitutes", lambda _, term, texts: read.extend(texts) or [])
    texts = ["A CREDIT card came", "my credit score", "a credit cardigan"]
    settings = {"knowledge": ["category-vocabulary", "hearst"]}

    zsc.Classifier(["credit card", "sports"], pipeline=on_tiny_models("match"), settings=settings).fit(texts)

    assert set(read) & set(texts) == {texts[0]}


def test_labels_are_learnt_from_the_texts_whose_words_signal_them(topic_words):
    scorer = MaskedCategory(topic_words, threshold=2, min_texts=0)

    score = scorer.load(scorer.fit(Names(CategoryVocabulary(topic_words)).expand(TASK), TASK))

    assert list(score(["a loan", "a match"]).logits.argmax(axis=1)) == [0, 1]


def test_tuning_masks_each_signalling_word_and_says_which_label_has_none(topic_words, monkeypatch, capsys):
    monkeypatch.setattr(masked_category, "tuned_head", lambda encoder, task, options: task.examples)
    words = Names(CategoryVocabulary(topic_words)).expand(TASK) | {"money": [zsc.Word("money", 1, "name")]}

    examples = MaskedCategory(topic_words, threshold=2, min_texts=0, tune=True).fit(words, TASK)

    assert [text for text, label in examples if label == "sport"] == [f"a late {BLANK}", f"our {BLANK} won"]
    assert "No word in the texts points to 'money'" in capsys.readouterr().err


def test_the_one_label_with_signalling_words_does_not_take_every_text(topic_words, monkeypatch):
    # As in a real model, the made-up sentences differ from the texts far more than from one another.
    plain = topic_words.encode
    style = lambda texts: [[text.endswith(".")] * 20 for text in texts]  # noqa: E731
    monkeypatch.setattr(topic_words, "encode", lambda texts: np.hstack([plain(texts), style(texts)]))
    words = Names(CategoryVocabulary(topic_words)).expand(TASK) | {"money": [zsc.Word("cash", 1, "name")]}
    scorer = MaskedCategory(topic_words, threshold=2, min_texts=0)

    score = scorer.load(scorer.fit(words, TASK))

    assert list(score(["my bank called", "a late goal"]).logits.argmax(axis=1)) == [0, 1]
