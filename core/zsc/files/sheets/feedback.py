"""The table in which a server keeps the corrections that it is sent."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from zsc.contract.errors import ZscError
from zsc.files.cells import quoted
from zsc.files.formats.detection import BY_SUFFIX
from zsc.files.sheets.answers_file import AnswersFile
from zsc.model.labeller import Labeller
from zsc.model.labels.checking import LabelFinder
from zsc.model.texts import clean_text


class FeedbackTable:
    def __init__(self, path: Path, model: Labeller) -> None:
        if BY_SUFFIX.get(path.suffix.lower()) not in ("csv", "jsonl"):
            raise ZscError(
                f"Cannot keep corrections in {path}, since zsc adds them a line at a time. End its name in .csv, which "
                "a spreadsheet opens too, or in .jsonl."
            )
        labels, several = model._fitted().model.labels, model._rules().multi_label
        self._find = LabelFinder(labels, model.other_, several=several, tones=model.sentiment)
        self._answers, self._lock = AnswersFile(path), threading.Lock()
        # To the model, texts that differ only in their quotes or outer spaces are one, so they must share a row.
        self._spellings = {clean_text(text): text for text in self._answers}

    def checked(self, corrections: Sequence[tuple[str, Any]]) -> dict[str, tuple[str, ...]]:
        """Each text with its labels as the model spells them. Of two corrections of one text, the later counts."""
        answers: dict[str, tuple[str, ...]] = {}
        spellings: dict[str, str] = {}
        for number, (sent, given) in enumerate(corrections, 1):
            if not (clean := clean_text(sent)):
                raise ZscError(f"Correction {number:,} has a blank text. Give the text that the label is for.")
            text = spellings.setdefault(clean, sent)
            answers[text] = self._find.all_in(given, owner := f"The correction of {quoted(text)}")
            if not answers[text]:
                raise ZscError(f"{owner} has no label. Give the right one.")
        return answers

    def add(self, answers: dict[str, tuple[str, ...]]) -> None:
        with self._lock:
            spelt = self._spellings.setdefault
            self._answers.update({spelt(clean_text(text), text): own for text, own in answers.items()})
