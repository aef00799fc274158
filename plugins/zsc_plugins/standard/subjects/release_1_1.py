"""How saved models of releases 1.0 and 1.1 cut a text into sentences and clauses, which keeps their answers."""

import re
from typing import NamedTuple

_SENTENCE_END = r"(?<=[.!?;])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)\s+|(?<=[\u3002\uff01\uff1f])|\n\s*\n|\n(?=[-*\u2022A-Z])"


class Cutter(NamedTuple):
    """A model stores these rules, so that it cuts as it did when it was fitted."""

    joining_words: str
    most_pieces: int
    most_characters: int
    fewest_words: int
    short_clause: int
    words_to_halve: int
    clauses_up_to_words: int

    def pieces(self, text: str) -> list[str]:
        """At most a few pieces. A text that cannot be cut has none."""
        if len(text) > self.most_characters:
            text = f"{text[: self.most_characters // 2]}\n\n{text[-self.most_characters // 2 :]}"
        pieces = self._split(_SENTENCE_END, text)
        is_one_sentence = len(pieces) == 1
        if is_one_sentence or _words(text) <= self.clauses_up_to_words:
            joint = f"(?i),? (?:{'|'.join(map(re.escape, self.joining_words.split('|')))}) "
            pieces = [clause for sentence in pieces for clause in self._split(joint, sentence)]
        if is_one_sentence and len(pieces) > 1 and self.fewest_words < len(pieces[0].split()) <= self.short_clause:
            # A short first clause is also read without its first word.
            pieces.append(pieces[0].split(maxsplit=1)[1])
        if len(pieces) == 1 and len(words := text.split()) >= self.words_to_halve:
            pieces = [" ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])]
        while len(pieces) > self.most_pieces:
            at = min(range(len(pieces) - 1), key=lambda at: len(pieces[at]) + len(pieces[at + 1]))
            pieces[at : at + 2] = [f"{pieces[at]} {pieces[at + 1]}"]
        return pieces if len(pieces) > 1 else []

    def _split(self, pattern: str, text: str) -> list[str]:
        pieces: list[str] = []
        for part in filter(None, map(str.strip, re.split(pattern, text))):
            if pieces and min(_words(part), _words(pieces[-1])) < self.fewest_words:
                pieces[-1] += f" {part}"
            else:
                pieces.append(part)
        return pieces


def _words(text: str) -> int:
    # Chinese and Japanese have no spaces, and about two characters a word.
    return len(text.split()) + sum(letter >= "\u3040" for letter in text) // 2
