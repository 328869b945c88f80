"""The files that a browser loads. Every page is the same document, whose scripts read the address."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from driftgraph import present
from driftgraph.storage.digests import digest
from driftgraph.web.answers import MEDIA

_STATIC = Path(__file__).with_name("static")
STUDY_PAGES = (
    *("/", "/word/{word:query}", "/concordance", "/collocates", "/trends"),
    *("/groups", "/axes", "/compare", "/cypher", "/about"),
)


@cache
def _edition() -> str:
    """An address for the files that changes whenever one of them does, so that browsers may keep them for good."""
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(_STATIC.rglob("*"))]
    return f"/static/{digest(stamps)}"


class _Files(StaticFiles):
    """Python asks Windows' registry for a file's type, which may call a script plain text. No browser runs that."""

    def file_response(self, full_path: Any, stat_result: Any, scope: Any, status_code: int = 200) -> Response:
        response = super().file_response(full_path, stat_result, scope, status_code)
        if _edition() in scope["path"]:
            response.headers["Cache-Control"] = "private, max-age=31536000, immutable"
        response.headers["Content-Type"] = MEDIA.get(Path(full_path).suffix, "application/octet-stream")
        return response


def add_pages(app: FastAPI, addresses: Iterable[str], is_app: bool) -> None:
    document = (_STATIC / "index.html").read_text(encoding="utf-8").replace('"/static/', f'"{_edition()}/')
    document = document.replace("<body>", "<body data-app>") if is_app else document
    for address in addresses:
        app.get(address, include_in_schema=False)(lambda: HTMLResponse(document))


def add_files(app: FastAPI) -> None:
    shared = Path(present.__file__).with_name("page.css").read_bytes()
    app.get("/page.css", include_in_schema=False)(lambda: Response(shared, media_type=MEDIA[".css"]))
    app.mount(_edition(), _Files(directory=_STATIC))
    app.mount("/static", _Files(directory=_STATIC))
