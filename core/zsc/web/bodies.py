"""What the service's requests and replies hold."""

from typing import Annotated, Any, NotRequired

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, StrictInt

# pydantic takes the standard library's only from Python 3.12.
from typing_extensions import TypedDict

import zsc
from zsc.files.sheets.answers import answer_cells

MOST_TEXTS, MOST_BYTES = 1000, 5 * 10**6

ModelId = Annotated[str, Field(description="The id of the model that answered.")]


class Texts(BaseModel, extra="forbid"):
    texts: Annotated[list[str | None], Field(max_length=MOST_TEXTS, fail_fast=True)]
    top_k: Annotated[int | None, Field(ge=1, strict=True, description="Also rank this many labels a text.")] = None


class Choice(TypedDict):
    label: Annotated[str | None, Field(description="Several labels are joined by |. It is null if there is none.")]
    confidence: Annotated[float | None, Field(description="It is null for a blank text or a non-answer.")]


class Prediction(Choice):
    ranking: NotRequired[Annotated[list[Choice], Field(description="With top_k, the answer and then the runners-up.")]]
    sentiment: NotRequired[Annotated[str | None, Field(description="With tones, each label's, joined by |.")]]
    passages: NotRequired[Annotated[list[str], Field(description="With tones, each label's passage.")]]


class Predictions(TypedDict):
    predictions: list[Prediction]
    model: ModelId


class Health(TypedDict):
    status: str
    model: ModelId


class Correction(BaseModel):
    """Other keys are ignored, so that a caller can send its own record as it is."""

    text: str
    label: Annotated[str | StrictInt | list[str | StrictInt], Field(validation_alias=AliasChoices("label", "labels"))]


class Saved(TypedDict):
    saved: int
    model: ModelId


def _listed(body: Any) -> Any:
    """One correction, a list of them under any key, or `texts` beside their `labels`."""
    if not isinstance(body, dict):
        return body
    lists = [value for value in body.values() if isinstance(value, list)]
    if isinstance(texts := body.get("texts"), list) and isinstance(labels := body.get("labels"), list):
        if len(texts) != len(labels):
            raise ValueError("give one label for each text")
        return [{"text": text, "label": label} for text, label in zip(texts, labels, strict=True)]
    return lists[0] if len(lists) == 1 and not body.keys() & {"text", "label", "labels"} else [body]


Corrections = Annotated[list[Correction], Field(max_length=MOST_TEXTS, fail_fast=True), BeforeValidator(_listed)]


def prediction(answer: "zsc.Prediction", top_k: int | None, sentiment: bool) -> Prediction:
    cells = answer_cells(answer, top_k or 1, sentiment=sentiment)
    shown = Prediction(label=cells[0], confidence=cells[1])
    if sentiment:
        shown["sentiment"] = cells.pop()
        shown["passages"] = list(map(encodable, answer.passages))
    if top_k:
        pairs = zip(cells[::2], cells[1::2], strict=True)
        shown["ranking"] = [Choice(label=label, confidence=chance) for label, chance in pairs if chance is not None]
    return shown


def encodable(text: str) -> str:
    """Half of an emoji, as a text that was cut short may have, cannot be written as UTF-8."""
    return text.encode(errors="replace").decode()
