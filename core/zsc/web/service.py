"""`zsc.serve`: a fitted model behind HTTP, for programs."""

from importlib import metadata
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException
from pydantic import BaseModel, Field

import zsc
from zsc.files.answers import answer_cells
from zsc.parts.registry import DISTRIBUTION
from zsc.web.batching import Batcher
from zsc.web.gate import Gate, new_app
from zsc.web.listening import LOOPBACK, address_of, is_loopback, listening_on, serve_until_stopped

MOST_TEXTS, MOST_BYTES = 1000, 5 * 10**6


class Texts(BaseModel):
    texts: Annotated[list[str], Field(max_length=MOST_TEXTS, fail_fast=True)]


class Prediction(BaseModel):
    label: Annotated[str | None, Field(description="Several labels are joined by |. It is null if there is none.")]
    confidence: Annotated[float | None, Field(description="It is null for a blank text or a non-answer.")]


class Predictions(BaseModel):
    predictions: list[Prediction]


def serve(
    model: "zsc.SavedModel | zsc.Classifier", *, host: str = LOOPBACK, port: int = 8000, token: str | None = None
) -> None:
    """Print the address, and answer `POST /classify` there until Ctrl-C. The port 0 stands for any that is free.

    With a `token`, a request must have the header `Authorization: Bearer TOKEN`. Any host but this machine's own
    loopback address needs one.
    """
    check_exposure(host, token)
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
    batched = Batcher(model.classify)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Say that the server is running. This needs no token."""
        return {"status": "ok"}

    too_large: dict[int | str, Any] = {413: {"description": f"The body is over {MOST_BYTES:,} bytes."}}

    @app.post("/classify", responses=too_large)
    async def classify(request: Texts) -> Predictions:
        """Give each text the label and the confidence that `zsc predict` gives it."""
        try:
            cells = (answer_cells(answer, 1) for answer in await batched(request.texts))
        except (zsc.ZscError, zsc.PartError) as error:
            raise HTTPException(500, str(error)) from error
        return Predictions(predictions=[Prediction(label=label, confidence=chance) for label, chance in cells])

    return app
