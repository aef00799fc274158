"""What each kind of part must do. A part is a small dataclass whose fields are its options.

`zsc.contract.capabilities` has what else a part may offer.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, field
from typing import Any, NamedTuple, Protocol, runtime_checkable

from zsc.contract.sentiment import Mention
from zsc.contract.task import Answer, Array, Label, Passage, Scores, State, Task, Verbalizer, Word

DEFAULT_PART = "zsc.default_part"


def part(name: str, *, optional: bool = False) -> Any:
    """Declare a field that holds another part, the one called `name` unless the recipe says otherwise.

    An `optional` one can be left out when the class is called in Python, and zsc then fills it in.
    """
    return field(default=None if optional else MISSING, metadata={DEFAULT_PART: name})


class ModelInfo(NamedTuple):
    """The model behind a part. These values and the part's options must change whenever its results would.

    A saved model refuses to run on another `revision`.
    """

    name: str
    revision: str
    precision: str = "float32"


@runtime_checkable
class Cleaner(Protocol):
    """Takes out of a text what would mislead the later stages. The output still has the original text."""

    def clean(self, texts: Sequence[str]) -> Sequence[str]:
        """A text for each, which depends on no other text. It is "" where there is nothing to classify."""


@runtime_checkable
class Splitter(Protocol):
    """Cuts texts into passages, each of which may have a topic and a tone of its own."""

    def split(self, texts: Sequence[str]) -> Sequence[Sequence[Passage]]:
        """Each text's passages, in order and not overlapping. A text that is not blank has one at least."""


@runtime_checkable
class Encoder(Protocol):
    """Turns texts into vectors."""

    def encode(self, texts: Sequence[str]) -> Array:
        """One row a text, (n, d), which depends on no other text."""


@runtime_checkable
class TrainableEncoder(Encoder, Protocol):
    """An encoder that can be tuned."""

    def trainable(self) -> Any:
        """A new float32 torch module on the run's device. Called on a list of texts, it gives their vectors."""


@runtime_checkable
class MaskedModel(TrainableEncoder, Protocol):
    """An encoder whose vector is a masked language model's state at the mask, just before the output layer.

    The module from `trainable()` has that layer as its attribute `output_layer`, a `torch.nn.Linear`.
    """

    def output_layer(self) -> tuple[Array, Array]:
        """Weights (V, d) and biases (V,) that turn a vector into logits over the model's V tokens."""

    def token_ids(self, words: Sequence[str]) -> list[list[int]]:
        """Each word's tokens, one at least, as it would stand in the middle of a sentence."""

    def fillers(self, template: str, texts: Sequence[str], limit: int) -> list[list[Word]]:
        """For each text, put in the template at `{}`: the likeliest whole words for `<mask>`, with probabilities."""


@runtime_checkable
class KnowledgeSource(Protocol):
    """Knows which words go with a term."""

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[Word]]:
        """At most `limit` words a term, best first. An unknown term is absent, or maps to nothing."""


@runtime_checkable
class LabelWriter(KnowledgeSource, Protocol):
    """A knowledge source that looks at all the labels together. What it writes counts as the user's own."""

    def write_labels(self, labels: Sequence[Label], about: str) -> Sequence[Label]:
        """The labels, in the same order, with more `words` and made-up `texts`. It sees none of the user's texts."""


@runtime_checkable
class Expander(Protocol):
    """Proposes words for the labels."""

    def expand(self, task: Task) -> Verbalizer:
        """Words for some or all of the labels."""


@runtime_checkable
class Refiner(Protocol):
    """Prunes the labels' words."""

    def refine(self, words: Verbalizer, task: Task) -> Verbalizer:
        """The words that stay, at least one for every label. `words` is left as it is."""


@runtime_checkable
class Scorer(Protocol):
    """Says how well a text fits each label's words."""

    def fit(self, words: Verbalizer, task: Task) -> State:
        """Learn all that scoring needs."""

    def load(self, state: State) -> Callable[[Sequence[str]], Scores]:
        """The scoring function. A text's scores depend on no other text in the call."""


@runtime_checkable
class Clusterer(Protocol):
    """Lets the unlabelled texts correct the scores."""

    def fit(self, words: Verbalizer, task: Task, scores: Scores) -> State:
        """Learn from `task.texts`, whose scores are given."""

    def load(self, state: State) -> Callable[[Sequence[str], Scores], Scores]:
        """The correcting function. A text's scores depend on no other text in the call."""


@runtime_checkable
class Learner(Protocol):
    """Lets the examples correct the scores. It runs only if there are any, and no earlier stage sees their labels."""

    def fit(self, words: Verbalizer, task: Task, scores: Scores) -> State:
        """Learn from `task.examples`. Their texts come last in `task.texts`, whose scores are given.

        The state may have the key `left_out`: for each of those last texts, a row of the probabilities that it gets
        from a fit without it, with a last column for `task.other` if the learner learns that too. zsc takes them out
        of the state, estimates the accuracy from them, and names the examples that look wrong.
        """

    def load(self, state: State) -> Callable[[Sequence[str], Scores], Scores]:
        """The correcting function. A text's scores depend on no other text in the call."""


@runtime_checkable
class SentimentModel(Protocol):
    """Says in what tone a text speaks of one of its topics."""

    def fit(self, mentions: Sequence[Mention], tones: Sequence[str], earlier: State | None) -> State:
        """Learn from the examples' mentions, of which there may be none, on top of a saved model's `earlier` state."""

    def load(self, state: State) -> Callable[[Sequence[Mention]], Scores]:
        """The scoring function, with a column for each of `TONES`. A mention's scores depend on no other."""


@runtime_checkable
class Teacher(Protocol):
    """Labels the few texts that zsc asks about, one round at a time."""

    def answer(self, texts: Sequence[str], task: Task) -> Iterable[Answer]:
        """An answer for each text, in order. A generator's answers are kept as they come, and it may stop early."""
