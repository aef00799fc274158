"""Choosing the pieces of a text that are scored, from the splitter's passages."""

from collections.abc import Sequence
from typing import NamedTuple

import zsc
from zsc_plugins.standard.sentences import sentences_of, size


class Pieces(NamedTuple):
    """A model stores these rules, so that it reads as it did when it was fitted."""

    most: int = 8
    words_to_halve: int = 10
    # These join two subjects within one clause, as in a headline.
    hinges: str = "after amid despite also"
    # In a longer text, a subject that matters gets a sentence of its own.
    clauses_up_to_bytes: int = 300

    def of(self, text: str, passages: Sequence[zsc.Passage]) -> list[str]:
        """At most a few pieces. A text that cannot be cut has none."""
        pieces = [one.text for one in passages]
        if size(text) > self.clauses_up_to_bytes and len(sentences := sentences_of(text, passages)) > 1:
            pieces = sentences
        if len(pieces) == 1:
            pieces = self._halves(text.split())
        while len(pieces) > 4 * self.most:
            pieces = [" ".join(pieces[at : at + 2]) for at in range(0, len(pieces), 2)]
        while len(pieces) > self.most:
            at = min(range(len(pieces) - 1), key=lambda at: len(pieces[at]) + len(pieces[at + 1]))
            pieces[at : at + 2] = [f"{pieces[at]} {pieces[at + 1]}"]
        return pieces if len(pieces) > 1 else []

    def _halves(self, words: Sequence[str]) -> list[str]:
        if hinge := next((at for at in range(2, len(words) - 2) if words[at].lower() in self.hinges.split()), None):
            return [" ".join(words[:hinge]), " ".join(words[hinge + 1 :])]
        half = len(words) // 2
        return [" ".join(words[:half]), " ".join(words[half:])] if len(words) >= self.words_to_halve else []
