"""Carrying over a workspace of release 1.1, which read some files differently and asked fewer questions about them."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import zsc
from zsc.model.texts import normalised
from zsc.workspace import results
from zsc.workspace.results import basis_of, digest
from zsc.workspace.source import Reading, Source, read
from zsc.workspace.store import CHAT, CHECKED, TAUGHT, Store

# No header or title that is newly recognised has more rows than this.
_MOST_SHIFT = 50


def upgrade(folder: Path, store: Store, settings: dict[str, Any]) -> bool:
    """Keep the answers, the checks and the labels on their texts. Return whether the rows need new labels."""
    stored = store.get("reading", {})
    if not stored.get("confirmed"):
        return False
    source = _as_read_then(folder, Reading(**stored), store)
    store.put("reading", asdict(source.reading))
    if not source.texts:
        return False
    _decode_mails(source, store)
    shift = _shift(source, store)
    store.run("UPDATE answers SET row = row + ?", shift or 0)
    # The workspace itself reports damaged results.
    with suppress(zsc.ZscError):
        if (old := results.kept(folder)) and old.basis == _old_basis(old, stored, settings):
            return not _carry_over(folder, old, source, settings, shift)
    return False


def _as_read_then(folder: Path, reading: Reading, store: Store) -> Source:
    """Where zsc now asks, 1.1 took one of these choices. The user saw the rows that it gave, and confirmed them."""
    source = read(folder, reading)
    if source.texts:
        return source
    sheets = [replace(reading, sheet=title) for title in source.sheets] if reading.sheet is None else []
    choices = [reading, *sheets]
    if reading.header_rows is None:
        choices += [replace(choice, header_rows=1) for choice in choices]
    if source.file.suffix.lower() in ("", ".txt"):
        choices.insert(0, replace(reading, format="lines"))
    answered = {one.text for kind in (TAUGHT, CHAT, CHECKED) for one in store.answers(kind)}
    readable = (one for choice in choices if (one := read(folder, choice)).texts)
    return max(readable, key=lambda one: len(answered & one.rows_of.keys()), default=source)


def _decode_mails(source: Source, store: Store) -> None:
    """1.1 took the whole of an .eml file for its text."""
    for (text,) in store.run("SELECT DISTINCT text FROM answers"):
        if text not in source.rows_of and (mail := normalised(zsc.mail_text(text))) in source.rows_of:
            store.run("UPDATE answers SET text = ? WHERE text = ?", mail, text)


def _shift(source: Source, store: Store) -> int | None:
    """How far down the rows have moved, by the checks or else the answers. None if those do not tell."""
    # The answers that came from an earlier file have that file's rows.
    taught = [] if store.get("taken over") else store.answers(TAUGHT)
    moves = Counter(
        row - one.row
        for one in store.answers(CHECKED) or taught
        for row in source.rows_of.get(one.text, ())
        if one.row is not None and abs(row - one.row) <= _MOST_SHIFT
    )
    likeliest = [move for move, count in moves.items() if count == max(moves.values())]
    return likeliest[0] if len(likeliest) == 1 else None


def _old_basis(old: results.Results, stored: dict[str, Any], settings: dict[str, Any]) -> str:
    reading = stored | {"text_columns": old.model.text_columns_}
    options = settings | {"scale": bool(settings["scale"]), "labels": list(map(asdict, settings["labels"]))}
    return digest([reading, len(old.predictions), options])


def _carry_over(
    folder: Path, old: results.Results, source: Source, settings: dict[str, Any], shift: int | None
) -> bool:
    """Keep the labels, if each of the present rows is known to have one among them."""
    count = len(source.texts)
    if shift is None and (count != len(old.predictions) or len(source.sheets) > 1):
        return False
    first = -(shift or 0)
    if first < 0 or first + count > len(old.predictions) or old.model.text_columns_ != source.text_columns:
        return False
    queue = [row - first for row in old.queue if first <= row < first + count]
    facts = {"basis": basis_of(source, settings), "learnt": old.learnt, "queue": queue, "warnings": old.warnings}
    results.keep(folder, old.model, source, old.predictions[first : first + count], {}, **facts)
    return True
