"""Encoding each text once: vectors are looked for in the session's memory, then on disk."""

from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from zsc.contract.task import Array
from zsc.runtime.console import progress
from zsc.runtime.session import current
from zsc.runtime.vector_cache import VectorCache

# A chunk is a few seconds of work. It is the most that a killed run loses, and one step of the progress bar.
_CHUNK_CHARACTERS = 60_000
_CHARACTERS_READ = 2_000


def encode_once(
    encoder: Hashable, name: str, signature: str | None, texts: Sequence[str], compute: Callable[[list[str]], Array]
) -> Array:
    """Return the texts' vectors, computing only the new ones. They are cached on disk under `signature`, if given."""
    disk = VectorCache(signature) if signature else None
    known = current().results_of(encoder, keep=disk is None)
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    if missing and disk:
        known.update(disk.get(missing))
    if new := sorted((text for text in missing if text not in known), key=len):
        with progress(f"Encoding with {name}", sum(map(_cost, new))) as advance:
            for chunk in _chunks(new):
                vectors = compute(chunk)
                known.update(zip(chunk, vectors, strict=True))
                if disk:
                    disk.put(chunk, vectors)
                advance(sum(map(_cost, chunk)))
    return np.stack([known[text] for text in texts])


def _cost(text: str) -> int:
    return 20 + min(len(text), _CHARACTERS_READ)


def _chunks(texts: list[str]) -> Iterator[list[str]]:
    start = cost = 0
    for end, text in enumerate(texts, 1):
        cost += _cost(text)
        if cost >= _CHUNK_CHARACTERS or end == len(texts):
            yield texts[start:end]
            start, cost = end, 0
