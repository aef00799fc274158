"""The texts to ask the user about, and the answers."""

from itertools import islice
from typing import Any

from zsc.model.fitting.near_copies import one_of_each
from zsc.workspace.store import CHAT, TAUGHT
from zsc.workspace.table import text_shown
from zsc.workspace.workspace import Workspace

_TEXTS_AHEAD, _TEXTS_COMPARED = 10, 500


def next_texts(workspace: Workspace) -> list[dict[str, Any]]:
    """The rows that the model would learn most from. If the user is ahead of the model, its least sure rows follow."""
    results, keys = workspace.results(), workspace.source.keys
    skipped = {one.text for one in workspace.store.answers(TAUGHT) if not one.classes}
    settled = {*workspace.answers(), *skipped}
    rows = list(islice((row for row in results.queue if keys[row] not in settled), _TEXTS_AHEAD))
    if not rows:
        unsure = (
            (confidence, own[0])
            for text, own in workspace.source.rows_of.items()
            if (confidence := results.predictions[own[0]].confidence) is not None and text not in settled
        )
        distinct = one_of_each((keys[row] for _, row in sorted(unsure)), settled, _TEXTS_COMPARED)
        rows = [workspace.source.rows_of[text][0] for text in islice(distinct, _TEXTS_AHEAD)]
    return [_question(workspace, row) for row in rows]


def answer(workspace: Workspace, row: int, classes: list[int]) -> dict[str, Any]:
    with workspace.store.together():
        workspace.classes.check_answer(classes)
        given = TAUGHT, row, workspace.source.text_at(row), classes
        number = workspace.store.repeated_answer(*given) or workspace.store.add_answer(*given)
    if classes:
        workspace.learn_soon()
    return {"number": number}


def undo(workspace: Workspace, number: int) -> dict[str, Any]:
    """The text that the answer was for, if the file still has it, and the answer that is now the last."""
    rows = workspace.source.rows_of.get(workspace.store.remove_answer(TAUGHT, number))
    workspace.learn_soon()
    return {"question": rows and _question(workspace, rows[0]), "last": workspace.store.last_answer(TAUGHT)}


def forget_chat(workspace: Workspace) -> None:
    workspace.store.remove_answers(CHAT)
    workspace.learn_soon()


def _question(workspace: Workspace, row: int) -> dict[str, Any]:
    likely = [label for label, _ in workspace.results().predictions[row].ranking]
    return {**text_shown(workspace, row), "likely": likely}
