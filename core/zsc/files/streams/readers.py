"""The formats that can be answered a line at a time: plain lines, CSV and JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import count_words, listed, literal_cells, quoted
from zsc.files.fences import is_fence
from zsc.files.fields import SAMPLE_ROWS, Field, find_field, sample_fields
from zsc.files.formats.csv_reader import find_layout, read_csv
from zsc.files.formats.detection import AS_LINES, format_of
from zsc.files.formats.json_reader import records_on_line
from zsc.files.formats.json_shapes import JsonObject, rows_within
from zsc.files.formats.reading import as_mail, finished
from zsc.files.formats.writing import print_csv, print_json
from zsc.files.layout.header import WORDS_IN_A_TEXT, looks_like_names
from zsc.files.layout.names import is_name_of_texts, names_a_text
from zsc.files.layout.other_rows import Tail
from zsc.files.layout.text_columns import text_fields
from zsc.files.streams.arrivals import MOMENT, Arrivals
from zsc.files.streams.pipe import Pipe
from zsc.files.table import Table
from zsc.files.texts import check_doubts, texts_of
from zsc.runtime.console import notice

T = TypeVar("T")

_BATCH_ROWS = 2048


class Rows:
    """A table or plain lines, answered in CSV. `table` holds the head's rows, and `guarded` counts the formulas."""

    def __init__(self, pipe: Pipe, kind: str, requested: Sequence[str], usual: Sequence[str], verbatim: bool) -> None:
        def lines() -> Iterator[list[str]]:
            return (literal_cells([line.rstrip("\r\n")]) for line in islice(pipe.lines(), header_rows, None))

        header_rows = pipe.options.header_rows
        table = Table(pipe.name, ["text"], lines) if kind == "lines" else read_csv(pipe, requested or usual)
        self._pipe, self._rows, self._verbatim, self.guarded = pipe, table.rows, verbatim, 0
        self.table = finished(pipe, kind, replace(table, rows=_sample(table.rows()).__iter__))
        self._fields = text_fields(self.table, requested or (usual if len(table.columns) > 1 else ()))
        if self.table.is_sheet and any(texts_of(self.table, self.table.rows(), self._fields)):
            check_doubts(self.table, self._fields, chosen_by_zsc=not (requested or usual))
        if len(table.columns) > 1 and not (requested or usual):
            _say_which(self._fields)

    def batches(self, added: Sequence[str]) -> Iterator[tuple[list[Any], list[str]]]:
        """The rows that have come, with their texts. It writes those that get no label itself."""
        frame = replace(self.table, rows=lambda: iter(()))
        self._print(frame.laid_out(added, ()))
        self._pipe.live = True
        arrivals = Arrivals(islice(self._rows(), len(frame.subheaders), None), _BATCH_ROWS)
        tail, held = Tail(frame), list[Any]()
        while not arrivals.ended:
            # What looks like totals or notes is held back for a moment, to see whether the input ends with it.
            held += (new := arrivals.take(MOMENT) if held else arrivals.take())
            tail.see(new)
            ending = tail.ending() if (new or arrivals.ended) and not arrivals.error else []
            if (ready := len(held) - len(ending)) > 0:
                rows, held = held[:ready], held[ready:]
                yield rows, list(texts_of(frame, rows, self._fields))
        if arrivals.error:
            raise arrivals.error
        tail.report(held)
        self._print(islice(replace(frame, titles=(), subheaders=(), footers=held).laid_out(added, ()), 1, None))

    def write(self, rows: list[Any], cells: list[list[Any]]) -> None:
        self._print(map(list.__add__, rows, cells))

    def _print(self, rows: Iterable[Sequence[Any]]) -> None:
        self.guarded += print_csv(rows, self.table.separator, self._verbatim)


class Records:
    """JSON Lines, answered in JSON Lines. Each record keeps its own keys, and a blank line comes back as one."""

    guarded = 0

    def __init__(self, pipe: Pipe, requested: Sequence[str], usual: Sequence[str]) -> None:
        self._pipe, self._requested, self._wanted = pipe, requested, requested or usual
        self._added: Sequence[str] = ()
        self._keys: list[str] = []
        # The records in which the `_fields` were found.
        self._seen: list[JsonObject] = []
        self._fields: list[Field] = []
        self._unseen: ZscError | None = None
        first = _sample(self._records())
        self.table = self._find_texts(first, may_wait=not pipe.is_whole or len(first) == SAMPLE_ROWS)

    def batches(self, added: Sequence[str]) -> Iterator[tuple[list[Any], list[str]]]:
        self._added, self._pipe.live = added, True
        for records in Arrivals(self._records(), _BATCH_ROWS):
            if self._unseen or not self._fields:
                self._find_texts(records, may_wait=True)
            # A row has only the keys that are read, since the records may have many.
            keys = [self._keys[field.column] for field in self._fields]
            fields = [field._replace(column=at) for at, field in enumerate(self._fields)]
            rows = (literal_cells(list(map(record.get, keys))) for record in records if record is not None)
            yield records, list(texts_of(self.table, rows, fields))
        if self._unseen:
            raise self._unseen

    def write(self, records: list[Any], cells: list[list[Any]]) -> None:
        answers = (zip(self._added, own, strict=True) for own in cells)
        print_json(None if record is None else record | dict(next(answers)) for record in records)

    def _records(self) -> Iterator[JsonObject | None]:
        for number, line in enumerate(self._pipe.lines(), 1):
            found: Sequence[JsonObject | None] = records_on_line(self._pipe.name, line, number)
            for record in found or [None]:
                if record and not record.keys().isdisjoint(self._added):
                    raise ZscError(
                        f"{self._pipe.name}, line {number}, already has the key "
                        f"{quoted(next(filter(record.__contains__, self._added)))}, and zsc never writes over one.",
                        Remedy("Name the new keys otherwise, as in $output_column.", output_column="topic"),
                    )
                yield record

    def _find_texts(self, records: Sequence[JsonObject | None], *, may_wait: bool) -> Table:
        """The first records may lack the texts' key. That is an error once another holds a text, or at the end."""
        sample = [*self._seen, *filter(None, records)]
        keys = self._keys = list(dict.fromkeys(key for record in sample for key in record)) or [""]
        table = Table(self._pipe.name, keys, lambda: (list(map(record.get, keys)) for record in sample))
        found = list(filter(None, (find_field(table, name) for name in self._wanted or ["text"])))
        if len(found) > len(self._fields):
            self._seen = sample
        is_due = not may_wait or (not found and _hold_texts(table))
        has_choice = self._requested or len(keys) > 1 or not is_due
        try:
            self._fields = text_fields(table, self._wanted if has_choice else ()) if self._wanted or is_due else found
        except ZscError as error:
            if is_due:
                raise
            self._fields, self._unseen = found, error
        else:
            self._unseen = None
            if self._fields and not self._wanted and len(keys) > 1:
                _say_which(self._fields)
        return table


def reader_for(pipe: Pipe, requested: Sequence[str], usual: Sequence[str], verbatim: bool) -> Rows | Records | None:
    """None for what can only be read whole, such as a workbook, a JSON list, an e-mail or nothing at all."""
    if not pipe.is_text or not (pipe.head.strip() if pipe.is_whole else pipe.head) or as_mail(pipe):
        return None
    first = next((line for line in _sample(pipe.decoded(0)) if line.strip()), "")
    if is_fence(first):
        return None
    expect, is_one_line = requested or usual, len(pipe.head.strip().splitlines()) == 1
    kind = format_of(pipe, expect)
    if kind == "jsonl" or (kind == "json" and _is_a_record(pipe, first, expect, is_one_line)):
        return Records(pipe, requested, usual)
    if kind == "lines" and not pipe.options.format and _is_a_lone_header(pipe):
        kind = "csv"
    is_table = kind in ("csv", "tsv") and not (pipe.is_whole and is_one_line)
    return Rows(pipe, kind, requested, usual, verbatim) if is_table or kind == "lines" else None


def _is_a_record(pipe: Pipe, line: str, expect: Sequence[str], is_alone: bool) -> bool:
    """Whether the first line is one of JSON Lines, and neither the start of a document nor all of one."""
    if not line.lstrip().startswith("{"):
        return False
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and line[error.pos] == "{":
            return True
        # A document goes on below its first line, but no string does.
        if error.pos >= len(line.rstrip()) and "control" not in error.msg:
            return False
        raise ZscError(
            f"{pipe.name} begins like JSON, but its first line is not valid: {quoted(line.strip())}. Correct it.",
            AS_LINES,
        ) from error
    except (ValueError, RecursionError):
        return True
    wanted = {name.partition(".")[0] for name in expect}
    has_text = any(key in wanted or (names_a_text(key) and isinstance(record[key], str)) for key in record)
    if not is_alone or (has_text and not pipe.is_whole):
        return True
    with suppress(ZscError):
        return rows_within(pipe.read_as(pipe.options), record, expect) == [record]
    return False


def _is_a_lone_header(pipe: Pipe) -> bool:
    """As in `id,comment`, from a program whose rows have yet to come."""
    if pipe.is_whole or not (layout := find_layout(pipe, ())) or layout.body or not layout.splits:
        return False
    return looks_like_names(layout.names) and any(map(is_name_of_texts, layout.names))


def _hold_texts(table: Table) -> bool:
    cells = ((field.name, cell) for field, own in sample_fields(table).items() for cell in own)
    return any(count_words(cell) >= (1 if names_a_text(name) else WORDS_IN_A_TEXT) for name, cell in cells)


def _sample(items: Iterator[T]) -> list[T]:
    """The head may end inside a record. A real fault is met again in its turn, after the rows before it."""
    found: list[T] = []
    with suppress(ZscError):
        found.extend(islice(items, SAMPLE_ROWS))
    return found


def _say_which(fields: Sequence[Field]) -> None:
    notice(f"The texts are read from {listed(field.name for field in fields)}.")
