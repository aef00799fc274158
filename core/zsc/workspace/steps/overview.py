"""A project and a question at a glance, as the page draws them."""

from collections import Counter
from dataclasses import asdict
from statistics import fmean
from typing import Any

import zsc
from zsc.contract.sentiment import topic_and_tone
from zsc.workspace.listening import listening
from zsc.workspace.project import Project
from zsc.workspace.question import Question
from zsc.workspace.steps import tables
from zsc.workspace.steps.checking import samples
from zsc.workspace.store import CHAT
from zsc.workspace.waves import Wave, digest

_OF_A_WAVE = "number", "name", "rows", "problem"
_OF_A_FILE = "sheets", "first_rows", "suggested", "notes"


def state(project: Project, question: int = 0) -> dict[str, Any]:
    """It is asked for every second, so nothing here goes through the rows. With no question, it shows the files."""
    questions, chosen = project.questions, project.questions.get(question)

    def wave_of(wave: Wave) -> dict[str, Any]:
        file = {"file": wave.file.name, "reading": asdict(wave.reading), "columns": list(wave.fields)}
        names = _OF_A_WAVE if chosen else _OF_A_WAVE + _OF_A_FILE
        return {name: getattr(wave, name) for name in names} | ({} if chosen else file)

    def entry_of(entry: dict[str, Any]) -> dict[str, Any]:
        own = questions.get(entry["number"])
        return entry | {
            "waves": {part.wave.number: part.columns for part in own.corpus.parts} if own else {},
            "has_classes": bool(own and own.classes.live()),
        }

    return {
        "project": {
            "name": project.store.get("name"),
            "author": project.author,
            "waves": list(map(wave_of, project.waves)),
            "questions": list(map(entry_of, project.store.get("questions", []))),
        },
        **(_of_question(chosen) if chosen else {}),
    }


def _of_question(question: Question) -> dict[str, Any]:
    # First, so that a job which has just ended is never reported without what it made.
    job = question.jobs.current()
    log, classes, answers, results = question.log, question.classes, question.answers(), question.current_results()
    counts = Counter(topic_and_tone(label)[0] for own in answers.values() for label in own)
    every = classes.every()
    labels, waves = {one.number: one.label for one in every}, {part.wave.number for part in question.corpus.parts}
    themes = [one for one in log.get("themes", []) if one.get("wave") in {None, *waves}]
    return {
        "name": question.name,
        "rows": len(question.corpus.keys),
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
            for number, name in classes.choices().items()
        ],
        "draft": classes.draft,
        "options": asdict(classes.options),
        "themes": [{name: one.get(name) for name in ("name", "rows", "texts", "wave")} for one in themes],
        "job": job,
        "stopped": dict(question.jobs.stopped),
        "answers": len(answers),
        "samples": [
            {"wave": one.part.wave.name, "checked": len(one.labels), "again": one.to_ask_again}
            | {"counted": one.counted, "left": one.left, "rows": one.part.wave.rows}
            for one in samples(question)
        ],
        "chat_answers": len({one.text for one in log.answers(CHAT) if one.classes}),
        "described": len({one.id for one in classes.written()} & {one.label.id for one in every}),
        "results": results
        and {
            "model": digest([results.facts.basis, results.facts.learnt, results.facts.waves]),
            "version": digest(tables.version(question)),
            "behind": results.facts.learnt != digest(answers),
            "warnings": results.facts.warnings,
            "scale": results.scale,
            "other": results.model.other,
            "estimate": results.facts.estimate,
            "moves": log.get("moves", []),
        },
    }


def shares(question: Question) -> dict[str, Any]:
    predictions = question.predictions()
    # The results have these warnings already.
    with listening():
        summary = zsc.summarise(question.results().model, predictions)
    # A chat model's answers have a confidence of 1, and can still be wrong.
    if question.model_answers() and (
        own := [one.confidence for one in predictions if one.confidence and one.confidence < 1]
    ):
        summary = summary._replace(confidence=fmean(own))
    # As a list, since a browser would sort the names that are numbers.
    counts = [(name, rows, summary.tones.get(name)) for name, rows in summary.counts.items()]
    return summary._asdict() | {"counts": counts, "tones": None}
