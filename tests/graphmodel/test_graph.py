"""A whole study's graph, the same on every database."""

import neo4j_server
import numpy as np
import pandas as pd
import pytest

import driftgraph
from driftgraph.errors import DatabaseError
from driftgraph.graphmodel.shipped import shipped_queries
from driftgraph.storage import neo4j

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


# This study has no senses or groups. test_store.py has the right answer to each query.
@pytest.mark.parametrize("name", sorted(shipped_queries().keys() - {"sense_shares", "group_differences"}))
@pytest.mark.parametrize("weight", ["raw", "corrected"])
def test_every_database_answers_a_shipped_query_alike(study, reference, name, weight):
    found, expected = (each.snapshot.graph.shipped(name, weight=weight, **PARAMETERS) for each in (study, reference))
    assert found and found == expected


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


@pytest.mark.parametrize("most_in_place", [0, neo4j.EDGES_IN_PLACE])
def test_analyzing_follows_its_settings_and_twice_changes_nothing(
    tmp_path, reference, corpus_file, options, database, most_in_place, monkeypatch
):
    monkeypatch.setattr(neo4j, "EDGES_IN_PLACE", most_in_place)

    def everything(study):
        edges = count(study, "(:Word {study: $study})-[:DEPENDS_ON]->(:Word)")
        return edges, study.word("mouse"), study.changes(None).to_json()

    with driftgraph.run(tmp_path / "toy", corpus_file, analyze=False, **options, **database) as study:
        assert not study.info()["analyzed"]
        assert everything(study.analyze(neighbors=3))[0] < everything(reference)[0]
        assert everything(study.analyze(neighbors=10)) == everything(study.analyze()) == everything(reference)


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
