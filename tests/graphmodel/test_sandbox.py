"""A user's query, in its own process and within its limits."""

import sys

import pandas as pd
import pytest
from graph_tables import WORDS

from driftgraph.errors import QueryError
from driftgraph.graphmodel import sandbox


def ask(graph, cypher, max_rows=100, seconds=60, **parameters):
    return sandbox.run_user_query(graph.address(), cypher, parameters, max_rows, seconds)


def test_nodes_are_their_properties_and_rows_are_cut_at_the_limit(graph):
    answer = ask(graph, "MATCH (p:Period {study: $study}) RETURN p, 'CREATE; $it' AS x ORDER BY p.ordinal", max_rows=1)
    period = {"study": "known", "ordinal": 0, "name": "1900"}
    assert answer == {"columns": ["p", "x"], "rows": [[period, "CREATE; $it"]], "more": True}


def test_a_parameter_may_hold_more_words_than_a_pipe(graph):
    words = pd.Series([f"absent{number}" for number in range(20_000)] + WORDS[:3])
    query = "MATCH (w:Word {study: $study}) WHERE w.text IN $words RETURN count(*)"
    assert ask(graph, query, words=words)["rows"] == [[3]]


def test_a_parameter_that_is_missing_or_of_no_use_is_named(graph):
    with pytest.raises(QueryError, match=r"\$wrod"):
        ask(graph, "MATCH (w:Word {text: $wrod}) RETURN w", word="w001")
    with pytest.raises(QueryError, match="of type object"):
        ask(graph, "RETURN $x", x=object())


def test_the_database_reports_a_typo_as_a_syntax_error(graph):
    with pytest.raises(QueryError, match=r'(?s)syntax error.*line:? 1,.*"MATCH \(w:Word\) RETRUN w"'):
        ask(graph, "MATCH (w:Word) RETRUN w")


def test_a_refused_query_never_runs(graph, tmp_path):
    with pytest.raises(QueryError, match="not allowed"):
        ask(graph, f"RETURN 1 /* ' */ ; COPY (RETURN 1) TO '{(tmp_path / 'out.csv').as_posix()}' //'")
    assert not list(tmp_path.iterdir())


def test_an_endless_query_is_ended_at_its_time_limit(graph):
    match = "MATCH (a:State), (b:State), (c:State), (d:State)"
    with pytest.raises(QueryError, match=r"past the limit of 0\.3 s"):
        ask(graph, f"{match} WHERE a.id + b.id = c.id * d.id + a.count / 1000.0 + 0.0001 RETURN a.id", seconds=0.3)


def test_memory_is_watched_behind_a_launcher(monkeypatch):
    """As in a virtual environment on Windows. The call would never return if the child, with the pipe, lived on."""
    hungry = "import time; held = b'x' * (200 << 20); time.sleep(600)"
    launcher = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {hungry!r}])"
    monkeypatch.setattr(sandbox, "_COMMAND", (sys.executable, "-c", launcher))
    monkeypatch.setattr(sandbox, "MAX_MEMORY", 150 << 20)
    with pytest.raises(QueryError, match="memory"):
        sandbox._exchange(b"", seconds=30)
