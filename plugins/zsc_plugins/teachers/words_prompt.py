"""What the source `chat-words` asks, and how it reads the reply."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import zsc
from zsc_plugins.teachers.classes import Spellings, briefing
from zsc_plugins.teachers.client.replies import Reply
from zsc_plugins.teachers.client.request import Prompt, object_of

_LONGEST_WORD, _LONGEST_TEXT = 80, 1000
# Control codes, and halves of a character that no file can hold.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

_INSTRUCTIONS = """\
A simple classifier must sort texts into the classes below. It has no examples, and will learn from what you write.

{briefing}

The user's message lists the classes to write for now. First work out, from all the classes together, what kind of \
texts these are and what sets each class apart from its nearest neighbours. Then write, for each listed class:

- "words": {words} words or short phrases that are typical of its texts, and that are not typical of any other class.
- "texts": {texts} made-up texts that belong to this class and to no other. Make them read like real texts of this \
kind, in their usual voice and at their usual length, but under 60 words. Vary the subject and the wording. Write \
instances of the class, never descriptions of it, and do not lean on its name.

Write in the language that the texts are said to be in, or else in the language of the classes.

Reply with one JSON object and nothing else. Its keys are the listed classes, copied exactly, as in \
{{"...": {{"words": ["..."], "texts": ["..."]}}}}."""


class Written(NamedTuple):
    """What the model wrote for one label."""

    words: list[str]
    texts: list[str]


class Commission:
    """The instructions show all the labels, and are the same in every request."""

    nothing = Written([], [])

    def __init__(self, labels: Sequence[zsc.Label], about: str, words: int, texts: int) -> None:
        self.labels, self._words, self._texts = labels, words, texts
        self._spellings = Spellings(labels)
        self.instructions = _INSTRUCTIONS.format(briefing=briefing(labels, about), words=words, texts=texts)

    def prompt(self, batch: list[str]) -> Prompt:
        return Prompt(self.instructions, {"write for": batch}, self._schema(batch))

    def blank(self) -> Prompt:
        return Prompt(self.instructions, {"write for": []}, self._schema(["example"]))

    def _schema(self, batch: list[str]) -> dict[str, Any]:
        def strings(count: int) -> dict[str, Any]:
            return {"type": "array", "items": {"type": "string"}, "minItems": count, "maxItems": count}

        return object_of(
            dict.fromkeys(batch, object_of({"words": strings(self._words), "texts": strings(self._texts)}))
        )

    def read(self, reply: Reply, batch: list[str]) -> dict[int, Written | None]:
        """Only for the labels that got both words and texts."""
        value = reply.json()
        if len(batch) == 1 and not reply.cut_off and isinstance(value, dict) and isinstance(value.get("words"), list):
            value = {batch[0]: value}
        found: dict[int, Written | None] = {}
        for name, entry in _entries(value):
            if (label := self._spellings.find(name)) in batch:
                words = written_strings(entry.get("words"), _LONGEST_WORD)[: self._words]
                texts = written_strings(entry.get("texts"), _LONGEST_TEXT)[: self._texts]
                found |= {batch.index(label): Written(words, texts)} if words and texts else {}
        return found

    def without_names(self, written: Written) -> Written:
        """Small models copy the list of classes. A label's own name adds nothing, and another's would mislead."""
        return Written(*([one for one in own if self._spellings.find(one) is None] for own in written))


def _entries(value: Any) -> list[tuple[Any, dict[str, Any]]]:
    """Without a schema, models also wrap the object in another, or list the entries with their classes."""
    if isinstance(value, list):
        return [(entry.get("class"), entry) for entry in value if isinstance(entry, dict)]
    if not isinstance(value, dict):
        return []
    entries = [(name, entry) for name, entry in value.items() if isinstance(entry, dict) and "words" in entry]
    return entries or (_entries(*value.values()) if len(value) == 1 else [])


def written_strings(given: Any, longest: int) -> list[str]:
    """Each once, on one line. One without a letter or a symbol is a copy of the placeholder in the instructions."""
    first: dict[str, str] = {}
    for item in given if isinstance(given, list) else []:
        text = " ".join(_UNWRITABLE.sub(" ", item).split()) if isinstance(item, str) else ""
        if text.strip(".… ") and len(text) <= longest:
            first.setdefault(text.casefold(), text)
    return list(first.values())
