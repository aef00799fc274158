"""The prompts that the user copies into a chat window, and the replies that they paste back."""

import zsc
from zsc.workspace.classes import OTHER
from zsc.workspace.listening import for_the_page, listening
from zsc.workspace.source import valid
from zsc.workspace.store import CHAT
from zsc.workspace.workspace import Workspace


def knowledge_prompt(workspace: Workspace) -> str:
    """Only the first part, since after each reply zsc asks for what is still missing."""
    with listening():
        return zsc.knowledge_prompts(_classifier(workspace))[0]


def answers_prompt(workspace: Workspace) -> str:
    model, keys, asked = workspace.results().model, workspace.source.keys, workspace.store.answers(CHAT)
    settled = [*workspace.answers(), *(one.text for one in asked if not one.classes)]
    with listening():
        return zsc.answer_prompts(model, keys, asked=settled, predictions=workspace.predictions())[0]


def take_reply(workspace: Workspace, reply: str) -> dict[str, list[str]]:
    """What was read, and what was wrong with it."""
    with workspace.store.together():
        classifier, numbers = _classifier(workspace), {name: n for n, name in workspace.classes.choices().items()}
    with listening() as heard:
        before = zsc.read_replies(classifier, []).labels
        labels, answers = zsc.read_replies(classifier, [valid(reply)], workspace.source.keys)
    with workspace.store.together():
        for old, new in zip(before, labels, strict=True):
            words, texts = [w for w in new.words if w not in old.words], [t for t in new.texts if t not in old.texts]
            workspace.classes.add_written(numbers[new.id], words, texts)
        for text, answer in answers.items():
            names = [answer] if isinstance(answer, str) else answer or []
            workspace.store.add_answer(CHAT, None, text, [numbers[name] for name in names])
    workspace.label()
    return {"read": heard.notices, "warnings": list(map(for_the_page, heard.warnings))}


def forget_written(workspace: Workspace) -> None:
    workspace.store.put("written", [])
    workspace.label()


def _classifier(workspace: Workspace) -> "zsc.Classifier":
    """Other is among its labels, so that a chat writes texts for it too."""
    workspace.check_ready()
    settings = workspace.settings()
    settings["labels"] += [zsc.Label(OTHER)] * bool(settings.pop("other"))
    return zsc.Classifier(**settings)
