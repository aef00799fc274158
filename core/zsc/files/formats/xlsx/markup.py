"""The XML of a workbook's parts, parsed and written again with its prefixes as they are.

Excel lists prefixes by name inside attribute values, so a library that renames them would damage the file.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from xml.sax.saxutils import escape

_CHUNK_BYTES = 2**16
# A parser would turn these into spaces or line feeds.
_IN_TEXT = {"\r": "&#13;"}
_IN_ATTRIBUTE = _IN_TEXT | {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"}
# Excel spells what XML cannot hold as _x000D_, and guards a text that looks so by spelling its underscore _x005F_.
_SPELT = re.compile("_x([0-9A-Fa-f]{4})_")
_TO_SPELL = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class Streamed:
    """A part whose one long list, such as a sheet's rows, is given out and forgotten item by item."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, builder = stream, TreeBuilder()
        # Inside an element of our own, the root can be reached before it is complete.
        self._holder = builder.start("holder", {})
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = builder.start
        self._parser.EndElementHandler = builder.end
        self._parser.CharacterDataHandler = builder.data
        self._parser.StartDoctypeDeclHandler = _refuse_doctype

    @property
    def root(self) -> Element:
        """All that has been parsed so far, less the items that were given out."""
        return self._holder[0]

    def items(self, parent_name: str | None) -> Iterator[Element]:
        """The children of the root's child of this name, or with None, those of the root itself."""
        parent, ended = None, False
        while not ended:
            ended = not self._feed()
            if parent is None and len(self._holder):
                parent = self.root if parent_name is None else child(self.root, parent_name)
            if parent is not None:
                # The last child may still be open.
                complete = parent[:] if ended else parent[:-1]
                del parent[: len(complete)]
                yield from complete

    def whole(self) -> Element:
        while self._feed():
            pass
        return self.root

    def _feed(self) -> bool:
        chunk = self._stream.read(_CHUNK_BYTES)
        self._parser.Parse(chunk, not chunk)
        return bool(chunk)


@lru_cache(maxsize=1024)
def local(name: str) -> str:
    return name.rpartition(":")[2]


def children(element: Element | None, name: str) -> list[Element]:
    return [] if element is None else [item for item in element if local(item.tag) == name]


def child(element: Element | None, name: str) -> Element | None:
    return next(iter(children(element, name)), None)


def element_like(relative: Element, name: str, /, **attributes: str) -> Element:
    """A new element with the prefix that its relative has."""
    return Element(relative.tag.removesuffix(local(relative.tag)) + name, attributes)


def relation_id(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith(":id")), "")


def serialised(element: Element) -> str:
    """Workbooks never mix text and elements, so what follows an element is only indentation."""
    attributes = "".join([f' {name}="{escape(value, _IN_ATTRIBUTE)}"' for name, value in element.items()])
    inner = "".join(map(serialised, element)) if len(element) else escape(element.text or "", _IN_TEXT)
    return f"<{element.tag}{attributes}>{inner}</{element.tag}>" if inner else f"<{element.tag}{attributes}/>"


def string_in(element: Element) -> str:
    """The text of a shared or inline string, which may come in runs. A reading aid for Japanese is no part of it."""
    pieces = (piece for item in element for piece in (item if local(item.tag) == "r" else [item]))
    return "".join([decoded(piece.text or "") for piece in pieces if local(piece.tag) == "t"])


def decoded(text: str) -> str:
    if "_x" not in text:
        return text
    # The two halves of an emoji are spelt one by one.
    halves = _SPELT.sub(lambda match: chr(int(match[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def encoded(text: str) -> str:
    return _TO_SPELL.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _refuse_doctype(*_: object) -> None:
    raise ValueError("no part of a workbook declares a document type")
