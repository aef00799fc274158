"""What `chat-words` has been told, kept on disk."""

import hashlib
import json
from pathlib import Path
from typing import NoReturn

import zsc
from zsc_plugins.teachers.words_prompt import Written


class _AbsentError(zsc.ZscError):
    pass


class WordsCache:
    """One file a label, so that it does not matter how the labels were spread over the requests."""

    def __init__(self, address: str, model: str, instructions: str) -> None:
        self._folder = f"chat-words/{_digest(address, model, instructions)}"

    def get(self, label: str) -> Written | None:
        def absent(draft: Path) -> NoReturn:
            raise _AbsentError

        try:
            return zsc.from_cache(self._name(label), absent, _read)
        except _AbsentError:
            return None

    def put(self, label: str, written: Written) -> Written:
        content = json.dumps({"label": label, **written._asdict()}, ensure_ascii=False, indent=2)
        return zsc.from_cache(self._name(label), lambda draft: draft.write_text(content, encoding="utf-8"), _read)

    def _name(self, label: str) -> str:
        return f"{self._folder}/{_digest(label)}.json"


def _digest(*values: str) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:24]


def _read(file: Path) -> Written:
    match json.loads(file.read_bytes()):
        case {"words": [_, *_] as words, "texts": [_, *_] as texts} if all(isinstance(s, str) for s in words + texts):
            return Written(words, texts)
    raise ValueError("it holds no words and texts")
