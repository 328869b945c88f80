"""A small graph of known tables in each database, and a way for a test to ask for Neo4j alone."""

from contextlib import closing
from uuid import uuid4

import graph_tables
import pytest

from driftgraph.graphmodel.embedded import EmbeddedGraph
from driftgraph.graphmodel.neo4j_server import Neo4jServer, Owner


def pytest_collection_modifyitems(items):
    items[:] = [
        item for item in items if "uri" not in item.fixturenames or item.callspec.params["server"] != "embedded"
    ]


@pytest.fixture(scope="session")
def uri(server):
    """The address of each Neo4j release. A test that asks for it is not collected for the embedded graph."""
    return server.uri


@pytest.fixture
def name():
    """A name that no other test's study has on the server."""
    return f"study-{uuid4().hex[:8]}"


@pytest.fixture(scope="session")
def graph(server, tmp_path_factory):
    """`graph_tables` in the database under test. Tests must not change it."""
    results = graph_tables.findings().contents() | graph_tables.senses().contents(), "version"
    if server is None:
        path = tmp_path_factory.mktemp("graph") / "graph.lbdb"
        with closing(EmbeddedGraph(path, "known", read_only=False)) as writing:
            writing.load(graph_tables.layers())
            writing.write(*results)
        with closing(EmbeddedGraph(path, "known")) as reading:
            yield reading
        return
    with closing(Neo4jServer(server.uri)) as neo4j:
        draft = neo4j.draft("known", Owner("tests"), "layers")
        neo4j.graph(draft).load(graph_tables.layers())
        neo4j.graph(draft).write(*results)
        neo4j.switch(draft, "known", neo4j.records().get("known"))
        yield neo4j.graph(neo4j.records()["known"])
