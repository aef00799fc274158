"""Cutting a text into sentences and clauses."""

import re

_MOST_PIECES = 8
# The models read no more of a whole text either.
_MOST_CHARACTERS = 1600
_FEWEST_WORDS, _SHORT_CLAUSE = 2, 4
_WORDS_TO_HALVE = 10
_SENTENCE_END = re.compile(
    r"(?<=[.!?;])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)\s+|(?<=[\u3002\uff01\uff1f])|\n\s*\n|\n(?=[-*\u2022A-Z])"
)
_JOINING_WORD = re.compile(
    r",? (?:and also|and|but|while|whereas|after|because|although|though|also|plus|amid|despite|as well as"
    r"|und|aber|pero|y|mais|et) ",
    re.IGNORECASE,
)
_CLAUSES_UP_TO_WORDS = 25


def pieces_of(text: str) -> list[str]:
    """At most a few pieces. A text that cannot be cut has none."""
    if len(text) > _MOST_CHARACTERS:
        text = f"{text[: _MOST_CHARACTERS // 2]}\n\n{text[-_MOST_CHARACTERS // 2 :]}"
    pieces = _joined_if_short(_SENTENCE_END.split(text))
    # In a longer text, a subject that matters gets a sentence of its own.
    is_one_sentence = len(pieces) == 1
    if is_one_sentence or _words(text) <= _CLAUSES_UP_TO_WORDS:
        pieces = [clause for sentence in pieces for clause in _joined_if_short(_JOINING_WORD.split(sentence))]
    if is_one_sentence and len(pieces) > 1 and _FEWEST_WORDS < len(pieces[0].split()) <= _SHORT_CLAUSE:
        # A sentence's first word usually belongs to all of its clauses, and in a short one it drowns the rest.
        pieces.append(pieces[0].split(maxsplit=1)[1])
    if len(pieces) == 1 and len(words := text.split()) >= _WORDS_TO_HALVE:
        pieces = [" ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])]
    while len(pieces) > _MOST_PIECES:
        at = min(range(len(pieces) - 1), key=lambda at: len(pieces[at]) + len(pieces[at + 1]))
        pieces[at : at + 2] = [f"{pieces[at]} {pieces[at + 1]}"]
    return pieces if len(pieces) > 1 else []


def _joined_if_short(parts: list[str]) -> list[str]:
    pieces: list[str] = []
    for part in filter(None, map(str.strip, parts)):
        if pieces and min(_words(part), _words(pieces[-1])) < _FEWEST_WORDS:
            pieces[-1] += f" {part}"
        else:
            pieces.append(part)
    return pieces


def _words(text: str) -> int:
    # Chinese and Japanese have no spaces, and about two characters a word.
    return len(text.split()) + sum(letter >= "\u3040" for letter in text) // 2
