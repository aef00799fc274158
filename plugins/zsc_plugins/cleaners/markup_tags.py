"""Telling the tags that lay a text out from those that are its writer's own words."""

import re
from collections import Counter, defaultdict

_TAG = r"""<(?P<closes>/?)(?P<name>[a-z][\w:-]*+)(?P<attributes>[\s/](?:="[^"<]*"|[^<>])*+)?>"""
_BRACKET = re.compile(rf"{_TAG}|(?P<declaration><(?:!doctype|!\[if|!\[endif|\?xml)[^<>]*>)|<", re.IGNORECASE)
# A browser shows nothing of what these hold, or shows the tags in it.
_HIDING = {"head", "script", "style", "template", "title"}
_SWALLOWING = {*_HIDING, "frameset", "iframe", "noembed", "noframes", "plaintext", "textarea", "xmp"}
_NEED_NO_END = {"body", "br", "dd", "dt", "hr", "html", "li", "p", "tbody", "td", "th", "tr", "wbr"}
_STYLES = {"b", "blockquote", "center", "div", "em", "font", "i", "ol", "pre", "span", "strong", "table", "u", "ul"}
# The parser's time grows with the square of the depth.
_DEEPEST = 200
_CALLED_A_TAG = re.compile(r" (?:tag|element)s?\b")
_HIDDEN_WORDS = re.compile(r'<title>([^<]+)|\salt="([^"<>]+)"|^<script>([^<]+)', re.IGNORECASE)


def parsable(text: str) -> str:
    """The HTML with the writer's own brackets escaped, and with nothing in it that would hide the rest."""
    text = _without_comments(text).replace("<![CDATA[", "").replace("]]>", "")
    partners = _partners(text)
    depths: Counter[str] = Counter()

    def written(tag: re.Match[str]) -> str:
        if tag["declaration"]:
            return ""
        opening = partners.get(tag.start(), tag) if tag["closes"] else tag
        if not tag["name"] or _is_a_word(opening, is_paired=tag.start() in partners):
            return tag[0].replace("<", "&lt;")
        name = tag["name"].lower()
        if name in _SWALLOWING and tag.start() not in partners:
            return ""
        depths[name] += -1 if tag["closes"] else 1
        if depths[name] + bool(tag["closes"]) > _DEEPEST and name not in _NEED_NO_END:
            return " "
        # Attributes go, since one with an open quotation mark would take in the text that follows.
        quoted = ' class="yahoo_quoted"' if "yahoo_quoted" in tag[0] else ""
        # Below a mail's subject a title is not in the head any more, and would be shown.
        return f"<{tag['closes']}{'style' if name == 'title' else name}{quoted}>"

    # Mail programs put each line in a div, and a browser leaves no gap between those.
    return _BRACKET.sub(written, text).replace("</div><div>", "<br>")


def hidden_words(text: str) -> str:
    """What HTML says that shows no text: its title, the descriptions of its pictures, or a script that is all of it."""
    return " ".join(word for found in _HIDDEN_WORDS.findall(text) for word in "".join(found).split())


def _without_comments(text: str) -> str:
    """A comment that never ends is none."""
    closed, end, rest = text.rpartition("-->")
    return re.sub(r"<!(?=--).*?-->", "", closed + end, flags=re.DOTALL) + rest


def _partners(text: str) -> dict[int, re.Match[str]]:
    """The other tag of each pair, by the place of the one."""
    partners: dict[int, re.Match[str]] = {}
    opened: dict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in _BRACKET.finditer(text):
        if not tag["name"] or tag[0].endswith("/>"):
            continue
        waiting = opened[tag["name"].lower()]
        if not tag["closes"]:
            waiting.append(tag)
        elif waiting:
            opening = waiting.pop()
            partners |= {tag.start(): opening, opening.start(): tag}
    return partners


def _is_a_word(tag: re.Match[str], *, is_paired: bool) -> bool:
    name, before = tag["name"].lower(), tag.string[max(tag.start() - 2, 0) : tag.start()]
    in_a_sentence = before.endswith(" ") and (before[0].isalnum() or before[0] in ",:")
    if in_a_sentence and _CALLED_A_TAG.match(tag.string, tag.end()):
        return True
    if is_paired:
        return in_a_sentence and name in _HIDING
    if "=" in tag[0]:
        return in_a_sentence and name in _SWALLOWING
    has_words = bool((tag["attributes"] or "").strip("/ \n"))
    if name in _NEED_NO_END:
        return has_words
    # These are what is left of HTML that was cut short, or of an element with nothing in it.
    if name in _STYLES or name == "head" or tag["closes"] or tag[0].endswith("/>"):
        return in_a_sentence or has_words
    return True
