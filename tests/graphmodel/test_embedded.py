"""What is particular to the Ladybug file."""

import threading
from contextlib import closing

import graph_tables
import psutil
import pytest

from driftgraph.errors import DatabaseError
from driftgraph.graphmodel.embedded import EmbeddedGraph


def test_closing_waits_for_a_result_that_is_being_read(tmp_path):
    with closing(EmbeddedGraph(tmp_path / "graph", "s", read_only=False)) as graph:
        graph.load(graph_tables.layers())
        closer = threading.Thread(target=graph.close)
        with graph._result("MATCH (w:Word) RETURN w.text ORDER BY w.text", {}) as result:
            closer.start()
            closer.join(0.1)
            assert [text for (text,) in result.get_all()] == graph_tables.WORDS
        closer.join()
        with pytest.raises(DatabaseError, match="closed"):
            graph.rows("RETURN 1")


def test_queries_with_parameters_leave_no_memory_behind(reference):
    def after(queries):
        for _ in range(queries):
            reference.snapshot.graph.shipped("word_neighbors", word="mouse")
        return psutil.Process().memory_info().rss

    settled = after(50)
    assert after(250) - settled < 8 << 20  # a connection that keeps their plans takes 30 MB
