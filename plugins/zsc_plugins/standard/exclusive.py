"""The `exclusive` refiner."""

from collections import Counter
from dataclasses import dataclass

import zsc


@dataclass(frozen=True)
class Exclusive:
    """Drops an added word if more than one label has it, in upper or lower case."""

    def refine(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.Verbalizer:
        owners = Counter(text for own in words.values() for text in {word.text.casefold() for word in own})
        return {
            # A label with no words could never be predicted, so its best word stays even when shared.
            label: [word for word in own if word.is_own or owners[word.text.casefold()] == 1] or own[:1]
            for label, own in words.items()
        }
