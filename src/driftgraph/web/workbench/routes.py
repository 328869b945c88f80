"""The routes that list studies, take uploads, and start and follow builds."""

import os
from dataclasses import dataclass
from itertools import count
from typing import Any

import msgspec
from fastapi import Request, Response
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from driftgraph.api import dry_run
from driftgraph.errors import DriftgraphError, InputError
from driftgraph.ingest.peek import peek
from driftgraph.settings import Settings
from driftgraph.web.answers import as_json, router
from driftgraph.web.workbench import form
from driftgraph.web.workbench.drafts import Entry
from driftgraph.web.workbench.jobs import Job
from driftgraph.web.workbench.orders import Build, Demo
from driftgraph.web.workbench.shelf import Shelved
from driftgraph.web.workbench.state import AtWorkbench, Workbench

api = router()
_LONGEST_CELL = 200
_DEMO = "State of the Union"


class Choices(BaseModel):
    """With `add`, the study exists and keeps its texts, and the settings that are not named."""

    study: str = Field("", max_length=300)
    add: bool = False
    settings: dict[str, str | int | bool | list[str]] = {}


class BuildRequest(Choices):
    draft: str | None = None
    form: str | None = Field(None, pattern=r"^/new\?", max_length=20_000)


@dataclass(frozen=True)
class Contents:
    folder: str
    studies: list[Shelved]


def job_answer(jobs: Job | list[Job]) -> Response:
    return Response(msgspec.json.encode(jobs), media_type="application/json")


def _is_being_built(workbench: Workbench, name: str) -> bool:
    return any(job.is_active and job.study.casefold() == name.casefold() for job in workbench.jobs.all())


@api.get("/studies", response_model=Contents)
def studies(workbench: AtWorkbench) -> Response:
    return as_json(Contents(str(workbench.shelf.folder), workbench.shelf.contents()))


@api.get("/form", response_model=None)
def blank_form(workbench: AtWorkbench) -> Response:
    """Every setting with its help, default and range, and the limits on uploads."""
    return as_json({"sections": form.sections(), "limits": workbench.drafts.limits})


@api.post("/drafts")
def new_draft(workbench: AtWorkbench) -> dict[str, str]:
    """A place for the files of one build."""
    return {"draft": workbench.drafts.new()}


@api.get("/drafts/{draft}")
def draft_entries(workbench: AtWorkbench, draft: str) -> list[Entry]:
    return workbench.drafts.get(draft).entries()


@api.delete("/drafts/{draft}")
def discard_draft(workbench: AtWorkbench, draft: str) -> None:
    workbench.drafts.discard(draft)


@api.put("/drafts/{draft}/files/{path:path}")
async def upload(workbench: AtWorkbench, draft: str, path: str, request: Request) -> None:
    """The body is the file."""
    try:
        await workbench.drafts.get(draft).receive(path, int(request.headers.get("content-length", 0)), request.stream())
    except ClientDisconnect as error:
        raise InputError(f"{path} did not arrive whole. Drop it again.") from error


@api.delete("/drafts/{draft}/files/{path:path}")
def remove_upload(workbench: AtWorkbench, draft: str, path: str) -> None:
    workbench.drafts.get(draft).remove(path)


@api.post("/drafts/{draft}/preview", response_model=dict[str, Any])
def preview(workbench: AtWorkbench, draft: str, choices: Choices) -> Response:
    """What a build would understand, as `preview`, or else the `problem`. `table` is the top of the first table."""
    files = workbench.drafts.get(draft)
    answer: dict[str, object] = {"preview": None, "problem": None, "table": None}
    try:
        asked = form.filled(choices.settings, files)
        if (top := peek(asked.inputs, Settings.of(**asked.settings))) is not None:
            rows = top.map(lambda cell: cell[:_LONGEST_CELL]).to_numpy().tolist()
            answer["table"] = {"columns": list(top), "rows": rows}
        answer["preview"] = dry_run(*asked.inputs, **asked.settings)
    except DriftgraphError as error:
        answer["problem"] = str(error)
    # The files go by the names under which they were dropped.
    own_folder = msgspec.json.encode(f"{files.texts}{os.sep}")[1:-1]
    return Response(bytes(as_json(answer).body).replace(own_folder, b""), media_type="application/json")


@api.post("/builds", response_model=None)
def build(workbench: AtWorkbench, request: BuildRequest) -> Response:
    """Start to build a study, to add texts to one, or to rebuild one with other settings. The answer is a job."""
    draft = workbench.drafts.get(request.draft) if request.draft else None
    asked = form.filled(request.settings, draft)
    Settings.of(**asked.settings)
    if not request.add and _is_being_built(workbench, request.study):
        raise InputError(f"A study called {request.study!r} is being built. Choose another name.")
    path = workbench.shelf.study(request.study).folder.path if request.add else workbench.shelf.vacant(request.study)
    inputs = [str(each.relative_to(draft.texts)) for each in asked.inputs] if draft else []
    order = Build(str(draft.texts) if draft else None, inputs, asked.settings, request.add)
    return job_answer(
        workbench.jobs.submit(path, order, request.form, lambda: workbench.drafts.discard(request.draft or ""))
    )


@api.post("/demo", response_model=None)
def demo(workbench: AtWorkbench) -> Response:
    names = (f"{_DEMO} {number}" if number > 1 else _DEMO for number in count(1))
    name = next(
        name for name in names if not (workbench.shelf.folder / name).exists() and not _is_being_built(workbench, name)
    )
    return job_answer(workbench.jobs.submit(workbench.shelf.vacant(name), Demo()))


@api.get("/jobs", response_model=None)
async def jobs(workbench: AtWorkbench) -> Response:
    """Each has its `state`, its `steps` so far, `notes`, an `error` if it failed, and whether it `saved`."""
    return job_answer(workbench.jobs.all())


@api.delete("/jobs/{name}")
def end_job(workbench: AtWorkbench, name: str) -> None:
    """Cancel a job, or forget one that has ended."""
    job = workbench.jobs.get(name)
    (workbench.jobs.cancel if job.is_active else workbench.jobs.forget)(job)
