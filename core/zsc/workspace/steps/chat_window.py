"""The prompts that the user copies into a chat window, and the replies that they paste back."""

import zsc
from zsc.workspace.classes import OTHER
from zsc.workspace.listening import for_the_page, listening
from zsc.workspace.project import checked_name
from zsc.workspace.question import Question
from zsc.workspace.store import CHAT, Answer
from zsc.workspace.waves import valid

PASTED = "A pasted reply"


def knowledge_prompt(question: Question) -> str:
    """Only the first part, since after each reply zsc asks for what is still missing."""
    with listening():
        return zsc.knowledge_prompts(_classifier(question))[0]


def answers_prompt(question: Question) -> str:
    model, keys, asked = question.results().model, question.corpus.keys, question.log.answers(CHAT)
    settled = [*question.answers(), *(one.text for one in asked if not one.classes)]
    with listening():
        return zsc.answer_prompts(model, keys, asked=settled, predictions=question.predictions())[0]


def take_reply(question: Question, text: str) -> dict[str, list[str]]:
    """What was read, and what was wrong with it."""
    with question.log.together():
        classifier, numbers_of = _classifier(question), question.classes.writer()
    with listening() as heard:
        before = zsc.read_replies(classifier, []).labels
        labels, answers = zsc.read_replies(classifier, [valid(text)], question.corpus.keys)
    with question.log.together():
        for old, new in zip(before, labels, strict=True):
            words, texts = [w for w in new.words if w not in old.words], [t for t in new.texts if t not in old.texts]
            question.classes.add_written(numbers_of([new.id])[0][0], words, texts)
        latest = {one.text: one[:5] for one in question.log.answers(CHAT)}
        given = (
            Answer(CHAT, key, *numbers_of([answer] if isinstance(answer, str) else answer or []), PASTED)
            for key, answer in answers.items()
        )
        question.log.add(one for one in given if latest.get(one.text) != one[:5])
    question.label()
    return {"read": heard.notices, "warnings": list(map(for_the_page, heard.warnings))}


def forget_written(question: Question) -> None:
    question.log.put("written", [])
    question.label()


def forget_answers(question: Question, author: str) -> None:
    question.log.undo(question.log.answers(CHAT), checked_name(author))
    question.learn_soon()


def _classifier(question: Question) -> "zsc.Classifier":
    """Other is among its labels, so that a chat writes texts for it too."""
    question.check_ready()
    settings = question.classes.settings()
    settings["labels"] += [zsc.Label(OTHER)] * bool(settings.pop("other"))
    return zsc.Classifier(**settings)
