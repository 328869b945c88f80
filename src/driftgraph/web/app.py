"""`serve`: one study, read-only."""

import os
import shlex
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from threading import Thread

from fastapi import FastAPI

from driftgraph.api import Study
from driftgraph.errors import DatabaseError, DriftgraphError, InputError
from driftgraph.storage import databases
from driftgraph.storage.snapshot import Snapshot
from driftgraph.web.access import Access, TokenHolder, is_loopback, this_machine
from driftgraph.web.answers import Problem
from driftgraph.web.explorer import explorer, warm
from driftgraph.web.listening import address_of, answer_on, listen
from driftgraph.web.pages import add_files

_SHORTEST_TOKEN = 8


def _answers(snapshot: Snapshot) -> bool:
    """Whether the study's own database does. An embedded graph that stands in for it is no sign of health."""
    if snapshot.database_problem:
        return databases.holds(snapshot.folder, snapshot.manifest)
    return bool(snapshot.graph.rows("MATCH (p:Period {study: $study}) RETURN p.name")) and not snapshot.database_problem


class _VisitedStudy(Study):
    _IS_FOR_OTHERS = True


def create_app(path: str | os.PathLike[str], token: str | None = None) -> FastAPI:
    folder = Path(path).resolve()  # so that it can be told from other words in a message
    study = _VisitedStudy(folder)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        warming = Thread(target=warm, args=[study])
        warming.start()
        yield
        warming.join()
        study.close()

    app = explorer(lambda _: study)
    app.router.lifespan_context = lifespan
    own_home = os.path.expanduser("~").rstrip(os.sep) + os.sep  # noqa: PTH111  (Path.home() fails where there is none)
    app.state.hidden_paths = {study.folder.quoted: shlex.quote(folder.name), str(folder): folder.name}
    app.state.hidden_paths |= {own_home: f"~{os.sep}"} if own_home != os.sep else {}
    app.add_middleware(Access, guard=TokenHolder(token) if token else this_machine)
    add_files(app)

    @app.get("/healthz", responses={503: {"model": Problem}})
    def healthz() -> dict[str, str]:
        """Whether the database answers for this study."""
        with suppress(DriftgraphError):
            if study.ask(_answers):
                return {"status": "ok"}
        raise DatabaseError("The database does not answer for this study.")

    return app


def serve(study: Study, host: str, port: int, token: str | None, announce: Callable[[str], None]) -> None:
    """Answer until stopped. `announce` is given the address once it is open."""
    if not token and not is_loopback(host):
        raise InputError(f"Others can reach {host}, so it needs a token. Set DRIFTGRAPH_TOKEN, or leave out --host.")
    if token and not (len(token) >= _SHORTEST_TOKEN and token.isascii()):
        raise InputError(f"The token needs {_SHORTEST_TOKEN} or more ASCII characters. Choose a longer one.")
    with study:
        study.snapshot.graph.address()  # fail now if the database cannot be opened
    listening, app = listen(host, port), create_app(study.folder.path, token)
    announce(address_of(listening))
    answer_on(listening, app)
