"""The commands on a Neo4j server as a whole."""

import click

import driftgraph
from driftgraph.cli import views
from driftgraph.cli.output import emit, example
from driftgraph.cli.parameters import format_option
from driftgraph.progress import printable

_server = click.option(
    "--neo4j",
    "uri",
    metavar="URI",
    envvar="NEO4J_URI",
    required=True,
    help="The server, or set NEO4J_URI. NEO4J_USERNAME and NEO4J_PASSWORD sign in.",
)


@click.group(epilog=example("neo4j list --neo4j bolt://localhost:7687"))
def neo4j() -> None:
    """List and delete the studies on a Neo4j server."""


@neo4j.command("list", epilog=example("neo4j list --neo4j bolt://localhost:7687"))
@_server
@format_option
def list_studies(uri: str, style: str) -> None:
    """Show each study on the server, and the folder that it came from."""
    emit(style, driftgraph.neo4j_studies(uri), lambda table: views.general.table(table, f"{uri} holds no study."))


@neo4j.command(epilog=example("neo4j delete my-study --neo4j bolt://localhost:7687"))
@click.argument("name")
@_server
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(name: str, uri: str, yes: bool) -> None:
    """Delete a study's graph from the server. Its folder is untouched."""
    if not yes:
        click.confirm(printable(f"Delete {name!r} from {uri.rpartition('@')[2]}?"), abort=True, err=True)
    driftgraph.delete_neo4j_study(uri, name)
    click.echo(printable(f"Deleted {name!r}."))
