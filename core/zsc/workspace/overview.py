"""The workspace at a glance, as the page draws it."""

from collections import Counter
from dataclasses import asdict
from statistics import fmean
from typing import Any

import zsc
from zsc.workspace.checking import sample
from zsc.workspace.listening import listening
from zsc.workspace.store import CHAT, TAUGHT
from zsc.workspace.workspace import Workspace


def state(workspace: Workspace) -> dict[str, Any]:
    """It is asked for every second, so nothing here goes through the rows."""
    # First, so that a job which has just ended is never reported without what it made.
    job = workspace.jobs.current()
    source, store, answers = workspace.source, workspace.store, workspace.answers()
    results, counts = workspace.current_results(), Counter(label for own in answers.values() for label in own)
    every, checked = workspace.classes.every(), sample(workspace)
    labels = {one.number: one.label for one in every}
    return {
        "file": {
            "name": source.file.name,
            "rows": len(source.texts),
            "reading": asdict(source.reading),
            "text_columns": source.text_columns,
            "ready": source.is_ready,
            "taken_over": store.get("taken over", False),
            **{name: getattr(source, name) for name in ("sheets", "columns", "first_rows", "notes", "problem")},
        },
        "classes": [
            {"number": number, "name": label.id, "description": label.description, "answers": counts[label.id]}
            for number, label, _, removed in every
            if not removed
        ],
        "gone": [
            {"number": number, "name": label.id, "merged_into": into and labels[into].id}
            for number, label, into, removed in every
            if removed
        ],
        "choices": [
            {"number": number, "name": name, "description": labels[number].description if number in labels else ""}
            for number, name in workspace.classes.choices().items()
        ],
        "draft": workspace.classes.draft,
        "options": asdict(workspace.classes.options),
        "themes": [{name: one[name] for name in ("name", "words", "rows", "texts")} for one in store.get("themes", [])],
        "job": job,
        "stopped": dict(workspace.jobs.stopped),
        "answers": len(answers),
        "checked": len(checked.labels),
        "to_check_again": checked.to_ask_again,
        "chat_answers": len({one.text for one in store.answers(CHAT) if one.classes}),
        "described": len({one.id for one in workspace.classes.written()} & {one.label.id for one in every}),
        "last": {"answers": store.last_answer(TAUGHT), "checks": checked.last},
        "results": results
        and {
            "version": results.basis + results.learnt,
            "behind": workspace.is_behind(),
            "warnings": results.warnings,
            "scale": results.scale,
            "other": results.model.other,
            "estimate": results.estimate,
        },
    }


def shares(workspace: Workspace) -> dict[str, Any]:
    predictions = workspace.predictions()
    # The results have these warnings already.
    with listening():
        summary = zsc.summarise(workspace.results().model, predictions)
    # A chat model's answers have a confidence of 1, and can still be wrong.
    if workspace.model_answers() and (
        own := [one.confidence for one in predictions if one.confidence and one.confidence < 1]
    ):
        summary = summary._replace(confidence=fmean(own))
    # As pairs, since a browser would sort the names that are numbers.
    return summary._asdict() | {"counts": list(summary.counts.items())}
