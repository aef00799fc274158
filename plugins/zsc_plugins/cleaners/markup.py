"""The `markup` cleaner."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html.entities import html5

from zsc import mail_text
from zsc_plugins.cleaners import release_1_1
from zsc_plugins.cleaners.markup_tags import hidden_words, parsable

_BLOCKS = "address article blockquote br dd div dt footer h1 h2 h3 h4 h5 h6 header hr li ol p pre section table tr ul"
_INLINE = "a b big body center code em font html i o:p s script small span strong style sub sup td th title u"
_TAGS = frozenset(f"{_BLOCKS} {_INLINE}".split())
_TAG = re.compile(r"<(/?)([a-z][a-z0-9:]*)(\s[^<>]*|/)?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_EARLIER_MAIL = "blockquote, .yahoo_quoted"
# Characters for private use stand for the layout, so that all other white space can be collapsed as a browser does.
_BREAK, _QUOTE, _UNQUOTE = "\ue000", "\ue001", "\ue002"
_MOST_ESCAPES = 3


@dataclass(frozen=True)
class Markup:
    """Turns HTML or a raw e-mail into the text that a browser or a mail program would show."""

    legacy: bool = field(default=False, metadata={"earlier": True})
    """Whether to follow the rules of release 1.1, as the models that it saved do."""

    fixed_options = True

    def clean(self, texts: Sequence[str]) -> list[str]:
        return [_plain(text if self.legacy else mail_text(text), self.legacy) for text in texts]


def _plain(text: str, legacy: bool) -> str:
    # An export often escapes what was escaped already.
    for _ in range(_MOST_ESCAPES):
        if _is_html(text) and legacy:
            return _unescaped(_shown(release_1_1.parsable(text)))
        if _is_html(text):
            return _unescaped(_shown(parsable(text)) or hidden_words(text))
        if (unescaped := _unescaped(text)) == text:
            break
        text = unescaped
    return text


def _unescaped(text: str) -> str:
    # Given the whole text, `html.unescape` would also change "this&nothing" and a link's "&copy=1".
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]) if _is_entity(entity[0]) else entity[0], text)


def _is_entity(written: str) -> bool:
    return written[1] == "#" or written[1:] in html5


def _is_html(text: str) -> bool:
    """A text that only mentions a tag, as in "How do I centre a <div>?", is not HTML."""
    opened: set[str] = set()
    for closes, name, attributes in (match.groups("") for match in _TAG.finditer(text)):
        name = name.lower()
        if name == "br" or (name == "img" and "src" in attributes) or (name == "p" and name in opened):
            return True
        if closes and name in opened & _TAGS:
            return True
        if not closes:
            opened.add(name)
    return False


def _shown(text: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    # A ticket is often plain text with a few tags in it, and its line ends then mean what they say.
    keeps_lines = not text.startswith("<")
    page = LexborHTMLParser(text.replace("\n", _BREAK) if keeps_lines and not _tag_spans_lines(text) else text)
    page.strip_tags(["head", "script", "style"], recursive=True)
    for selector, before, after in [
        (", ".join(_BLOCKS.replace(" br ", " ").split()), _BREAK, _BREAK),
        ("br", _BREAK, ""),
        ("td, th", "", " "),
        (_EARLIER_MAIL, _QUOTE, _UNQUOTE),
    ]:
        for node in page.css(selector):
            node.insert_before(before)
            node.insert_after(after)
    lines, depth = [], 0
    for line in (page.body.text() if page.body else "").split(_BREAK):
        depth += line.count(_QUOTE) - line.count(_UNQUOTE)
        words = " ".join(line.replace(_QUOTE, " ").replace(_UNQUOTE, " ").split())
        # Marked as in plain mail, for the cleaner `email`.
        lines.append(f"> {words}" if depth and words else words)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _tag_spans_lines(text: str) -> bool:
    return any("\n" in tag[0] for tag in _TAG.finditer(text))
