"""The second step of a fit: asking a teacher about the texts most worth a label, in rounds."""

from collections.abc import Collection, Mapping, MutableMapping, Sequence
from functools import partial
from itertools import islice
from numbers import Integral
from typing import Any, TypeAlias

from zsc.contract.errors import Remedy, ZscError
from zsc.contract.kinds import ENCODER
from zsc.contract.sentiment import topic_and_tone
from zsc.contract.task import Answer, Array, Task
from zsc.model.fitting.job import Job
from zsc.model.fitting.learning import learn
from zsc.model.fitting.near_copies import one_of_each
from zsc.model.fitting.query_strategy import POOL_ROWS, choose, pool_size
from zsc.model.fitting.zero_shot import Base
from zsc.model.labels.checking import LabelFinder
from zsc.model.model import Examples
from zsc.model.texts import clean_text
from zsc.parts.guards import TeacherGuard
from zsc.runtime.console import notice, warn

Answers: TypeAlias = MutableMapping[str, Answer]

_ROUND_ROWS, _MOST_ROUNDS = 20, 20


def check_teacher_rows(rows: Any) -> None:
    if not isinstance(rows, Integral) or rows < 1:
        raise ZscError(f"teacher_rows is {rows!r}. Give a whole number, 1 or more.")


def earlier_answers(task: Task, answers: Answers) -> dict[str, tuple[str, ...]]:
    """Each answered text's labels. It has none where the teacher could not tell."""
    if not isinstance(answers, Mapping):
        raise ZscError(f"`answers` is a {type(answers).__name__}. Give a dictionary, or zsc.AnswersFile(FILE).")
    find = LabelFinder(task.labels, task.other, several=task.multi_label, tones=task.sentiment)
    return {
        clean_text(text): find.all_in(answer, f"The earlier answer for {clean_text(text)[:60]!r}")
        for text, answer in answers.items()
    }


def as_examples(answered: Mapping[str, tuple[str, ...]], task: Task) -> Examples:
    """An answer without a label teaches nothing, and an example without one is of the catch-all."""
    return {text: tuple(sorted(_topics(own, task) - {task.other})) for text, own in answered.items() if text and own}


def ask(
    job: Job, base: Base, teacher: TeacherGuard, budget: int, examples: Examples, asked: Collection[str], kept: Answers
) -> dict[str, tuple[str, ...]]:
    """The teacher's new answers, each of which is also put in `kept` as it comes.

    Those of the task's texts that it was `asked` about before count towards the `budget`.
    """
    task, earlier = job.task, len(set(asked).intersection(job.task.texts))
    if earlier:
        more = Remedy(f"To ask about more, raise $teacher_rows above {earlier:,}.", teacher_rows=...)
        said = f"{earlier:,} of these texts were answered earlier, and are not asked again."
        notice(said, more if earlier >= budget else "")
    copies = _pool(job, base, {*asked, *examples}, budget, budget - earlier)
    heard: dict[str, tuple[str, ...]] = {}
    if (wanted := min(budget - earlier, len(copies))) <= 0:
        return heard
    if not (job.learner or job.part_needing_examples):
        remedy = Remedy("Add $settings.", settings={"learner": "residual"})
        warn("This pipeline has no learner, so it may learn little from the teacher.", remedy)

    def next_round() -> dict[str, str]:
        """The texts to ask about, each with the label that the model gives it now."""
        known, pool = {**examples, **as_examples(heard, task)}, [text for text in copies if text not in heard]
        probabilities = learn(job, base, known).probabilities(job, pool)
        size = min(max(_ROUND_ROWS, (earlier + wanted) // _MOST_ROUNDS), wanted - len(heard))
        chosen = choose(pool, copies, probabilities, size, partial(_views, job), taught=bool(known))
        return {pool[row]: task.ids[probabilities[row].argmax()] for row in chosen}

    # Before the lesson begins, so that a person is not greeted and then kept waiting while the texts are encoded.
    guesses = next_round()
    with teacher.lesson(task) as teaching:
        while guesses:
            for text, labels in zip(guesses, teaching.answer(list(guesses), task), strict=False):
                heard[text] = labels
                kept[text] = None if not labels else list(labels) if task.multi_label else labels[0]
            if foreseen := [guess in _topics(heard[text], task) for text, guess in guesses.items() if text in heard]:
                notice(
                    f"Asked about {earlier + len(heard):,} of {earlier + wanted:,} texts. "
                    f"zsc had foreseen {sum(foreseen)} of the last {len(foreseen)}."
                )
            guesses = next_round() if len(foreseen) == len(guesses) and len(heard) < wanted else {}
    if (unclear := sum(not labels for labels in heard.values())) > len(heard) / 2:
        warn(
            f"The teacher could not tell for {unclear:,} of {len(heard):,} texts, which teach nothing.",
            Remedy("Describe the labels, add $about, or add $other for texts that fit no label.", about=..., other=...),
        )
    return heard


def _topics(labels: Sequence[str], task: Task) -> set[str]:
    return {topic_and_tone(label)[0] if task.sentiment else label for label in labels}


def _pool(job: Job, base: Base, settled: set[str], budget: int, wanted: int) -> dict[str, int]:
    """The texts to choose from, each with its number of near copies. Those that the stages have read come first."""
    texts, sample = job.task.texts, set(base.sample)
    is_read = dict(zip(texts, map(sample.__contains__, job.cleaning.texts(texts)), strict=True))
    copies = one_of_each(sorted(texts, key=lambda text: not is_read[text]), settled, len(texts))
    if len(copies) < wanted and (spared := len(set(texts).difference(copies, settled))):
        notice(f"{spared:,} texts are not asked about, since they repeat others with other numbers, names or dates.")
    read = sum(is_read[text] for text in copies)
    return dict(islice(copies.items(), pool_size(budget, min(POOL_ROWS, read))))


def _views(job: Job, texts: Sequence[str]) -> list[Array]:
    parts = job.assembly.parts_of(job.assembly.first_stages())
    return [part.encode(job.cleaning.texts(texts)) for part in parts if part.kind == ENCODER]
