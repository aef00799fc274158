import pytest

import zsc
from zsc_knowledge.hearst import Hearst


class FixedFillers:
    def __init__(self, **probabilities):
        self.words = [zsc.Word(text, probability, "mask") for text, probability in probabilities.items()]
        self.asked = []

    def fillers(self, template, texts, limit):
        self.asked.append((template, list(texts)))
        return [self.words[:limit] for _ in texts]


def test_stop_words_and_the_term_give_way_to_concepts():
    model = FixedFillers(other=0.3, Fords=0.2, ford=0.1, thing=0.1, car=0.08, brand=0.0625, Brand=0.0625, system=0.01)

    assert Hearst(model).related(["Ford"], 3) == {
        "Ford": [
            zsc.Word("brand", 0.125, "hearst"),
            zsc.Word("car", 0.08, "hearst"),
            zsc.Word("system", 0.01, "hearst"),
        ]
    }


def test_all_terms_go_to_the_model_in_one_call_as_they_were_typed():
    model = FixedFillers(city=0.5, place=0.25)

    found = Hearst(model, "A <mask> like {}").related(["New York", " ", "{x}", "New York"], 1)

    assert model.asked == [("A <mask> like {}", ["New York", "{x}"])]
    assert found == {term: [zsc.Word("city", 0.5, "hearst")] for term in ["New York", "{x}"]}


@pytest.mark.parametrize("template", ["Any <mask>.", "Such as {}.", "<mask> <mask> {}"])
def test_a_template_needs_one_slot_and_one_mask(template):
    with pytest.raises(zsc.ZscError, match="exactly one"):
        Hearst(FixedFillers(), template).check()
