"""Splitting a typed list of classes into names."""

import re

from zsc.contract.errors import Remedy, ZscError

_COMMAS = ",\uff0c\r\n"
# Word processors curl the quotes of a command that is pasted through them.
_QUOTED = r""" "(?P<double>(?:[^"]|"")*+)" | \u201c(?P<curly>[^\u201c\u201d]*)\u201d | '(?P<single>[^']*)' """
# A comma in brackets belongs to the name, as in "billing (refunds, charges)".
_PLAIN = rf"(?P<plain>(?:\(\w[^()\r\n]*\)|[^{_COMMAS}])*+)"
_NAME = re.compile(rf"[^\S\r\n]*+ (?:{_QUOTED}|{_PLAIN}) [^\S\r\n]*+ (?:[{_COMMAS}]|\Z)", re.VERBOSE)
_STRAY_QUOTE = re.compile(r'"[^"]*|\u201c[^\u201d]*|\[\s*["\'].*|\[[^\]]*')


def names_in_list(text: str) -> list[str]:
    names = []
    for found in _NAME.finditer(text):
        if found["plain"] and _STRAY_QUOTE.fullmatch(found["plain"]):
            raise ZscError(
                f"The name {found['plain']!r} in the list of classes has a stray quote or bracket. Write the names "
                "with commas between them, and quote only one that has a comma.",
                Remedy("An example is $labels.", labels='"arts, culture",sports'),
            )
        names.append((found["double"] or "").replace('""', '"') or found["curly"] or found["single"] or found["plain"])
    return [name.strip() for name in names if name and name.strip()]
