"""Warning the user when a fit shows that its answers may be poor."""

from collections.abc import Sequence

import numpy as np

import zsc
from zsc_plugins.standard.calibration.readability import UNREADABLE

_TWIN_COSINE = 0.85
_PAIRS_SHOWN = 3
_UNREADABLE_SHARE = 0.02
# A result is reliable if its mean confidence is this high, and this far above guessing.
_RELIABLE, _ABOVE_GUESSING = 0.6, 0.15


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


def is_unreliable(mean_confidence: float, labels: int) -> bool:
    return mean_confidence < max(_RELIABLE, 1 / labels + _ABOVE_GUESSING)


def warn_if_unreliable(chances: zsc.Array, fits: zsc.Array, task: zsc.Task) -> None:
    guessing = 1 / fits.shape[1]
    if is_unreliable(chances.mean(), fits.shape[1]):
        cause = f"only about {max(chances.mean(), guessing):.0%} of the answers are likely to be right"
    elif fits.any(axis=1).mean() < 0.5:
        cause = f"{1 - fits.any(axis=1).mean():.0%} of the texts seem to fit none of the labels"
    else:
        return
    remedies: list[str | zsc.Remedy] = [zsc.Remedy("Use $teacher or $examples.", teacher="ask", examples=...)]
    if not (task.examples or task.scale or any(label.words or label.texts for label in task.labels)):
        remedies.append("Or say what the names mean, with words of your own.")
        remedies.append(zsc.Remedy("With $knowledge, a chat model writes them.", knowledge="chat-words"))
    zsc.warn(f"The result is unreliable: {cause}. To improve it, label about 200 rows.", *remedies)
