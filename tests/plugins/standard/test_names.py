import zsc
from zsc import Label, Word
from zsc_plugins.standard.exclusive import Exclusive
from zsc_plugins.standard.names import Names


class Numbered:
    def related(self, terms, limit):
        return {term: [Word(f"{term}{rank}", 0.5, "toy") for rank in range(limit)] for term in terms if term != "odd"}


def test_own_words_come_first_and_the_limit_is_split_over_the_names():
    task = zsc.Task([Label("x", ("art", "film"), "Things to see", ("opera",)), Label("y", ("odd",))], ["a text"])

    words = Names(Numbered(), limit=5).expand(task)

    assert [(word.text, word.source) for word in words["x"]] == [
        ("art", "name"),
        ("film", "name"),
        ("Things to see", "description"),
        ("opera", "label"),
        *[(text, "toy") for text in ["art0", "film0", "art1", "film1"]],
    ]
    assert words["y"] == [Word("odd", 1.0, "name")]


def test_a_name_that_the_source_lacks_as_words_is_asked_for_as_typed():
    class Glossary:
        def related(self, terms, limit):
            return {term: [Word("payments", 1, "toy")] for term in terms if term in ("PayPal", "Desk 4")}

    words = Names(Glossary()).expand(zsc.Task([Label("Desk 4", ("art",)), Label("PayPal", ("pay pal",))], ["a text"]))

    assert [[word.text for word in own] for own in words.values()] == [["art"], ["pay pal", "payments"]]


def test_without_a_source_a_label_has_its_names():
    assert Names().expand(zsc.Task([Label("x", ("art",))], ["a text"])) == {"x": [Word("art", 1.0, "name")]}


def test_the_user_is_told_of_names_that_the_source_does_not_know(capsys):
    Names(Numbered()).expand(zsc.Task([Label("x", ("art",)), Label("y", ("odd",))], ["a text"]))

    assert "no terms for the names of 'y'." in capsys.readouterr().err


def test_shared_words_go_but_not_a_name_or_a_last_word():
    sport, tennis, club = Word("sport", 1, "name"), Word("tennis", 0.8, "toy"), Word("club", 0.4, "toy")
    words = {"a": [sport, club, tennis], "b": [Word("Club", 0.6, "toy"), Word("Sport", 0.2, "toy")]}

    assert Exclusive().refine(words, None) == {"a": [sport, tennis], "b": [Word("Club", 0.6, "toy")]}
