"""The `masked-category` scorer."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Ge, Lt

import zsc
from zsc_plugins.lotclass.category_vocabulary import SUBSTITUTES, is_content_word
from zsc_plugins.neural.tuning_options import TuningOptions
from zsc_plugins.standard.layers import frozen_head, tuned_head
from zsc_plugins.standard.word_encoder import WordEncoder, blanked, sentences_with, terms_of
from zsc_plugins.standard.word_logits import head_scorer


class _Signal(NamedTuple):
    """A text that points to a label, with the places of the words that do."""

    text: str
    places: list[int]
    strength: float
    is_clear: bool


@dataclass(frozen=True)
class MaskedCategory(TuningOptions):
    """Learns each label from the texts in which some word could be swapped for many of that label's words."""

    encoder: WordEncoder = zsc.part("contextual")
    """The encoder that proposes the swaps, and that the classifier is built on."""
    threshold: Annotated[int, Ge(0), Lt(SUBSTITUTES)] = 20
    """A word signals a label if more than this many of its 50 likeliest swaps are among the label's words."""
    min_texts: Annotated[int, Ge(0)] = 30
    """If fewer texts than this have a word that signals a label, those that come nearest make up the number."""
    max_texts: Annotated[int, Ge(1)] | None = 2000
    """The most texts to search for such words."""
    tune: bool = False
    """Tune the whole encoder to name the label with the signalling word masked, as the paper does, which takes hours
    on a CPU. Otherwise only an output layer is trained, on the whole texts."""

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        terms = [terms_of(label, words[label]) for label in task.ids]
        texts, signals = task.texts[: self.max_texts], defaultdict(list)
        for column, signal in self._signals(texts, terms):
            signals[column].append(signal)
        lessons = {label: self._lessons(signals[column]) for column, label in enumerate(task.ids)}
        for label in (label for label in lessons if not lessons[label]):
            zsc.notice(f"No word in the texts points to {label!r}, so it is learnt from its name alone.")
        made_up = [sentences_with(own[0]) for own in terms]
        if not self.tune:
            return {"head": self._frozen_head(list(lessons.values()), made_up, texts)}
        taught = zip(task.ids, made_up, strict=True)
        examples = [zsc.Example(text, label) for label, sentences in taught for text in lessons[label] or sentences]
        return tuned_head(self.encoder, replace(task, examples=examples), self)

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        return head_scorer(self.encoder, state)

    def _lessons(self, signals: list[_Signal]) -> list[str]:
        ranked = sorted(signals, key=lambda signal: -signal.strength)
        chosen = [signal for rank, signal in enumerate(ranked) if signal.is_clear or rank < self.min_texts]
        if self.tune:
            return [blanked(one.text, place) for one in chosen for place in one.places]
        return [one.text for one in chosen]

    def _frozen_head(self, lessons: list[list[str]], made_up: list[list[str]], texts: Sequence[str]) -> zsc.State:
        # The texts that teach nothing only show how the vectors are spread.
        vectors = self.encoder.encode([*chain.from_iterable(lessons), *texts])
        columns = [column for column, own in enumerate(lessons) for _ in own]
        if not all(lessons):
            # Left where they lie, far from the texts, made-up sentences would teach that no real text has their label.
            sentences = self.encoder.encode(list(chain.from_iterable(made_up)))
            vectors = np.vstack([sentences - sentences.mean(axis=0) + vectors[len(columns) :].mean(axis=0), vectors])
            columns = [column for column, own in enumerate(made_up) for _ in own] + columns
        return frozen_head(vectors, np.arange(len(columns)), np.array(columns))

    def _signals(self, texts: Sequence[str], terms: Sequence[Sequence[str]]) -> Iterator[tuple[int, _Signal]]:
        owners = {term.lower(): column for column, own in enumerate(terms) for term in own}
        for text, found in zip(texts, self.encoder.substitutes(texts, is_content_word, SUBSTITUTES), strict=True):
            columns = [[owners[word] for word in own if word in owners] for own in found.values()]
            if not any(columns):
                continue
            matches = np.stack([np.bincount(np.array(own, int), minlength=len(terms)) for own in columns])
            # Squared, so that one word with many matches counts for more than many words with one.
            strengths = np.square(matches).sum(axis=0)
            own = matches[:, strengths.argmax()]
            clear = [place for place, count in zip(found, own, strict=True) if count > self.threshold]
            yield (
                int(strengths.argmax()),
                _Signal(text, clear or [list(found)[own.argmax()]], strengths.max(), bool(clear)),
            )
