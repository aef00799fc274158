"""Reading JSON Lines and JSON arrays, a record at a time."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.cells import quoted
from zsc.files.formats.json_shapes import SHAPES, JsonObject, rows_within
from zsc.files.source import Source
from zsc.files.table import Table

_PIECE_CHARACTERS = 2**16
_SPACE = re.compile(r"\s*")


def read_json(source: Source, expect: Sequence[str]) -> Table:
    """The columns are the keys of all records, in the order in which they first appear."""
    records: Callable[[], Iterator[JsonObject]] = partial(json_records, source)
    first = list(islice(records(), 2))
    one_a_line = source.options.format == "jsonl" or source.suffix in (".jsonl", ".ndjson")
    has_objects = _Scanner(source.name, source.pieces(_PIECE_CHARACTERS)).next_character() == "{"
    if len(first) == 1 and not one_a_line and has_objects:
        records = (inner := rows_within(source, first[0], expect)).__iter__
        has_objects = inner == first
    keys, length = _keys(source, records())

    def rows() -> Iterator[list[Any]]:
        return (list(map(record.get, keys)) for record in records())

    return Table(source.name, keys, rows, is_json_lines=one_a_line or has_objects, length=length)


def _keys(source: Source, records: Iterator[JsonObject]) -> tuple[list[str], int]:
    """With the number of records."""
    keys: JsonObject = {}
    rows = filled = 0
    for record in records:
        if not record.keys() <= keys.keys():
            keys |= dict.fromkeys(record)
        rows, filled = rows + 1, filled + len(record)
        if len(keys) > limits.COLUMNS:
            return list(keys), rows
    if not keys:
        raise source.empty()
    if rows * len(keys) - filled > max(limits.JSON_ABSENT_CELLS, 99 * filled):
        raise ZscError(
            f"The {rows:,} records of {source.name} have {len(keys):,} different keys, and each key is a column. That "
            f"is over the limit of {limits.JSON_ABSENT_CELLS:,} empty cells in a table that is over 99% empty. Put the "
            'keys that vary inside one object, as in {"text": "...", "extra": {...}}.'
        )
    return list(keys), rows


def json_records(source: Source) -> Iterator[JsonObject]:
    """The file's objects, whether they follow one another or stand in a list. A bare string is a text."""
    return _records(_Scanner(source.name, source.pieces(_PIECE_CHARACTERS)))


def records_on_line(name: str, line: str, number: int) -> list[JsonObject]:
    if line[0] == "{" and (found := _plain(line, 0)) and line[found[1] :] in ("\n", "\r\n"):
        return [found[0]]
    return list(_records(_Scanner(name, iter([line.rstrip()]), number - 1)))


def _records(scanner: "_Scanner") -> Iterator[JsonObject]:
    while scanner.next_character():
        if not scanner.take("["):
            yield scanner.record()
            yield from scanner.plain_lines()
            continue
        closed = scanner.take("]")
        while not closed:
            yield scanner.record()
            if not (closed := scanner.take("]")) and not scanner.take(","):
                raise scanner.invalid("a comma or the list's closing ] is missing")


class _Scanner:
    """Holds only the stretch of the file that is being parsed, since a whole array is often one line."""

    def __init__(self, name: str, pieces: Iterator[str], lines_before: int = 0) -> None:
        self._name, self._pieces, self._lines_before = name, pieces, lines_before
        self._text, self._at = "", 0

    def next_character(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def take(self, character: str) -> bool:
        found = self.next_character() == character
        self._at += found
        return found

    def record(self) -> JsonObject:
        if self.next_character() not in ("{", '"'):
            rest = self._text[self._at :].partition("\n")[0]
            raise self.invalid(f"it holds {quoted(rest.strip())}" if rest else "the file ends too soon")
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                self._read_past(error)
                continue
            except RecursionError as error:
                raise self._too_deep() from error
            except ValueError as error:
                raise self.invalid(str(error)) from error
            brackets = self._text.count("[", self._at, end) + self._text.count("{", self._at, end)
            if brackets > limits.JSON_DEPTH and _is_too_deep(value):
                raise self._too_deep()
            self._at = end
            return value if isinstance(value, dict) else {"text": value}

    def plain_lines(self) -> Iterator[JsonObject]:
        """The objects that follow on lines of their own, until one needs the care of `record`."""
        while (start := self._text.find("\n{", self._at, self._at + 3) + 1) and (
            start == self._at + 1 or self._text[self._at] == "\r"
        ):
            if (found := _plain(self._text, start)) is None:
                return
            record, self._at = found
            yield record

    def invalid(self, cause: str) -> ZscError:
        return ZscError(f"{self._place()} is not a valid JSON object ({cause}).\n{SHAPES}")

    def _read_past(self, error: json.JSONDecodeError) -> None:
        """Read on if the record may only be cut off, and report the fault if it is not."""
        line = self._lines_before + error.lineno
        invalid = self.invalid(f"{error.msg.removesuffix(' at')}, found on line {line}")
        if "\n" in self._text[error.pos :].rstrip():
            raise invalid from error
        if len(self._text) - self._at > limits.CELL_CHARACTERS:
            if not error.msg.startswith("Unterminated") and error.pos < len(self._text) - _PIECE_CHARACTERS:
                raise invalid from error
            raise ZscError(
                f"{self._place()} begins an object that is over the limit of {limits.CELL_CHARACTERS:,} characters. "
                "If it holds the list of records, save that list alone. Otherwise shorten or split its text."
            ) from error
        if not self._read_more():
            raise invalid from error

    def _read_more(self) -> bool:
        """At least double what is held, so that a long record is parsed only a few times."""
        rest = self._text[self._at :]
        wanted = max(_PIECE_CHARACTERS, min(len(rest), limits.CELL_CHARACTERS - len(rest)))
        pieces = [rest]
        while wanted > 0 and (piece := next(self._pieces, "")):
            pieces.append(piece)
            wanted -= len(piece)
        self._lines_before += self._text.count("\n", 0, self._at)
        self._text, self._at = "".join(pieces), 0
        return len(pieces) > 1

    def _place(self) -> str:
        line = self._lines_before + self._text.count("\n", 0, self._at) + 1
        return f"{self._name}, line {line},"

    def _too_deep(self) -> ZscError:
        return ZscError(
            f"{self._place()} has lists or objects inside one another beyond the limit of {limits.JSON_DEPTH} levels. "
            "Flatten that record, or leave it out."
        )


def _plain(text: str, start: int) -> tuple[JsonObject, int] | None:
    """The object and its end, or None if it has a fault."""
    try:
        record, end = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None
    is_flat = text.find("[", start, end) < 0 and text.find("{", start + 1, end) < 0
    return (record, end) if is_flat or not _is_too_deep(record) else None


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        inner = (item for held in level for item in (held.values() if isinstance(held, dict) else held))
        if not (level := [item for item in inner if isinstance(item, dict | list)]):
            return False
    return True


def _without_repeats(pairs: list[tuple[str, Any]]) -> JsonObject:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(key)} is repeated")
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)
