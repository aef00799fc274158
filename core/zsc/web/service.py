"""`zsc.serve`: a fitted model behind HTTP, for programs."""

import asyncio
from collections.abc import Awaitable
from contextvars import copy_context
from copy import copy
from importlib import metadata
from typing import Annotated, Any, TypeVar

from fastapi import FastAPI, HTTPException, Request
from pydantic import BaseModel, Field

import zsc
from zsc.files.sheets.answers import answer_cells
from zsc.parts.registry import DISTRIBUTION
from zsc.web.batching import Batcher
from zsc.web.gate import Gate, new_app
from zsc.web.listening import LOOPBACK, address_of, is_loopback, listening_on, serve_until_stopped

T = TypeVar("T")

MOST_TEXTS, MOST_BYTES = 1000, 5 * 10**6


class Texts(BaseModel, extra="forbid"):
    texts: Annotated[list[str | None], Field(max_length=MOST_TEXTS, fail_fast=True)]
    top_k: Annotated[int | None, Field(ge=1, strict=True, description="Also rank this many labels a text.")] = None


class Choice(BaseModel):
    label: Annotated[str | None, Field(description="Several labels are joined by |. It is null if there is none.")]
    confidence: Annotated[float | None, Field(description="It is null for a blank text or a non-answer.")]


class Prediction(Choice):
    ranking: Annotated[list[Choice], Field(description="With top_k, the answer and then the runners-up.")] = []
    sentiment: Annotated[str | None, Field(description="From a model with tones, each label's, joined by |.")] = None
    passages: Annotated[list[str], Field(description="From a model with tones, each label's passage.")] = []


class Predictions(BaseModel):
    predictions: list[Prediction]


def serve(
    model: "zsc.SavedModel | zsc.Classifier", *, host: str = LOOPBACK, port: int = 8000, token: str | None = None
) -> None:
    """Print the address, and answer `POST /classify` there until Ctrl-C. The port 0 stands for any that is free.

    With a `token`, a request must have the header `Authorization: Bearer TOKEN`. Any host but this machine's own
    loopback address needs one. Nothing of the callers' texts is kept, whatever the model's `cache` says.
    """
    check_exposure(host, token)
    model = copy(model)
    # It writes no vectors, prints nothing and sends no text to a cluster.
    model.cache, model.progress, model.cluster = False, False, None
    # A batch is no file.
    model.watches = False
    with listening_on(host, port) as listener:
        # So that the first caller does not wait for the models, and a missing one stops the start.
        model.classify(zsc.background_texts()[:20])
        print(f"Serving on {address_of(listener)}", flush=True)
        serve_until_stopped(service(model, token), listener)


def check_exposure(host: str, token: str | None) -> None:
    if not token and not is_loopback(host):
        raise zsc.ZscError(
            f"Other machines can reach {host!r}, so the server needs a token. "
            "Put a long random one in the environment variable ZSC_SERVE_TOKEN."
        )


def service(model: "zsc.SavedModel | zsc.Classifier", token: str | None) -> FastAPI:
    app = new_app(title="zsc", version=metadata.version(DISTRIBUTION))
    app.add_middleware(
        Gate, token=token, is_public="/health".__eq__, most_bytes=lambda _: MOST_BYTES, only_loopback=not token
    )
    # The model runs in other threads, and its messages are for whoever started the server.
    context = copy_context()
    batched = Batcher(lambda texts, top_k: context.run(model.classify, texts, top_k=top_k))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Say that the server is running. This needs no token."""
        return {"status": "ok"}

    too_large: dict[int | str, Any] = {413: {"description": f"The body is over {MOST_BYTES:,} bytes."}}

    @app.post("/classify", responses=too_large, response_model_exclude_unset=True)
    async def classify(asked: Texts, request: Request) -> Predictions:
        """Give each text the label and the confidence that `zsc predict` gives it."""
        # A withheld answer comes before all the labels.
        top_k = asked.top_k and min(asked.top_k, len(model.classes_) + 1)
        try:
            answers = await _while_connected(request, batched([text or "" for text in asked.texts], top_k or 1))
        except (zsc.ZscError, zsc.PartError) as error:
            raise HTTPException(500, str(error)) from error
        return Predictions(predictions=[_prediction(answer, top_k, model.sentiment) for answer in answers])

    return app


async def _while_connected(request: Request, work: Awaitable[T]) -> T:
    # After the body, the only message that can come is that the caller has left.
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise HTTPException(499, "The caller left.")
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


def _prediction(answer: "zsc.Prediction", top_k: int | None, sentiment: bool) -> Prediction:
    cells = answer_cells(answer, top_k or 1, sentiment=sentiment)
    prediction = Prediction(label=cells[0], confidence=cells[1])
    if sentiment:
        prediction.sentiment = cells.pop()
        # Half of an emoji, as a text that was cut short may have, cannot be written as UTF-8.
        prediction.passages = [passage.encode(errors="replace").decode() for passage in answer.passages]
    if top_k:
        pairs = zip(cells[::2], cells[1::2], strict=True)
        prediction.ranking = [Choice(label=label, confidence=chance) for label, chance in pairs if chance is not None]
    return prediction
