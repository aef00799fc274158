"""What the latest model made of every row. It is kept on disk, so that a workspace opens without labelling again."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import zsc
from zsc.model.labeller import model_of
from zsc.runtime.atomic import written_whole
from zsc.workspace.listening import listening
from zsc.workspace.source import Source

_FOLDER, _MODEL, _ROWS, _FACTS, _OWN = "results", "model", "rows.jsonl", "facts.json", "own.json"


@dataclass(frozen=True)
class Results:
    """`basis` stands for the texts, classes and options behind them, and `learnt` for the answers."""

    basis: str
    learnt: str
    # The rows that are most worth an answer.
    queue: list[int]
    warnings: list[str]
    predictions: list["zsc.Prediction"]
    model: "zsc.SavedModel"
    # For each row whose answer the model has learnt, what zsc said last before that. Release 1.1 did not keep these.
    own: dict[int, "zsc.Prediction"]
    # The figures of the classifier's `estimate_`, and its sentence.
    estimate: dict[str, Any] | None = None

    @property
    def scale(self) -> tuple[str, ...]:
        """The classes with the lowest first, if the model reads them as a scale."""
        model = model_of(self.model)
        return model.scale if model else ()

    def untaught(self) -> Self:
        """The results with zsc's own answer in place of each that it was given."""
        return replace(self, predictions=[self.own.get(row, one) for row, one in enumerate(self.predictions)])

    def corrected(self, answers: Mapping[str, tuple[str, ...]], rows_of: Mapping[str, list[int]]) -> list[Any]:
        """The predictions, in which a row with an answer has that answer even before the model has learnt it."""
        predictions = list(self.predictions)
        for text, labels in answers.items():
            for row in rows_of[text]:
                own = predictions[row]
                if own.confidence != 1 or set(own.labels) != set(labels):
                    rest = [(label, 0.0) for label, _ in own.ranking if label != labels[0]] or [("", 0.0)]
                    predictions[row] = zsc.Prediction(labels[0], 1.0, rest[0][0], labels, ((labels[0], 1.0), *rest))
        return predictions


def basis_of(source: Source, settings: Mapping[str, Any]) -> str:
    return digest([source.digest, {**settings, "labels": list(map(asdict, settings["labels"]))}])


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def keep(
    workspace: Path,
    classifier: "zsc.Classifier | zsc.SavedModel",
    source: Source,
    predictions: list["zsc.Prediction"],
    own: dict[int, "zsc.Prediction"],
    **facts: Any,
) -> Results:
    with written_whole(workspace / _FOLDER) as draft:
        draft.mkdir()
        classifier.save(draft / _MODEL, text_columns=source.text_columns)
        with (draft / _ROWS).open("w", encoding="utf-8") as stream:
            stream.writelines(f"{json.dumps(_plain(one))}\n" for one in predictions)
        (draft / _FACTS).write_text(json.dumps(facts), encoding="utf-8")
        (draft / _OWN).write_text(json.dumps({row: _plain(one) for row, one in own.items()}), encoding="utf-8")
    return Results(**facts, predictions=predictions, model=_model_in(workspace), own=own)


def kept(workspace: Path) -> Results | None:
    folder = workspace / _FOLDER
    if not folder.exists():
        return None
    try:
        with (folder / _ROWS).open(encoding="utf-8") as stream:
            predictions = [_prediction(json.loads(line)) for line in stream]
        facts = json.loads((folder / _FACTS).read_bytes())
        # Release 1.1 kept the mean confidence here, which is no estimate of the accuracy.
        facts.pop("history", None)
        plain = json.loads((folder / _OWN).read_bytes()) if (folder / _OWN).exists() else {}
        own = {int(row): _prediction(one) for row, one in plain.items()}
        return Results(**facts, predictions=predictions, model=_model_in(workspace), own=own)
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise zsc.ZscError(f"The earlier results cannot be opened: {error}\nLabel the texts again.") from error


def _model_in(workspace: Path) -> "zsc.SavedModel":
    with listening():
        return zsc.SavedModel(workspace / _FOLDER / _MODEL, progress=False)


def _plain(prediction: "zsc.Prediction") -> dict[str, Any]:
    return {name: value for name, value in vars(prediction).items() if value}


def _prediction(plain: dict[str, Any]) -> "zsc.Prediction":
    read = zsc.Prediction(**plain)
    return replace(read, labels=tuple(read.labels), ranking=tuple((label, chance) for label, chance in read.ranking))
