"""Making a project of a workspace of release 1.1, which had one file and one question, and read some files differently.

It all happens in the transaction that changes the format, and no file moves. So after a kill it just begins again.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import zsc
from zsc.model.texts import normalised
from zsc.workspace import results
from zsc.workspace.classes import Classes
from zsc.workspace.results import basis_of
from zsc.workspace.store import CHAT, CHECKED, TAUGHT, Log, Store
from zsc.workspace.waves import Corpus, Reading, Wave, digest, file_in, read, valid

# No header or title that is newly recognised has more rows than this.
_MOST_SHIFT = 50


def first_wave(folder: Path) -> dict[str, Any]:
    """The folder was named by the digest of its file."""
    return {"number": 1, "name": valid(file_in(folder, 1).stem), "digest": folder.name, "reading": {}}


def upgrade(folder: Path, store: Store) -> None:
    """Keep the answers, the checks and the labels on their texts."""
    log, entry = Log(store, 1), first_wave(folder)
    stored, classes = log.get("reading", {}), Classes(log)
    reading = Reading(**{name: stored.get(name) for name in ("sheet", "encoding", "header_rows")})
    wave, corpus = _read(folder, reading, stored.get("text_columns", []))
    if stored.get("confirmed") and not corpus.parts:
        wave, corpus = _as_read_then(folder, wave, stored["text_columns"], log) or (wave, corpus)
    store.put("name", entry["name"])
    store.put("waves", [entry | {"reading": asdict(wave.reading)}])
    if not (stored.get("confirmed") or classes.every()):
        return
    columns = corpus.parts[0].columns if corpus.parts else stored.get("text_columns", [])
    name = " + ".join(columns) or "text"
    store.put("questions", [{"number": 1, "name": name, "columns": columns, "elsewhere": {}, "removed": False}])
    _decode_mails(corpus, store)
    shift = _shift(corpus, log)
    store.run("UPDATE answers SET row = row + ?", shift or 0)
    if checked := {one.row for one in log.answers(CHECKED)}:
        log.put("sample sizes", {"1": [len(checked)]})
    # The question itself reports damaged results.
    with suppress(zsc.ZscError):
        old, settings = results.kept(folder / "results"), classes.settings()
        if corpus.parts and old and old.facts.basis == _old_basis(old, stored, settings):
            _carry_over(folder / "results", old, corpus, basis_of(settings), shift)


def _read(folder: Path, reading: Reading, columns: list[str]) -> tuple[Wave, Corpus]:
    wave = read(folder, 1, "", reading, columns)
    return wave, Corpus([(wave, columns or wave.suggested)])


def _as_read_then(folder: Path, wave: Wave, columns: list[str], log: Log) -> tuple[Wave, Corpus] | None:
    """Where zsc now asks, 1.1 took one of these choices. The user saw the rows that it gave, and confirmed them."""
    reading = wave.reading
    sheets = [replace(reading, sheet=title) for title in wave.sheets] if reading.sheet is None else []
    choices = [reading, *sheets]
    if reading.header_rows is None:
        choices += [replace(choice, header_rows=1) for choice in choices]
    if wave.file.suffix.lower() in ("", ".txt"):
        choices.insert(0, replace(reading, format="lines"))
    answered = {one.text for one in log.answers(TAUGHT, CHAT, CHECKED)}
    readable = (one for choice in choices if (one := _read(folder, choice, columns))[1].parts)
    return max(readable, key=lambda one: len(answered & one[1].rows_of.keys()), default=None)


def _decode_mails(corpus: Corpus, store: Store) -> None:
    """1.1 took the whole of an .eml file for its text."""
    for (text,) in store.run("SELECT DISTINCT text FROM answers"):
        if text not in corpus.rows_of and (mail := normalised(zsc.mail_text(text))) in corpus.rows_of:
            store.run("UPDATE answers SET text = ? WHERE text = ?", mail, text)


def _shift(corpus: Corpus, log: Log) -> int | None:
    """How far down the rows have moved, by the checks or else the answers. None if those do not tell."""
    # A log of its own has not read the texts from before they were decoded.
    log = Log(log.store, log.question)
    # The answers that came from an earlier file have that file's rows.
    taught = [] if log.get("taken over") else log.answers(TAUGHT)
    moves = Counter(
        row - one.row
        for one in log.answers(CHECKED) or taught
        for row in corpus.rows_of.get(one.text, ())
        if one.row is not None and abs(row - one.row) <= _MOST_SHIFT
    )
    likeliest = [move for move, count in moves.items() if count == max(moves.values())]
    return likeliest[0] if len(likeliest) == 1 else None


def _old_basis(old: results.Results, stored: dict[str, Any], settings: dict[str, Any]) -> str:
    reading = stored | {"text_columns": old.model.text_columns_}
    options = settings | {"scale": bool(settings["scale"]), "labels": list(map(asdict, settings["labels"]))}
    del options["sentiment"]
    return digest([reading, len(old.predictions), options])


def _carry_over(folder: Path, old: results.Results, corpus: Corpus, basis: str, shift: int | None) -> None:
    """Keep the labels, if each of the present rows is known to have one among them."""
    count, [part] = len(corpus.keys), corpus.parts
    if shift is None and (count != len(old.predictions) or len(part.wave.sheets) > 1):
        return
    first = -(shift or 0)
    if first < 0 or first + count > len(old.predictions) or old.model.text_columns_ != part.opened.text_columns:
        return
    queue = [row - first for row in old.facts.queue if first <= row < first + count]
    facts = replace(old.facts, basis=basis, queue=queue, waves=corpus.waves, fitted=[part.digest])
    results.keep(folder, facts, old.predictions[first : first + count], old.model, {})
