"""The studies on a Neo4j server, whichever folders they came from."""

from contextlib import closing
from typing import Annotated, TypedDict

import pandas as pd

from driftgraph.columns import About, as_table
from driftgraph.errors import DatabaseError
from driftgraph.progress import task

_STATES = {"live": "ready", "draft": "unfinished", "retired": "half deleted"}


class ServerStudy(TypedDict):
    study: Annotated[str, About("Its name on the server, and the `study` of its nodes.")]
    state: Annotated[str, About("`ready`, `unfinished` while it loads or after a failed load, or `half deleted`.")]
    periods: Annotated[int, About("Its Period nodes.")]
    words: Annotated[int, About("Its Word nodes.")]
    written: Annotated[str | None, About("When it was last written, in UTC.")]
    host: Annotated[str | None, About("The machine that last wrote it. Release 0.1 did not record that.")]
    folder: Annotated[str | None, About("The study's folder on that machine.")]


def neo4j_studies(uri: str) -> pd.DataFrame:
    """Every study on a server, and whatever a failed command left there."""
    from driftgraph.graphmodel.neo4j_server import Neo4jServer

    with closing(Neo4jServer(uri)) as server:
        rows = [
            ServerStudy(
                study=record.name,
                state=_STATES[record.state],
                periods=server.count(record, "Period"),
                words=server.count(record, "Word"),
                written=f"{record.written:%Y-%m-%d %H:%M}" if record.written else None,
                host=record.owner.host,
                folder=record.owner.folder,
            )
            for record in server.records().values()
        ]
    return as_table(ServerStudy, rows)


def delete_neo4j_study(uri: str, name: str) -> None:
    """Delete a study's graph from a server. Its folder is untouched, and `analyze` or `push` loads it again.

    Readers lose it at once. If the call is cut off, the same call finishes it.
    """
    from driftgraph.graphmodel.neo4j_server import Neo4jServer

    with closing(Neo4jServer(uri)) as server:
        records = server.records()
        if name in records:
            server.retire(records[name])
        retired = server.retired(name)
        if name not in records and not retired:
            held = f"It has: {', '.join(records)}." if records else "It has none."
            raise DatabaseError(f"{server.connection} has no study {name!r}. {held}")
        for record in retired:
            with task(f"Deleting {name}", 1) as advance:
                server.purge(record, advance)
