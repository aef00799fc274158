"""The blind audit: random rows, shown without zsc's answer."""

import random
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import zsc
from zsc.workspace.classes import NONE_OF_THEM
from zsc.workspace.listening import for_the_page, listening
from zsc.workspace.store import CHECKED
from zsc.workspace.table import text_shown
from zsc.workspace.workspace import Workspace

_TEXTS_AHEAD = 10
_NO_LABEL = "(none)"


class Sample(NamedTuple):
    """`labels` has each checked row's true labels, and `last` is the number of the latest check among them."""

    labels: dict[int, tuple[str, ...]]
    last: int | None
    to_ask_again: int


def sample(workspace: Workspace) -> Sample:
    """A row whose class has since been removed fits none.

    A check is set aside if the user has more to choose from now, or if the classes can no longer express it. Its row
    is then the next to be asked about.
    """
    meanings, keys, several = workspace.classes.meanings(), workspace.source.keys, workspace.classes.options.multi_label
    # The model takes a class such as "Miscellaneous" for the catch-all by itself.
    other = (results := workspace.current_results()) and results.model.other
    none = next((name for number, name in meanings.items() if number <= NONE_OF_THEM), other or _NO_LABEL)
    stale, checked, asked, last = workspace.classes.stale_checks(), {}, set(), None
    for check_number, _, row, text, classes in workspace.store.answers(CHECKED):
        if row is None or keys[row : row + 1] != [text]:
            continue
        asked.add(row)
        labels = tuple(dict.fromkeys(meanings[number] for number in classes if number in meanings))
        can_be_said = (several or len(labels) < 2) and (labels or min(classes) >= NONE_OF_THEM)
        if can_be_said and not any(check_number in numbers for numbers in stale):
            checked[row], last = labels or (none,), check_number
    return Sample(checked, last, len(asked) - len(checked))


def checked_rows(workspace: Workspace) -> dict[int, tuple[str, ...]]:
    return sample(workspace).labels


def next_texts(workspace: Workspace) -> list[dict[str, Any]]:
    """The rows come in one random order and none can be skipped, so the user may stop after any of them."""
    predictions, checked = workspace.results().predictions, checked_rows(workspace)
    order = _shuffled(len(predictions), workspace.folder.name)
    rows = (row for row in order if row not in checked and predictions[row].confidence is not None)
    return [text_shown(workspace, row) for row in islice(rows, _TEXTS_AHEAD)]


def check(workspace: Workspace, row: int, classes: list[int]) -> dict[str, Any]:
    if not classes:
        raise zsc.ZscError("A row of the random sample cannot be skipped. Choose the class that fits best, or none.")
    with workspace.store.together():
        workspace.classes.check_answer(classes, NONE_OF_THEM)
        text, counted = workspace.source.text_at(row), row in checked_rows(workspace)
        repeated = workspace.store.repeated_answer(CHECKED, row, text, classes) if counted else None
        return {"number": repeated or workspace.store.add_answer(CHECKED, row, text, classes)}


def undo(workspace: Workspace, number: int) -> dict[str, Any]:
    workspace.store.remove_answer(CHECKED, number)
    return {"question": next(iter(next_texts(workspace)), None), "last": sample(workspace).last}


def audit(workspace: Workspace) -> "zsc.Audit":
    checked = checked_rows(workspace)
    predictions = workspace.own_predictions(checked)
    truth = map(checked.get, range(len(predictions)))
    return zsc.audit((one.labels for one in predictions), truth, (one.confidence for one in predictions))


def figures(workspace: Workspace) -> dict[str, Any]:
    try:
        # The page lists the classes to choose from, so none can have been mistyped.
        with listening():
            found = audit(workspace)
    except zsc.ZscError as error:
        return {"problem": for_the_page(error)}
    return found.to_dict() | {"rows": found.rows, "uncorrected": found.uncorrected}


@lru_cache(maxsize=1)
def _shuffled(rows: int, seed: str) -> list[int]:
    # `random()` gives the same numbers in every release of Python, which `shuffle` does not promise.
    dice = random.Random(seed)
    return sorted(range(rows), key=lambda _: dice.random())
