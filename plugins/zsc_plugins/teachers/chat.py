"""The teacher `chat`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Le

import zsc
from zsc_plugins.teachers.batches import Batches
from zsc_plugins.teachers.chat_prompt import Question
from zsc_plugins.teachers.client.connection import Connection
from zsc_plugins.teachers.client.server import ChatServer
from zsc_plugins.teachers.theme_names import TEXTS_SENT, names_for

_FEWEST_TO_JUDGE_BY = 5
_MOST_USELESS_IN_A_ROW = 10
_MOST_WITHOUT_A_FIRST_LABEL = 20
_MASKED = "with e-mail addresses and long numbers masked"


@dataclass(frozen=True)
class Chat(ChatServer):
    """Asks a chat model on an OpenAI-compatible server. It sends the labels, and the texts that zsc asks about."""

    texts_a_request: Annotated[int, Ge(1), Le(100)] = 10
    """The most texts in one request. Long texts go fewer at a time."""
    max_characters: Annotated[int, Ge(50)] = 2000
    """Of a longer text, only this many characters are sent, from its start and its end."""

    is_model = True

    @contextmanager
    def lesson(self, task: zsc.Task) -> Iterator["Lesson"]:
        about = ", what you said about them" if task.about.strip() else ""
        what = f"the labels' names and descriptions{about}, and those of your texts that zsc asks about, {_MASKED}"
        with self.connected(what) as connection:
            lesson = Lesson(self, connection)
            yield lesson
            lesson.end()

    def answer(self, texts: Sequence[str], task: zsc.Task) -> Iterator[zsc.Answer]:
        with self.lesson(task) as lesson:
            yield from lesson.answer(texts, task)

    def name_themes(self, themes: Sequence[zsc.Label], taken: Sequence[str], about: str) -> Sequence[str]:
        what = f"each theme's words and {TEXTS_SENT} of its texts, any labels' names, and anything you said about them"
        with self.connected(what) as connection:
            return names_for(connection, themes, taken, about)


class Lesson:
    """All the rounds of one fit, which share a connection and a count of the useless replies."""

    def __init__(self, options: Chat, connection: Connection) -> None:
        self._connection, self._max_characters = connection, options.max_characters
        self._batches = Batches(connection, options.texts_a_request, "texts")
        self._results: list[tuple[str, ...] | None] = []
        self._failure: BaseException | None = None

    def answer(self, texts: Sequence[str], task: zsc.Task) -> Iterator[zsc.Answer]:
        """zsc never asks again after "cannot tell". So those wait for a label after them, or for a round's good end."""
        self._raise_any_failure()
        question, found, done = Question(task, self._max_characters), dict[int, tuple[str, ...] | None](), 0

        def answers_before(end: int) -> Iterator[zsc.Answer]:
            nonlocal done
            while done < end:
                labels, done = found.get(done), done + 1
                yield None if not labels else list(labels) if task.multi_label else labels[0]

        def after_last_label(within: int) -> int:
            return max((place + 1 for place in range(done, within) if found.get(place)), default=done)

        try:
            for settled in self._batches.results(texts, question):
                found |= settled
                self._judge(list(settled.values()))
                first_open = next((place for place in range(done, len(texts)) if place not in found), len(texts))
                yield from answers_before(after_last_label(first_open))
        except GeneratorExit:
            raise
        except BaseException as failure:
            # Kept, since a caller that has its last answer may not come back for the error.
            self._failure = failure
        yield from answers_before(after_last_label(len(texts)) if self._failure else len(texts))
        self._raise_any_failure()

    def end(self) -> None:
        self._raise_any_failure()
        self._batches.report_refusals()
        if useless := self._results.count(None):
            zsc.notice(
                f"For {useless:,} of {len(self._results):,} texts, the reply was no label. They stay unanswered."
            )

    def _judge(self, new: list[tuple[str, ...] | None]) -> None:
        self._results += new
        results, model = self._results, f"The model {self._connection.model!r}"
        recent = results[-_MOST_USELESS_IN_A_ROW:]
        mostly = len(results) >= _FEWEST_TO_JUDGE_BY and 2 * results.count(None) > len(results)
        if mostly or recent.count(None) == _MOST_USELESS_IN_A_ROW:
            which = f"{results.count(None):,} of {len(results):,}" if mostly else f"the last {len(recent)}"
            advice = self._batches.advice()
            raise zsc.ZscError(f"{model} gave useless replies, with none of the labels, for {which} texts. {advice}")
        if len(results) >= _MOST_WITHOUT_A_FIRST_LABEL and not any(results):
            raise zsc.ZscError(
                f"{model} could not tell the class of any of {len(results):,} texts.",
                zsc.Remedy("Say what the labels mean with $about.", about=...),
                zsc.Remedy("Add $other for texts that fit no label.", other=...),
                "A larger model may also help.",
            )

    def _raise_any_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            raise failure
