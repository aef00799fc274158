"""`zsc.next_step`: which of the ways to a better result would help most."""

from typing import Literal, NamedTuple

from zsc.analysis.summary import Summary
from zsc.model.labeller import Labeller, model_of

# Below this mean confidence the names say too little, and rows are better chosen once that is mended.
_POOR = 0.6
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
    only_names = all(word.source in ("name", "description") for own in words.values() for word in own)
    only_names &= not (model.had_texts or model.scale or any(label.texts for label in model.labels))
    estimate, confidence = classifier.estimate_, summary.confidence
    is_good = estimate is not None and examples >= 50 and (estimate.low >= 0.85 or confidence >= _GOOD)

    if summary.rows <= _FEW_ROWS or is_good or examples >= min(5 * enough, summary.rows / 2):
        rows = min(_CHECKED_ROWS, summary.rows)
        return NextStep("check", rows, f"To measure the accuracy and correct the shares, check {rows:,} random rows")
    if only_names and not examples and (confidence < _POOR or enough > _USUAL_ANSWERS):
        return NextStep("knowledge", 0, "The names alone say little, so let a chat model say what they mean")
    rows = max(enough - examples, examples)
    rows = min(rows, summary.rows // 2)
    more = " more" if examples else ""
    return NextStep("answers", rows, f"Labels for {rows:,}{more} rows, from you or a chat model, would help most")
