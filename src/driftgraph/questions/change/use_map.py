"""A sample of a word's uses, each with its place on a map."""

from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.change.estimation.constants import REACH
from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.use_map import laid_out
from driftgraph.analytics.design.thinning import equal_quota, evenly_by_part
from driftgraph.columns import About, as_table
from driftgraph.errors import TooLittleDataError
from driftgraph.questions.queries import match
from driftgraph.questions.senses import inventory
from driftgraph.storage.snapshot import Snapshot

_MOST_USES, _LEAST_USES = 400, 10


class MappedUse(TypedDict):
    """A sample of a word's uses, laid out so that those in like contexts lie together."""

    place: Annotated[int, About("Where the use stands in the corpus.")]
    period: Annotated[str, About("The period of its text.")]
    sense: Annotated[str | None, About("Its sense, if the word's senses are known: tagged, or else induced.")]
    x: Annotated[float, About("Its place along the direction in which the uses differ most.")]
    y: Annotated[float, About("Its place along the next.")]


def _senses_at(snapshot: Snapshot, word: str, places: np.ndarray) -> np.ndarray | None:
    if "senses" not in snapshot.stages or snapshot.find(word) is None:
        return None
    uses = inventory.uses(snapshot, word)
    uses = uses[uses["kind"] == uses["kind"].max()]  # tagged rather than induced
    return uses.set_index("place")["sense"].reindex(places).to_numpy()


def use_map(snapshot: Snapshot, word: str) -> pd.DataFrame:
    found = match(snapshot, word)
    corpus, places = snapshot.corpus, found.places
    if len(places) < _LEAST_USES:
        raise TooLittleDataError(f"A map needs {_LEAST_USES} uses, and “{word}” has {len(places)}.")
    periods = snapshot.document_periods[corpus.document_at(places)]
    chosen = evenly_by_part(periods, equal_quota(np.bincount(periods), _MOST_USES))
    places, periods = places[chosen], periods[chosen]
    space = snapshot.remembered("context space", lambda: ContextSpace.from_pooled(snapshot.pooled, len(corpus.words)))
    around = found[chosen].around(REACH)  # of the whole match
    rows = space.rows_around(around.ravel(), np.arange(REACH, around.size, around.shape[1]))
    vectors = space.sum_uses(rows, np.arange(len(places)), len(places))
    x, y = laid_out(vectors.astype(float)).T
    names = np.array(snapshot.period_names)[periods]
    return as_table(
        MappedUse, {"place": places, "period": names, "sense": _senses_at(snapshot, word, places), "x": x, "y": y}
    )
