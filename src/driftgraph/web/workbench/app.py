"""The app: a folder's studies under /studies/NAME, for the owner on this machine alone."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI

from driftgraph.errors import InputError
from driftgraph.web.access import Access, owner
from driftgraph.web.explorer import explorer, service
from driftgraph.web.listening import address_of, answer_on, listen
from driftgraph.web.pages import add_files, add_pages
from driftgraph.web.workbench import editing, labels, routes
from driftgraph.web.workbench.desk import Desk
from driftgraph.web.workbench.drafts import Limits

_HOST, _USUAL_PORT = "127.0.0.1", 8000


def create_app(folder: Path, limits: Limits | None = None) -> FastAPI:
    desk = Desk(folder, limits or Limits())

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        desk.close()

    each_study = explorer(lambda request: desk.shelf.study(request.path_params["shelved"]), is_app=True)
    each_study.include_router(editing.api)
    each_study.include_router(labels.api)
    add_pages(each_study, ["/label/{word:path}"], is_app=True)

    app = service()
    app.router.lifespan_context = lifespan
    app.state.desk = each_study.state.desk = desk
    app.add_middleware(Access, guard=owner)
    app.include_router(routes.api)
    app.mount("/studies/{shelved}", each_study)
    add_pages(app, ["/", "/new", "/jobs/{name}"], is_app=True)
    add_files(app)
    return app


def run_app(folder: Path, port: int | None, announce: Callable[[str], None]) -> None:
    """Answer until stopped. `announce` is given the address once it is open."""
    app = create_app(folder)
    try:
        listening = listen(_HOST, _USUAL_PORT if port is None else port)
    except InputError:
        if port is not None:
            raise
        listening = listen(_HOST, 0)
    announce(address_of(listening))
    answer_on(listening, app)
