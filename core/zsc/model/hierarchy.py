"""Labels that are written `Parent > Child`."""

import re
from collections.abc import Iterable

# "Wait >5 min" and "size >= 2" have no parent.
_LEVEL = re.compile(r"\s*(?:-?>+(?!=|\d)|\u203a|\u00bb)\s*")


def parent_of(label: str) -> str:
    """All but the last level. A label that has only one is its own parent."""
    return " > ".join(filter(None, _LEVEL.split(label.strip())[:-1])) or label


def child_of(label: str) -> str:
    return _LEVEL.split(label.strip())[-1] or label


def families(labels: Iterable[str]) -> dict[str, list[str]]:
    """Each parent's labels, in the order given."""
    found: dict[str, list[str]] = {}
    for label in labels:
        found.setdefault(parent_of(label), []).append(label)
    return found


def has_levels(labels: Iterable[str]) -> bool:
    return any(parent_of(label) != label for label in labels)
