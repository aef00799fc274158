"""The `wordlist` source: a file in the format that KPT and PLST publish."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import zsc
from zsc_knowledge.files import require_file
from zsc_knowledge.terms import plain

FORMAT = "a text file with a line for each class: its name, then its words, all separated by commas"


@dataclass(frozen=True)
class WordList:
    """Reads each label's words from a file of your own, or from the lists that the KPT and PLST papers publish."""

    path: Path | None = None
    """A UTF-8 text file with one line for each class. A line has the class's name and then its words, all separated
    by commas."""

    trusted_source = "wordlist"

    def check(self) -> None:
        self._file()

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[zsc.Word]]:
        lists = _read_lists(self._file())
        return {
            term: [zsc.Word(word, 1.0, "wordlist") for word in lists[_class_key(term)][:limit]]
            for term in terms
            if _class_key(term) in lists
        }

    def _file(self) -> Path:
        if self.path is None:
            raise zsc.ZscError(f"The wordlist source has no file. Set wordlist.path to {FORMAT}.")
        return require_file(self.path, "wordlist.path", FORMAT)


def _class_key(name: str) -> str:
    # The file spells a label as it was typed ("Sci/Tech", "billingIssue"), but zsc asks for its words ("sci tech").
    return re.sub(r"[ /\\|.:>\u203a\u00bb-]", "", plain(name))


def _read_lists(path: Path) -> dict[str, list[str]]:
    """Each class's key, to its other words in the file's order, without repeats."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        # A line at a time, so that a stray quotation mark cannot swallow the classes below it.
        rows = [next(csv.reader([line], skipinitialspace=True)) for line in lines]
    except (UnicodeDecodeError, csv.Error) as error:
        raise zsc.ZscError(f"Cannot read the word list {path}: {error}. Save it as UTF-8 text.") from error

    lists: dict[str, dict[str, str]] = {}
    for row in rows:
        cells = [" ".join(cell.replace("_", " ").split()) for cell in row if plain(cell)]
        for word in cells[1:]:
            if plain(word) != plain(cells[0]):
                lists.setdefault(_class_key(cells[0]), {}).setdefault(plain(word), word)
    if not lists:
        raise zsc.ZscError(f"The word list {path} gives no class any words. It should be {FORMAT}.")
    return {name: list(words.values()) for name, words in lists.items()}
