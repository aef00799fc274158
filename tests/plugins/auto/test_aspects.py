import numpy as np
import pytest

import zsc
from zsc import testing
from zsc_plugins.auto.aspects import Aspects


def mention(text, topic="staff"):
    return zsc.Mention(text, zsc.Label(topic, (topic,)), (zsc.Passage(text, 0),), (1.0,))


def tones(part, state, *mentions):
    return [zsc.TONES[column] for column in np.argmax(part.load(state)(mentions).logits, axis=1)]


def test_examples_teach_it_and_a_saved_state_keeps_what_earlier_ones_taught():
    part, state = Aspects(testing.ToyEncoder(), "{}", "{}"), None
    words = {"quixotic": "neutral", "zwitter": "negative", "jabberwock": "positive"}
    for word, tone in words.items():
        state = part.fit([mention(f"{word} {number}", word) for number in range(8)], [tone] * 8, state)

    assert tones(part, state, *(mention(word, word) for word in words)) == list(words.values())


def test_braces_in_a_text_or_a_topic_stay_text():
    class Listening:
        def encode(self, texts):
            self.heard = texts
            return testing.ToyEncoder().encode(texts)

    part = Aspects(encoder := Listening(), "{} / {topic}", "{topic}: {}")
    tones(part, part.fit([], [], None), mention("a {topic} {}", "{}"))

    assert encoder.heard == ["a {topic} {} / {}", "{}: a {topic} {}"]


def test_a_template_needs_a_place_for_the_text():
    with pytest.raises(zsc.ZscError, match="lacks"):
        zsc.Classifier(["a", "b"], settings={"aspects.text_template": "Good?"}).fit(["x"])


def test_on_real_models_two_topics_of_one_sentence_get_opposite_tones():
    texts = ["The food was superb but the service was slow", "Friendly service, but the food was awful."]
    classifier = zsc.Classifier(["food", "service", "parking"], pipeline="fast", sentiment=True).fit(texts)

    assert [set(one.pairs) for one in classifier.classify(texts)] == [
        {"food=positive", "service=negative"},
        {"food=negative", "service=positive"},
    ]
