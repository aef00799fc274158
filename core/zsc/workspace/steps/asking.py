"""What Teach, Check and Coders share: handing out rows, and keeping or undoing an answer."""

import random
import threading
import time
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, islice
from typing import Any, Literal

import zsc
from zsc.analysis.metrics import NO_LABEL
from zsc.workspace.classes import NONE_OF_THEM
from zsc.workspace.project import checked_name
from zsc.workspace.question import Question
from zsc.workspace.store import CHAT, CHECKED, TAUGHT, Answer
from zsc.workspace.waves import digest

_TEXTS_AHEAD, _SECONDS_LENT = 8, 600
_LENDING = threading.Lock()
_CHARACTERS_SHOWN, _ACTS_SHOWN = 5000, 50


def shown(question: Question, row: int) -> dict[str, Any]:
    """An answer gives the `id` back, since `row` would mean another text once a wave is removed."""
    corpus = question.corpus
    text, part = corpus.texts[row], corpus.part_at(row)
    return {
        "row": row,
        "id": digest(corpus.keys[row]),
        "place": f"{part.wave.name}, row " * (len(corpus.parts) > 1) + f"{row - part.start + 1:,}",
        "text": text if len(text) <= _CHARACTERS_SHOWN else f"{text[:_CHARACTERS_SHOWN]}\u2026",
    }


def lend(question: Question, kind: str, tab: str, rows: Iterable[int]) -> list[dict[str, Any]]:
    """The first of the rows that no other tab has. If there are none, that tab may be closed, and gives up its last."""
    now, lent, taken = time.monotonic(), question.lent, []

    def is_free(row: int) -> bool:
        holder, since = lent.get((kind, row), (tab, now))
        if free := holder == tab or now - since > _SECONDS_LENT:
            return free
        taken.append(row)
        return False

    with _LENDING:
        own = list(islice(filter(is_free, rows), _TEXTS_AHEAD)) or taken[-1:]
        lent.update({(kind, row): (tab, now) for row in own})
    return [shown(question, row) for row in own]


@lru_cache(maxsize=64)
def shuffled(rows: int, seed: str) -> list[int]:
    # `random()` gives the same numbers in every release of Python, which `shuffle` does not promise.
    dice = random.Random(seed)
    return sorted(range(rows), key=lambda _: dice.random())


def or_none(question: Question, labels: tuple[str, ...]) -> tuple[str, ...]:
    """The labels, or else the name for a text that fits no class."""
    if labels:
        return labels
    # The model takes a class such as "Miscellaneous" for the catch-all by itself.
    other = (results := question.current_results()) and results.model.other
    return (next((name for n, name in question.classes.choices().items() if n <= NONE_OF_THEM), other or NO_LABEL),)


def answer(
    question: Question,
    kind: Literal["taught", "checked", "coded"],
    row: int,
    id: str,
    classes: list[int],
    author: str,
    tones: tuple[str, ...] = (),
) -> int:
    """Return the answer's number. No classes at all mean that the text was skipped."""
    if not classes and kind == CHECKED:
        raise zsc.ZscError("A row of the random sample cannot be skipped. Choose the class that fits best, or none.")
    corpus, log = question.corpus, question.log
    if not 0 <= row < len(corpus.keys) or digest(text := corpus.text_at(row)) != id:
        raise zsc.ZscError("The files have changed, perhaps in another tab. Please reload the page.")
    part = corpus.part_at(row)
    given = Answer(kind, text, tuple(classes), tones, checked_name(author), part.wave.number, row - part.start)
    with log.together():
        question.classes.check_answer(classes, tones, *[NONE_OF_THEM] * (kind != TAUGHT))
        last = next((one for one in reversed(log.answers(kind)) if one.text == text), given)
        is_stale = kind == CHECKED and any(last.number in one for one in question.classes.stale_checks())
        # Kept twice, an answer would outlast an Undo.
        is_repeat = last.number and last._replace(time=None, number=0) == given and not is_stale
        number = last.number if is_repeat else log.add([given])
    if classes and kind == TAUGHT:
        question.learn_soon()
    return number


def undo(question: Question, number: int, author: str, whole: bool = False) -> dict[str, Any] | None:
    """With `whole`, all the answers that came with it go too. Return its row, if that is still there."""
    log, corpus = question.log, question.corpus
    with log.together():
        one = next((one for one in log.every() if one.number == number), None)
        if not one or number in log.undone():
            raise zsc.ZscError("That answer has been undone already, perhaps in another tab.")
        log.undo([own for own in log.every() if _act(own) == _act(one)] if whole else [one], checked_name(author))
    if one.kind in (TAUGHT, CHAT) and question.classes.live():
        question.learn_soon()
    rows = corpus.rows_of.get(one.text, [])
    places = {part.start + (one.row or 0) for part in corpus.parts if part.wave.number == one.wave}
    return shown(question, next((row for row in rows if row in places), rows[0])) if rows else None


def history(question: Question) -> list[dict[str, Any]]:
    """The latest acts, the last first. A reply, a sheet and a chat model's run are one act each."""
    undone, names = question.log.undone(), {one.number: one.label.id for one in question.classes.every()}
    names |= question.classes.choices()
    acts = []
    for _, group in islice(groupby(reversed(question.log.every()), _act), _ACTS_SHOWN):
        own = list(group)
        first = next((one for one in own if one.number not in undone), own[0])
        acts.append(
            first._asdict()
            | {"text": first.text[:200], "count": len(own), "undone": undone.get(first.number)}
            | {"classes": [names.get(number, "None of these") for number in first.classes]}
        )
    return acts


def _act(one: Answer) -> tuple[Any, ...]:
    # Release 1.1 kept no times, so all of its chat answers are one act.
    return one.kind, one.author, one.time or (one.kind != CHAT and one.number)
