"""Warning the user when a fit shows that its answers may be poor."""

from collections.abc import Sequence

import numpy as np

import zsc
from zsc_plugins.standard.calibration.readability import UNREADABLE

_TWIN_COSINE = 0.85
_PAIRS_SHOWN = 3
_UNREADABLE_SHARE = 0.02
# Labels are a guess unless their mean confidence is this high, and this far above drawing lots.
_RELIABLE, _ABOVE_LOTS = 0.6, 0.15
# They are one too if the second voice gives fewer of them itself.
_AGREED = 0.75


def warn_of_twins(encoder: zsc.Encoder, task: zsc.Task) -> None:
    """Warn of labels whose words mean nearly the same to the model, unless both labels have examples."""
    wordings = [[*label.names, *label.words, *filter(None, [label.description])] for label in task.labels]
    vectors = encoder.encode([text for wording in wordings for text in wording])
    vectors = vectors - encoder.encode(zsc.background_texts()).mean(axis=0)
    means = zsc.unit_length(np.add.reduceat(vectors, np.cumsum([0, *map(len, wordings[:-1])])))
    shown, ids = {example.label for example in task.examples} | {one.id for one in task.labels if one.texts}, task.ids
    pairs = []
    for row, label in enumerate(ids[:-1]):
        cosines = means[row + 1 :] @ means[row]
        twin = ids[row + 1 + int(cosines.argmax())]
        if cosines.max() >= _TWIN_COSINE and not {label, twin} <= shown:
            pairs.append((cosines.max(), f"{label!r} from {twin!r}"))
    if pairs:
        listed = ", ".join(pair for _, pair in sorted(pairs, reverse=True)[:_PAIRS_SHOWN])
        more = f" and {len(pairs) - _PAIRS_SHOWN} more pairs" if len(pairs) > _PAIRS_SHOWN else ""
        zsc.warn(
            f"The model can hardly tell {listed}{more}. Merge them, or add a description to each.",
            zsc.Remedy("Or give each some $examples.", examples=...),
        )


def warn_of_unreadable(texts: Sequence[str], unreadability: zsc.Array, english_only: bool) -> None:
    unreadable = unreadability > UNREADABLE
    if unreadable.mean() >= _UNREADABLE_SHARE:
        worst = " ".join(texts[int(unreadability.argmax())][:60].split())
        fix = zsc.Remedy("If they are not in English, use $pipeline.", pipeline="multilingual")
        zsc.warn(
            f"The model cannot read {unreadable.mean():.0%} of the texts, such as {worst!r}, "
            "so they get low confidence.",
            fix if english_only else "Are they gibberish?",
        )


def warn_of_a_guess(chances: zsc.Array, fits: zsc.Array, task: zsc.Task, agreement: float | None = None) -> None:
    # The second voice sees only the names, so it may well disagree with those who know more.
    only_names = not (task.examples or any(label.words or label.texts or label.description for label in task.labels))
    if chances.mean() < max(_RELIABLE, 1 / fits.shape[1] + _ABOVE_LOTS):
        cause = f"only about {max(chances.mean(), 1 / fits.shape[1]):.0%} of them are likely to be right"
    elif only_names and agreement is not None and agreement < _AGREED:
        cause = f"the models disagree on {1 - agreement:.0%} of them"
    elif fits.any(axis=1).mean() < 0.5:
        cause = f"{1 - fits.any(axis=1).mean():.0%} of the texts seem to fit none of the classes"
    else:
        return
    remedy = zsc.Remedy("To mend them, let any chat describe the classes: $knowledge_prompts", knowledge_prompts=...)
    if task.examples or all(label.texts for label in task.labels):
        remedy = zsc.Remedy("To mend them, let any chat label some rows: $answer_prompts", answer_prompts=...)
    zsc.warn(f"These labels are a guess: {cause}.", remedy)
