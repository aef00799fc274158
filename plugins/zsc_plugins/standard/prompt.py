"""The `prompt` scorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le

import zsc
from zsc_plugins.neural.tuning_options import TuningOptions
from zsc_plugins.standard.word_logits import LabelWords, Scoring, head_scorer

_FEWEST_PRIOR_TEXTS = 16
_MOST_PRIOR_TEXTS = 2000
# Fewer, since these vectors serve nothing else.
_PRIOR_TEXTS_BEFORE_TUNING = 200


@dataclass(frozen=True)
class Prompt(TuningOptions):
    """How likely a masked language model finds each label's words in the blank. Examples tune the model."""

    encoder: zsc.MaskedModel = zsc.part("mask")
    """The masked language model. The template is its option."""
    scoring: Scoring = "mean-log"
    """mean-log is the mean of the words' log probabilities, as in KPT; mean is that of their probabilities (PLST)."""
    prior: Literal["texts", "none"] = "texts"
    """texts corrects each word by its mean logit over the texts, which assumes classes of about equal size."""
    capitalised: bool = False
    """Also score each word in lower case and with a capital, and take the mean."""
    own_share: Annotated[float, Ge(0), Le(1)] | None = None
    """The share of a score for the label's own names and words. With none, all words weigh the same."""
    tune: bool = True
    """Tune all the model's weights on the examples, if there are any."""

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        label_words = LabelWords.of(
            [words[label] for label in task.ids], self.encoder, self.capitalised, self.own_share
        )
        if self.tune and task.examples:
            return self._tuned(label_words, task)
        rows, biases = map(label_words.mean_over_tokens, self.encoder.output_layer())
        if self.prior == "texts":
            biases = -rows @ self.encoder.encode(_prior_texts(task, _MOST_PRIOR_TEXTS)).mean(axis=0)
        return {"head": label_words.head(rows, biases, self.scoring)}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        return head_scorer(self.encoder, state)

    def _tuned(self, label_words: LabelWords, task: zsc.Task) -> zsc.State:
        from zsc_plugins.neural.tuned_network import Network
        from zsc_plugins.neural.tuning import tune
        from zsc_plugins.standard.heads import WordHead

        network = Network(self.encoder)
        head = WordHead(label_words, self.scoring, network.module.output_layer)
        if self.prior == "texts":
            head.centre_on(network.vectors(_prior_texts(task, _PRIOR_TEXTS_BEFORE_TUNING)).mean(axis=0))
        history = tune(network, head, task, self)
        return {"head": head.state(), "network": network.weights(), "tuning": history}


def _prior_texts(task: zsc.Task, most: int) -> list[str]:
    # Measured against their own mean, one text fits all labels alike and two never share one. Ordinary texts fill in.
    return [*task.texts[:most], *zsc.background_texts()[: max(0, _FEWEST_PRIOR_TEXTS - len(task.texts))]]
