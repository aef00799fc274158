"""`zsc.next_step`: which of the ways to a better result would help most."""

from typing import Literal, NamedTuple

from zsc.analysis.summary import Summary
from zsc.model.labeller import Labeller, model_of
from zsc.runtime.console import counted

_GOOD = 0.9
_USUAL_ANSWERS, _ANSWERS_A_LABEL, _CHECKED_ROWS = 200, 5, 150
# A file this small is quicker to read through than to teach.
_FEW_ROWS = 100


class NextStep(NamedTuple):
    """`rows` is how many rows the step asks for, and `reason` is a sentence for the user."""

    rung: Literal["knowledge", "answers", "check"]
    rows: int
    reason: str


def next_step(classifier: Labeller, summary: Summary) -> NextStep:
    """What to do after a run whose predictions have this `summary`: add knowledge, add answers, or check the result."""
    words, model = classifier.words_, model_of(classifier)
    assert model
    examples, enough = len(model.known), max(_USUAL_ANSWERS, _ANSWERS_A_LABEL * len(words))
    bare = [
        label
        for label in model.labels
        if not label.texts and all(word.source in ("name", "description") for word in words[label.id])
    ]
    # A model that goes on cannot take in more knowledge of its classes.
    if bare and not (examples or model.had_texts or classifier._fitted().before):
        return NextStep("knowledge", 0, "Names alone say little, so let any chat describe the classes")

    # A repeated text needs only one label. The fit has counted the different ones, up to its limit.
    texts = min(summary.rows, model.rows) if 0 < model.rows < model.fit_rows else summary.rows
    estimate = classifier.estimate_
    is_good = estimate is not None and examples >= 50 and (estimate.low >= 0.85 or summary.confidence >= _GOOD)
    if texts <= _FEW_ROWS or is_good or examples >= min(5 * enough, texts // 2):
        rows = min(_CHECKED_ROWS, texts)
        reason = f"To measure the accuracy and correct the shares, check {counted(rows, 'random row')}"
        return NextStep("check", rows, reason)
    # A pasted prompt cannot learn as it asks, so two rounds teach more than one of twice the size.
    rows = min(max(enough - examples, examples) if examples else enough // 2, texts // 2)
    more = counted(rows, "more row" if examples else "row")
    return NextStep("answers", rows, f"Labels for {more}, from you or a chat model, would help most")
