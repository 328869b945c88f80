"""How alike two words are over time."""

from typing import Annotated

import pandas as pd
from typing_extensions import TypedDict

from driftgraph.columns import About, as_table
from driftgraph.storage.snapshot import Snapshot


class Similarity(TypedDict):
    """How alike two words are in each period."""

    period: Annotated[str, About("The period.")]
    start: Annotated[float, About("When it starts.", year=True)]
    similarity: Annotated[float | None, About("The cosine of the two words, if both are frequent enough.")]
    rank: Annotated[int | None, About("The second word's rank among the neighbors of the first.")]


def similarity(snapshot: Snapshot, word: str, other: str) -> pd.DataFrame:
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
