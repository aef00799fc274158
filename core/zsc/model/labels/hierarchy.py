"""Labels that are written `Parent > Child`."""

import re
from collections.abc import Iterable
from functools import lru_cache

# "Wait >5 min" and "size >= 2" have no parent.
_LEVEL = re.compile(r"\s*(?:-?>+(?!=|\d)|\u203a|\u00bb)\s*")


@lru_cache(maxsize=1 << 14)
def ancestors_of(label: str) -> tuple[str, ...]:
    """`A` and `A > B` for the label `A > B > C`."""
    levels = list(filter(None, _LEVEL.split(label.strip())[:-1]))
    return tuple(" > ".join(levels[: depth + 1]) for depth in range(len(levels)))


def parent_of(label: str) -> str:
    """All but the last level. A label that has only one is its own parent."""
    return (label, *ancestors_of(label))[-1]


def child_of(label: str) -> str:
    return _LEVEL.split(label.strip())[-1] or label


def families(labels: Iterable[str]) -> dict[str, list[str]]:
    """Each parent's labels, in the order given."""
    found: dict[str, list[str]] = {}
    for label in labels:
        found.setdefault(parent_of(label), []).append(label)
    return found


def has_levels(labels: Iterable[str]) -> bool:
    return any(map(ancestors_of, labels))
