import zsc
from zsc import Label, Word
from zsc_plugins.plst.entities import Entities
from zsc_plugins.plst.refiners import Nearest, NoDerivations

LABELS = [Label("x", ("a",)), Label("y", ("b", "d"))]


class Concepts:
    def __init__(self, concepts):
        self.concepts, self.asked = concepts, []

    def related(self, terms, limit):
        self.asked += terms
        return {
            term: [Word(text, 0.5, "toy") for text in self.concepts.get(term.lower(), [])[:limit]] for term in terms
        }


def texts_of(words):
    return {label: [word.text for word in own] for label, own in words.items()}


def expanded(*texts):
    return [Word(text, 0.5, "toy") for text in texts]


def test_concepts_go_to_the_nearest_label_best_first(letters):
    source = Concepts({"ford": ["aac", "ddc", "bbb"], "arsenal": ["aa"]})

    words = Entities(source, letters, concepts=2).expand(zsc.Task(LABELS, ["Ford and the Arsenal"]))

    assert texts_of(words) == {"x": ["aa", "aac"], "y": ["ddc"]}
    assert source.asked == ["Ford", "Arsenal"]


def test_the_longest_known_phrase_wins(letters):
    source = Concepts({"new york": ["aa"], "york": ["bb"]})

    words = Entities(source, letters).expand(zsc.Task(LABELS, ["New York wins", "In New York"]))

    assert texts_of(words) == {"x": ["aa"], "y": []}


def test_only_the_commonest_known_entities_count(letters):
    source = Concepts({"ford": ["aa"], "fiat": ["bb"]})

    words = Entities(source, letters, count=1).expand(zsc.Task(LABELS, ["says, the ford", "ford of says", "says fiat"]))

    assert texts_of(words) == {"x": ["aa"], "y": []}


def test_texts_without_entities_add_nothing_and_say_so(letters, capsys):
    assert Entities(Concepts({}), letters).expand(zsc.Task(LABELS, ["123 !"])) == {"x": [], "y": []}
    assert "knows no word or phrase" in capsys.readouterr().err


def test_derivations_go_but_not_the_users_words_or_a_last_word():
    task = zsc.Task([Label("x", ("sports", "art")), Label("y", ("politics",))], ["a text"])
    words = {
        "x": [Word("sporty", 1, "label"), *expanded("Sporting", "sportsman", "arts", "article", "sport team")],
        "y": expanded("politician", "political"),
    }

    assert texts_of(NoDerivations().refine(words, task)) == {
        "x": ["sporty", "article", "sport team"],
        "y": ["politician"],
    }


def test_nearest_ranks_cuts_and_drops_what_is_nearer_another_label(letters):
    words = {"x": [Word("bb", 1, "label"), *expanded("accc", "abb", "ac", "aac")], "y": expanded("aa")}

    refined = Nearest(letters, keep=2).refine(words, zsc.Task(LABELS, ["a text"]))

    assert texts_of(refined) == {"x": ["bb", "aac", "ac"], "y": ["aa"]}
