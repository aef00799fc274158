"""The labels as a person is shown them, and the way back from what they type."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import zsc


def with_catch_all(task: zsc.Task) -> list[zsc.Label]:
    catch_all = [] if task.other is None else [zsc.Label(task.other, description="fits none of the other classes")]
    return [*task.labels, *catch_all]


def key_of(spelling: str) -> str:
    """What two spellings of one label have in common."""
    return " ".join(unicodedata.normalize("NFKC", spelling).casefold().replace("_", " ").split())


def other_names(label: zsc.Label) -> list[str]:
    return [name for name in label.names if key_of(name) != key_of(label.id)]


class Spellings:
    """Finds a label by its id in any letter case, or by a name that no other label has."""

    def __init__(self, labels: Sequence[zsc.Label]) -> None:
        self._ids = {label.id for label in labels}
        self.by_key: dict[str, str] = {}
        names = [(key, label.id) for label in labels for key in set(map(key_of, label.names))]
        for pairs in names, [(key_of(label.id), label.id) for label in labels]:
            owners = Counter(key for key, _ in pairs)
            self.by_key |= {key: label for key, label in pairs if owners[key] == 1}

    def find(self, text: str) -> str | None:
        if text in self._ids:
            return text
        return self.by_key.get(key_of(text)) or self.by_key.get(key_of(text.strip().strip("\"'`*.")))
