"""The `finetune` scorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import zsc
from zsc_plugins.neural.tuning_options import TuningOptions
from zsc_plugins.standard.layers import tuned_head
from zsc_plugins.standard.word_logits import head_scorer


@dataclass(frozen=True)
class Finetune(TuningOptions):
    """Trains an encoder and a new output layer on your examples. It does not read the labels' names."""

    encoder: zsc.TrainableEncoder
    """The encoder to train. A copy is trained, so other parts still use the original."""

    needs_examples = True

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        if not task.examples:
            raise zsc.ZscError(
                "The scorer 'finetune' learns only from examples, and there are none.",
                zsc.Remedy("Give some with $examples.", examples=...),
                "A pipeline that reads the labels' names, such as 'prompt', needs none.",
            )
        return tuned_head(self.encoder, task, self)

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        return head_scorer(self.encoder, state)
