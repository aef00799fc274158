"""The `prompt` scorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le

import zsc
from zsc_plugins.neural.tuning_options import TuningOptions
from zsc_plugins.standard.word_logits import LabelWords, Scoring, head_scorer
from zsc_plugins.standard.word_shares import evened

_FEWEST_PRIOR_TEXTS = 16
_MOST_PRIOR_TEXTS = 2000
# Fewer texts are used before tuning, because their vectors cannot be used again afterwards.
_PRIOR_TEXTS_BEFORE_TUNING = 200


@dataclass(frozen=True)
class Prompt(TuningOptions):
    """Scores how well each label's words fill a blank beside the text, by asking a masked language model."""

    encoder: zsc.MaskedModel = zsc.part("mask")
    """The masked language model. The sentence with the blank is an option of that encoder, such as mask.template."""
    scoring: Scoring = "mean-log"
    """How a label's words are combined. mean-log averages their log probabilities, as KPT does. mean averages their
    probabilities, as the PLST paper does."""
    prior: Literal["texts", "none"] = "texts"
    """With texts, each word's average score over your texts is subtracted, so that common words do not always win.
    This assumes that the classes are about equally common. With none, nothing is subtracted."""
    capitalised: bool = False
    """Also score each word in lower case and with a capital first letter, and average the scores."""
    own_share: Annotated[float, Ge(0), Le(1)] | None = None
    """The share of a label's score that comes from the names and words that you wrote. The rest comes from added
    words. If this is none, all words count equally."""
    tune: bool = True
    """If there are examples, train the whole model on them."""

    @property
    def needs_examples(self) -> bool:
        return self.tune

    @property
    def runs_in_any_thread(self) -> bool:
        return zsc.Traits.of(self.encoder).runs_in_any_thread

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        if self.tune and task.examples:
            return self._tuned(self._label_words(words, task), task)
        layer = self.encoder.output_layer()

        def head_for(chosen: zsc.Verbalizer) -> zsc.State:
            label_words = self._label_words(chosen, task)
            rows, biases = map(label_words.mean_over_tokens, layer)
            if self.prior == "texts":
                biases = -rows @ self.encoder.encode(_prior_texts(task, _MOST_PRIOR_TEXTS)).mean(axis=0)
            return label_words.head(rows, biases, self.scoring)

        head = head_for(words)
        # Subtracting each word's mean already gives all labels the same mean score.
        if self.prior == "none" and self.scoring == "mean-log":
            head = {**head, "rows": evened(lambda chosen: head_for(chosen)["rows"], self.encoder.encode, words, task)}
        return {"head": head}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        return head_scorer(self.encoder, state)

    def _label_words(self, words: zsc.Verbalizer, task: zsc.Task) -> LabelWords:
        return LabelWords.of([words[label] for label in task.ids], self.encoder, self.capitalised, self.own_share)

    def _tuned(self, label_words: LabelWords, task: zsc.Task) -> zsc.State:
        from zsc_plugins.neural.hardware import working_on
        from zsc_plugins.neural.tuned_network import Network
        from zsc_plugins.neural.tuning import tune
        from zsc_plugins.standard.heads import WordHead

        network = Network(self.encoder)
        with working_on(network.device):
            head = WordHead(label_words, self.scoring, network.module.output_layer)
            if self.prior == "texts":
                head.centre_on(network.vectors(_prior_texts(task, _PRIOR_TEXTS_BEFORE_TUNING)).mean(axis=0))
            history = tune(network, head, task, self)
            return {"head": head.state(), "network": network.weights(), "tuning": history}


def _prior_texts(task: zsc.Task, most: int) -> list[str]:
    # Measured against their own mean, a single text would fit all labels alike, and two texts could never share a
    # label. So ordinary texts are added to a very small file.
    return [*task.texts[:most], *zsc.background_texts()[: max(0, _FEWEST_PRIOR_TEXTS - len(task.texts))]]
