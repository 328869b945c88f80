"""The verdict and trajectory of a word or query: as the study has them, or measured just now."""

from dataclasses import dataclass
from typing import Annotated, cast

import numpy as np
from typing_extensions import TypedDict

from driftgraph.columns import About, as_table, names_of, records
from driftgraph.errors import TooLittleDataError
from driftgraph.questions.change.changes import Change, changes
from driftgraph.questions.measuring import as_rows, queries_in, vocabulary_in
from driftgraph.questions.queries import match
from driftgraph.questions.subset import Where, conditions, subset_of
from driftgraph.storage.snapshot import Snapshot

_LEAST_USES = 3  # for a period to have a position


class Point(TypedDict):
    period: Annotated[str, About("The period.")]
    start: Annotated[float, About("When it starts.", year=True)]
    count: Annotated[int, About("The word's uses in it.")]
    per_million: Annotated[float, About("The same, a million tokens.")]
    position: Annotated[float | None, About("Its place between the old use (low) and the new (high).")]
    error: Annotated[float | None, About("The standard error of that place.")]


@dataclass(frozen=True)
class Course:
    change: Change
    points: list[Point]


def _points(
    snapshot: Snapshot, counts: np.ndarray, position: np.ndarray, error: np.ndarray, tokens: np.ndarray | None = None
) -> list[Point]:
    """From a value for each period. `tokens` are those of a subset."""
    placed = (counts >= _LEAST_USES) & np.isfinite(position)
    return [
        {
            "period": period.name,
            "start": period.start,
            "count": int(counts[at]),
            "per_million": 1e6 * int(counts[at]) / (period.tokens if tokens is None else max(float(tokens[at]), 1)),
            "position": float(position[at]) if placed[at] else None,
            "error": float(error[at]) if placed[at] else None,
        }
        for at, period in enumerate(snapshot.periods)
    ]


def trajectory(snapshot: Snapshot, row: int) -> list[Point]:
    if not snapshot.is_corrected:
        return []
    found = snapshot.trajectories
    return _points(snapshot, found.counts[row], found.position[row], found.position_error[row])


def positions(snapshot: Snapshot, word: str) -> list[float | None]:
    row = snapshot.find(word)
    return [] if row is None else [point["position"] for point in trajectory(snapshot, row)]


def _stored_change(snapshot: Snapshot, text: str) -> Change:
    if "findings" in snapshot.stages:
        return records(changes(snapshot, words=text))[0]
    known = records(snapshot.words.iloc[[snapshot.row(text)]].rename(columns={"text": "word"}))[0]
    return cast(Change, {name: known.get(name) for name in names_of(Change)})


def is_stored(snapshot: Snapshot, word: str, where: Where = None) -> bool:
    """Whether the study has the answer already. One without texts has no other."""
    return not conditions(where) and (not snapshot.has_texts or snapshot.find(word) is not None)


def _measured(snapshot: Snapshot, word: str, where: Where) -> Course:
    chosen = subset_of(snapshot, where)
    found, row = match(snapshot, word, chosen), snapshot.find(word)
    if not len(found):
        raise TooLittleDataError(f"“{found.text}” does not occur in the texts with {', '.join(conditions(where))}.")
    if row is None or chosen is None:
        measured, row = queries_in(snapshot, [found], chosen), 0
    else:
        measured = vocabulary_in(snapshot, chosen)
    counts, position, error = measured.counts[row], measured.trajectory.position[row], measured.trajectory.error[row]
    sizes = snapshot.corpus.documents["tokens"]
    tokens = None if chosen is None else np.bincount(snapshot.document_periods, sizes * chosen)
    change = records(as_table(Change, as_rows(snapshot, measured).iloc[[row]]))[0]
    return Course(change, _points(snapshot, counts, position, error, tokens))


def course(snapshot: Snapshot, word: str, where: Where = None) -> Course:
    if is_stored(snapshot, word, where):
        return Course(_stored_change(snapshot, snapshot.text(word)), trajectory(snapshot, snapshot.row(word)))
    return snapshot.remembered(("course", word, conditions(where)), lambda: _measured(snapshot, word, where))
