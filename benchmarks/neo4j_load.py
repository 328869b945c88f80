"""Loading a study's layers into Neo4j, switch included, against a plain loader on the same warm server.

The plain one has one thread, sends 10,000 maps at a time to UNWIND, and matches each end by its indexed key.
"""

import argparse
from pathlib import Path

from harness import clocked, neo4j, report

# isort: split
import driftgraph
from driftgraph.graphmodel.neo4j_server import Neo4jServer, Owner
from driftgraph.graphmodel.schema import Layers
from driftgraph.parallel import slices

_OWNER = Owner("benchmark")
_STATE = "State {{study: $study, word: row.{0}_word, period: row.{0}_period}}"
_STATES = f"MATCH (a:{_STATE.format('source')}), (b:{_STATE.format('target')})"


def plain(server, layers):
    graph, states = server.graph(server.draft("plain", _OWNER, "")), layers.states[["word", "period", "count"]]

    def send(table, cypher):
        for part in slices(len(table), 10_000):
            server.connection.run(
                f"UNWIND $rows AS row {cypher}", study=graph.study, rows=table[part].to_dict("records")
            )

    def with_keys(edges):
        for end in ("source", "target"):
            edges = edges.join(states[["word", "period"]].add_prefix(f"{end}_"), on=end).drop(columns=end)
        return edges

    send(layers.periods, "CREATE (n:Period {study: $study}) SET n += row")
    send(layers.words[["text", "core", "count"]], "CREATE (n:Word {study: $study}) SET n += row")
    send(
        states.assign(vector=layers.vectors.tolist()),
        "MATCH (w:Word {study: $study, text: row.word}), (p:Period {study: $study, ordinal: row.period}) "
        "CREATE (w)-[:HAS_STATE]->(n:State {study: $study})-[:IN_PERIOD]->(p) SET n += row",
    )
    weights = "lag: row.lag, raw: row.raw, corrected: row.corrected, corrected_high: row.corrected_high"
    send(with_keys(layers.self_similar), f"{_STATES} CREATE (a)-[:SELF_SIMILAR {{{weights}}}]->(b)")
    send(
        with_keys(layers.neighbors),
        f"{_STATES} CREATE (a)-[:NEIGHBOR {{rank: row.rank, similarity: row.similarity}}]->(b)",
    )


def tuned(server, layers, name):
    draft = server.draft(name, _OWNER, "")
    server.graph(draft).load(layers)
    server.switch(draft, name, None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--release", default="5.26.30")
    args = parser.parse_args()
    layers = Layers.load(driftgraph.Study(args.study).snapshot.stage("layers"))
    with neo4j(args.release) as running:
        server = Neo4jServer(running.uri)
        cold = clocked(tuned, server, layers, "first")
        theirs, ours = clocked(plain, server, layers), clocked(tuned, server, layers, "second")
        report(
            "load",
            cold=cold,
            plain=theirs,
            tuned=ours,
            times_plain=theirs / ours,
            edges=len(layers.neighbors) + len(layers.self_similar),
        )
        server.close()


if __name__ == "__main__":
    main()
