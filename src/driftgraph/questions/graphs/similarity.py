"""How alike two words or queries are over time."""

from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.change.estimation.constants import LEAST_USES, REACH
from driftgraph.analytics.counts.axes import WordDirections
from driftgraph.analytics.design.thinning import spread_out
from driftgraph.columns import About, as_table
from driftgraph.questions.queries import match, with_notes
from driftgraph.storage.snapshot import Snapshot

_MOST_USES = 1500  # in a period


class Similarity(TypedDict):
    """How alike two words are in each period."""

    period: Annotated[str, About("The period.")]
    start: Annotated[float, About("When it starts.", year=True)]
    similarity: Annotated[float | None, About("The cosine of the two words, if both are frequent enough.")]
    rank: Annotated[int | None, About("The second word's rank among the neighbors of the first.")]


def _context_halves(snapshot: Snapshot, space: WordDirections, query: str) -> np.ndarray:
    """[period, half, dimension]: the mean context in every other document. It is zero where the uses are too few."""
    found = match(snapshot, query)
    period, halves = found.of_documents(snapshot.document_periods), []
    for ordinal in range(len(snapshot.periods)):
        own = spread_out(found[period == ordinal], _MOST_USES)
        half = np.unique(snapshot.corpus.document_at(own.places), return_inverse=True)[1] % 2
        around = snapshot.pooled.rows_of(np.delete(own.around(REACH), REACH, axis=1))
        halves.append([space.mean_context(around[half == each]) * (len(own) >= LEAST_USES) for each in (0, 1)])
    return np.array(halves)


def _of_contexts(snapshot: Snapshot, word: str, other: str) -> pd.DataFrame:
    """A query has no vector of its own. Each length is the product of two halves, which noise does not inflate."""
    space = snapshot.remembered("word directions", lambda: WordDirections.of(snapshot.pooled))
    one, two = (_context_halves(snapshot, space, query) for query in (word, other))
    across = (one[:, 0] * two[:, 1] + one[:, 1] * two[:, 0]).sum(axis=1) / 2
    lengths = one.prod(axis=1).sum(axis=1).clip(0) * two.prod(axis=1).sum(axis=1).clip(0)
    cosines = np.where(lengths > 0, across / np.sqrt(lengths.clip(1e-18)), np.nan).clip(-1, 1)
    table = {"period": snapshot.period_names, "start": [each.start for each in snapshot.periods], "similarity": cosines}
    note = "This is the cosine of the two mean contexts, since a query or a rare word has no vector."
    return with_notes(as_table(Similarity, table), note)


def similarity(snapshot: Snapshot, word: str, other: str) -> pd.DataFrame:
    if snapshot.has_texts and None in (snapshot.find(word), snapshot.find(other)):
        return _of_contexts(snapshot, word, other)
    rows: list[Similarity] = []
    pairs = snapshot.state_of[[snapshot.row(word), snapshot.row(other)]].T
    for period, (one, two) in zip(snapshot.periods, pairs, strict=True):
        cosine = rank = None
        if min(one, two) >= 0:
            states = snapshot.state_of[:, period.ordinal]
            first = states[states >= 0].min()
            cosines = snapshot.vectors[first : states.max() + 1] @ snapshot.vectors[one]
            cosine, rank = float(cosines[two - first]), int((cosines > cosines[two - first]).sum())
        rows.append({"period": period.name, "start": period.start, "similarity": cosine, "rank": rank})
    return as_table(Similarity, rows)
