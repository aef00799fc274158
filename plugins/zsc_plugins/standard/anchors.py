"""The `anchors` scorer: SimPTC's "encode and match"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge, Le

import zsc
from zsc_plugins.standard.word_shares import evened, word_shares

SLOT = "{}"
TEMPLATES = ("{}", "This text is about {}.", "The topic is {}.", "It is {}.")
# Sentence models are commonly trained with their cosines multiplied by this.
SCALE = 20.0


@dataclass(frozen=True)
class Anchors:
    """Scores a text by its similarity to each label's anchor, which is the average vector of the label's words."""

    encoder: zsc.Encoder
    """The encoder that turns both the texts and the labels' words into vectors."""
    templates: tuple[str, ...] = TEMPLATES
    """Each word is put into each of these sentences, in place of `{}`. A description is encoded as it is."""
    max_sentences: Annotated[int, Ge(1)] | None = 2000
    """The most sentences to encode, shared evenly among the labels. To stay within it, the weakest added words are
    left out. The words that you wrote are always used."""
    own_share: Annotated[float, Ge(0), Le(1)] | None = None
    """The share of an anchor that comes from the names, description and words that you wrote. The rest comes from
    added words. If this is none, all words count equally."""
    example_share: Annotated[float, Ge(0), Le(1)] = 0.5
    """The share of an anchor that comes from the label's examples, if it has many. A single example gets a third of
    this share. 0 ignores the examples."""

    state_version: ClassVar[int] = 2
    fixed_options = True

    def upgrade(self, state: zsc.State, version: int) -> zsc.State:
        return {**state, "scale": 20.0}

    def check(self) -> None:
        check_templates(self.templates)

    @property
    def runs_in_any_thread(self) -> bool:
        return zsc.Traits.of(self.encoder).runs_in_any_thread

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        def anchors_for(chosen: zsc.Verbalizer) -> zsc.Array:
            kept = [self._within_budget(chosen[label], len(task.labels)) for label in task.ids]
            vectors = word_vectors(self.encoder, kept, self.templates)
            means = [word_shares(own, self.own_share) @ rows for own, rows in zip(kept, vectors, strict=True)]
            return zsc.unit_length(np.stack(means))

        anchors = evened(anchors_for, lambda texts: zsc.unit_length(self.encoder.encode(texts)), words, task)
        if task.examples and self.example_share:
            anchors = self._pulled_by_examples(anchors, task)
        return {"anchors": anchors.astype(np.float32), "scale": SCALE}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        return lambda texts: zsc.Scores(
            state["scale"] * zsc.unit_length(self.encoder.encode(texts)) @ state["anchors"].T
        )

    def _within_budget(self, words: Sequence[zsc.Word], labels: int) -> list[zsc.Word]:
        if self.max_sentences is None:
            return list(words)
        own = [word for word in words if word.is_own]
        room = max(1, self.max_sentences // (labels * len(self.templates))) - len(own)
        return own + [word for word in words if not word.is_own][: max(0, room)]

    def _pulled_by_examples(self, anchors: zsc.Array, task: zsc.Task) -> zsc.Array:
        vectors = zsc.unit_length(self.encoder.encode([example.text for example in task.examples]))
        # Texts resemble one another more than they resemble any name. What they all have in common is removed, so
        # that a label with examples does not attract the texts of labels that have none.
        common = zsc.unit_length(zsc.unit_length(self.encoder.encode(task.texts[:2000])).mean(axis=0))
        vectors = vectors - np.outer(vectors @ common, common)
        owners = np.array([example.label for example in task.examples], dtype=object)
        pulled = anchors.copy()
        for row, label in enumerate(task.ids):
            if len(own := vectors[owners == label]):
                share = self.example_share * len(own) / (len(own) + 2)
                pulled[row] = (1 - share) * anchors[row] + share * own.mean(axis=0)
        return zsc.unit_length(pulled)


def check_templates(templates: Sequence[str]) -> None:
    if not templates:
        raise zsc.ZscError(f"anchors.templates is empty. Give at least one, such as 'It is about {SLOT}.'")
    for template in templates:
        if SLOT not in template:
            raise zsc.ZscError(
                f"The template {template!r} needs a {SLOT} where the label's word goes, as in 'It is {SLOT}.'"
            )


def word_vectors(
    encoder: zsc.Encoder, lists: Sequence[Sequence[zsc.Word]], templates: Sequence[str]
) -> list[zsc.Array]:
    """For each list, a row a word: the mean vector of the templates with that word in them."""
    sentences = {
        word: [word.text] if word.source == "description" else [one.replace(SLOT, word.text) for one in templates]
        for word in chain.from_iterable(lists)
    }
    rows = {text: row for row, text in enumerate(dict.fromkeys(chain.from_iterable(sentences.values())))}
    table = encoder.encode(list(rows))
    means = {word: table[[rows[text] for text in own]].mean(axis=0) for word, own in sentences.items()}
    return [np.array([means[word] for word in own]).reshape(-1, table.shape[1]) for own in lists]
