"""Texts to token ids: put in a template, cut into windows or shortened, and never read as special tokens."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint

MASK = "<mask>"
SLOT = "{}"
# No token is longer, so a huge text can be cut to size before it is tokenized.
_CHARACTERS_A_TOKEN = 32


@dataclass(frozen=True)
class Frame:
    """The tokens around a text, and the room left for it."""

    before: list[int]
    after: list[int]
    room: int
    space: str = ""


class Tokens:
    """A model's tokenizer, which loads without transformers once its settings have been read."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        settings, self._tokenizer = checkpoint.derived("tokenizer", lambda draft: _export(checkpoint, draft), _read)
        self.name = checkpoint.name
        self.first: list[int] = settings["first"]
        self.last: list[int] = settings["last"]
        self.mask: int | None = settings["mask"]
        self.limit: int = settings["limit"]
        self._reserved = frozenset(settings["reserved"])
        known = checkpoint.settings("config.json").get("vocab_size")
        # Tokens that were added after training do no harm until a text has one.
        self._first_unknown = known if isinstance(known, int) and known < self._tokenizer.get_vocab_size() else None
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        if self._first_unknown and any(max(one.ids, default=0) >= self._first_unknown for one in encodings):
            raise zsc.ZscError(
                f"The tokenizer of {self.name} has more tokens than the model's weights have, so the two do not "
                "belong together. Fetch the whole model again, or choose another model."
            )
        # SentencePiece models list their special tokens as ordinary pieces too.
        return [[token for token in encoding.ids if token not in self._reserved] for encoding in encodings]

    @property
    def blank(self) -> list[int]:
        if self.mask is None:
            raise zsc.ZscError(
                f"The model {self.name} has no mask token, so it cannot fill in a blank. "
                "Use a masked language model, such as FacebookAI/roberta-base."
            )
        return [self.mask]

    def text(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(ids))

    def frame(self, before: str, after: str, max_tokens: int, limit: int | None = None) -> Frame:
        """The frame for a template's two halves, with room for at most `max_tokens` tokens of text."""
        first, last = self.first + self._with_masks(before), self._with_masks(after) + self.last
        room = min(max_tokens, min(limit or self.limit, self.limit) - len(first) - len(last))
        if room < 1:
            raise zsc.ZscError(
                f"No room is left for a text in the model {self.name}. Shorten the template or the prompt, "
                "or raise max_tokens."
            )
        return Frame(first, last, room, " " if before.endswith(" ") else "")

    def framed(self, texts: Sequence[str], frame: Frame) -> list[list[int]]:
        tail = frame.room // 2
        return [
            frame.before
            + (ids[: frame.room - tail] + ids[len(ids) - tail :] if len(ids) > frame.room else ids)
            + frame.after
            for ids in self._text_ids(texts, frame)
        ]

    def windows(self, texts: Sequence[str], frame: Frame, most: int) -> list[list[list[int]]]:
        """Each text in as few framed windows of one length as hold it. Past the `most`, its middle is left out."""
        found = []
        for ids in self.framed(texts, Frame([], [], most * frame.room, frame.space)):
            count = max(1, -(-len(ids) // frame.room))
            edges = [len(ids) * window // count for window in range(count + 1)]
            found.append([frame.before + ids[start:end] + frame.after for start, end in pairwise(edges)])
        return found

    def too_long(self, texts: Sequence[str], frame: Frame) -> list[bool]:
        suspects = [text for text in texts if len(text.encode()) >= frame.room]
        lengths = dict(zip(suspects, map(len, self._text_ids(suspects, frame)), strict=True))
        return [lengths.get(text, 0) > frame.room for text in texts]

    def whole_words(self) -> dict[int, str]:
        """The tokens that are a word by themselves in the middle of a sentence."""
        pieces = self._tokenizer.decode_batch([[token] for token in range(self._tokenizer.get_vocab_size())])
        words = {token: piece.strip() for token, piece in enumerate(pieces) if piece.strip().isalpha()}
        words = {token: word for token, word in words.items() if token < (self._first_unknown or len(pieces))}
        again = self.ids([f" {word}" for word in words.values()])
        return {token: word for (token, word), ids in zip(words.items(), again, strict=True) if ids == [token]}

    def _text_ids(self, texts: Sequence[str], frame: Frame) -> list[list[int]]:
        edge = frame.room * _CHARACTERS_A_TOKEN
        return self.ids(
            [frame.space + (f"{text[:edge]} {text[-edge:]}" if len(text) > 2 * edge else text) for text in texts]
        )

    def _with_masks(self, template: str) -> list[int]:
        # The mask stands for a word together with the space before it.
        ids, *rest = self.ids([piece.rstrip(" ") for piece in template.split(MASK)])
        for piece in rest:
            ids += [*self.blank, *piece]
        return ids


tokens_of = zsc.loaded_once(Tokens)


def _read(folder: Path) -> tuple[dict[str, Any], Any]:
    from tokenizers import Tokenizer

    return json.loads((folder / "settings.json").read_bytes()), Tokenizer.from_file(str(folder / "tokenizer.json"))


def _export(checkpoint: Checkpoint, folder: Path) -> None:
    from zsc_plugins.neural.torch_models import load_tokenizer

    tokenizer = load_tokenizer(checkpoint)
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise zsc.ZscError(
            f"The model {checkpoint.name} has a kind of tokenizer, {type(tokenizer).__name__}, that zsc cannot use. "
            "Choose a model that has a tokenizer.json."
        )
    probe = tokenizer("a", return_special_tokens_mask=True)
    added = probe["special_tokens_mask"]
    start, end = added.index(0), len(added) - added[::-1].index(0)
    # RoBERTa and its kin spend two of their positions on padding.
    positions = checkpoint.settings("config.json").get("max_position_embeddings") or 512
    settings = {
        "first": probe["input_ids"][:start],
        "last": probe["input_ids"][end:],
        "mask": tokenizer.mask_token_id,
        "limit": min(tokenizer.model_max_length, positions - 2 if positions % 8 == 2 else positions),
        "reserved": [token for token in tokenizer.all_special_ids if token != tokenizer.unk_token_id],
    }
    folder.mkdir()
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "settings.json").write_text(json.dumps(settings))
