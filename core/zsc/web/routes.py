"""What the page can ask for. Each route only hands the request to a function of the workspace."""

import inspect
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic_core import to_json
from starlette.background import BackgroundTask

from zsc.contract.errors import ZscError
from zsc.workspace.classes import Classes
from zsc.workspace.listening import for_the_page
from zsc.workspace.project import Project
from zsc.workspace.question import Question
from zsc.workspace.shelf import Shelf, plain_name
from zsc.workspace.steps import asking, chat_window, checking, coding, exports, overview, rows, tables, teaching

router = APIRouter()
_PROJECT, _QUESTION = "/projects/{key}", "/projects/{key}/questions/{asked}"


async def _shelf(request: Request) -> Shelf:
    shelf: Shelf = request.app.state.shelf
    return shelf


TheShelf = Annotated[Shelf, Depends(_shelf)]


def _project(key: str, shelf: TheShelf) -> Project:
    return shelf.open(key)


TheProject = Annotated[Project, Depends(_project)]


async def _question(asked: int, project: TheProject) -> Question:
    return project.question(asked)


TheQuestion = Annotated[Question, Depends(_question)]


async def _classes(question: TheQuestion) -> Classes:
    return question.classes


def _routes(prefix: str, owner: Any, routes: dict[str, Callable[..., Any]]) -> None:
    """A function gets the `owner` first. Its other parameters come from the path, and the query or else the body."""
    for route, act in routes.items():
        method, _, path = route.partition(" ")
        first, *rest = inspect.signature(act).parameters.values()
        parameters = [first.replace(annotation=owner)]
        for one in rest:
            place = Query() if method == "GET" else Body(embed=True)
            in_path = f"{{{one.name}}}" in path
            parameters.append(one if in_path else one.replace(annotation=Annotated[one.annotation, place]))
        router.add_api_route(prefix + path, _endpoint(act, parameters), methods=[method])


def _endpoint(act: Callable[..., Any], parameters: list[inspect.Parameter]) -> Callable[..., Response]:
    def endpoint(**given: Any) -> Response:
        return Response(to_json(act(**given), inf_nan_mode="null"), media_type="application/json")

    endpoint.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return endpoint


_routes(
    "",
    TheShelf,
    {
        "GET /projects": Shelf.overview,
        "POST /offered": Shelf.take_offered,
        "POST /sample": Shelf.add_sample,
        f"DELETE {_PROJECT}": Shelf.delete,
    },
)
_routes(
    _PROJECT,
    TheProject,
    {
        "GET": overview.state,
        "PATCH": Project.change,
        "PATCH /waves/{wave}": Project.change_wave,
        "DELETE /waves/{wave}": Project.remove_wave,
        "POST /questions": Project.add_questions,
        "PATCH /questions/{number}": Project.change_question,
    },
)
_routes(
    _QUESTION,
    Annotated[Classes, Depends(_classes)],
    {
        "POST /classes": Classes.add_typed,
        "PATCH /classes/{number}": Classes.change,
        "PUT /draft": Classes.keep_draft,
        "PATCH /options": Classes.set_options,
    },
)
_routes(
    _QUESTION,
    TheQuestion,
    {
        "POST /jobs/label": Question.label,
        "POST /jobs/discover": Question.discover,
        "POST /jobs/chat": Question.teach_by_chat,
        "DELETE /jobs": Question.cancel,
        "POST /themes": Question.take_themes,
        "GET /prompts/knowledge": chat_window.knowledge_prompt,
        "GET /prompts/answers": chat_window.answers_prompt,
        "POST /replies": chat_window.take_reply,
        "POST /forget/written": chat_window.forget_written,
        "POST /forget/answers": chat_window.forget_answers,
        "GET /shares": overview.shares,
        "GET /rows": rows.page_of,
        "GET /rows/{row}/reasons": rows.reasons,
        "GET /next/taught": teaching.next_texts,
        "GET /next/checked": checking.next_texts,
        "GET /next/coded": coding.next_texts,
        "POST /answers": asking.answer,
        "POST /answers/{number}/undo": asking.undo,
        "GET /history": asking.history,
        "PUT /sample": checking.choose_size,
        "PUT /coders": coding.choose_size,
        "GET /agreement": coding.agreement,
        "POST /agreed": coding.teach_agreed,
        "GET /changes": tables.changes,
        "GET /table": tables.figures,
        "PUT /table": tables.lay_out,
        "GET /exports": exports.choices,
    },
)


async def _with_upload(request: Request, name: str, act: Callable[[Path], Any]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, plain_name(name))
        with file.open("wb") as stream:
            async for block in request.stream():
                stream.write(block)
        try:
            return await run_in_threadpool(act, file)
        except ZscError as error:
            raise ZscError(for_the_page(error).replace(str(file), file.name)) from error


@router.post("/upload")
async def upload(name: str, request: Request, shelf: TheShelf, into: str | None = None) -> Any:
    return await _with_upload(request, name, lambda file: shelf.add(file, into))


@router.post(_QUESTION + "/upload")
async def upload_sheet(name: str, author: str, request: Request, question: TheQuestion) -> Any:
    return await _with_upload(request, name, lambda file: coding.take_sheet(question, file, author))


@router.get(_QUESTION + "/exports/{what}")
def export(what: exports.Export, project: TheProject, question: TheQuestion, wave: int | None = None) -> FileResponse:
    folder = Path(tempfile.mkdtemp())
    try:
        file = exports.write(project, question, what, wave, folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return FileResponse(file, filename=file.name, background=BackgroundTask(shutil.rmtree, folder))
