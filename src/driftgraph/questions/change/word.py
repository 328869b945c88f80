"""One word's story: how it moved, what drove that, and the sentences that show it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Annotated, Any, cast

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.change.categories import LOOKALIKES
from driftgraph.analytics.change.showing import Driver, example_places, typical_words
from driftgraph.analytics.graphs.eras import eras
from driftgraph.columns import About, names_of, records
from driftgraph.questions.change.changes import Change, changes
from driftgraph.questions.graphs.dynamics import Dependency
from driftgraph.questions.graphs.edges import Link
from driftgraph.questions.graphs.states import periods_with
from driftgraph.questions.senses import inventory
from driftgraph.questions.sentences import Sentence, sentences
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
    unit: Annotated[str | None, About("What one unit of evidence is.")]
    split: Annotated[str, About("The first period of the later side.")]
    trajectory: Annotated[list[Point], About("Each period's count and place.")]
    tiss: Annotated[list[Link], About("Its TISS graph.")]
    eras: Annotated[list[list[str]], About("Runs of periods in which it is alike.")]
    neighbors: Annotated[list[PeriodNeighbors], About("Its nearest words in each period.")]
    gained: Annotated[list[str], About("Neighbors that it has on the later side alone.")]
    lost: Annotated[list[str], About("Neighbors that it has on the earlier side alone.")]
    drivers: Annotated[dict[str, list[Driver]] | None, About("The context words typical of `before` and `after`.")]
    examples: Annotated[dict[str, list[Sentence]] | None, About("Sentences from `before` and `after`.")]
    first_use: Annotated[Sentence | None, About("For the top words: the earliest use that is surely of the new kind.")]
    dependencies: Annotated[list[Dependency], About("Its clearest VAR coefficients.")]
    senses: Annotated[list[inventory.Sense], About("Its senses, if they have been found.")]


def points(snapshot: Snapshot, counts: np.ndarray, position: np.ndarray, error: np.ndarray) -> list[Point]:
    """From a value for each period."""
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


def trajectory(snapshot: Snapshot, row: int) -> list[Point]:
    if not snapshot.is_corrected:
        return []
    found = snapshot.trajectories
    return points(snapshot, found.counts[row], found.position[row], found.position_error[row])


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


@dataclass(frozen=True)
class Shown:
    """Each by the name of a side."""

    drivers: dict[str, list[Driver]]
    examples: dict[str, list[Sentence]]


def evidence(snapshot: Snapshot, sides: dict[str, np.ndarray], examples: int, as_written: bool = False) -> Shown:
    """The context words and sentences that set two sides' places apart. `as_written` keeps the lookalikes."""
    typical = {
        side: typical_words(snapshot.use_filter, sides[side], sides[other], as_written)
        for side, other in permutations(sides)
    }
    first, second = (
        example_places(snapshot.use_filter, sides[side], [each["word"] for each in typical[side]], examples, as_written)
        for side in sides
    )
    rows = records(sentences(snapshot, np.concatenate([first, second])))
    return Shown(typical, dict(zip(sides, (rows[: len(first)], rows[len(first) :]), strict=True)))


def _before_and_after(snapshot: Snapshot, change: Change, split: int, examples: int) -> Shown:
    """The page of a lookalike shows that lookalike."""
    places, period = snapshot.places(change["word"])
    sides = {"before": places[period < split], "after": places[period >= split]}
    return evidence(snapshot, sides, examples, change["kind"] in LOOKALIKES)


def _first_use(snapshot: Snapshot, text: str) -> Sentence | None:
    if not snapshot.has_texts or not snapshot.manifest.has_kinds:
        return None
    file = snapshot.stage("meaning") / "changes.parquet"
    place = snapshot.remembered("first uses", lambda: pd.read_parquet(file, columns=["first_use"]))["first_use"]
    at = place.iloc[snapshot.row(text)]
    return None if pd.isna(at) else records(sentences(snapshot, np.array([at])))[0]


def _change(snapshot: Snapshot, text: str) -> Change:
    if "findings" in snapshot.stages:
        return records(changes(snapshot, words=text))[0]
    known = records(snapshot.words.iloc[[snapshot.row(text)]].rename(columns={"text": "word"}))[0]
    return cast(Change, {name: known.get(name) for name in names_of(Change)})


def story(snapshot: Snapshot, word: str, examples: int = 3) -> Story:
    text, graph = snapshot.text(word), snapshot.graph
    change, starts = _change(snapshot, text), [period.start for period in snapshot.periods]
    dates = [date for date in (change["changed_at"], change["moved_at"]) if date is not None]
    split = starts.index(dates[0]) if dates else len(starts) // 2
    returned = ", ".join(f"w.{name} AS {name}" for name in names_of(_InGraph))
    (in_graph,) = graph.rows(f"MATCH (w:Word {{study: $study, text: $word}}) RETURN {returned}", word=text)
    neighbors, links = graph.shipped("word_neighbors", word=text), graph.shipped("word_tiss", word=text)
    by_period: dict[str, list[Neighbor]] = {}
    for each in neighbors:
        entry: Neighbor = {"word": each["neighbor"], "similarity": each["similarity"]}
        by_period.setdefault(snapshot.period_names[each["period"]], []).append(entry)
    gained, lost = _gained_and_lost(neighbors, split)
    shown = _before_and_after(snapshot, change, split, examples) if snapshot.has_texts else None
    return {
        **change,
        **cast(_InGraph, in_graph),
        "weight": snapshot.default_weight,
        "unit": snapshot.manifest.outline.unit,
        "split": snapshot.period_names[split],
        "trajectory": trajectory(snapshot, snapshot.row(word)),
        "tiss": cast(list[Link], links),
        "eras": eras(periods_with(snapshot, text), links, snapshot.default_weight),
        "neighbors": [{"period": name, "words": words} for name, words in by_period.items()],
        "gained": gained,
        "lost": lost,
        "drivers": shown.drivers if shown else None,
        "examples": shown.examples if shown else None,
        "first_use": _first_use(snapshot, text),
        "dependencies": cast(list[Dependency], graph.rows(_DEPENDENCIES, word=text)),
        "senses": inventory.describe(snapshot, text, examples),
    }
