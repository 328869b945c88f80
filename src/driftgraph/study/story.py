"""One word's story: how it moved, what drove that, and the sentences that show it."""

from itertools import permutations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from driftgraph.analytics import drivers
from driftgraph.analytics.eras import eras
from driftgraph.analytics.geometry import counterparts
from driftgraph.errors import TooLittleDataError
from driftgraph.graphmodel.schema import WORD_RESULTS
from driftgraph.study.results import whole
from driftgraph.study.snapshot import Snapshot

if TYPE_CHECKING:
    import networkx as nx

_SAMPLED_USES = 1500
_SENTENCE_REACH = 24
_SHOWN = 10


def spread_out(places: np.ndarray, count: int) -> np.ndarray:
    """At most `count` of the places, evenly from first to last."""
    return places if len(places) <= count else places[np.linspace(0, len(places) - 1, count).astype(int)]


def sentences(snapshot: Snapshot, places: np.ndarray) -> pd.DataFrame:
    table = snapshot.corpus.sentences(places)
    table.insert(
        0, "period", np.array(snapshot.period_names)[snapshot.document_periods[snapshot.corpus.document_at(places)]]
    )
    return table


def contrast(snapshot: Snapshot, own: np.ndarray, other: np.ndarray) -> list[dict[str, Any]]:
    """The context words typical of the uses at `own` against those at `other`."""
    corpus = snapshot.corpus
    own, other = spread_out(own, _SAMPLED_USES), spread_out(other, _SAMPLED_USES)
    groups = [(corpus.contexts(places, drivers.REACH), corpus.document_at(places)) for places in (own, other)]
    typical = drivers.drivers(groups[0], groups[1], snapshot.frequency)
    texts = corpus.words["text"]
    return [{"word": texts.iloc[word], "share": share, "other_share": rest} for word, share, rest in typical]


def showing(snapshot: Snapshot, places: np.ndarray, words: list[str], count: int) -> np.ndarray:
    """A few of the places, whose sentences between them show these context words."""
    corpus, places = snapshot.corpus, spread_out(places, _SAMPLED_USES)
    ids = [word for word in map(corpus.word_id, words) if word is not None]
    return places[drivers.examples(corpus.contexts(places, _SENTENCE_REACH), corpus.document_at(places), ids, count)]


def _evidence(snapshot: Snapshot, text: str, split: int, examples: int) -> dict[str, Any]:
    places, period = snapshot.places(text)
    sides = {"before": places[period < split], "after": places[period >= split]}
    typical = {side: contrast(snapshot, sides[side], sides[other]) for side, other in permutations(sides)}
    shown = [showing(snapshot, sides[side], [each["word"] for each in typical[side]], examples) for side in sides]
    rows, cut = sentences(snapshot, np.concatenate(shown)).to_dict("records"), len(shown[0])
    return {"drivers": typical, "examples": {"before": rows[:cut], "after": rows[cut:]}}


def trajectory(snapshot: Snapshot, row: int) -> list[dict[str, Any]]:
    """Each period's count, and its place along the direction of the word's change with a standard error."""
    if not snapshot.has_texts:
        return []
    counts, position, error = (values[row] for values in snapshot.trajectories)
    return [
        {
            "period": period["name"],
            "start": period["start"],
            "count": int(counts[at]),
            "per_million": 1e6 * int(counts[at]) / period["tokens"],
            "position": float(position[at]) if counts[at] >= 3 and np.isfinite(position[at]) else None,
            "error": float(error[at]) if counts[at] >= 3 and np.isfinite(position[at]) else None,
        }
        for at, period in enumerate(snapshot.periods)
    ]


def positions(snapshot: Snapshot, word: str) -> list[float | None]:
    row = snapshot.find(word)
    return [] if row is None else [point["position"] for point in trajectory(snapshot, row)]


def _turnover(neighbors: list[dict[str, Any]], split: int) -> dict[str, list[str]]:
    """The neighbors that rank highest on one side of the break and hardly appear on the other."""
    strength: dict[str, list[float]] = {}
    sides = [{row["period"] for row in neighbors if (row["period"] >= split) == side} for side in (False, True)]
    for row in neighbors if all(sides) else ():
        side = int(row["period"] >= split)
        strength.setdefault(row["neighbor"], [0, 0])[side] += row["rank"] ** -0.5 / len(sides[side])
    ranked = sorted(strength, key=lambda word: strength[word][0] - strength[word][1])
    return {
        "gained": [word for word in ranked if strength[word][1] > 4 * strength[word][0]][:_SHOWN],
        "lost": [word for word in ranked[::-1] if strength[word][0] > 4 * strength[word][1]][:_SHOWN],
    }


def periods_with(snapshot: Snapshot, word: str) -> list[str]:
    return [snapshot.period_names[at] for at in np.flatnonzero(snapshot.state_of[snapshot.row(word)] >= 0)]


def tiss_graph(snapshot: Snapshot, word: str, weight: str) -> "nx.Graph":
    from driftgraph.analytics import networks

    links = snapshot.graph.shipped("word_tiss", word=snapshot.text(word))
    return networks.tiss_graph(periods_with(snapshot, word), links, weight)


def story(snapshot: Snapshot, word: str, examples: int) -> dict[str, Any]:
    row, text, graph = snapshot.row(word), snapshot.text(word), snapshot.graph
    returned = ", ".join(
        f"w.{name} AS {name}" for name in ("core", "count", "likely_name", "word_class", *WORD_RESULTS)
    )
    (told,) = graph.rows(f"MATCH (w:Word {{study: $study, text: $word}}) RETURN w.text AS word, {returned}", word=text)
    told |= {name: whole(told[name]) for name in ("changed_at", "earliest", "latest")}
    starts = [period["start"] for period in snapshot.periods]
    split = len(starts) // 2 if told["changed_at"] is None else starts.index(told["changed_at"])
    neighbors, links = graph.shipped("word_neighbors", word=text), graph.shipped("word_tiss", word=text)
    by_period: dict[str, list[dict[str, Any]]] = {}
    for each in neighbors:
        entry = {"word": each["neighbor"], "similarity": each["similarity"]}
        by_period.setdefault(snapshot.period_names[each["period"]], []).append(entry)
    dependencies = graph.rows(
        "MATCH (:Word {study: $study, text: $word})-[e:DEPENDS_ON]->(n:Word) RETURN n.text AS neighbor, e.lag AS lag, "
        "e.coefficient AS coefficient, e.p_nominal AS p_nominal, e.q AS q ORDER BY p_nominal, neighbor, lag LIMIT 10",
        word=text,
    )
    return {
        **told,
        "weight": snapshot.default_weight,
        "split": snapshot.period_names[split],
        "trajectory": trajectory(snapshot, row),
        "tiss": links,
        "eras": eras(periods_with(snapshot, text), links, snapshot.default_weight),
        "neighbors": [{"period": name, "words": words} for name, words in by_period.items()],
        **_turnover(neighbors, split),
        **(_evidence(snapshot, text, split, examples) if snapshot.has_texts else {"drivers": None, "examples": None}),
        "dependencies": dependencies,
    }


def _state(snapshot: Snapshot, word: str, period: int) -> int:
    states = snapshot.state_of[snapshot.row(word)]
    if states[period] < 0:
        raise TooLittleDataError(
            f"{word!r} is too rare in {snapshot.period_names[period]} to have a vector. "
            f"It has one in: {', '.join(periods_with(snapshot, word))}."
        )
    return int(states[period])


def neighborhood(snapshot: Snapshot, word: str, period: int) -> "nx.Graph":
    from driftgraph.analytics import networks

    text, own = snapshot.text(word), _state(snapshot, word, period)
    names = [
        each["neighbor"] for each in snapshot.graph.shipped("word_neighbors", word=text) if each["period"] == period
    ]
    states = [own, *(snapshot.state_of[snapshot.row(name), period] for name in names)]
    return networks.neighborhood(text, names, snapshot.vectors[states])


def counterpart(snapshot: Snapshot, word: str, source: int, target: int, top: int | None) -> pd.DataFrame:
    """The words of period `target` that stand among the core words as `word` does in `source`."""
    states, vectors = snapshot.state_of, snapshot.vectors
    core, there = states[snapshot.words["core"].to_numpy()], np.flatnonzero(states[:, target] >= 0)
    own = vectors[_state(snapshot, word, source)]
    cosines = counterparts(own, vectors[core[:, source]], vectors[states[there, target]], vectors[core[:, target]])
    best = np.argsort(-cosines, kind="stable")[:top]
    return pd.DataFrame(
        {"word": snapshot.words["text"].iloc[there[best]].array, "similarity": cosines[best].astype(float)}
    )


def similarity(snapshot: Snapshot, word: str, other: str) -> pd.DataFrame:
    """The cosine of two words in each period, and the second's rank among the first's neighbors there."""
    rows = []
    for period, (one, two) in zip(
        snapshot.periods, snapshot.state_of[[snapshot.row(word), snapshot.row(other)]].T, strict=True
    ):
        row = {"period": period["name"], "start": period["start"], "similarity": np.nan, "rank": None}
        if min(one, two) >= 0:
            states = snapshot.state_of[:, period["ordinal"]]
            first = states[states >= 0].min()
            cosines = snapshot.vectors[first : states.max() + 1] @ snapshot.vectors[one]
            row |= {"similarity": float(cosines[two - first]), "rank": int((cosines > cosines[two - first]).sum())}
        rows.append(row)
    return pd.DataFrame(rows).astype({"rank": "Int64"})
