"""The uses of a word, narrowed by period, company or sense."""

import numpy as np
import pandas as pd

from driftgraph.arrays import spread_out
from driftgraph.results import senses
from driftgraph.results.arguments import When, row_limit
from driftgraph.results.sentences import sentences
from driftgraph.storage.snapshot import Snapshot


def places_of(
    snapshot: Snapshot, word: str, period: When | None = None, near: str | None = None, sense: str | None = None
) -> np.ndarray:
    places = snapshot.places(word)[0] if sense is None else senses.uses(snapshot, word, sense)["place"].to_numpy()
    if period is not None:
        places = places[snapshot.documents_in(period)[snapshot.corpus.document_at(places)]]
    if near is not None:
        snapshot.places(near)
        places = snapshot.corpus.near(places, near)
    return places


def concordance(
    snapshot: Snapshot,
    word: str,
    period: When | None = None,
    near: str | None = None,
    sense: str | None = None,
    top: int | None = 20,
) -> pd.DataFrame:
    return sentences(snapshot, spread_out(places_of(snapshot, word, period, near, sense), row_limit(top)))
