"""Random tables in the graph's shape, from which the right answer to a query can be worked out without a database."""

import numpy as np
import pandas as pd

from driftgraph.graphmodel.schema import Findings, Layers, Senses

PERIODS = ["1900", "1910", "1920", "1930"]
WORDS = [f"w{number:03}" for number in range(80)]
CORE = WORDS[:70]  # the others are missing from the first period


def layers():
    rng = np.random.default_rng(0)
    states = pd.DataFrame(
        [(word, period) for period in range(len(PERIODS)) for word in (WORDS if period else CORE)],
        columns=["word", "period"],
    )
    states = states.assign(id=states.index, count=rng.integers(5, 500, len(states)))
    pairs = states.merge(states, on="word").query("period_x < period_y").reset_index()
    links = {"source": pairs["id_x"], "target": pairs["id_y"], "lag": pairs["period_y"] - pairs["period_x"]}
    links |= {name: rng.uniform(-0.05, 0.9, len(pairs)) for name in ("raw", "corrected")}
    neighbors = [
        (source, target, rank, rng.random())
        for _, ids in states.groupby("period")["id"]
        for source in ids
        for rank, target in enumerate(rng.choice(ids[ids != source], 20, replace=False), 1)
    ]
    return Layers(
        periods=pd.DataFrame({"ordinal": range(len(PERIODS)), "name": PERIODS}),
        words=pd.DataFrame({"text": WORDS, "core": [word in CORE for word in WORDS]}),
        states=states,
        vectors=rng.normal(size=(len(states), 3)).astype(np.float32),
        self_similar=pd.DataFrame(links | {"corrected_high": links["corrected"] + 0.02}),
        neighbors=pd.DataFrame(neighbors, columns=["source", "target", "rank", "similarity"]),
    )


def findings(seed=0):
    rng = np.random.default_rng(seed)
    words = {"text": WORDS, "verdict": rng.choice(["changed", "stable"], len(WORDS)), "score": rng.random(len(WORDS))}
    edges = {"source": CORE, "target": rng.permutation(CORE), "lag": 1}
    edges |= {"coefficient": rng.normal(size=len(CORE)), "p_nominal": rng.random(len(CORE))}
    return Findings(pd.DataFrame(words), pd.DataFrame(edges))


def senses():
    nodes = pd.DataFrame({"id": [0, 1, 2], "word": ["w001", "w001", "w002"], "name": list("bac"), "kind": "tagged"})
    attested = {"source": [0, 0, 1, 2], "target": [1, 0, 1, 3], "count": [1, 4, 3, 9], "share": [0.25, 1, 0.75, 1]}
    return Senses(nodes, pd.DataFrame(attested))
