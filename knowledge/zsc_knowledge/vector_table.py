"""Word vectors, converted once into a memory-mapped table."""

import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import zsc
from zsc_knowledge.files import content_digest
from zsc_knowledge.vector_files import DAMAGE, read_vectors

ARTICLES = ("the", "a", "an")
# Python's \w leaves out combining marks, such as the vowels of Indic scripts.
LETTERS = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]+"
TOKEN = re.compile(rf"{LETTERS}(?:['.]{LETTERS})*")


def tokens(text: str) -> list[str]:
    return TOKEN.findall(unicodedata.normalize("NFC", text).replace("_", " ").replace("\u2019", "'"))


def numberbatch_form(term: str, language: str) -> str:
    """The term as Numberbatch spells it: "The 24 Hours" is "##_hours"."""
    words = tokens(term.casefold())
    if language == "en":
        kept = [word for word in words if word not in ARTICLES]
        while kept[:1] == ["to"]:
            del kept[0]
        words = kept or words
    form = "_".join(words)
    return re.sub(r"[0-9]", "#", form) if re.search(r"[0-9]{2}", form) else form


@dataclass(frozen=True)
class VectorTable:
    terms: list[str]
    rows: dict[str, int]
    vectors: zsc.Array  # (len(terms), d), each of unit length or zero
    language: str

    def row(self, term: str) -> int | None:
        # Numberbatch's own form comes last, because other files keep case, digits and punctuation.
        typed = "_".join(term.split())
        for spelling in typed, typed.lower():
            if spelling in self.rows:
                return self.rows[spelling]
        return self.rows.get(numberbatch_form(term, self.language))


def open_table(path: Path, language: str) -> VectorTable:
    """The table for a word2vec or fastText file, converted first if its content is new."""
    key = hashlib.sha256(f"{content_digest(path)} {language}".encode()).hexdigest()[:32]
    return zsc.from_cache(
        f"knowledge/vectors/{key}",
        partial(_convert, path, language),
        lambda folder: _opened(folder, language, (folder / "vectors.f32").stat().st_mtime_ns),
    )


@zsc.loaded_once
def _opened(folder: Path, language: str, _made_at: int) -> VectorTable:
    """`_made_at` keeps a table that was made again apart from the damaged one, which may still be open."""
    # gensim's own saved form is a pickle, and importing gensim alone takes longer than all of this.
    index = json.loads((folder / "index.json").read_bytes())
    terms = index["terms"]
    vectors = np.memmap(folder / "vectors.f32", "<f4", "r", shape=(len(terms), index["dimensions"]))
    return VectorTable(terms, dict(zip(terms, range(len(terms)), strict=True)), np.asarray(vectors), language)


def _convert(path: Path, language: str, folder: Path) -> None:
    zsc.notice(f"Converting {path.name}. This happens once, and takes minutes for a large file.")
    folder.mkdir()
    known: dict[str, None] = {}
    try:
        with (folder / "vectors.f32").open("wb") as file:
            for term, vector in read_vectors(path, language):
                if term not in known:
                    known[term] = None
                    file.write(zsc.unit_length(vector[np.newaxis]).astype("<f4").tobytes())
    except DAMAGE as error:
        raise zsc.ZscError(
            f"Cannot read the word vectors in {path}: {str(error).rstrip('.?')}. Use a whole word2vec or fastText "
            "file, whose name ends in .bin if it is binary, and then in .gz if it is gzipped."
        ) from error
    if not known:
        raise zsc.ZscError(f"{path} has no terms in the language {language!r}. Set language to a code that it has.")
    (folder / "index.json").write_text(json.dumps({"dimensions": len(vector), "terms": list(known)}))
