"""The groups that a column's values make: one for each value, or for each month if they are dates."""

import re
from collections import Counter
from collections.abc import Sequence

from zsc.analysis.estimates.dates import months_of
from zsc.contract.errors import Remedy, ZscError
from zsc.model.labels.checking import label_key

BLANK = "(blank)"
MOST_GROUPS = 200
_NUMBER = re.compile(r"(\d+)")


def grouped(values: Sequence[str], heading: str) -> dict[str, list[int]]:
    """The positions in each group, with the groups in their natural order."""
    counts = Counter(filter(None, values))
    # Values that differ only in case take the commonest spelling.
    spellings = {label_key(value): value for value, _ in reversed(counts.most_common())}
    names = {value: spellings[label_key(value)] for value in counts} | months_of(counts, heading)
    groups: dict[str, list[int]] = {}
    for position, value in enumerate(values):
        groups.setdefault(names.get(value, BLANK), []).append(position)
    if len(groups) > MOST_GROUPS:
        raise ZscError(
            f"The column makes {len(groups):,} groups, and the limit is {MOST_GROUPS}.",
            Remedy("Give $by a column with fewer values, or one of dates such as 2025-03-31.", by=...),
        )
    return {name: groups[name] for name in sorted(groups, key=_natural)}


def _natural(name: str) -> tuple[bool, list[str]]:
    return name == BLANK, [piece.zfill(20) if piece.isdigit() else piece for piece in _NUMBER.split(name.casefold())]
