"""What the teacher `chat` asks, as a job for a server."""

from typing import Any

import zsc
from zsc_plugins.teachers.client.replies import Reply
from zsc_plugins.teachers.client.request import Prompt, object_of

# Hosted servers limit how many choices a schema may spell out.
_MOST_CHOICES = 250


class Question:
    """A result is a text's labels, which are none where the model says that it cannot tell."""

    nothing: tuple[str, ...] = ()

    def __init__(self, task: zsc.Task, characters: int) -> None:
        self._task, self._prompts, self._characters = task, zsc.ChatPrompts(task), characters
        self.instructions = self.blank().instructions

    def prompt(self, texts: list[str]) -> Prompt:
        ids, choices = list(map(self._prompts.id_of, texts)), [*self._task.ids, *filter(None, [self._task.other])]
        most = len(choices)
        if self._task.sentiment:
            choices = [f"{label}={tone}" for label in choices for tone in zsc.TONES]
        answer: dict[str, Any] = {"type": "string", "enum": choices}
        if self._task.multi_label:
            # Without a bound, a small model may repeat a class until it is cut off.
            answer = {"type": "array", "items": answer, "maxItems": most}
        answer = {"anyOf": [answer, {"type": "null"}]}
        schema = object_of(dict.fromkeys(ids, answer))
        if len(texts) * len(choices) > _MOST_CHOICES:
            schema = object_of({id_: {"$ref": "#/$defs/answer"} for id_ in ids}) | {"$defs": {"answer": answer}}
        return Prompt(*self._prompts.for_answers(texts, self._characters), schema)

    def blank(self) -> Prompt:
        return self.prompt(["Hello."])

    def read(self, reply: Reply, texts: list[str]) -> dict[int, tuple[str, ...] | None]:
        """The result for each text that the reply names, or None where it gives no label."""
        given, ids = self._prompts.answers_in(reply.conclusion), list(map(self._prompts.id_of, texts))
        if len(texts) == 1 and not given and reply.conclusion and not reply.cut_off:
            given = {ids[0]: reply.conclusion}
        return {index: self._labels_in(given[id_]) for index, id_ in enumerate(ids) if id_ in given}

    def _labels_in(self, given: Any) -> tuple[str, ...] | None:
        try:
            return self._prompts.labels_in(given)
        except zsc.ZscError:
            return None
