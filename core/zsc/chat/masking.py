"""Hiding from a chat model what would identify a person."""

import regex

# Scripts without spaces are left out, or an address would take its whole sentence with it.
_LETTER = r"\p{Latin}\p{Cyrillic}\p{Greek}\d_\-"
_ADDRESS = regex.compile(rf"(?<![{_LETTER}.%+'])[{_LETTER}.%+']++@[{_LETTER}]+(?:\.[{_LETTER}]+)*")
_DATE = r"(?:(?:19|20)\d\d[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d)(?![-./]?\d)"
_NUMBER = regex.compile(rf"(?P<date>{_DATE})|[+(]{{0,2}}\d++(?:(?:\.|[\p{{Zs}}\p{{Pd}}()/]{{1,3}})\d++)*")
_LONG = regex.compile(r"\d{6}|(?:\d\D*){7}")


def masked(text: str) -> str:
    """The text without its e-mail addresses, telephone numbers and other long numbers. Dates and prices stay."""
    text = _ADDRESS.sub("[e-mail]", text)
    return _NUMBER.sub(lambda found: "[number]" if _LONG.search(found[0]) and not found["date"] else found[0], text)
