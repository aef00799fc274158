"""Names that SPSS accepts for its variables."""

import re
from collections.abc import Sequence
from itertools import chain, count

_RESERVED = frozenset("all and by eq ge gt le lt ne not or to with".split())  # noqa: SIM905
_VALID = re.compile(r"[^\W\d_]([\w.@#$]*[\w@#$])?")
_MOST_BYTES, _STEM_BYTES = 64, 34
# zsc knows its own columns by these endings.
_PARTS = re.compile(r"(.+?)((?:_predicted)?(?:_confidence|_sentiment)?(?:_c?\d{1,5}|_parent)?)", re.DOTALL)


def variable_names(columns: Sequence[str], own: int) -> list[str]:
    """Each of the first `own` columns keeps its name if it can. Names with the same stem keep the same stem."""
    kept = {name.casefold(): at for at, name in reversed(list(enumerate(columns[:own]))) if _is_valid(name)}
    names, taken, numbers = [], set(kept), dict[str, str]()
    for at, column in enumerate(columns):
        if kept.get(column.casefold()) == at:
            names.append(column)
            continue
        stem, ending = found.groups() if (found := _PARTS.fullmatch(column)) else ("", "")
        short = cut(re.sub(r"[^\w.]+", "_", stem).strip("_."), _STEM_BYTES).rstrip("_.")
        short = short if _is_valid(short) else f"v_{short}".rstrip("_")
        tried = chain([numbers.get(stem, "")], (f"_{number}" for number in count(2)))
        numbers[stem] = next(one for one in tried if f"{short}{one}{ending}".casefold() not in taken)
        names.append(f"{short}{numbers[stem]}{ending}")
        taken.add(names[-1].casefold())
    return names


def cut(text: str, size: int) -> str:
    """SPSS's limits are in bytes."""
    return text.encode()[:size].decode(errors="ignore")


def _is_valid(name: str) -> bool:
    return bool(_VALID.fullmatch(name)) and len(name.encode()) <= _MOST_BYTES and name.casefold() not in _RESERVED
