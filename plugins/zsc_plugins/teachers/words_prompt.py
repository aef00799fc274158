"""What the source `chat-words` asks, as a job for a server."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import zsc
from zsc_plugins.teachers.client.replies import Reply
from zsc_plugins.teachers.client.request import Prompt, object_of


class Written(NamedTuple):
    """What the model wrote for one label."""

    words: list[str]
    texts: list[str]


class Commission:
    """The instructions show all the labels, and are the same in every request."""

    nothing = Written([], [])

    def __init__(self, labels: Sequence[zsc.Label], about: str, words: int, texts: int) -> None:
        self.labels, self._words, self._texts = labels, words, texts
        self.prompts = zsc.ChatPrompts(zsc.Task(labels, (), about=about))
        self.instructions = self.blank().instructions

    def prompt(self, batch: list[str]) -> Prompt:
        def strings(count: int) -> dict[str, Any]:
            return {"type": "array", "items": {"type": "string"}, "minItems": count, "maxItems": count}

        entry = object_of({"words": strings(self._words), "texts": strings(self._texts)})
        schema = object_of(dict.fromkeys(batch or ["example"], entry))
        return Prompt(*self.prompts.for_knowledge(batch, self._words, self._texts), schema)

    def blank(self) -> Prompt:
        return self.prompt([])

    def read(self, reply: Reply, batch: list[str]) -> dict[int, Written | None]:
        """Only for the labels that got both words and texts. A reply for one label need not name it."""
        return {
            batch.index(label): Written(list(entry.words[: self._words]), list(entry.texts[: self._texts]))
            for entry in self.prompts.written_in(reply.conclusion)
            if (label := entry.id or (batch[0] if len(batch) == 1 else "")) in batch and entry.words and entry.texts
        }
