"""What a word of one period was called in another."""

from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.geometry import counterparts
from driftgraph.columns import About, as_table
from driftgraph.results.arguments import When, row_limit
from driftgraph.results.states import state
from driftgraph.storage.snapshot import Snapshot


class Counterpart(TypedDict):
    """What the word of period `source` was called in period `target`."""

    word: Annotated[str, About("A word of the other period.")]
    similarity: Annotated[float, About("How alike the two stand among the core words; 1 means the same.")]


def counterpart(snapshot: Snapshot, word: str, source: When, target: When, top: int | None = 10) -> pd.DataFrame:
    states, vectors, here, other = snapshot.state_of, snapshot.vectors, snapshot.period(source), snapshot.period(target)
    core, there = states[snapshot.words["core"].to_numpy()], np.flatnonzero(states[:, other] >= 0)
    own = vectors[state(snapshot, word, here)]
    cosines = counterparts(own, vectors[core[:, here]], vectors[states[there, other]], vectors[core[:, other]])
    best = np.argsort(-cosines, kind="stable")[: row_limit(top)]
    return as_table(Counterpart, {"word": snapshot.words["text"].iloc[there[best]].array, "similarity": cosines[best]})
