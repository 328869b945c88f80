"""The graph's contract, the same on every database."""

import shutil

import neo4j_server
import numpy as np
import pandas as pd
import pytest

import driftgraph
from driftgraph.errors import DatabaseError, QueryError
from driftgraph.graphmodel.guard import check_plan
from driftgraph.graphmodel.store import shipped_queries
from driftgraph.study import databases

PARAMETERS = {"word": "mouse", "earlier": 0, "later": 5, "top": 500}


def count(study, pattern):
    return study.snapshot.graph.rows(f"MATCH {pattern} RETURN count(*) AS n")[0]["n"]


def test_the_graph_has_the_documented_shape(study):
    words, core = study.info()["words"], study.info()["core_words"]
    states = count(study, "(:Word {study: $study})-[:HAS_STATE]->(:State)-[:IN_PERIOD]->(:Period)")
    assert (words, states) == (core + 1, 6 * core + 2)
    assert count(study, "(:State {study: $study})-[:NEIGHBOR]->(:State)") == 20 * states
    links = (
        "(a:State {study: $study})-[e:SELF_SIMILAR]->(b:State) WHERE e.lag = b.period - a.period AND e.corrected <= 1"
    )
    assert count(study, links) == 15 * core + 1


@pytest.mark.parametrize("name", shipped_queries())
@pytest.mark.parametrize("weight", ["raw", "corrected"])
def test_every_database_answers_a_shipped_query_alike(study, reference, name, weight):
    found, expected = (each.snapshot.graph.shipped(name, weight=weight, **PARAMETERS) for each in (study, reference))
    assert found == expected
    assert found or name == "sense_shares"


def test_every_database_gives_the_same_results(study, reference):
    pd.testing.assert_frame_equal(study.changes(None), reference.changes(None))
    assert study.decay() == reference.decay()
    assert study.word("mouse") == reference.word("mouse")


def test_the_weak_links_query_agrees_with_the_properties_written_back(study):
    asked = study.weak_links(None).set_index("word").sort_index()
    stored = study.cypher(
        "MATCH (w:Word {study: $study}) WHERE w.core "
        "RETURN w.ratio AS ratio, w.weakest_from AS a, w.weakest_to AS b ORDER BY w.text"
    )
    np.testing.assert_allclose(asked["ratio"], stored["ratio"])
    assert asked[["from", "to"]].to_numpy().tolist() == stored[["a", "b"]].to_numpy().tolist()


@pytest.mark.parametrize("most_in_place", [0, databases._EDGES_IN_PLACE])
def test_analyzing_follows_its_settings_and_twice_changes_nothing(
    tmp_path, reference, corpus_file, options, database, most_in_place, monkeypatch
):
    monkeypatch.setattr(databases, "_EDGES_IN_PLACE", most_in_place)

    def everything(study):
        edges = count(study, "(:Word {study: $study})-[:DEPENDS_ON]->(:Word)")
        return edges, study.word("mouse"), study.changes(None).to_json()

    with driftgraph.run(tmp_path / "toy", corpus_file, analyze=False, **options, **database) as study:
        assert not study.info()["analyzed"]
        assert everything(study.analyze(neighbors=3))[0] < everything(reference)[0]
        assert everything(study.analyze(neighbors=10)) == everything(study.analyze()) == everything(reference)


def test_a_limit_inside_a_query_keeps_the_right_rows(study):
    query = "MATCH (n:Period {study: $study}) WITH n ORDER BY n.ordinal DESC LIMIT 3 RETURN sum(n.ordinal) AS total"
    assert study.cypher(query)["total"][0] == 5 + 4 + 3


def test_a_users_query_returns_nodes_and_is_cut_at_its_limit(study):
    found = study.cypher("MATCH (p:Period {study: $study}) RETURN p, 'CREATE; it' AS x ORDER BY p.ordinal", max_rows=2)
    assert [period["name"] for period in found["p"]] == ["1900-1909", "1910-1919"]
    assert found.attrs["more"]


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (w:Word) SET w.score = 0",
        "MATCH (w:Word) DETACH DELETE w",
        "CREATE (:Word {text: 'x'})",
        "RETURN 1; MATCH (w:Word) DELETE w",
        "RETURN 1 /* ' */ ; COPY (RETURN 1) TO 'FILE' //'",
        "COPY (MATCH (w:Word) RETURN w.text) TO 'FILE'",
        "EXPORT DATABASE 'FILE'",
        "LOAD FROM 'FILE' RETURN *",
        "WITH 1 AS x LOAD CSV FROM 'file://FILE' AS row RETURN row",
        "CALL read_csv_serial('FILE') RETURN *",
        "CALL dbms.components()",
        "RETURN apoc.version()",
        "SHOW USERS",
    ],
)
def test_a_users_query_may_only_read(study, query, tmp_path):
    with pytest.raises(QueryError, match="not allowed"):
        study.cypher(query.replace("FILE", str(tmp_path / "out.csv")))
    assert not list(tmp_path.iterdir())


def test_neo4js_plan_is_checked_too():
    with pytest.raises(QueryError, match="LoadCSV"):
        check_plan({"operatorType": "ProduceResults@neo4j", "children": [{"operatorType": "LoadCSV@neo4j"}]})


def test_a_malformed_or_endless_query_fails_alone(study):
    with pytest.raises(QueryError, match="failed"):
        study.cypher("MATCH (w RETURN w")
    with pytest.raises(QueryError):
        study.cypher(
            "MATCH (a:State), (b:State), (c:State), (d:State) WHERE a.id + b.id = c.id * d.id + 0.5 RETURN a.id",
            seconds=1,
        )
    assert study.cypher("RETURN 1 AS one")["one"][0] == 1


def test_a_copied_study_stands_beside_its_original(study, reference, database, tmp_path):
    shutil.copytree(reference.folder.path, tmp_path / "toy")
    with driftgraph.Study(tmp_path / "toy") as copy:
        if database:
            assert copy.push(database["neo4j"], move=True) != study.info()["study"]
            assert copy.info()["database"] == database["neo4j"]
        assert copy.analyze(neighbors=2).dynamics()["neighbors"] == 2
        assert copy.weak_links().equals(study.weak_links())
    assert study.word("mouse")["dependencies"] == reference.word("mouse")["dependencies"]


def test_a_server_that_refuses_or_is_absent_is_named_and_no_password_is_kept(study, database, corpus_file, monkeypatch):
    path, before = study.folder.path, study.folder.manifest()
    with pytest.raises(DatabaseError, match="cannot be reached"):
        driftgraph.run(path, corpus_file, neo4j=f"bolt://127.0.0.1:{neo4j_server.free_port()}")
    if database:
        monkeypatch.setenv("NEO4J_PASSWORD", "not-this-one")
        with pytest.raises(DatabaseError, match="NEO4J_PASSWORD"):
            driftgraph.run(path, corpus_file)
    assert study.folder.manifest() == before
    assert not any(neo4j_server.PASSWORD.encode() in file.read_bytes() for file in path.rglob("*.json"))


def test_a_lost_graph_is_rebuilt_from_the_plain_files(reference, tmp_path):
    shutil.copytree(reference.folder.path, tmp_path / "toy")
    next((tmp_path / "toy").rglob("graph.lbdb")).write_bytes(b"not a database" * 1000)
    with driftgraph.Study(tmp_path / "toy") as study:
        with pytest.raises(DatabaseError, match="driftgraph analyze"):
            study.changes()
        assert study.analyze().changes().equals(reference.changes())
