"""`zsc.label_columns`: the answers for one batch of a data frame."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Any

from zsc.files.sheets.answers import answer_cells, answer_names
from zsc.files.table import Table
from zsc.model.labeller import Labeller
from zsc.model.saved_model import SavedModel
from zsc.runtime.model_folder import DESCRIPTION

_MODELS_KEPT = 8
_opening = threading.Lock()


def label_columns(
    model: Labeller | Path | str, texts: Iterable[Any], *, output_column: str | None = None, top_k: int = 1
) -> dict[str, list[Any]]:
    """The columns that `zsc predict` adds, by their names. It does not look for unfamiliar texts.

    Args:
        model: A fitted classifier, or a saved model's folder. That is opened once in each process, and again if the
            model is saved anew. It shows no progress and keeps no vectors on disk.
        texts: One column, such as a Series of pandas or polars or an array of Arrow.
        output_column: As for `write_labelled`. By default it is the one that the model remembers.
        top_k: How many labels to give each text.
    """
    classifier = copy(model if isinstance(model, Labeller) else _shared(Path(model).absolute()))
    # The search would encode a sample of every batch.
    classifier.watches = False
    shape = top_k, classifier.parents, classifier.sentiment
    names = answer_names(Table("", [], lambda: iter(())), output_column or classifier.output_column_, *shape)
    rows = [answer_cells(one, *shape) for one in classifier.stream(texts, top_k=max(top_k, 2))]
    return {name: [row[at] for row in rows] for at, name in enumerate(names)}


def _shared(folder: Path) -> SavedModel:
    version = None
    # Opening it gives the better message.
    with suppress(OSError):
        status = (folder / DESCRIPTION).stat()
        version = status.st_ino, status.st_mtime_ns
    with _opening:
        return _opened(folder, version)


@lru_cache(_MODELS_KEPT)
def _opened(folder: Path, version: object) -> SavedModel:
    return SavedModel(folder, cache=False, progress=False)
