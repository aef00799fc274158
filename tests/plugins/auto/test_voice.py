"""The slow second voice of `anchored`, and the scorer that `auto` uses for it."""

import shutil
from dataclasses import dataclass, field

import numpy as np
import pytest
import torch
import transformers

import zsc
from zsc.testing import ToyEncoder, toy_task
from zsc_plugins.auto.multiple_choice import MultipleChoice

LABELS = ["food", "money", "sport"]


@dataclass(frozen=True, eq=False)
class Knowing:
    """A scorer that is told each text's label."""

    truth: dict
    read: list = field(default_factory=list)

    def fit(self, words, task):
        return {"ids": task.ids}

    def load(self, state):
        def score(texts):
            self.read.extend(texts)
            return zsc.Scores(
                np.array([[float(self.truth[text] == label) for label in state["ids"]] for text in texts])
            )

        return score


def with_voice(voice, **options):
    parts = {"anchored": {"voice": voice, **options}}
    recipe = {"encoder": ToyEncoder(), "expanders": ["names"], "scorer": "blend", "clusterer": "anchored"}
    return zsc.Classifier(LABELS, pipeline=recipe | {"parts": parts})


@pytest.fixture
def unnamed(jargon):
    return {text: label for text, label in jargon(300).items() if label not in text}


def test_the_voice_reads_a_few_texts_and_teaches_the_rest(unnamed, jargon):
    voice, later = Knowing(unnamed), {text: label for text, label in jargon(seed=5).items() if label not in text}

    alone, taught = with_voice("none").fit([*unnamed]), with_voice(voice, voice_rows=40).fit([*unnamed])

    assert alone.score([*later], later.values()) < 0.7
    assert taught.score([*later], later.values()) > 0.95
    assert len(voice.read) == 40


def test_the_voice_may_choose_the_catch_all(jargon):
    truth = {text: label.replace("food", "Else") for text, label in jargon(300).items() if label not in text}
    classifier = with_voice(Knowing(truth), voice_rows=60).set_params(labels=["money", "sport"], other="Else")

    answers = classifier.fit_predict([*truth])

    assert {answer for answer, label in zip(answers, truth.values(), strict=True) if label == "Else"} == {"Else"}
    assert classifier.score([*truth], truth.values()) > 0.6


def test_a_voice_that_answers_at_random_changes_nothing(jargon):
    texts = [*jargon()]
    noise = Knowing(dict(zip(texts, np.random.default_rng(0).choice(LABELS, len(texts)), strict=True)))

    assert list(with_voice(noise).fit_predict(texts)) == list(with_voice("none").fit_predict(texts))


def test_a_saved_model_needs_none_of_the_voices_files(tmp_path, on_tiny_models, tiny_t5, jargon):
    texts, folder = [*jargon()], shutil.copytree(tiny_t5, tmp_path / "t5")
    settings = {"multiple-choice.model": str(folder)}
    classifier = zsc.Classifier(LABELS, pipeline=on_tiny_models("auto"), settings=settings).fit(texts)
    classifier.save(tmp_path / "model")
    shutil.rmtree(folder)

    assert np.allclose(
        zsc.SavedModel(tmp_path / "model").predict_proba(texts), classifier.predict_proba(texts), atol=1e-4
    )


def test_names_that_share_a_pass_score_as_they_would_alone(tiny_t5):
    names = ["the news", "the text of news", "the text of sport", "politics", "the text"]
    scorer = MultipleChoice(model=tiny_t5, precision="float32", template="{labels} {}")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_t5)
    model = transformers.T5ForConditionalGeneration.from_pretrained(tiny_t5).eval()
    texts = toy_task().texts[:3]

    def alone(text, name, length):
        question = torch.tensor(scorer._tokens.framed([text], scorer._frame_for(names, text)))
        answer = torch.tensor([tokenizer(name)["input_ids"][1 : 1 + length]])
        return -length * model(input_ids=question, labels=answer).loss.item()

    # "the text" is told from the longer names only by its end.
    expected = [[alone(text, *pair) for pair in zip(names, [2, 4, 4, 1, 3], strict=True)] for text in texts]
    assert np.allclose(scorer.load({"names": names})(texts).logits, expected, atol=1e-3)


def test_the_real_model_tells_a_question_from_a_complaint():
    texts = ["How do I export my notes?", "This app is awful and keeps crashing.", "I love it, thank you!"]

    classifier = zsc.Classifier(
        ["question", "complaint", "praise"], pipeline={"expanders": ["names"], "scorer": "multiple-choice"}
    )

    assert list(classifier.fit_predict(texts)) == ["question", "complaint", "praise"]


def test_another_kind_of_model_and_a_template_without_labels_are_refused(tiny_sentence):
    with pytest.raises(zsc.ZscError, match="not a T5 model"):
        MultipleChoice(model=tiny_sentence).load({"names": LABELS})(["a text"])
    with pytest.raises(zsc.ZscError, match="for the labels and one"):
        MultipleChoice(template="Text: {}").check()
