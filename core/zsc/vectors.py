"""Encoding each text once: vectors are looked for in the call's memory, then on disk."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import metadata
from typing import TYPE_CHECKING

import numpy as np

from zsc.console import progress
from zsc.registry import DISTRIBUTION
from zsc.runtime import current
from zsc.task import Array
from zsc.vector_cache import VectorCache

if TYPE_CHECKING:
    from zsc.guards import Guard

# A chunk is some seconds of work: what a kill can lose, and one step of the progress bar.
_CHUNK_CHARACTERS = 60_000
_CHARACTERS_READ = 1_000


def encode_once(encoder: "Guard", texts: Sequence[str], compute: Callable[[list[str]], Array]) -> Array:
    if len(texts) == 0:
        return encode_once(encoder, ["a"], compute)[:0]
    runtime = current()
    known = runtime.vectors.setdefault(encoder, {})
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    if missing:
        signature = _signature(encoder) if runtime.cache else None
        disk = VectorCache(signature) if signature else None
        if disk:
            known.update(disk.get(missing))
        if new := sorted((text for text in missing if text not in known), key=len):
            with progress(f"Encoding with {encoder.name}", sum(map(_cost, new))) as advance:
                for chunk in _chunks(new):
                    vectors = compute(chunk)
                    known.update(zip(chunk, vectors, strict=True))
                    if disk:
                        disk.put(chunk, vectors)
                    advance(sum(map(_cost, chunk)))
    return np.stack([known[text] for text in texts])


def _signature(encoder: "Guard") -> str | None:
    """All that the vectors depend on; None if the encoder does not say."""
    info, part_class = encoder.info(), type(encoder.part)
    held = [_signature(part) for part in encoder.held]
    if info is None or None in held:
        return None
    # The options `revision` and `precision` only ask; `info` has what came of them.
    options = {name: value for name, value in encoder.table.items() if name not in ("use", "revision", "precision")}
    described = [_version(), part_class.__module__, part_class.__qualname__, info, options, held]
    return json.dumps(described, sort_keys=True, default=repr)


@cache
def _version() -> str:
    return metadata.version(DISTRIBUTION)


def _cost(text: str) -> int:
    return 20 + min(len(text), _CHARACTERS_READ)


def _chunks(texts: list[str]) -> Iterator[list[str]]:
    start = cost = 0
    for end, text in enumerate(texts, 1):
        cost += _cost(text)
        if cost >= _CHUNK_CHARACTERS or end == len(texts):
            yield texts[start:end]
            start, cost = end, 0
