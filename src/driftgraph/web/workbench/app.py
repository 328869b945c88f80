"""The app: a folder's studies under /studies/NAME, for the owner on this machine alone."""

import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI

from driftgraph.errors import InputError
from driftgraph.web.access import Access, TokenHolder, owner
from driftgraph.web.explorer import explorer, service
from driftgraph.web.listening import address_of, answer_on, listen
from driftgraph.web.pages import add_files, add_pages
from driftgraph.web.workbench import editing, labels, routes
from driftgraph.web.workbench.drafts import Limits
from driftgraph.web.workbench.state import Workbench

_HOST, _USUAL_PORT = "127.0.0.1", 8000
_WHENCE = "The app prints its address, with a new token, in the terminal each time that it starts."


def create_app(folder: Path, token: str, limits: Limits | None = None) -> FastAPI:
    """Every account on a computer can reach its ports, so only whoever has the `token` is let in."""
    workbench, token_holder = Workbench(folder, limits or Limits()), TokenHolder(token, _WHENCE)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        workbench.close()

    each_study = explorer(lambda request: workbench.shelf.study(request.path_params["shelved"]), is_app=True)
    each_study.include_router(editing.api)
    each_study.include_router(labels.api)
    add_pages(each_study, ["/label/{word:path}"], is_app=True)

    app = service()
    app.router.lifespan_context = lifespan
    app.state.workbench = each_study.state.workbench = workbench
    app.add_middleware(Access, guard=lambda request: owner(request) or token_holder(request))
    app.include_router(routes.api)
    app.mount("/studies/{shelved}", each_study)
    add_pages(app, ["/", "/new", "/jobs/{name}"], is_app=True)
    add_files(app)
    return app


def run_app(folder: Path, port: int | None, announce: Callable[[str], None]) -> None:
    """Answer until stopped. `announce` is given the address, with its token, once it is open."""
    token = secrets.token_hex(24)
    app = create_app(folder, token)
    try:
        listening = listen(_HOST, _USUAL_PORT if port is None else port)
    except InputError:
        if port is not None:
            raise
        listening = listen(_HOST, 0)
    announce(f"{address_of(listening)}?token={token}")
    answer_on(listening, app)
