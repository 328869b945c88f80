"""Each database gives back what it was given, and answers the shipped queries as the tables say that it should."""

from contextlib import closing

import graph_tables
import numpy as np
import pandas as pd
import pytest
from graph_tables import CORE, PERIODS

from driftgraph.errors import QueryError
from driftgraph.graphmodel import schema
from driftgraph.graphmodel.embedded import EmbeddedGraph
from driftgraph.graphmodel.neo4j_server import Neo4jServer, Owner

LAYERS, FINDINGS = graph_tables.layers(), graph_tables.findings()


def with_ends(edges):
    states = LAYERS.states[["word", "period"]]
    return edges.join(states, on="source").join(states.add_suffix("_to"), on="target")


LINKS, NEIGHBORS = with_ends(LAYERS.self_similar), with_ends(LAYERS.neighbors)


def values(rows, *names):
    return pd.DataFrame(rows)[list(names)].to_numpy().tolist()


def test_links_and_vectors_come_back_whole(graph):
    expected = LINKS.sort_values(["word", "period", "period_to"])
    assert values(graph.links(), "word", "earlier", "later", "raw") == values(
        expected, "word", "period", "period_to", "raw"
    )
    words, vectors = graph.core_vectors(len(PERIODS))
    assert words.tolist() == CORE
    np.testing.assert_array_equal(vectors.reshape(-1, 3), LAYERS.vectors[LAYERS.states["word"].isin(CORE)])


def test_every_edge_is_found_from_either_end(graph):
    wanted = {"source": "a.id", "target": "b.id", "rank": "e.rank", "similarity": "e.similarity"}
    found = pd.DataFrame(graph.columns("MATCH (a:State {study: $study})-[e:NEIGHBOR]->(b:State)", wanted))
    assert values(found.sort_values(["source", "rank"]), *wanted) == values(LAYERS.neighbors, *wanted)
    incoming = graph.rows("MATCH (:State {study: $study, id: 0})<-[:NEIGHBOR]-(a:State) RETURN a.id AS id ORDER BY id")
    assert values(incoming, "id") == values(LAYERS.neighbors.query("target == 0"), "source")


def test_changed_words(graph):
    expected = FINDINGS.words.query("verdict == 'changed'").nlargest(7, "score")
    assert values(graph.shipped("changed_words", top=7), "word", "score") == values(expected, "text", "score")


def test_negative_relationships(graph):
    expected = FINDINGS.dependencies.query("coefficient < 0").nsmallest(9, "p_nominal")
    found = graph.shipped("negative_relationships", top=9)
    assert values(found, "word", "neighbor", "coefficient") == values(expected, "source", "target", "coefficient")


@pytest.mark.parametrize(("weight", "high"), [("raw", "raw"), ("corrected", "corrected_high")])
def test_weakest_links(graph, weight, high):
    def row(word, links):
        weakest, strongest, least_high = links.loc[links[weight].idxmin()], links[weight].max(), links[high].min()
        order = least_high / strongest if least_high > 0 else least_high
        return order, [word, weakest[weight], strongest, PERIODS[weakest["period"]], PERIODS[weakest["period_to"]]]

    expected = sorted(row(word, links) for word, links in LINKS.groupby("word") if word in CORE)
    found = graph.shipped("weakest_links", weight=weight, top=40)
    assert values(found, "word", "min_link", "max_link", "from", "to") == [each for _, each in expected[:40]]


def test_one_words_links_and_neighbors(graph):
    links, neighbors = LINKS.query("word == 'w075'"), NEIGHBORS.query("word == 'w075'")
    assert values(graph.shipped("word_tiss", word="w075"), "lag", "raw") == values(links, "lag", "raw")
    found = graph.shipped("word_neighbors", word="w075")
    assert values(found, "period", "rank", "neighbor") == values(neighbors, "period", "rank", "word_to")
    before, after = (neighbors[neighbors["period"] == period]["word_to"].tolist() for period in (1, 3))
    found = graph.shipped("neighbors_gained_and_lost", word="w075", earlier=1, later=3)
    assert values(found, "neighbor", "change") == [
        *([word, "gained"] for word in after if word not in before),
        *([word, "lost"] for word in before if word not in after),
    ]


def test_sense_shares(graph):
    assert values(graph.shipped("sense_shares", word="w001"), "sense", "period", "uses", "share") == [
        ["a", "1910", 3, 0.75],
        ["b", "1900", 4, 1],
        ["b", "1910", 1, 0.25],
    ]


def test_a_limit_inside_a_query_keeps_the_right_rows(graph):
    found = graph.rows(
        "MATCH (w:Word {study: $study}) WITH w ORDER BY w.score DESC SKIP 1 LIMIT 3 "
        "MATCH (w)-[:HAS_STATE]->(s:State) RETURN w.text AS word, sum(s.count) AS uses ORDER BY word"
    )
    words = sorted(FINDINGS.words.nlargest(4, "score")["text"][1:])
    uses = LAYERS.states.groupby("word")["count"].sum()
    assert values(found, "word", "uses") == [[word, uses[word]] for word in words]


def test_driftgraphs_own_query_needs_its_parameters_too(graph):
    with pytest.raises(QueryError, match=r"\$word"):
        graph.shipped("word_tiss")


def test_a_new_label_and_edge_need_only_the_schema_and_replace_the_old(server, tmp_path, name, monkeypatch):
    monkeypatch.setitem(schema.NODES, "Topic", {"title": "STRING", "weight": "DOUBLE"})
    monkeypatch.setitem(schema.EDGES, "ABOUT", ("Word", "Topic", {"share": "DOUBLE"}))
    if server:
        neo4j = Neo4jServer(server.uri)
        draft = neo4j.draft(name, Owner("tests"), "layers")
    with closing(neo4j.graph(draft) if server else EmbeddedGraph(tmp_path / "graph", name, False)) as graph:
        graph.load(LAYERS)
        for title, word in (("war", "w003"), ("peace", "w004")):
            topics, about = {"title": [title]}, {"source": [word], "target": [title], "share": [0.5]}
            graph.write(schema.Contents({"Topic": pd.DataFrame(topics)}, {"ABOUT": pd.DataFrame(about)}), "1")
        found = graph.rows("MATCH (w:Word {study: $study})-[e:ABOUT]->(t:Topic) RETURN w.text, e.share, t.title")
        assert [list(row.values()) for row in found] == [["w004", 0.5, "peace"]]
        if server:
            neo4j.purge(draft)
            assert neo4j.count(draft, "Topic") == neo4j.count(draft, "State") == 0
