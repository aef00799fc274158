"""What a question's latest model made of every row. It is kept on disk, so that a project opens without labelling."""

import json
from collections.abc import Container, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import zsc
from zsc.contract.sentiment import topic_and_tone
from zsc.model.labeller import model_of
from zsc.runtime.atomic import finish_replacing, written_whole
from zsc.workspace.listening import listening
from zsc.workspace.waves import Corpus, digest

_MODEL, _ROWS, _FACTS, _OWN = "model", "rows.jsonl", "facts.json", "own.json"


@dataclass(frozen=True)
class Facts:
    """`basis` stands for the classes and options behind the results, and `learnt` for the answers."""

    basis: str
    learnt: str
    # The rows that are most worth an answer.
    queue: list[int]
    warnings: list[str]
    # The waves that are labelled, as `Corpus.waves` gives them, and the digests of those that the model was fitted to.
    waves: Sequence[tuple[str, int]] = ()
    fitted: Sequence[str] = ()
    # The figures of the classifier's `estimate_`, and its sentence.
    estimate: dict[str, Any] | None = None


@dataclass(frozen=True)
class Results:
    facts: Facts
    predictions: list["zsc.Prediction"]
    model: "zsc.SavedModel"
    # For each text whose answer the model has learnt, what zsc said last before that. Release 1.1 did not keep these.
    own: dict[str, "zsc.Prediction"] = field(default_factory=dict)

    @property
    def scale(self) -> tuple[str, ...]:
        """The classes with the lowest first, if the model reads them as a scale."""
        model = model_of(self.model)
        return model.scale if model else ()

    def untaught(self, corpus: Corpus, but: Container[str] = ()) -> list["zsc.Prediction"]:
        """The predictions with zsc's own answer in place of each that it was given, `but` for some texts."""
        predictions = list(self.predictions)
        for text, own in list(self.own.items()):
            for row in () if text in but else corpus.rows_of.get(text, ()):
                predictions[row] = own
        return predictions

    def corrected(
        self, predictions: Sequence["zsc.Prediction"], answers: Mapping[str, tuple[str, ...]], corpus: Corpus
    ) -> list["zsc.Prediction"]:
        """The predictions, in which a row with an answer has that answer even before the model has learnt it."""
        predictions = list(predictions)
        for text, pairs in answers.items():
            for row in corpus.rows_of[text]:
                own = predictions[row]
                if own.confidence != 1 or set(pairs) not in (set(own.pairs), set(own.labels)):
                    predictions[row] = _as_answered(own, pairs, corpus.texts[row] if self.model.sentiment else None)
        return predictions


def _as_answered(own: "zsc.Prediction", pairs: Sequence[str], quoted: str | None) -> "zsc.Prediction":
    """With tones, a label for which zsc found no passage has all of the text `quoted`."""
    given = dict(map(topic_and_tone, pairs)) if quoted else dict.fromkeys(pairs, "")
    best = next(iter(given), None)
    rest = [(label, 0.0) for label, _ in own.ranking if label != best] or [("", 0.0)]
    answered = zsc.Prediction(best, 1.0, rest[0][0], tuple(given), ((best, 1.0), *rest) if best else own.ranking)
    if not quoted:
        return answered
    tones, passages = (dict(zip(own.labels, one, strict=False)) for one in (own.sentiments, own.passages))
    return replace(
        answered,
        sentiments=tuple(tone or tones.get(label, "neutral") for label, tone in given.items()),
        passages=tuple(passages.get(label, quoted) for label in given),
        passage_confidences=(1.0,) * len(given),
    )


def basis_of(settings: Mapping[str, Any]) -> str:
    return digest({**settings, "labels": list(map(asdict, settings["labels"]))})


def keep(
    folder: Path,
    facts: Facts,
    predictions: list["zsc.Prediction"],
    classifier: "zsc.Classifier | zsc.SavedModel",
    own: dict[str, "zsc.Prediction"],
    text_columns: Sequence[str] = (),
) -> Results:
    with written_whole(folder) as draft:
        draft.mkdir()
        classifier.save(draft / _MODEL, text_columns=text_columns)
        with (draft / _ROWS).open("w", encoding="utf-8") as stream:
            stream.writelines(f"{json.dumps(_plain(one))}\n" for one in predictions)
        (draft / _FACTS).write_text(json.dumps(asdict(facts)), encoding="utf-8")
        (draft / _OWN).write_text(json.dumps({text: _plain(one) for text, one in own.items()}), encoding="utf-8")
    return Results(facts, predictions, _model_in(folder), own)


def kept(folder: Path) -> Results | None:
    finish_replacing(folder)
    if not folder.exists():
        return None
    try:
        with (folder / _ROWS).open(encoding="utf-8") as stream:
            predictions = [_prediction(json.loads(line)) for line in stream]
        stored = json.loads((folder / _FACTS).read_bytes())
        facts = Facts(**{one.name: stored[one.name] for one in fields(Facts) if one.name in stored})
        plain = json.loads((folder / _OWN).read_bytes()) if (folder / _OWN).exists() else {}
        own = {text: _prediction(one) for text, one in plain.items()}
        return Results(replace(facts, waves=[(a, b) for a, b in facts.waves]), predictions, _model_in(folder), own)
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise zsc.ZscError(f"The earlier results cannot be opened: {error}\nLabel the texts again.") from error


def _model_in(folder: Path) -> "zsc.SavedModel":
    with listening():
        model = zsc.SavedModel(folder / _MODEL)
    # The page asks what is unfamiliar once for each new wave.
    model.watches = False
    return model


def _plain(prediction: "zsc.Prediction") -> dict[str, Any]:
    return {name: value for name, value in vars(prediction).items() if value}


def _prediction(plain: dict[str, Any]) -> "zsc.Prediction":
    plain["ranking"] = list(map(tuple, plain.get("ranking", ())))
    values: dict[str, Any] = {name: tuple(one) if isinstance(one, list) else one for name, one in plain.items()}
    return zsc.Prediction(**values)
