"""Which texts a spreadsheet could run if it found them in a CSV file."""

import re

_SIGN = re.compile(r"\s*([=+\-@])\s*\S")
_CALL = re.compile(r"[^\W\d][\d.]*\(")
# A space may stand before the bracket, but so it does in a sentence, which seldom has a formula's arguments there.
_SPACED_BRACKET = re.compile(r"[^\W\d][\d.]*\s+\(")
_SPACED_CALL_ON_NUMBERS = re.compile(r"[^\W\d][\d.]*\s+\([\d.,; ]*\)")
_CELL_OR_COLUMNS = r"\$?[a-z]{1,3}\$?\d+|\$?[a-z]{1,3}:\$?[a-z]{1,3}|r\d+c\d+"
# It stands between operators, unlike the Q3 of "- Q3 was slow".
_REFERENCE = re.compile(rf"[-+@*/^&=<>(!]\s*({_CELL_OR_COLUMNS})\s*([-+*/^&=<>%:)]|$)", re.IGNORECASE)
_OTHER_BOOK = re.compile(r"'[!#][$\w]|\]\w*![$\w]")


def has_sign(text: str) -> bool:
    return bool(_SIGN.match(text))


def could_run(text: str) -> bool:
    """After +, - or @, it takes a call, a reference or the bar of a link to another program to do anything."""
    if not (sign := _SIGN.match(text)):
        return False
    if sign[1] == "=" or "|" in text or ('"' in text and _SPACED_BRACKET.search(text)):
        return True
    return any(pattern.search(text) for pattern in (_CALL, _SPACED_CALL_ON_NUMBERS, _REFERENCE, _OTHER_BOOK))
