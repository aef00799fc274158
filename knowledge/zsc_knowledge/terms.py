"""The plain form in which terms are compared."""

import unicodedata


def plain(term: str) -> str:
    """The term in lower case, with composed accents and single spaces between its words."""
    return " ".join(unicodedata.normalize("NFC", term).lower().replace("_", " ").split())
