"""Several people code the same random texts, on the page or in sheets, and settle those on which they differ."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import zsc
from zsc.analysis.metrics import NO_LABEL
from zsc.model.labels.checking import LabelFinder
from zsc.model.texts import normalised
from zsc.workspace.classes import NONE_OF_THEM
from zsc.workspace.listening import for_the_page, listening
from zsc.workspace.project import checked_name
from zsc.workspace.question import Question
from zsc.workspace.steps.asking import lend, or_none, shown, shuffled
from zsc.workspace.store import CODED, TAUGHT, Answer
from zsc.workspace.waves import valid

USUAL_TEXTS = 100
_DISPUTES_SHOWN = 200
# A cell of a workbook holds no more, if each character counts double.
_CHARACTERS_IN_A_SHEET = 16_000


def choose_size(question: Question, texts: int) -> None:
    if not 1 <= texts <= 5000:
        raise zsc.ZscError("Choose from 1 to 5,000 texts.")
    question.log.put("coders' texts", texts)


def sample(question: Question) -> list[str]:
    """Texts that were coded or handed out come first, so that a new wave does not change what the next coder gets."""
    corpus, predictions = question.corpus, question.results().predictions

    def distinct() -> Iterator[str]:
        met = [*(one.text for one in question.log.answers(CODED)), *question.log.get("handed out", [])]
        coded = dict.fromkeys(text for text in met if text in corpus.rows_of)
        yield from coded
        for row in shuffled(len(corpus.keys), f"{question.project.name}/coders"):
            text = corpus.keys[row]
            if predictions[row].confidence is not None and corpus.rows_of[text][0] == row and text not in coded:
                yield text

    return list(islice(distinct(), question.log.get("coders' texts", USUAL_TEXTS)))


def hand_out(question: Question) -> list[str]:
    """The texts for a coder's sheet."""
    texts = sample(question)
    question.log.put("handed out", list(dict.fromkeys([*question.log.get("handed out", []), *texts])))
    return list(map(_in_a_sheet, texts))


def _in_a_sheet(text: str) -> str:
    return text[:_CHARACTERS_IN_A_SHEET].rstrip()


def next_texts(question: Question, tab: str, author: str) -> list[dict[str, Any]]:
    """A text whose answer has been set aside is asked about again."""
    skipped = (
        one.text for one in question.log.answers(CODED) if one.author == checked_name(author) and not one.classes
    )
    done = {*skipped, *coded(question).get(checked_name(author), ())}
    rows = (question.corpus.rows_of[text][0] for text in sample(question) if text not in done)
    return lend(question, f"{CODED} {author}", tab, rows)


def coded(question: Question) -> dict[str, dict[str, tuple[str, ...]]]:
    """Each coder's latest answer for each text. One whose classes were all removed is set aside."""
    found: dict[str, dict[str, tuple[str, ...]]] = {}
    labels_in, none = question.classes.reader(), or_none(question, ())
    for one in {(one.author, one.text): one for one in question.log.answers(CODED) if one.classes}.values():
        if one.text in question.corpus.rows_of and ((labels := labels_in(one)) or one.classes == (NONE_OF_THEM,)):
            found.setdefault(one.author, {})[one.text] = labels or none
    return found


def take_sheet(question: Question, file: Path, author: str) -> int:
    """Keep a coder's answers from a sheet with the columns `text` and `label`, and return how many there are."""
    options, numbers_of, author = question.classes.options, question.classes.writer(), checked_name(author)
    names = [zsc.Label(name) for name in question.classes.choices().values()]
    find, answers = LabelFinder(names, several=options.multi_label, tones=options.sentiment), []
    with listening():
        examples = zsc.read_examples(file, sentiment=options.sentiment)
    exact = {_in_a_sheet(text): text for text in [*question.corpus.rows_of, *sample(question)]}
    # A spreadsheet may change a text's line ends.
    alike = {" ".join(own.split()): text for own, text in exact.items()}
    for typed, cell in examples:
        own = _in_a_sheet(normalised(valid(typed)))
        if not (text := exact.get(own) or alike.get(" ".join(own.split()))):
            raise zsc.ZscError(f"{file.name} has a text that this question lacks: {typed[:60]!r}. Give its own sheet.")
        is_none = cell.strip().casefold() == NO_LABEL
        given = ((NONE_OF_THEM,), ()) if is_none else numbers_of(find.all_in(cell, f"A row of {file.name}"))
        answers.append(Answer(CODED, text, *given, author))
    if not answers:
        raise zsc.ZscError(f"No row of {file.name} has a label yet. Fill in its column 'label'.")
    with question.log.together():
        latest = {one.text: one[:5] for one in question.log.answers(CODED) if one.author == author}
        question.log.add(one for one in answers if latest.get(one.text) != one[:5])
    return len(answers)


def agreement(question: Question) -> dict[str, Any]:
    answers, corpus, taught = coded(question), question.corpus, question.said(TAUGHT)
    texts = list(dict.fromkeys(text for own in answers.values() for text in own))
    rows, coders = [corpus.rows_of[text][0] for text in texts], {name: len(own) for name, own in answers.items()}
    found: dict[str, Any] = {"size": len(sample(question)), "coded": list(coders.items())}
    if len(answers) < 2:
        return found
    predictions = question.own_predictions(rows)
    try:
        with listening():
            result = zsc.agree(
                {name: [own.get(text) for text in texts] for name, own in answers.items()},
                [predictions[row].pairs or NO_LABEL for row in rows],
            )
    except zsc.ZscError as error:
        return found | {"problem": for_the_page(error)}
    disputed: list[dict[str, Any]] = [
        shown(question, rows[at])
        | {"answers": [(name, own[texts[at]]) for name, own in answers.items() if texts[at] in own]}
        | {"settled": texts[at] in taught and _settled(*taught[texts[at]])}
        for at in islice(sorted(result.disputed, key=lambda at: texts[at] in taught), _DISPUTES_SHOWN)
    ]
    return found | {
        **{name: getattr(result, name) for name in ("rows", "alpha", "verdict", "matching", "zsc_matching")},
        "labels": list(result.labels.items()),
        "coders": list(result.coders.items()),
        "disputes": len(result.disputed),
        "disputed": sorted(disputed, key=lambda one: one["row"]),
        "agreed": len(_agreed(question)),
    }


def teach_agreed(question: Question) -> None:
    with question.log.together():
        question.log.add(_agreed(question))
    question.learn_soon()


def _settled(answer: Answer, labels: tuple[str, ...]) -> dict[str, Any]:
    return {"labels": labels, "author": answer.author, "number": answer.number}


def _agreed(question: Question) -> list[Answer]:
    """The answers that two or more coders gave and none disputed, for the texts that nobody has taught."""
    given: dict[str, list[frozenset[str]]] = {}
    for own in coded(question).values():
        for text, labels in own.items():
            given.setdefault(text, []).append(frozenset(labels))
    taught, numbers_of = question.said(TAUGHT), question.classes.writer()
    return [
        Answer(TAUGHT, text, *numbers_of(sorted(own[0])), "The coders")
        for text, own in given.items()
        if len(own) > 1 and len(set(own)) == 1 and NO_LABEL not in own[0] and text not in taught
    ]
