"""Finding the label that is nearest to a word."""

from collections.abc import Sequence

import zsc

_WORDS_AT_ONCE = 2048


def nearest_labels(
    words: Sequence[str], labels: Sequence[zsc.Label], encoder: zsc.Encoder
) -> dict[str, tuple[str, float]]:
    """Map each word to the id of the label with the nearest name, and to its cosine with that name."""
    owners = [label.id for label in labels for _ in label.names]
    names = zsc.unit_length(encoder.encode([name for label in labels for name in label.names]))
    vectors, nearest = zsc.unit_length(encoder.encode(words)), {}
    for start in range(0, len(words), _WORDS_AT_ONCE):
        some = slice(start, start + _WORDS_AT_ONCE)
        for word, cosines in zip(words[some], vectors[some] @ names.T, strict=True):
            nearest[word] = owners[cosines.argmax()], float(cosines.max())
    return nearest
