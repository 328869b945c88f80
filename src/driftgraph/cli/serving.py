"""The commands that open a study in a browser."""

from typing import TYPE_CHECKING

import click

from driftgraph.cli.common import example, study_argument

if TYPE_CHECKING:
    from driftgraph.api import Study

option = click.option


@click.command(epilog=example("serve my-study --open"))
@study_argument
@option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token.")
@option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@option("--token", envvar="DRIFTGRAPH_TOKEN", help="A secret that visitors must give. Or set DRIFTGRAPH_TOKEN.")
@option("--open", "browse", is_flag=True, help="Open the explorer in a browser.")
def serve(study: "Study", host: str, port: int, token: str | None, browse: bool) -> None:
    """Start the explorer and the HTTP API."""
    from driftgraph.web import app

    def announce(address: str) -> None:
        click.echo(f"The explorer is at {address}{'?token=TOKEN' if token else ''}  (Ctrl-C stops it)", err=True)
        if browse:
            click.launch(address)

    app.serve(study, host, port, token, announce)


COMMANDS = (serve,)
