"""Finding JSON objects among prose, after a chat model, a browser and an editor have each had their way with them.

Libraries that repair JSON complete a value that was cut off, or run it into the next block. Here it is left out.
"""

import json
import re
from dataclasses import dataclass, field
from typing import TypeAlias

Value: TypeAlias = str | list[str] | None

# The marks that can open a string, and those that can then close it.
_QUOTES = {'"': '"', "“”„«": '“”"»', "'\u2018\u2019": "'\u2019"}
_QUOTE, _COLON, _COMMA = f"[{''.join(_QUOTES)}]", r"\s*+[:\uff1a]\s*+", r"[,\uff0c]"
_STRING = "|".join(rf"[{first}](?:\\.|[^{first}{last}\\\n])*+[{last}]" for first, last in _QUOTES.items())
_BARE = rf"(?:null|None|true|True|false|False|-?\d+(?:\.\d+)?)(?=\s*+(?:{_COMMA}|[\]}}])|[ \t]*\n)"
# A made-up text may have bare quotes and line breaks in it, but it never runs into a fence or another entry.
_LOOSE = "|".join(
    rf"[{first}](?:(?!```|{_COLON}[\[{{]\s*{_QUOTE})(?:\\.|[^\\]))*?[{last}]" for first, last in _QUOTES.items()
)
_ITEM = (
    rf"(?:{_STRING})(?=\s*+(?:{_COMMA}|\]))|{_BARE}"
    rf"|(?:{_LOOSE})(?=\s*+\]|[ \t]*\n|\s*+{_COMMA}(?:\s*+(?:{_QUOTE}|\]|//)|[ \t]*\n))"
)
_GAP = rf"(?:[\s>.…]|{_COMMA}|//.*)*+"
_NEXT_ITEM = re.compile(rf"{_GAP}({_ITEM})")
_TOKEN = re.compile(
    rf"(?<![\w\\])(?P<key>{_STRING}|\w++){_COLON}"
    rf"(?:\{{|(?P<value>{_STRING}|{_BARE})|\[(?P<items>(?>{_GAP}(?:{_ITEM}))*+){_GAP}\])|[{{}}]"
)
# Markdown's own escapes, such as \_ and \[, are not JSON's.
_ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')


@dataclass
class Found:
    """An object, with the key that it stands under. Objects within it are found apart, and are not in `fields`."""

    key: str | None = None
    fields: dict[str, Value] = field(default_factory=dict)
    is_closed: bool = False


def objects_in(text: str) -> list[Found]:
    """The objects in the order in which they begin. The first has the pairs that stand outside any braces."""
    found = [Found(is_closed=True)]
    within = found.copy()
    for token in _TOKEN.finditer(_ESCAPE.sub(lambda escape: escape[1] or "", "\n".join(text.splitlines()))):
        key = token["key"] and _read(token["key"])
        if key and token["key"] == key and not within[1:] and token[0][-1] != "{":
            # A bare word with a colon, outside any braces, is prose.
            continue
        if token["value"]:
            within[-1].fields[key] = None if token["value"] in ("null", "None") else _read(token["value"])
        elif token["items"] is not None:
            items = _NEXT_ITEM.findall(f"{token['items']}]")
            within[-1].fields[key] = [_read(item) for item in items if item not in ("null", "None")]
        elif token[0] != "}":
            within.append(Found(key))
            found.append(within[-1])
        elif within[1:]:
            within.pop().is_closed = True
    return found


def _read(written: str) -> str:
    if not re.match(_QUOTE, written):
        return written
    escaped = re.sub(r'(\\.)|"', lambda found: found[1] or r"\"", written[1:-1])
    return str(json.loads(f'"{escaped}"', strict=False))
