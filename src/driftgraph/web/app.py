"""The service: its routes, its pages and its errors."""

import json
import os
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from threading import Thread

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from driftgraph.api import Study
from driftgraph.errors import DatabaseError, DriftgraphError, InputError, UnknownWordError
from driftgraph.parallel import single_threaded_blas
from driftgraph.storage import databases
from driftgraph.storage.snapshot import Snapshot
from driftgraph.web.access import Access, is_loopback
from driftgraph.web.routes import Problem, api

_STATIC = Path(__file__).with_name("static")
_SHORTEST_TOKEN = 8
_STATUSES: dict[type, int] = {UnknownWordError: 404, DatabaseError: 503}


def _problem(_: Request, error: Exception) -> Response:
    status, detail = _STATUSES.get(type(error), 400), str(error)
    if isinstance(error, RequestValidationError):
        status, detail = 422, " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors())
    return Response(json.dumps({"detail": detail}), status, media_type="application/json")


def _warm(study: Study) -> None:
    """Load what the first word's page needs, while the reader is still on the overview."""
    word = study.changes(1)["word"][0]
    study.word(word)
    study.figure("network", word).render("svg", linked=True)


def _answers(snapshot: Snapshot) -> bool:
    """Whether the study's own database does. An embedded graph that stands in for it is no sign of health."""
    if snapshot.database_problem:
        return databases.holds(snapshot.folder, snapshot.manifest)
    return bool(snapshot.graph.rows("MATCH (p:Period {study: $study}) RETURN p.name")) and not snapshot.database_problem


def create_app(path: str | os.PathLike[str], token: str | None = None) -> FastAPI:
    study = Study(path)

    def warm() -> None:
        with suppress(DriftgraphError):
            _warm(study)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        warming = Thread(target=warm)
        warming.start()
        yield
        warming.join()
        study.close()

    # The interactive documentation pages would load scripts from the network.
    app = FastAPI(title="driftgraph", version=version("driftgraph"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.study = study
    app.add_middleware(Access, token=token)
    for kind in (DriftgraphError, RequestValidationError):
        app.add_exception_handler(kind, _problem)
    app.include_router(api)

    @app.get("/healthz", responses={503: {"model": Problem}})
    def healthz() -> dict[str, str]:
        """Whether the database answers for this study."""
        with suppress(DriftgraphError):
            if study.ask(_answers):
                return {"status": "ok"}
        raise DatabaseError("The database does not answer for this study.")

    for page in ("/", "/word/{word:path}", "/compare", "/cypher"):
        app.get(page, include_in_schema=False)(lambda: FileResponse(_STATIC / "index.html"))
    app.get("/page.css", include_in_schema=False)(lambda: FileResponse(_STATIC.parents[1] / "present" / "page.css"))
    app.mount("/static", StaticFiles(directory=_STATIC))
    return app


def serve(study: Study, host: str, port: int, token: str | None, announce: Callable[[str], None]) -> None:
    """Answer until stopped. `announce` is given the address once it is open."""
    if not token and not is_loopback(host):
        raise InputError(f"Others can reach {host}, so it needs a token. Set DRIFTGRAPH_TOKEN, or leave out --host.")
    if token and not (len(token) >= _SHORTEST_TOKEN and token.isascii()):
        raise InputError(f"The token needs {_SHORTEST_TOKEN} or more ASCII characters. Choose a longer one.")
    with study:
        study.snapshot.graph.address()  # fail now if the database cannot be opened
    try:
        listening = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"{host}, port {port} cannot be opened ({error.strerror}). Choose another --port.") from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = create_app(study.folder.path, token or None)
    announce(f"http://{f'[{host}]' if ':' in host else host}:{listening.getsockname()[1]}/")
    with single_threaded_blas():  # no access log: an address may hold the token
        uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False, ws="none")).run([listening])
