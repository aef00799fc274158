"""Small stand-ins for a model, a knowledge source and a user's data. `zsc.testing` offers them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from sklearn.feature_extraction.text import HashingVectorizer

from zsc.contract.task import Array, Example, Label, Task, Word

_WORDS = {
    "business": ["company", "market", "bank", "profit", "shares", "stock exchange", "money", "club", "Chrysler"],
    "politics": ["election", "minister", "vote", "party", "law", "prime minister", "government", "club", "Senate"],
    "sports": ["team", "match", "goal", "coach", "league", "world cup", "season", "club", "Arsenal"],
}
_TEXTS = {
    "business": [
        "The company doubled its profit in a year.",
        "Shares fell as the market opened.",
        "The bank will lend less money to small business.",
        "Investors expect Chrysler to report a profit.",
        "The stock exchange closed early on Friday.",
        "A rival company has entered the market.",
        "She sold her shares and put the money in the bank.",
        "Business is slow, and the company is cutting jobs.",
    ],
    "politics": [
        "The minister called an early election.",
        "Her party lost the vote by a single seat.",
        "Last night the Senate passed the law.",
        "The prime minister has formed a new government.",
        "Young people say that politics ignores them.",
        "The government put off the vote on the new law.",
        "Each party claims to have won the election.",
        "He left politics after ten years as a minister.",
    ],
    "sports": [
        "The team won the match with a late goal.",
        "Their coach resigned after a poor season.",
        "Fans of Arsenal hope to top the league.",
        "Tickets for the world cup final have sold out.",
        "She played three sports at school.",
        "It was his first goal of the season.",
        "Rain stopped the league match at half time.",
        "The coach has picked a young team for the sports day.",
    ],
}


@dataclass(frozen=True)
class ToyEncoder:
    """An encoder without a model: texts that share runs of letters get similar vectors."""

    def encode(self, texts: Sequence[str]) -> Array:
        hashing = HashingVectorizer(n_features=256, analyzer="char_wb", ngram_range=(3, 4), dtype="float32")
        # The vectorizer refuses an empty list.
        vectors: Array = hashing.transform([*texts, ""]).toarray()[:-1]
        return vectors


@dataclass(frozen=True)
class ToySource:
    """A knowledge source that knows the labels of `toy_task` and a few words about each."""

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[Word]]:
        found = {}
        for label, words in _WORDS.items():
            topic = [label, *words]
            for term in terms:
                others = [word for word in topic if word.casefold() != term.casefold()]
                if len(others) < len(topic):
                    found[term] = [Word(word, 1 / rank, "toy") for rank, word in enumerate(others[:limit], 1)]
        return found


def toy_task(*, examples: bool = False) -> Task:
    """The labels business, politics and sports, with 24 short texts. With `examples`, six of those are labelled."""
    labelled = 2 if examples else 0
    return Task(
        labels=[Label(label, (label,)) for label in _TEXTS],
        texts=list(chain.from_iterable(zip(*(texts[labelled:] for texts in _TEXTS.values()), strict=True))),
        examples=sorted(Example(text, label) for label, texts in _TEXTS.items() for text in texts[:labelled]),
    )
