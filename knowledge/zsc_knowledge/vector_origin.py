"""Where word vectors come from: the user's file, or a download of Numberbatch."""

import hashlib
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import ClassVar

import zsc
from zsc_knowledge.download import DownloadError, download, file_name
from zsc_knowledge.files import require_file
from zsc_knowledge.vector_files import DAMAGE, rows_in

ENGLISH_URL = "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-en-19.08.txt.gz"
MULTILINGUAL_URL = "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-19.08.txt.gz"


@dataclass(frozen=True)
class VectorOrigin:
    """The options of a part that reads word vectors. `_part` is its name, for messages."""

    _part: ClassVar[str]

    path: Path | None = None
    """A file of word vectors: Numberbatch, word2vec or fastText, as text or .bin, and gzipped or not. If you give none,
    zsc downloads Numberbatch."""

    url: str | None = field(default=None, repr=False)
    """A web address to download the file from, in place of the official address of Numberbatch 19.08."""

    language: str = "en"
    """The language to take from a file that has several. If you give no path, any language but en makes zsc download
    the multilingual file, which takes gigabytes."""

    def check(self) -> None:
        part, path, url, language = self._part, self.path, self.url, self.language
        if path is not None and url is not None:
            raise zsc.ZscError(f"Both {part}.path ({path}) and {part}.url are set. Keep one of them.")
        if path is not None:
            require_file(path, f"{part}.path", "a Numberbatch, word2vec or fastText file")
        self._address()
        if not (language.islower() and len(language.partition("-")[0]) in (2, 3)):
            raise zsc.ZscError(f"{part}.language is {language!r}. Set it to a lower-case code, such as 'en' or 'fr'.")

    def _address(self) -> zsc.WebAddress:
        official = ENGLISH_URL if self.language == "en" else MULTILINGUAL_URL
        return zsc.WebAddress(official if self.url is None else self.url, f"{self._part}.url", strict=False)

    def _file(self) -> Path:
        """The file that the options stand for, downloaded if need be."""
        self.check()
        if self.path is not None:
            return self.path
        address = self._address()
        # Without the login, so that a saved model finds the file. Its own name says whether it is gzipped or binary.
        digest = hashlib.sha256(address.without_login.encode()).hexdigest()[:12]
        name = f"knowledge/downloads/{digest}-{file_name(address)}"
        unfinished = zsc.cache_dir() / f"{name}.part"
        return zsc.from_cache(name, partial(_download_whole, self._part, address, unfinished), Path)


def _download_whole(part: str, address: zsc.WebAddress, unfinished: Path, draft: Path) -> None:
    zsc.notice(f"Downloading {address}. This happens once.")
    by_hand = f"or fetch the file another way and set {part}.path to it."
    try:
        download(address, unfinished)
    except DownloadError as error:
        if not unfinished.stat().st_size:
            unfinished.unlink()
        raise zsc.ZscError(f"Cannot download {address}: {error}. Run again to resume, {by_hand}") from error
    try:
        deque(rows_in(unfinished.replace(draft)), maxlen=0)
    except DAMAGE as error:
        reason = zsc.without_secrets(str(error).rstrip(".?"), *address.secrets)
        raise zsc.ZscError(f"The download of {address} was discarded: {reason}. Run again, {by_hand}") from None
