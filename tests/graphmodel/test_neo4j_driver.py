"""Reaching Neo4j: which server, which database, what a failure is called, and what is retried."""

import socket
import ssl
import threading
from contextlib import closing, suppress

import graph_tables
import neo4j
import neo4j_server
import pytest
import trustme

from driftgraph.errors import DatabaseError
from driftgraph.graphmodel import neo4j_driver, neo4j_writer, sandbox
from driftgraph.graphmodel.neo4j_driver import Connection, check_server
from driftgraph.graphmodel.neo4j_server import Neo4jServer, Owner


@pytest.fixture
def untrusted_port():
    """A port that speaks TLS with a certificate that no authority of this machine signed."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)

    def answer():
        with suppress(OSError):
            while client := listener.accept()[0]:
                with client, suppress(OSError):
                    context.wrap_socket(client, server_side=True).close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        yield listener.getsockname()[1]


@pytest.mark.parametrize(
    ("scheme", "told"),
    [("bolt+s", r"certificate.*bolt\+ssc://"), ("neo4j+s", r"certificate.*neo4j\+ssc://"), ("bolt", r"bolt\+s://")],
)
def test_trouble_with_encryption_is_not_called_an_absent_server(untrusted_port, scheme, told):
    with pytest.raises(DatabaseError, match=told) as raised:
        Connection(f"{scheme}://127.0.0.1:{untrusted_port}")
    assert "Start the server" not in str(raised.value)


def test_an_absent_server_is():
    with pytest.raises(DatabaseError, match="Start the server"):
        Connection(f"bolt://127.0.0.1:{neo4j_server.free_port()}")


def test_a_server_without_encryption_is_named(uri):
    with pytest.raises(DatabaseError, match="does not answer an encrypted connection"):
        Connection(uri.replace("bolt", "bolt+s"))


def test_servers_are_told_by_their_version():
    for agent in ("Neo4j/5.23.0", "Neo4j/5.27-aura", "Neo4j/2025.01.0"):
        check_server("bolt://x", agent)
    for agent in ("Neo4j/4.4.46", "Neo4j/5.9.0", "Neo4j/v5.11.0 compatible graph database server"):
        with pytest.raises(DatabaseError, match=r"needs Neo4j 5\.23"):
            check_server("bolt://x", agent)


def test_the_version_is_checked_on_connecting(uri, monkeypatch):
    monkeypatch.setattr(neo4j_driver, "OLDEST_SERVER", (3000, 1))
    with pytest.raises(DatabaseError, match=r"is Neo4j/\d"):
        Connection(uri)


def test_neo4j_database_chooses_the_database(uri, graph, monkeypatch):
    monkeypatch.setenv("NEO4J_DATABASE", "system")
    with closing(Connection(uri)) as connection:
        assert connection.run("SHOW USERS YIELD user") == [{"user": "neo4j"}]
        with pytest.raises(DatabaseError, match="system database"):
            connection.run("MATCH (n) RETURN n")
    monkeypatch.setenv("NEO4J_DATABASE", "absent")
    with pytest.raises(DatabaseError, match=r"no database 'absent'.*NEO4J_DATABASE"):
        sandbox.run_user_query(graph.address(), "RETURN 1", {}, 1, 60)


def test_reads_carry_the_bookmark_of_the_last_write(uri, name):
    with closing(Neo4jServer(uri)) as server:
        before = server.connection.bookmarks
        draft = server.draft(name, Owner("tests"), "layers")
        bookmarks = server.graph(draft).address().bookmarks
        server.purge(draft)
    assert bookmarks and bookmarks != before
    # The server can refuse a bookmark only if the read brings it.
    with closing(Connection(uri, ["FB:nonsense"])) as connection, pytest.raises(DatabaseError, match=r"(?i)bookmark"):
        connection.read(lambda transaction: transaction.run("RETURN 1").consume())


def test_a_load_outlives_passing_failures_and_keeps_its_own_number_of_transactions(uri, name, monkeypatch):
    layers, failed, threads, rows_of = graph_tables.layers(), set(), set(), neo4j_driver.rows_of

    def failing_once(transaction, cypher, **parameters):
        rows = rows_of(transaction, cypher, **parameters)
        if ":NEIGHBOR" in cypher or "CREATE (n:State" in cypher:
            threads.add(threading.current_thread().name)
            if cypher not in failed:
                failed.add(cypher)
                raise neo4j.exceptions.SessionExpired("The leader has changed.")
        return rows

    monkeypatch.setenv("DRIFTGRAPH_THREADS", "64")
    monkeypatch.setattr(neo4j_writer, "_NODES_A_STATEMENT", 10)
    monkeypatch.setattr(neo4j_driver, "rows_of", failing_once)
    with closing(Neo4jServer(uri)) as server:
        draft = server.draft(name, Owner("tests"), "layers")
        server.graph(draft).load(layers)
        monkeypatch.setattr(neo4j_driver, "rows_of", rows_of)
        counts = server.count(draft, "State"), server.count_edges(draft, "NEIGHBOR")
        server.purge(draft)
    assert len(failed) == 2
    assert counts == (len(layers.states), len(layers.neighbors))
    assert max(int(thread.rpartition("_")[2]) for thread in threads) < neo4j_writer.TRANSACTIONS_AT_ONCE


def test_edges_that_keep_losing_a_deadlock_are_loaded_once_the_others_are_done(uri, name):
    def run(cypher, **parameters):
        if ":NEIGHBOR" in cypher and threading.current_thread() is not threading.main_thread():
            raise DatabaseError("The retries ran out.", neo4j_writer.DEADLOCK)
        return server.connection.run(cypher, **parameters)

    layers = graph_tables.layers()
    with closing(Neo4jServer(uri)) as server:
        draft = server.draft(name, Owner("tests"), "layers")
        neo4j_writer.Writer(run, draft.name).load(layers)
        counts = server.count_edges(draft, "NEIGHBOR"), server.count_edges(draft, "IN_PERIOD")
        server.purge(draft)
    assert counts == (len(layers.neighbors), len(layers.states))
