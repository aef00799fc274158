"""Where word vectors come from: the user's file, or a download of Numberbatch."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import ClassVar
from urllib.parse import urlsplit

import zsc
from zsc_knowledge.download import DownloadError, download
from zsc_knowledge.files import require_file
from zsc_knowledge.vector_files import DamagedVectorsError, verify
from zsc_knowledge.web import require_address

ENGLISH_URL = "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-en-19.08.txt.gz"
MULTILINGUAL_URL = "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-19.08.txt.gz"


@dataclass(frozen=True)
class VectorOrigin:
    """The options of a part that reads word vectors. `_part` is its name, for messages."""

    _part: ClassVar[str]

    path: Path | None = None
    """A Numberbatch, word2vec or fastText file, text or .bin, gzipped or not. Without it, Numberbatch is downloaded."""

    url: str | None = None
    """An address to download the file from, in place of the official one for Numberbatch 19.08."""

    language: str = "en"
    """The language to take from a multilingual file. Without a path, any but en downloads that file (gigabytes)."""

    def check(self) -> None:
        part, path, url, language = self._part, self.path, self.url, self.language
        if path is not None and url is not None:
            raise zsc.ZscError(f"Both {part}.path ({path}) and {part}.url ({url}) are set. Keep one.")
        if path is not None:
            require_file(path, f"{part}.path", "a Numberbatch, word2vec or fastText file")
        if url is not None:
            require_address(url, f"{part}.url")
        if not (language.islower() and len(language.partition("-")[0]) in (2, 3)):
            raise zsc.ZscError(f"{part}.language is {language!r}. Set it to a lower-case code, such as 'en' or 'fr'.")

    def _file(self) -> Path:
        """The file that the options stand for, downloaded if need be."""
        self.check()
        if self.path is not None:
            return self.path
        url = self.url or (ENGLISH_URL if self.language == "en" else MULTILINGUAL_URL)
        # The file keeps its name, which says whether it is gzipped or binary.
        digest, file = hashlib.sha256(url.encode()).hexdigest()[:12], PurePosixPath(urlsplit(url).path).name
        name = f"knowledge/downloads/{digest}-{file}"
        return zsc.made_once(name, partial(_download_whole, self._part, url, zsc.cache_dir() / f"{name}.part"))


def _download_whole(part: str, url: str, unfinished: Path, draft: Path) -> None:
    zsc.notice(f"Downloading {url}. This happens once.")
    by_hand = f"or fetch the file another way and set {part}.path to it."
    try:
        download(url, unfinished)
    except DownloadError as error:
        if not unfinished.stat().st_size:
            unfinished.unlink()
        raise zsc.ZscError(f"Cannot download {url}: {error}. Run again to resume, {by_hand}") from error
    try:
        verify(unfinished.replace(draft))
    except DamagedVectorsError as error:
        raise zsc.ZscError(f"The download of {url} was discarded: {error}. Run again, {by_hand}") from error
