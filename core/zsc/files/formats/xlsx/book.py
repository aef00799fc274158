"""A workbook as a package: its parts, and what all its sheets share."""

import posixpath
import zipfile
import zlib
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.formats.xlsx.markup import Streamed, child, children, decoded, local, relation_id, string_in
from zsc.files.formats.xlsx.numbers import NumberFormat, number_formats
from zsc.files.source import Source
from zsc.files.spool import scratch_file

_DAMAGE = (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, LookupError, ValueError, OverflowError, RuntimeError)


class Relation(NamedTuple):
    """`kind` is a word such as "worksheet". `target` is another part's name, or an address outside the workbook."""

    kind: str
    target: str


class SheetPart(NamedTuple):
    title: str
    part: str
    visible: bool


class Book:
    """An xlsx file. Nothing of its sheets is held in memory."""

    def __init__(self, source: Source) -> None:
        self.source = source
        with self.opened() as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > limits.WORKBOOK_UNPACKED_BYTES:
                raise ZscError(
                    f"{source.name} unpacks to {unpacked >> 20:,} MB, over the limit of "
                    f"{limits.WORKBOOK_UNPACKED_BYTES >> 20:,} MB. Save the sheet as CSV."
                )
            self.parts = archive.namelist()
            [self.main_part] = [to.target for to in self.relations("").values() if to.kind == "officeDocument"]
            self._relations, root = self.relations(self.main_part), self.root_of(self.main_part)
            settings = child(root, "workbookPr")
            self.counts_from_1904 = settings is not None and settings.get("date1904") in ("1", "true")
            self.sheets = [
                SheetPart(decoded(sheet.attrib["name"]), to.target, sheet.get("state", "visible") == "visible")
                for sheet in children(child(root, "sheets"), "sheet")
                if (to := self._relations.get(relation_id(sheet))) and to.kind == "worksheet"
            ]
            if not self.sheets:
                raise ValueError("it has no worksheet")

    @contextmanager
    def opened(self) -> Iterator[zipfile.ZipFile]:
        """Whatever goes wrong with the content inside this block is reported as damage to the file."""
        try:
            with self.source.opened() as stream, zipfile.ZipFile(stream) as archive:
                yield archive
        except ZscError:
            raise
        except _DAMAGE as error:
            raise ZscError(
                f"{self.source.name} is damaged, has a password or is not an xlsx workbook. "
                "Open it in a spreadsheet and save it as xlsx or CSV."
            ) from error

    def root_of(self, part: str) -> Element:
        with self.opened() as archive:
            return Streamed(archive.open(part)).whole()

    def relations(self, part: str) -> dict[str, Relation]:
        """What a part refers to, by id."""
        if relations_part(part) not in self.parts:
            return {}
        found = {}
        for item in self.root_of(relations_part(part)):
            target = item.get("Target", "")
            if item.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(target))).lstrip("/")
            found[item.get("Id", "")] = Relation(item.get("Type", "").rpartition("/")[2], target)
        return found

    @property
    def has_macros(self) -> bool:
        return any(to.kind == "vbaProject" for to in self._relations.values())

    @cached_property
    def formats(self) -> list[NumberFormat]:
        """The number format of each cell style."""
        part = self._shared_part("styles")
        return number_formats(self.root_of(part)) if part else []

    @cached_property
    def strings(self) -> "_Strings":
        with self.opened() as archive:
            part = self._shared_part("sharedStrings")
            items = Streamed(archive.open(part)).items(None) if part else ()
            return _Strings(string_in(item) for item in items if local(item.tag) == "si")

    def _shared_part(self, kind: str) -> str | None:
        return next((to.target for to in self._relations.values() if to.kind == kind and to.target in self.parts), None)


def relations_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class _Strings:
    """The texts that cells refer to by number. They are most of a workbook, so they are kept on disk."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._file, self._bounds = scratch_file(self), array("Q", [0])
        for text in texts:
            self._bounds.append(self._bounds[-1] + self._file.write(text.encode(errors="surrogatepass")))

    def __getitem__(self, number: int) -> str:
        self._file.seek(self._bounds[number])
        return self._file.read(self._bounds[number + 1] - self._bounds[number]).decode(errors="surrogatepass")
