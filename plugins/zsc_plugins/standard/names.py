"""The `names` expander."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Annotated

from annotated_types import Ge

import zsc

_LABELS_SHOWN = 5


@dataclass(frozen=True)
class Names:
    """Gives each label the names, description and words that you wrote, and adds terms related to its names."""

    knowledge: zsc.KnowledgeSource | None = None
    """The knowledge source that finds related terms. If it is none, a label has only what you wrote."""
    limit: Annotated[int, Ge(0)] = 50
    """The most related terms to add to one label. They are shared evenly among its names."""

    def expand(self, task: zsc.Task) -> zsc.Verbalizer:
        related = self._related(task)
        return {label.id: _own_words(label) + self._best_of_each_name(label, related) for label in task.labels}

    def _related(self, task: zsc.Task) -> Mapping[str, Sequence[zsc.Word]]:
        if self.knowledge is None or not self.limit:
            return {}
        labels, look_up = task.labels, self.knowledge.related
        if isinstance(self.knowledge, zsc.ReadsTexts):
            look_up = partial(self.knowledge.related_in, task.texts)
        names = list(dict.fromkeys(name for label in labels for name in label.names))
        related = dict(look_up(names, self.limit))
        # A glossary knows 'PayPal' as it is typed, and not as the words 'pay pal'.
        typed = {
            name: label.id
            for label in labels
            for name in label.names
            if not related.get(name) and name != label.id and _letters(name) == _letters(label.id)
        }
        as_typed = look_up(list(typed.values()), self.limit) if typed else {}
        related |= {name: as_typed.get(term, ()) for name, term in typed.items()}

        if unknown := [repr(label.id) for label in labels if not any([*label.words, *map(related.get, label.names)])]:
            more = ", ..." if len(unknown) > _LABELS_SHOWN else "."
            zsc.notice(f"The knowledge source has no terms for the names of {', '.join(unknown[:_LABELS_SHOWN])}{more}")
        return related

    def _best_of_each_name(self, label: zsc.Label, related: Mapping[str, Sequence[zsc.Word]]) -> list[zsc.Word]:
        each = max(1, self.limit // len(label.names))
        # The names take turns, so that cutting the list short later is fair to each of them.
        turns = zip_longest(*(related.get(name, ())[:each] for name in label.names))
        return [word for turn in turns for word in turn if word is not None][: self.limit]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _own_words(label: zsc.Label) -> list[zsc.Word]:
    words = [zsc.Word(name, 1.0, "name") for name in label.names]
    if label.description.strip():
        words.append(zsc.Word(label.description.strip(), 1.0, "description"))
    return words + [zsc.Word(word, 1.0, "label") for word in label.words]
