"""The read-only routes and pages of one study. `serve` has them at its root, and the app under each study's name."""

from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version

from fastapi import FastAPI, Request

from driftgraph.api import Study
from driftgraph.errors import DriftgraphError
from driftgraph.web import file_routes, routes, text_routes
from driftgraph.web.answers import answer_errors
from driftgraph.web.pages import STUDY_PAGES, add_pages


def service() -> FastAPI:
    # The interactive documentation pages would load scripts from the network.
    app = FastAPI(title="driftgraph", version=version("driftgraph"), docs_url=None, redoc_url=None)
    answer_errors(app)
    return app


def explorer(study_of: Callable[[Request], Study], is_app: bool = False) -> FastAPI:
    app = service()
    app.state.study_of = study_of
    for module in (routes, text_routes, file_routes):
        app.include_router(module.api)
    add_pages(app, STUDY_PAGES, is_app)
    return app


def warm(study: Study) -> None:
    """Load what the other pages need, while the reader is still on the findings."""
    with suppress(DriftgraphError):
        for word in study.changes(1)["word"]:
            study.word(word)
            for name in ("network", "map"):
                study.figure(name, word).render("svg", linked=True)
        study.trends()
