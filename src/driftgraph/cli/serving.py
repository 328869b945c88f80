"""The commands that open studies in a browser."""

import sys
import tempfile
from html import escape
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

import click
from click import option

from driftgraph.cli.output import example
from driftgraph.cli.parameters import Study, study_argument

_PORT = click.IntRange(0, 65535)


def _unlisted(address: str) -> str:
    """A file of one's own that leads to `address`. Linux shows a browser's command line to every account."""
    page = tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="driftgraph-", suffix=".html")  # noqa: SIM115
    click.get_current_context().with_resource(page)
    page.write(f'<!doctype html><title>driftgraph</title><meta http-equiv="refresh" content="0;url={escape(address)}">')
    page.flush()
    return Path(page.name).as_uri()


def _browse(address: str) -> None:
    """Some browsers keep their caller waiting, and the caller has to answer them."""
    import webbrowser

    is_exposed = "?token=" in address and sys.platform not in ("darwin", "win32")
    Thread(target=webbrowser.open, args=[_unlisted(address) if is_exposed else address], daemon=True).start()


@click.command(epilog=example("app", "app my-studies --port 8080 --no-open"))
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@option("--port", type=_PORT, help="[default: 8000, or any that is free]")
@option("--open/--no-open", "browse", default=True, help="Open the app in a browser.")
def app(folder: Path, port: int | None, browse: bool) -> None:
    """Make, read and label studies in a browser. FOLDER holds them, and may be empty."""
    from driftgraph.web.workbench.app import run_app

    def announce(address: str) -> None:
        click.echo(f"The app is at {address}  (Ctrl-C stops it)", err=True)
        if browse:
            _browse(address)

    run_app(folder, port, announce)


@click.command(epilog=example("serve my-study --open"))
@study_argument
@option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token.")
@option("--port", type=_PORT, default=8000, show_default=True)
@option("--token", envvar="DRIFTGRAPH_TOKEN", help="A secret that visitors must give. Or set DRIFTGRAPH_TOKEN.")
@option("--open", "browse", is_flag=True, help="Open the explorer in a browser.")
def serve(study: Study, host: str, port: int, token: str | None, browse: bool) -> None:
    """Start the explorer and the HTTP API, which only read."""
    from driftgraph.web.app import serve as serve_study

    def announce(address: str) -> None:
        click.echo(f"The explorer is at {address}{'?token=TOKEN' if token else ''}  (Ctrl-C stops it)", err=True)
        if browse:
            _browse(f"{address}?{urlencode({'token': token})}" if token else address)

    serve_study(study, host, port, token, announce)
