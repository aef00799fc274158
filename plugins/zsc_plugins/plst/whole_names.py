"""The `whole-names` scorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Gt

import zsc
from zsc_plugins.standard.word_shares import is_mute

_MOST_TEXTS = 2000
# How many texts it takes for their mean score to count half as much as it can.
_FEW_TEXTS = 16


@dataclass(frozen=True)
class WholeNames:
    """Adds up a scorer of single words and one that reads a name such as "credit card" as a whole."""

    scorer: zsc.Scorer = zsc.part("prompt")
    """The scorer that gets all of each label's words."""
    phrase_scorer: zsc.Scorer = zsc.part("anchors")
    """The scorer that gets only the names, description and words that you wrote, and reads each as a whole."""
    weight: Annotated[float, Gt(0)] = 2.0
    """What the phrase scorer's logits are multiplied by. The other scorer's are added as they are."""

    fixed_options = True

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        written = {
            label: [word for word in own if word.is_own and not is_mute(word)] or own for label, own in words.items()
        }
        phrases = self.phrase_scorer.fit(written, task)
        logits = self.phrase_scorer.load(phrases)(task.texts[:_MOST_TEXTS]).logits
        # A high mean may show that a name suits any text, or that its class is common. So only half is taken away.
        bias = logits.sum(axis=0) / (len(logits) + _FEW_TEXTS) / 2
        return {"words": self.scorer.fit(words, task), "phrases": phrases, "bias": bias}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        by_words, by_phrases = self.scorer.load(state["words"]), self.phrase_scorer.load(state["phrases"])
        return lambda texts: zsc.Scores(
            by_words(texts).logits + self.weight * (by_phrases(texts).logits - state["bias"])
        )
