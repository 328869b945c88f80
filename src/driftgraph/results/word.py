"""One word's story: how it moved, what drove that, and the sentences that show it."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Annotated, Any, cast

import numpy as np
from typing_extensions import TypedDict

from driftgraph.analytics.eras import eras
from driftgraph.build.contrast import Driver, contrast
from driftgraph.columns import About, names_of, records
from driftgraph.results import senses
from driftgraph.results.changes import Change, changes
from driftgraph.results.dynamics import Dependency
from driftgraph.results.edges import Link
from driftgraph.results.examples import showing
from driftgraph.results.sentences import Sentence, sentences
from driftgraph.results.states import periods_with
from driftgraph.storage.snapshot import Snapshot

_DEPENDENCIES = (
    "MATCH (:Word {study: $study, text: $word})-[e:DEPENDS_ON]->(n:Word) RETURN n.text AS neighbor, e.lag AS lag, "
    "e.coefficient AS coefficient, e.p_nominal AS p_nominal, e.q AS q ORDER BY p_nominal, neighbor, lag LIMIT 10"
)
_SHOWN = 10
_LEAST_USES = 3  # for a period to have a position


class Point(TypedDict):
    period: Annotated[str, About("The period.")]
    start: Annotated[float, About("When it starts.", year=True)]
    count: Annotated[int, About("The word's uses in it.")]
    per_million: Annotated[float, About("The same, a million tokens.")]
    position: Annotated[float | None, About("Its place between the old use (low) and the new (high).")]
    error: Annotated[float | None, About("The standard error of that place.")]


class Neighbor(TypedDict):
    word: str
    similarity: float


class PeriodNeighbors(TypedDict):
    period: str
    words: list[Neighbor]


class _InGraph(TypedDict):
    word_class: Annotated[str | None, About("Its commonest class, if the texts are tagged.")]
    ratio: Annotated[float | None, About("Its strongest TISS link over its weakest.")]
    min_link: Annotated[float | None, About("The weight of its weakest link.")]
    max_link: Annotated[float | None, About("The weight of its strongest.")]
    weakest_from: Annotated[str | None, About("The earlier period of the weakest link.")]
    weakest_to: Annotated[str | None, About("Its later period.")]
    slope: Annotated[float | None, About("How fast its self-similarity falls, a period.")]
    adj_r2: Annotated[float | None, About("How well a line fits that fall.")]
    var_adj_r2: Annotated[float | None, About("How well the VAR model fits the word.")]


class Story(Change, _InGraph):
    weight: Annotated[str, About("The TISS weight that the links are judged by.")]
    split: Annotated[str, About("The first period of the later side.")]
    trajectory: Annotated[list[Point], About("Each period's count and place.")]
    tiss: Annotated[list[Link], About("Its TISS graph.")]
    eras: Annotated[list[list[str]], About("Runs of periods in which it is alike.")]
    neighbors: Annotated[list[PeriodNeighbors], About("Its nearest words in each period.")]
    gained: Annotated[list[str], About("Neighbors that it has on the later side alone.")]
    lost: Annotated[list[str], About("Neighbors that it has on the earlier side alone.")]
    drivers: Annotated[dict[str, list[Driver]] | None, About("The context words typical of `before` and `after`.")]
    examples: Annotated[dict[str, list[Sentence]] | None, About("Sentences from `before` and `after`.")]
    dependencies: Annotated[list[Dependency], About("Its clearest VAR coefficients.")]
    senses: Annotated[list[senses.Sense], About("Its senses, if they have been found.")]


def trajectory(snapshot: Snapshot, row: int) -> list[Point]:
    if not snapshot.is_corrected:
        return []
    found = snapshot.trajectories
    counts, position, error = found.counts[row], found.position[row], found.position_error[row]
    placed = (counts >= _LEAST_USES) & np.isfinite(position)
    return [
        {
            "period": period.name,
            "start": period.start,
            "count": int(counts[at]),
            "per_million": 1e6 * int(counts[at]) / period.tokens,
            "position": float(position[at]) if placed[at] else None,
            "error": float(error[at]) if placed[at] else None,
        }
        for at, period in enumerate(snapshot.periods)
    ]


def positions(snapshot: Snapshot, word: str) -> list[float | None]:
    row = snapshot.find(word)
    return [] if row is None else [point["position"] for point in trajectory(snapshot, row)]


def _gained_and_lost(neighbors: Sequence[Mapping[str, Any]], split: int) -> tuple[list[str], list[str]]:
    """The neighbors that rank highest on one side of the break and hardly appear on the other."""
    strength: dict[str, list[float]] = {}
    sides = [{row["period"] for row in neighbors if (row["period"] >= split) == side} for side in (False, True)]
    for row in neighbors if all(sides) else ():
        side = int(row["period"] >= split)
        strength.setdefault(row["neighbor"], [0, 0])[side] += row["rank"] ** -0.5 / len(sides[side])
    ranked = sorted(strength, key=lambda word: strength[word][0] - strength[word][1])
    gained = [word for word in ranked if strength[word][1] > 4 * strength[word][0]]
    lost = [word for word in ranked[::-1] if strength[word][0] > 4 * strength[word][1]]
    return gained[:_SHOWN], lost[:_SHOWN]


def _evidence(
    snapshot: Snapshot, text: str, split: int, examples: int
) -> tuple[dict[str, list[Driver]], dict[str, list[Sentence]]]:
    places, period = snapshot.places(text)
    sides = {"before": places[period < split], "after": places[period >= split]}
    typical = {side: contrast(snapshot, sides[side], sides[other]) for side, other in permutations(sides)}
    shown = [showing(snapshot, sides[side], [each["word"] for each in typical[side]], examples) for side in sides]
    rows, cut = records(sentences(snapshot, np.concatenate(shown))), len(shown[0])
    return typical, {"before": rows[:cut], "after": rows[cut:]}


def _change(snapshot: Snapshot, text: str) -> Change:
    if "findings" in snapshot.stages:
        return records(changes(snapshot, words=text))[0]
    known = records(snapshot.words.iloc[[snapshot.row(text)]].rename(columns={"text": "word"}))[0]
    return cast(Change, {name: known.get(name) for name in names_of(Change)})


def story(snapshot: Snapshot, word: str, examples: int = 3) -> Story:
    text, graph = snapshot.text(word), snapshot.graph
    change, starts = _change(snapshot, text), [period.start for period in snapshot.periods]
    split = len(starts) // 2 if change["changed_at"] is None else starts.index(change["changed_at"])
    returned = ", ".join(f"w.{name} AS {name}" for name in names_of(_InGraph))
    (in_graph,) = graph.rows(f"MATCH (w:Word {{study: $study, text: $word}}) RETURN {returned}", word=text)
    neighbors, links = graph.shipped("word_neighbors", word=text), graph.shipped("word_tiss", word=text)
    by_period: dict[str, list[Neighbor]] = {}
    for each in neighbors:
        entry: Neighbor = {"word": each["neighbor"], "similarity": each["similarity"]}
        by_period.setdefault(snapshot.period_names[each["period"]], []).append(entry)
    gained, lost = _gained_and_lost(neighbors, split)
    typical, shown = _evidence(snapshot, text, split, examples) if snapshot.has_texts else (None, None)
    return {
        **change,
        **cast(_InGraph, in_graph),
        "weight": snapshot.default_weight,
        "split": snapshot.period_names[split],
        "trajectory": trajectory(snapshot, snapshot.row(word)),
        "tiss": cast(list[Link], links),
        "eras": eras(periods_with(snapshot, text), links, snapshot.default_weight),
        "neighbors": [{"period": name, "words": words} for name, words in by_period.items()],
        "gained": gained,
        "lost": lost,
        "drivers": typical,
        "examples": shown,
        "dependencies": cast(list[Dependency], graph.rows(_DEPENDENCIES, word=text)),
        "senses": senses.describe(snapshot, text, examples),
    }
