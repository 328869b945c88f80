"""A phrase's contexts are the words around it, and not its own."""

from dataclasses import replace

import numpy as np

from driftgraph.analytics.change.estimation.constants import REACH
from driftgraph.analytics.change.estimation.estimates import PreparedPartition
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.design.thinning import every_nth
from driftgraph.analytics.design.units import Units
from driftgraph.ingest.corpus import END

_MOST_MATCHES = 200_000  # far more than are sampled from them
_WIDTH = 2 * REACH + 2


def as_one_word(prepared: PreparedPartition, found: Matches) -> tuple[PreparedPartition, np.ndarray]:
    """A corpus of only the matches' contexts, with each match as one token, and the places of those tokens."""
    found = every_nth(found, _MOST_MATCHES)
    found = found[~np.isin(found.places, prepared.unreadable)]
    tokens = np.full((len(found) + 1, _WIDTH), END, prepared.tokens.dtype)
    tokens[:-1, :-1] = found.around(REACH)

    def moved(units: Units) -> Units:
        firsts = np.searchsorted(found.places, units.firsts) * _WIDTH
        return replace(units, firsts=firsts, end=tokens.size, authors=units.authors and moved(units.authors))

    small = replace(prepared, tokens=tokens.ravel(), units=moved(prepared.units), unreadable=np.empty(0, np.int64))
    return small, np.arange(len(found)) * _WIDTH + REACH
