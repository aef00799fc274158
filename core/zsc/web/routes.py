"""What the page can ask for. Each route only hands the request to the workspace."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from zsc.workspace import chat_window, checking, exports, overview, teaching
from zsc.workspace.classes import Options
from zsc.workspace.shelf import Shelf, plain_name
from zsc.workspace.source import Reading
from zsc.workspace.table import Search, page_of
from zsc.workspace.workspace import Workspace

router = APIRouter()


async def _shelf(request: Request) -> Shelf:
    shelf: Shelf = request.app.state.shelf
    return shelf


TheShelf = Annotated[Shelf, Depends(_shelf)]


def _workspace(key: str, shelf: TheShelf) -> Workspace:
    return shelf.open(key)


Open = Annotated[Workspace, Depends(_workspace)]


class ClassChange(BaseModel):
    name: str | None = None
    description: str | None = None
    merge_into: int | None = None
    removed: bool | None = None
    move: Literal[-1, 1] | None = None


class Given(BaseModel):
    """No classes at all mean that the text was skipped."""

    row: int
    classes: list[int]


class Chat(BaseModel):
    url: str
    model: str
    rows: Annotated[int, Field(ge=1, le=5000)]


@router.get("/workspaces")
def workspaces(shelf: TheShelf) -> Any:
    return shelf.listing()


@router.post("/upload")
async def upload(name: str, request: Request, shelf: TheShelf) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, plain_name(name))
        with file.open("wb") as stream:
            async for block in request.stream():
                stream.write(block)
        return {"key": await run_in_threadpool(shelf.add, file)}


@router.post("/sample")
def sample(shelf: TheShelf) -> Any:
    return {"key": shelf.add_sample()}


@router.delete("/workspaces/{key}")
def delete(key: str, shelf: TheShelf) -> None:
    shelf.delete(key)


def _route(method: str, path: str, act: Callable[[Workspace], Any]) -> None:
    """A request that says nothing but which workspace it is for."""

    def endpoint(workspace: Open) -> Any:
        return act(workspace)

    router.add_api_route("/workspaces/{key}" + path, endpoint, methods=[method])


_route("GET", "", overview.state)
_route("POST", "/jobs/discover", Workspace.discover)
_route("POST", "/jobs/label", Workspace.label)
_route("DELETE", "/jobs", lambda workspace: workspace.jobs.cancel())
_route("GET", "/shares", overview.shares)
_route("GET", "/answers/next", teaching.next_texts)
_route("DELETE", "/chat-answers", teaching.forget_chat)
_route("GET", "/prompts/knowledge", chat_window.knowledge_prompt)
_route("GET", "/prompts/answers", chat_window.answers_prompt)
_route("DELETE", "/written", chat_window.forget_written)
_route("GET", "/checks/next", checking.next_texts)
_route("GET", "/audit", checking.figures)
_route("GET", "/exports", exports.choices)


@router.put("/workspaces/{key}/reading")
def read_as(reading: Reading, workspace: Open) -> None:
    workspace.read_as(reading)


@router.post("/workspaces/{key}/classes")
def add_classes(text: Annotated[str, Body(embed=True)], workspace: Open) -> None:
    workspace.classes.add_typed(text)


@router.put("/workspaces/{key}/draft")
def keep_draft(text: Annotated[str, Body(embed=True)], workspace: Open) -> None:
    workspace.classes.keep_draft(text)


@router.patch("/workspaces/{key}/classes/{number}")
def change_class(number: int, change: ClassChange, workspace: Open) -> None:
    workspace.classes.change(number, **change.model_dump())


@router.put("/workspaces/{key}/options")
def set_options(options: Options, workspace: Open) -> None:
    workspace.classes.set_options(options)


@router.post("/workspaces/{key}/themes")
def take_themes(names: Annotated[list[str], Body(embed=True)], workspace: Open) -> None:
    workspace.take_themes(names)


@router.post("/workspaces/{key}/jobs/chat")
def teach_by_chat(chat: Chat, workspace: Open) -> None:
    workspace.teach_by_chat(chat.url, chat.model, chat.rows)


@router.post("/workspaces/{key}/replies")
def take_reply(text: Annotated[str, Body(embed=True)], workspace: Open) -> Any:
    return chat_window.take_reply(workspace, text)


@router.get("/workspaces/{key}/rows")
def rows(search: Annotated[Search, Query()], workspace: Open) -> Any:
    return page_of(workspace, search)


@router.get("/workspaces/{key}/rows/{row}/reasons")
def reasons(row: int, workspace: Open) -> Any:
    return workspace.explain(row).to_dict()


@router.post("/workspaces/{key}/answers")
def answer(given: Given, workspace: Open) -> Any:
    return teaching.answer(workspace, given.row, given.classes)


@router.delete("/workspaces/{key}/answers/{number}")
def undo_answer(number: int, workspace: Open) -> Any:
    return teaching.undo(workspace, number)


@router.post("/workspaces/{key}/checks")
def check(given: Given, workspace: Open) -> Any:
    return checking.check(workspace, given.row, given.classes)


@router.delete("/workspaces/{key}/checks/{number}")
def undo_check(number: int, workspace: Open) -> Any:
    return checking.undo(workspace, number)


@router.get("/workspaces/{key}/exports/{what}")
def export(what: exports.Export, workspace: Open) -> FileResponse:
    folder = Path(tempfile.mkdtemp())
    try:
        file = exports.write(workspace, what, folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return FileResponse(file, filename=file.name, background=BackgroundTask(shutil.rmtree, folder))
