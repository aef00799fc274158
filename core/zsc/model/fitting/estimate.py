"""What the examples, each left out of a fit in turn, say about the model's accuracy."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from zsc.contract.task import Array, Scores, Task
from zsc.model.fitting.label_errors import Doubt, doubtful_examples, warn_of_doubts, warn_of_swaps
from zsc.model.model import Model

# Below this, a difference between the examples and the other texts is not put down to chance.
_SIGNIFICANCE = 0.005
# A guess at the accuracy after a model's answers is this much less sure than the agreement, and needs so many rows.
_MARGIN_OF_A_GUESS, _ROWS_FOR_A_GUESS = 0.05, 20


class Estimate(NamedTuple):
    """How often a model that was fitted without an example gives that example's label, or one of its labels.

    If a model labelled some of the examples, that figure is only `agreement` with it.
    """

    accuracy: float
    low: float
    """The lower end of the 95% interval."""
    high: float
    """The upper end of the 95% interval."""
    rows: int
    """How many examples there are."""
    looks_random: bool
    """False if zsc chose the examples or they differ from the other texts. The figure then holds only for them."""
    doubtful: tuple[Doubt, ...]
    """The examples that look wrong, the most doubtful first."""
    agreement: float | None = None
    """None if a person labelled all the examples."""
    is_guess: bool = False
    """Whether `accuracy` is a guess for the other rows that allows for that model's mistakes, and not the agreement."""

    def __str__(self) -> str:
        examples = (
            f"{self.rows:,} examples that were left out in turn" if self.rows > 1 else "1 example that was left out"
        )
        interval = f"{self.low:.0%} to {self.high:.0%}"
        if self.agreement is not None:
            found = f"On {examples}, the model agrees with its teacher {self.agreement:.0%} of the time."
            found += "" if self.looks_random else " Rows that zsc chose are harder than most."
            if not self.is_guess:
                return f"{found} The teacher makes mistakes too, so this is not the accuracy."
            return (
                f"{found} Allowing for the teacher's own mistakes, it is right on roughly {self.accuracy:.0%} of the "
                f"other rows ({interval}), or fewer if the teacher is weaker than a large chat model."
            )
        found = f"On {examples}, the model is right {self.accuracy:.0%} of the time (95% interval: {interval})."
        if self.looks_random:
            return f"{found} That holds for the other rows if the examples were drawn at random."
        return (
            f"{found} These rows are not a random sample, so this is not the accuracy on the other rows. "
            "Rows that zsc chose are harder than most."
        )


def estimate(task: Task, scores: Scores, left_out: Array, *, chosen: bool) -> Estimate:
    """`task` and `scores` are the learner's, and `left_out` has a row for each example. Doubts are warned of."""
    from scipy.stats import binomtest

    count, labels = left_out.shape
    texts, ids = task.texts[-count:], [*task.ids, task.other or ""][:labels]
    rows, columns = {text: row for row, text in enumerate(texts)}, {label: at for at, label in enumerate(ids)}
    truth = np.zeros((count, len(task.labels) + 1), bool)
    for text, label in task.examples:
        truth[rows[text], columns[label]] = True
    truth[:, -1] = ~truth.any(axis=1)
    right = int(truth[np.arange(count), left_out.argmax(axis=1)].sum())
    low, high = binomtest(right, count).proportion_ci(method="wilson")

    before = scores.probabilities
    warn_of_swaps(task.ids, truth[:, :-1], before[-count:])
    doubtful = doubtful_examples(texts, ids, truth[:, :labels], left_out, before[-count:])
    warn_of_doubts(doubtful, count, count - right)
    looks_random = not chosen and _are_alike(before[-count:], before[:-count])
    return Estimate(right / count, float(low), float(high), count, looks_random, tuple(doubtful))


def with_estimate(model: Model, found: Estimate | None, before: Model | None) -> Model:
    """Keep the figures, without the examples' texts. Those from `before` do not hold for a model that has changed."""
    if model is before:
        return model
    figures = found and {name: value for name, value in found._asdict().items() if name != "doubtful"}
    return replace(model, estimate=figures)


def allowing_for_a_model(found: Estimate, confidences: Array) -> Estimate:
    """`confidences` are the learner's in the other rows. Unlike the examples, those are a fair sample."""
    if len(confidences) < _ROWS_FOR_A_GUESS:
        return found._replace(agreement=found.accuracy)
    guess, margin = float(confidences.mean()), (found.high - found.low) / 2 + _MARGIN_OF_A_GUESS
    low, high = max(guess - margin, 0), min(guess + margin, 1)
    return found._replace(accuracy=guess, low=low, high=high, agreement=found.accuracy, is_guess=True)


def _are_alike(examples: Array, others: Array) -> bool:
    """Whether the earlier stages are as sure of the examples as of the other texts, and give them the same labels."""
    from scipy.stats import chi2_contingency, ks_2samp

    if len(others) < 2:
        return True
    counts = np.array([np.bincount(own.argmax(axis=1), minlength=own.shape[1]) for own in (examples, others)])
    # The test needs a few examples to be expected in each column, so the rare labels share one.
    common = counts.sum(axis=0) * len(examples) / counts.sum() >= 3
    table = np.column_stack([counts[:, common], counts[:, ~common].sum(axis=1)])
    by_label = chi2_contingency(table[:, table.any(axis=0)]).pvalue
    by_sureness = ks_2samp(examples.max(axis=1), others.max(axis=1), method="asymp").pvalue
    return not (by_label < _SIGNIFICANCE or by_sureness < _SIGNIFICANCE)
