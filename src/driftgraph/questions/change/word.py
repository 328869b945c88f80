"""The story of a word or query: how it moved, what drove that, and the sentences that show it."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, cast

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.change.showing import Driver
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.design.calendar import year_or_month
from driftgraph.analytics.graphs.eras import eras
from driftgraph.columns import About, names_of, records
from driftgraph.questions.change.changes import Change
from driftgraph.questions.change.course import Point, course, is_stored
from driftgraph.questions.graphs.dynamics import Dependency
from driftgraph.questions.graphs.edges import Link
from driftgraph.questions.graphs.states import periods_with
from driftgraph.questions.queries import as_shown, match, what_matched
from driftgraph.questions.senses import inventory
from driftgraph.questions.sentences import Sentence, sentences, side_by_side
from driftgraph.questions.subset import Where, conditions, subset_of
from driftgraph.storage.snapshot import Snapshot

_DEPENDENCIES = (
    "MATCH (:Word {study: $study, text: $word})-[e:DEPENDS_ON]->(n:Word) RETURN n.text AS neighbor, e.lag AS lag, "
    "e.coefficient AS coefficient, e.p_nominal AS p_nominal, e.q AS q ORDER BY p_nominal, neighbor, lag LIMIT 10"
)
_SHOWN = 10
_LISTS = ("tiss", "eras", "neighbors", "gained", "lost", "dependencies", "senses", "notes")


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
    slope: Annotated[float | None, About("How fast its self-similarity falls, in the `unit` of `decay`.")]
    adj_r2: Annotated[float | None, About("How well a line fits that fall.")]
    var_adj_r2: Annotated[float | None, About("How well the VAR model fits the word.")]


class Story(Change, _InGraph):
    weight: Annotated[str, About("The TISS weight that the links are judged by.")]
    unit: Annotated[str | None, About("What one unit of evidence is.")]
    split_date: Annotated[float, About("The date from which its uses count as `after`.", year=True)]
    split: Annotated[str, About("The period that starts nearest to that. Its neighbors count as later from there on.")]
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
    notes: Annotated[list[str], About("What a query matched, and which texts were used.")]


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


def _first_use(snapshot: Snapshot, text: str) -> Sentence | None:
    if not snapshot.has_texts or not snapshot.manifest.has_kinds:
        return None
    file = snapshot.stage("meaning") / "changes.parquet"
    place = snapshot.remembered("first uses", lambda: pd.read_parquet(file, columns=["first_use"]))["first_use"]
    at = place.iloc[snapshot.row(text)]
    return None if pd.isna(at) else records(sentences(snapshot, np.array([at])))[0]


def _from_the_graph(snapshot: Snapshot, text: str, split: int, examples: int) -> dict[str, object]:
    graph, returned = snapshot.graph, ", ".join(f"w.{name} AS {name}" for name in names_of(_InGraph))
    (in_graph,) = graph.rows(f"MATCH (w:Word {{study: $study, text: $word}}) RETURN {returned}", word=text)
    neighbors, links = graph.shipped("word_neighbors", word=text), graph.shipped("word_tiss", word=text)
    by_period: dict[str, list[Neighbor]] = {}
    for each in neighbors:
        entry: Neighbor = {"word": each["neighbor"], "similarity": each["similarity"]}
        by_period.setdefault(snapshot.period_names[each["period"]], []).append(entry)
    gained, lost = _gained_and_lost(neighbors, split)
    return in_graph | {
        "tiss": links,
        "eras": eras(periods_with(snapshot, text), links, snapshot.default_weight),
        "neighbors": [{"period": name, "words": words} for name, words in by_period.items()],
        "gained": gained,
        "lost": lost,
        "first_use": _first_use(snapshot, text),
        "dependencies": graph.rows(_DEPENDENCIES, word=text),
        "senses": inventory.describe(snapshot, text, examples),
    }


def _split_date(snapshot: Snapshot, change: Change, found: Matches | None) -> float:
    """Where the later side starts: at the change, or else in the year or month of the middle use."""
    if dates := [date for date in (change["changed_at"], change["moved_at"]) if date is not None]:
        return dates[0]
    if found is None or len(snapshot.periods) == 1:
        return snapshot.periods[len(snapshot.periods) // 2].start
    starts = year_or_month(snapshot.corpus.dates)[snapshot.corpus.document_at(found.places)]
    later = starts[starts > starts.min()]
    return float(max(starts[len(starts) // 2], later.min()) if len(later) else starts[0])


def _nearest_break(snapshot: Snapshot, date: float) -> int:
    """The period whose start is nearest to a date. The first has nothing before it."""
    later = snapshot.periods[1:] or snapshot.periods
    return min(later, key=lambda period: abs(period.start - date)).ordinal


def _from_the_texts(
    snapshot: Snapshot, change: Change, where: Where, found: Matches, date: float, examples: int
) -> dict[str, object]:
    later, notes = found.of_documents(snapshot.corpus.dates) >= date, what_matched(found)
    if conditions(where):
        notes.append(f"Only the texts with {', '.join(conditions(where))} are used.")
    elif found.is_word and snapshot.find(found.text) is None:
        notes.append(f"“{found.text}” is left out of the ranking by --min-count or its class, so it is measured alone.")
    shown = side_by_side(snapshot, {"before": found[~later], "after": found[later]}, examples, change["kind"])
    return vars(shown) | {"notes": notes}


def story(snapshot: Snapshot, word: str, examples: int = 3, where: Where = None) -> Story:
    """Neighbors, links and senses come from a word's vectors in all texts, so a query or a subset has none."""
    found = course(snapshot, as_shown(snapshot, word), where)
    matches = match(snapshot, word, subset_of(snapshot, where)) if snapshot.has_texts else None
    date = _split_date(snapshot, found.change, matches)
    split = _nearest_break(snapshot, date)
    told = dict.fromkeys(names_of(Story)) | {name: [] for name in _LISTS} | found.change
    told |= {"weight": snapshot.default_weight, "unit": snapshot.manifest.outline.unit}
    told |= {"split": snapshot.period_names[split], "split_date": date, "trajectory": found.points}
    if is_stored(snapshot, word, where):
        told |= _from_the_graph(snapshot, found.change["word"], split, examples)
    if matches is not None:
        told |= _from_the_texts(snapshot, found.change, where, matches, date, examples)
    return cast(Story, told)
