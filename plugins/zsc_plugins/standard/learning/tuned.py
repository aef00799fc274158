"""The `tuned` learner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, NamedTuple

from annotated_types import Ge, Gt

import zsc
from zsc_plugins.neural.tuning_options import TuningOptions
from zsc_plugins.standard.learning.residual import Residual
from zsc_plugins.standard.learning.second_opinion import label_vectors

_BATCH_SIZE = 8
_MOST_TEXTS_EACH = 24
# Tuning pulls the scores further apart than its gain in accuracy warrants.
_TEMPERING = 0.85


class _Tuned(NamedTuple):
    encode: Callable[[Sequence[str]], zsc.Array]


@dataclass(frozen=True)
class Tuned:
    """Tunes a sentence model on the examples, then learns as residual does. It is slow, and suits a person's labels."""

    encoder: zsc.TrainableEncoder = zsc.part("sentence-small")
    """The encoder of which a copy is tuned. The copy is saved with the model."""
    encoders: tuple[zsc.Encoder, ...] = ()
    """The encoders that are used untuned, beside the copy. By default they are those that the earlier stages use."""
    epochs: Annotated[int, Ge(1)] = 4
    """How many times tuning goes through all the examples."""
    learning_rate: Annotated[float, Gt(0)] = 1e-4
    """How far the first step of tuning moves the model's weights."""

    gives_fits: ClassVar[bool] = True
    fixed_options = True

    def fit(self, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        from zsc_plugins.standard.learning.label_head import tuned_weights

        # So that a label without examples is not unlearnt.
        written = [
            zsc.Example(text, label.id)
            for label in task.labels
            for text in (*label.names, *label.texts[:_MOST_TEXTS_EACH])
        ]
        options = TuningOptions(epochs=self.epochs, learning_rate=self.learning_rate, batch_size=_BATCH_SIZE)
        labels = label_vectors(self.encoder, words, task)
        weights = tuned_weights(self.encoder, labels, replace(task, examples=[*task.examples, *written]), options)
        # The copy knows the examples by heart, so only a fit without it can be tried on them.
        untuned = Residual(self.encoders or (self.encoder,)).fit(words, task, scores)
        tried = {"sharpness": _TEMPERING * untuned["sharpness"], "left_out": untuned["left_out"]}
        return {**self._residual(weights).fit(words, task, scores), **tried, "network": weights}

    def go_on(self, state: zsc.State, words: zsc.Verbalizer, task: zsc.Task, scores: zsc.Scores) -> zsc.State:
        return self._residual(state["network"]).go_on(state, words, task, scores)

    def load(self, state: zsc.State) -> Callable[[Sequence[str], zsc.Scores], zsc.Scores]:
        return self._residual(state["network"]).load(state)

    def _residual(self, weights: zsc.State) -> Residual:
        from zsc_plugins.neural.tuned_network import tuned_encoder

        # Beside the copy, its original would only hold it back.
        others = [one for one in self.encoders if _model_name(one) != _model_name(self.encoder)]
        return Residual((*others, _Tuned(tuned_encoder(self.encoder, weights))))


def _model_name(encoder: zsc.Encoder) -> object:
    return encoder.model_info()[0] if hasattr(encoder, "model_info") else id(encoder)
