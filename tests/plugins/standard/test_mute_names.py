from dataclasses import dataclass

import pytest

import zsc
from zsc_plugins.encoders.sentence import SmallSentence
from zsc_plugins.standard.mute_names import with_mute_names

pytestmark = pytest.mark.usefixtures("on_the_cpu")

SMALL = {"sentence.model": "sentence-transformers/all-MiniLM-L6-v2"}
GLOSSARY = {
    "zorp": ["football", "tennis", "athlete", "tournament"],
    "apollo": ["bank", "loan", "stocks", "inflation"],
    "cooking": ["recipe", "kitchen", "baking"],
}
SUBJECTS = {
    "zorp": ["the striker scored twice", "she won the final set", "the coach dropped the goalkeeper"],
    "apollo": ["interest rates went up", "shares fell sharply", "the mortgage was refused"],
    "cooking": ["the soup needs more salt", "we roasted a chicken", "the dough did not rise"],
}
DAYS = ["today", "on Monday", "last week", "again", "this morning", "in May", "at last", "yesterday"]
FILE = [(f"{own[row]} {day}", label) for day in DAYS for row in range(3) for label, own in SUBJECTS.items()]


@dataclass(frozen=True)
class Glossary:
    def related(self, terms, limit):
        return {term: [zsc.Word(text, 0.5, "glossary") for text in GLOSSARY.get(term, ())] for term in terms}


def fitted(pipeline, rows):
    classifier = zsc.Classifier(list(GLOSSARY), pipeline=pipeline, knowledge=Glossary(), settings=SMALL)
    return classifier.fit([text for text, _ in FILE[:rows]])


@pytest.mark.parametrize(
    ("pipeline", "rows"), [("simptc", 4), ("simptc", 19), ("simptc", 72), ("plst", 4), ("plst", 20)]
)
def test_a_glossary_stands_for_names_that_say_nothing(pipeline, rows):
    classifier = fitted({"extends": pipeline}, rows)

    for label in "zorp", "apollo":
        assert [word.text for word in classifier.words_[label]] == [label, *GLOSSARY[label]]
    assert classifier.score(*zip(*FILE[:rows], strict=True)) == 1


def test_the_user_is_told_which_names_say_nothing(capsys):
    fitted("simptc", 4)

    assert "'glossary' stand for names that say little about the texts: 'apollo'" in capsys.readouterr().err


def test_words_for_another_sense_do_not_stand_for_names_that_fit_the_texts():
    senses = {"sport": ["mutant", "chromosome"], "money": ["ochre", "pigment"], "cooking": ["fraud", "forgery"]}
    words = {
        name: [zsc.Word(name, 1, "name"), *(zsc.Word(text, 0.5, "glossary") for text in own)]
        for name, own in senses.items()
    }
    task = zsc.Task([zsc.Label(name, (name,)) for name in senses], [text for text, _ in FILE])

    assert with_mute_names(words, task, SmallSentence(), ()) == words


class GeneralSource(Glossary):
    general_source = "glossary"


class TrustedSource(GeneralSource):
    trusted_source = "glossary"


@pytest.mark.parametrize(
    ("source", "label", "kept"),
    [
        (Glossary(), "apollo", GLOSSARY["apollo"]),
        (GeneralSource(), "apollo", []),
        (GeneralSource(), "cooking", []),
        (TrustedSource(), "cooking", GLOSSARY["cooking"]),
    ],
)
def test_a_source_is_treated_by_what_it_declares(source, label, kept):
    classifier = zsc.Classifier(list(GLOSSARY), pipeline="simptc", knowledge=source, settings=SMALL)

    classifier.fit([text for text, _ in FILE[:4]])

    assert [word.text for word in classifier.words_[label]] == [label, *kept]
