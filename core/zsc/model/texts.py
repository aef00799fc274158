"""Taking texts as callers have them, and drawing the sample that a fit sees."""

import hashlib
import heapq
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from zsc.contract.errors import ZscError

T = TypeVar("T")

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def clean_texts(values: Iterable[Any]) -> Iterator[str]:
    return map(clean_text, one_column(values, "texts"))


def one_column(values: Any, what: str) -> Iterable[Any]:
    """The values of a list, a Series or a table of one column. `what` names them in an error."""
    if isinstance(values, str | bytes):
        raise ZscError(f"The {what} are one bare string. Put it in a list: [{values[:30]!r}].")
    shape: tuple[int, ...] = getattr(values, "shape", (0,))
    if len(shape) == 2 and shape[1] == 1:
        return np.asarray(values, dtype=object)[:, 0]
    if isinstance(values, Mapping) or len(shape) != 1 or not isinstance(values, Iterable):
        raise ZscError(f"The {what} are a {type(values).__name__} that is not one column. Give a list or a Series.")
    return values


def normalised(text: str) -> str:
    """The same text, however a keyboard or an editor spelt its accents, spaces, quotes and line ends."""
    if not text.isascii():
        # Half a surrogate pair is legal in Python and JSON, but no tokenizer takes it.
        text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode()).translate(_STRAIGHT_QUOTES)
    return text.replace("\r\n", "\n").strip()


def clean_text(value: Any) -> str:
    """The value as stripped text. None, NaN and the like are the empty text."""
    if hasattr(value, "as_py"):
        # Arrow wraps each value, even a null.
        value = value.as_py()
    if isinstance(value, str):
        return normalised(value)
    if isinstance(value, bytes | Iterable):
        raise ZscError(f"One of the values is a {type(value).__name__}, not a string. Give one string a row.")
    # NaN differs from itself; pandas' NA does not even say whether it does.
    differs = value != value
    missing = value is None or not isinstance(differs, bool | np.bool_) or differs
    return "" if missing else str(value)


def text_digest(text: str, seed: int = 0) -> bytes:
    return hashlib.blake2b(f"{seed}:{text}".encode(errors="replace"), digest_size=12).digest()


def draw_sample(texts: Iterable[str], size: int, seed: int) -> list[str]:
    """The distinct texts with the highest seeded hashes. Neither order nor repeats can bias the draw."""
    heap: list[tuple[bytes, str]] = []
    drawn: set[bytes] = set()
    for text in filter(None, texts):
        digest = text_digest(text, seed)
        if digest in drawn or (len(heap) == size and digest < heap[0][0]):
            continue
        drawn.add(digest)
        heapq.heappush(heap, (digest, text))
        if len(heap) > size:
            drawn.remove(heapq.heappop(heap)[0])
    return [text for _, text in sorted(heap)]


def in_chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk
