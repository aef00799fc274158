"""The Probase dump, indexed once into SQLite."""

import sqlite3
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import zsc
from zsc_knowledge.files import content_digest
from zsc_knowledge.terms import plain

# SQLite sorts on disk, in runs the size of its cache, so memory does not grow with the dump.
# The draft needs no journal, since one that fails is thrown away.
PREPARE = """
    PRAGMA journal_mode = OFF;
    PRAGMA temp_store = FILE;
    PRAGMA cache_size = -100000;
    CREATE TEMP TABLE lines (instance TEXT, concept TEXT, count INTEGER, line INTEGER);
    CREATE TABLE pairs (
        instance TEXT, count INTEGER, line INTEGER, concept TEXT, PRIMARY KEY (instance, count DESC, line)
    ) WITHOUT ROWID;
"""
# An instance's concepts end up side by side, best first, so a look-up reads no more rows than it returns.
SORT = """
    INSERT INTO pairs
    SELECT instance, sum(count), min(line), concept FROM lines GROUP BY instance, concept ORDER BY 1, 2 DESC, 3
"""
LOOK_UP = "SELECT concept, count FROM pairs WHERE instance = ? ORDER BY count DESC, line LIMIT ?"

NO_COUNT = 0
LARGEST_COUNT = 10**12
BYTES_AT_ONCE = 1 << 20
FORMAT = (
    "Each line needs a concept, an instance and a count above 0, separated by tabs, and there must be no header. "
    "The count may be left out if every line leaves it out."
)


def concepts(dump: Path, instances: Sequence[str], limit: int) -> dict[str, list[tuple[str, float]]]:
    """Each instance's commonest concepts. As in the API, their scores sum to 1."""

    def look_up(index: Path) -> dict[str, list[tuple[str, float]]]:
        # A connection for each call is cheap, and safe in any thread or forked process.
        with closing(sqlite3.connect(f"{index.absolute().as_uri()}?immutable=1", uri=True)) as database:
            return {name: _shares(database.execute(LOOK_UP, (name, most)).fetchall()) for name, most in asked}

    # What SQLite cannot take as a parameter would otherwise pass for damage to the index.
    asked = [(name, min(limit, LARGEST_COUNT)) for name in instances if name.encode(errors="ignore").decode() == name]
    found = zsc.from_cache(f"knowledge/probase/{content_digest(dump)}.sqlite", partial(_build, dump), look_up)
    return {name: found.get(name, []) for name in instances}


def _shares(rows: list[tuple[str, int]]) -> list[tuple[str, float]]:
    # A slice without counts gives only ranks.
    weights = {concept: 1 / rank if count == NO_COUNT else count for rank, (concept, count) in enumerate(rows, 1)}
    total = sum(weights.values())
    return [(concept, weight / total) for concept, weight in weights.items()]


def _build(dump: Path, index: Path) -> None:
    zsc.notice(f"Indexing {dump.name}. This happens once, and takes minutes for the whole of Probase.")
    try:
        with closing(sqlite3.connect(index)) as database, closing(_rows(dump)) as rows:
            database.executescript(PREPARE)
            if not database.executemany("INSERT INTO lines VALUES (?, ?, ?, ?)", rows).rowcount:
                raise zsc.ZscError(f"The Probase dump {dump} is empty. {FORMAT}")
            with zsc.progress("Sorting Probase", None):
                database.execute(SORT)
            database.commit()
    except UnicodeDecodeError as error:
        raise zsc.ZscError(
            f"The Probase dump {dump} is not UTF-8 text ({error.reason}). Unpack it, or convert it to UTF-8."
        ) from error
    except sqlite3.OperationalError as error:
        raise zsc.ZscError(
            f"Cannot index {dump}: {error}. Point ZSC_CACHE_DIR and SQLITE_TMPDIR at folders with more free space."
        ) from error


def _rows(dump: Path) -> Generator[tuple[str, str, int, int], None, None]:
    """The instance, concept, count and number of each line."""
    columns = 0
    for number, line in enumerate(_lines(dump), 1):
        if line.isspace():
            continue
        cells = line.split("\t")
        columns = columns or len(cells)
        if len(cells) == columns == 2:
            count = NO_COUNT
        elif len(cells) == columns == 3 and cells[2].strip().isdecimal() and 0 < float(cells[2]) <= LARGEST_COUNT:
            count = int(cells[2])
        else:
            raise zsc.ZscError(f"Line {number} of the Probase dump {dump} is {line.rstrip()[:80]!r}. {FORMAT}")
        if concept := plain(cells[0]):
            yield plain(cells[1]), concept, count, number


def _lines(dump: Path) -> Iterator[str]:
    with (
        dump.open(encoding="utf-8-sig", newline="\n") as file,
        zsc.progress("Reading Probase", dump.stat().st_size) as advance,
    ):
        while lines := file.readlines(BYTES_AT_ONCE):
            yield from lines
            advance(BYTES_AT_ONCE)
