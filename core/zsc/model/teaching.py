"""Asking a teacher about the texts most worth a label, in rounds, and learning between them."""

from collections.abc import Generator, Mapping, MutableMapping, Sequence
from contextlib import closing
from numbers import Integral
from typing import Any, TypeAlias

from zsc.contract.errors import ZscError
from zsc.contract.task import Answer
from zsc.model.choosing import choose
from zsc.model.fitting import Fitter
from zsc.model.labels import LabelFinder
from zsc.model.near_copies import one_of_each
from zsc.model.texts import clean_text
from zsc.model.training_data import Examples
from zsc.parts.guards import TeacherGuard
from zsc.runtime.console import notice, warn

Answers: TypeAlias = MutableMapping[str, Answer]

_ROUND_ROWS, _MOST_ROUNDS = 20, 20


def check_teacher_rows(rows: Any) -> None:
    if not isinstance(rows, Integral) or rows < 1:
        raise ZscError(f"teacher_rows is {rows!r}. Give a whole number, 1 or more.")


def taught_examples(
    fitter: Fitter, teacher: TeacherGuard | None, rows: int, given: Examples, answers: Answers
) -> Examples:
    """The `given` examples, together with the earlier `answers` and with the teacher's, which are added to those."""
    task = fitter.task
    find = LabelFinder(task.labels, task.other, several=task.multi_label)
    if not isinstance(answers, Mapping):
        raise ZscError(f"`answers` is a {type(answers).__name__}. Give a dictionary, or zsc.AnswersFile(FILE).")
    answered = {
        clean_text(text): find.all_in(answer, f"The earlier answer for {clean_text(text)[:60]!r}")
        for text, answer in answers.items()
    }
    if teacher:
        examples = {**_as_examples(answered, task.other), **given}
        # Closed at once on an error, so that the teacher's last word comes before the error's.
        with closing(_teach(fitter, teacher, examples, list(answered), rows)) as lesson:
            for text, labels in lesson:
                answered[text] = labels
                answers[text] = None if not labels else list(labels) if task.multi_label else labels[0]
    return {**_as_examples(answered, task.other), **given}


def _as_examples(answered: Mapping[str, tuple[str, ...]], other: str | None) -> Examples:
    """An answer without a label means that the teacher could not tell, and an example without one is of `other`."""
    return {text: tuple(sorted(set(labels) - {other})) for text, labels in answered.items() if text and labels}


def _teach(
    fitter: Fitter, teacher: TeacherGuard, examples: Examples, settled: Sequence[str], rows: int
) -> Generator[tuple[str, tuple[str, ...]], None, None]:
    """Each text that the teacher is asked about, with its labels, as they come.

    `settled` are the texts that it was asked about in an earlier run. Those that are in the task count towards `rows`.
    """
    task, examples, closed = fitter.task, dict(examples), set(settled)
    done = earlier = len(closed.intersection(task.texts))
    copies = one_of_each(task.texts, {*closed, *examples}, len(task.texts))
    pool = fitter.pool(rows, set(task.texts).difference(copies))
    if earlier:
        more = "" if earlier < rows else f" To ask about more, raise --teacher-rows above {earlier:,}."
        notice(f"{earlier:,} of these texts were answered earlier, and are not asked again.{more}")
    if earlier + len(pool) < rows and (spared := len(set(task.texts).difference(copies, closed, examples))):
        notice(f"{spared:,} texts are not asked about, since they repeat others with other numbers, names or dates.")
    rows, unclear = min(rows, earlier + len(pool)), 0
    if done >= rows:
        return
    if not (fitter.learner or fitter.rival):
        warn("This pipeline has no learner, so it may learn little from the teacher. Add --set learner=residual.")

    def next_round() -> dict[str, str]:
        """The texts to ask about, each with the label that the model gives it now."""
        probabilities, size = fitter.probabilities(examples, pool), max(_ROUND_ROWS, rows // _MOST_ROUNDS)
        size = min(size, rows - done)
        chosen = choose(pool, copies, probabilities, size, task.seed, fitter.views, taught=bool(examples))
        return {pool[row]: task.ids[probabilities[row].argmax()] for row in chosen}

    # Before the lesson begins, so that a person is not greeted and then kept waiting while the texts are encoded.
    guesses = next_round()
    with teacher.lesson(task) as teaching:
        while True:
            heard: dict[str, tuple[str, ...]] = {}
            answers = teaching.answer(list(guesses), task)
            for text, labels in zip(guesses, answers, strict=False):
                heard[text] = labels
                yield text, labels
            done, unclear = done + len(heard), unclear + sum(not labels for labels in heard.values())
            if heard:
                foreseen = sum(guesses[text] in labels for text, labels in heard.items())
                notice(f"Asked about {done:,} of {rows:,} texts. zsc had foreseen {foreseen} of the last {len(heard)}.")
            if done >= rows or len(heard) < len(guesses):
                break
            examples |= _as_examples(heard, task.other)
            pool = [text for text in pool if text not in heard]
            guesses = next_round()
    if unclear > (done - earlier) / 2:
        warn(
            f"The teacher could not tell for {unclear:,} of {done - earlier:,} texts, which teach nothing. "
            "Describe the labels, add --about, or add --other for texts that fit no label."
        )
