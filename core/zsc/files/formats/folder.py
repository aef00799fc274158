"""Reading a folder in which each file is one text."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.files import limits
from zsc.files.cells import listed
from zsc.files.formats.mail import is_raw_mail, subject_and_body
from zsc.files.source import ReadOptions, Source
from zsc.files.spool import Spool
from zsc.files.table import Table
from zsc.runtime.console import notice, warn

TEXT_SUFFIXES = (".txt", ".text", ".md", ".eml", ".html", ".htm", "")
_DIGITS = re.compile(r"(\d+)")


def read_folder(folder: Path, options: ReadOptions) -> Table:
    """The column `file` has each file's path within the folder. The texts are read once, so they cannot change."""
    names = sorted(_file_names(folder), key=_natural_order)
    texts = [name for name in names if Path(name).suffix.lower() in TEXT_SUFFIXES]
    kinds = f"zsc reads the files that end in {', '.join(filter(None, TEXT_SUFFIXES))} or have no extension"
    if not texts:
        raise ZscError(
            f"{folder} is a folder with no text files. In a folder, {kinds}, each as one text. "
            "To read a table, give the path of its file."
        )
    if others := [name for name in names if Path(name).suffix.lower() not in TEXT_SUFFIXES]:
        warn(f"Some files in {folder} get no label, because {kinds}: {listed(others)}.")
    return read_files(folder, {name: folder / name for name in texts}, options)


def read_files(origin: Path, files: Mapping[str, Path], options: ReadOptions) -> Table:
    """A row for each file, with its name and its text."""
    mails = 0

    def text_of(path: Path) -> str:
        nonlocal mails
        source = Source(path, options)
        mail = mail_in(source)
        mails += mail is not None
        return _joined(source.decoded(limits.CELL_CHARACTERS) if mail is None else [mail], path)

    rows = Spool([name, text_of(path)] for name, path in files.items()).filled()
    if mails:
        notice(f"Of each e-mail in {origin}, zsc reads the subject and the body, and no attached files.")
    return Table(str(origin), ["file", "text"], rows.__iter__, path=origin)


def _file_names(folder: Path) -> Iterator[str]:
    """Hidden files and folders belong to the system, not to the user."""

    def refuse(error: OSError) -> None:
        raise ZscError(f"Cannot read {error.filename}: {error.strerror}. Give a folder that you can open.") from error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        yield from (path.relative_to(folder).as_posix() for path in paths if path.is_file())


def _natural_order(name: str) -> list[str]:
    """So that 2.txt comes before 10.txt."""
    return [*(piece.zfill(20) if piece.isdigit() else piece.casefold() for piece in _DIGITS.split(name)), name]


def mail_in(source: Source) -> str | None:
    """None if the file is no raw e-mail. Mail is read as bytes, since each of its parts names its own charset."""
    encoding = source.options.encoding or "utf-8"
    with source.opened() as stream:
        start = stream.read(limits.CELL_CHARACTERS).removeprefix(codecs.BOM_UTF8).lstrip()
        if not is_raw_mail(start, named_so=source.suffix == ".eml"):
            return None
        raw = start + stream.read(limits.MAIL_BYTES)
    if len(raw) > limits.MAIL_BYTES:
        raise ZscError(
            f"{source.name} is over the limit of {limits.MAIL_BYTES:,} bytes. Save it without its attachments."
        )
    try:
        return subject_and_body(raw, encoding)
    except (UnicodeError, LookupError) as error:
        raise ZscError(
            f"{source.name} names no charset that zsc knows, and cannot be read as {encoding} text.",
            source.encoding_remedy("Name its encoding, as in $encoding.", "cp1252"),
        ) from error
    except RecursionError as error:
        raise ZscError(f"{source.name} has too many parts within parts. Save its text as a .txt file.") from error


def _joined(pieces: Iterable[str], path: Path) -> str:
    lines, length = [], 0
    for line in pieces:
        lines.append(line)
        if (length := length + len(line)) > limits.CELL_CHARACTERS:
            raise ZscError(f"{path} is over the limit of {limits.CELL_CHARACTERS:,} characters. Shorten or split it.")
    return "".join(lines).rstrip("\r\n")
