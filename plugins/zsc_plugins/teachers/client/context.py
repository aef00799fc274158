"""Noticing that a server has read only a part of a prompt, which Ollama does without a word.

Its count of tokens is then that of its context, or half of it, however long the prompt was. Without the model's
tokenizer a count alone proves nothing, so a doubtful one is compared with the count for a longer prompt of filler.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

# No context is this small, so a lower count is a placeholder, or leaves out what was cached.
_SMALLEST_CONTEXT = 200
# A server keeps a few tokens for itself.
_SLACK = 8
_MOST_CHARACTERS_A_TOKEN = 8


def tokens_in(text: str) -> int:
    """About four characters a token in ASCII, and one in other scripts."""
    in_ascii = len(text.encode("ascii", errors="ignore"))
    return in_ascii // 4 + len(text) - in_ascii


@dataclass
class Context:
    """A server's counts below `safe` are known to be of whole prompts, and `ceiling` to be that of a cut one."""

    safe: float = _SMALLEST_CONTEXT
    ceiling: int | None = None

    def has_cut(self, prompt: str, count: int, count_for: Callable[[int], int]) -> bool:
        """`count_for` sends a prompt with at least so many tokens, and gives its count, or 0 if it is refused."""
        if count < self.safe:
            return False
        if self.ceiling is None and (count < tokens_in(prompt) or _is_round(count)):
            longer = count_for(count * 5 // 2)
            if not longer:
                self.safe = math.inf
            elif longer > 2 * count:
                self.safe = longer / 2 - _SLACK
            else:
                self.ceiling = longer
        if self.ceiling is None:
            return False
        return abs(count - self.ceiling) <= _SLACK or count * _MOST_CHARACTERS_A_TOKEN < len(prompt)


def _is_round(count: int) -> bool:
    """People choose a context such as 4,096 or 5,000."""
    return any((count + _SLACK) % step <= 2 * _SLACK for step in (250, 256))
