"""What stands in one period where a word stands in another.

The two spaces are centered, and one is rotated onto the other by their core words (Hamilton et al. 2016). Some word
is always nearest, so a match must also hold the other way round (Conneau et al. 2018) and be as close as words
are to themselves. The thresholds were chosen by reading the answers on two English corpora.
"""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.stats.geometry import rotation, unit_rows

_CHECKED = 50  # of the nearest words
_MUTUAL_RANK = 10
_LOW_QUANTILE, _CLOSE_ENOUGH = 0.25, 0.45  # of the core words' cosines with themselves, and a cap on that
_LEAST_USES, _CLOSE_ANYWAY = 100, 0.7  # the vector of a rare word is vague, and near to other vague ones


@dataclass
class Counterparts:
    """Rows of the other period's vectors: those that fit first, and then the nearest."""

    row: np.ndarray
    similarity: np.ndarray
    fits: np.ndarray


def counterparts(
    own: int,
    uses: float,
    here: np.ndarray,
    core_here: np.ndarray,
    there: np.ndarray,
    core_there: np.ndarray,
    eligible: np.ndarray,
) -> Counterparts:
    """For row `own` of the vectors `here`, among the `eligible` rows of `there`. `core_…` are the core words' rows."""
    here, there = unit_rows(here - here[core_here].mean(axis=0)), unit_rows(there - there[core_there].mean(axis=0))
    here = here @ rotation(here[core_here], there[core_there]).astype(here.dtype)
    cosines = there[eligible] @ here[own]
    order = np.argsort(-cosines, kind="stable")
    row, similarity = eligible[order], cosines[order]

    with_themselves = np.einsum("wd,wd->w", here[core_here], there[core_there])
    needed = min(np.quantile(with_themselves, _LOW_QUANTILE), _CLOSE_ENOUGH) if uses >= _LEAST_USES else _CLOSE_ANYWAY
    back = there[row[:_CHECKED]] @ here.T
    fits = np.zeros(len(row), bool)
    fits[:_CHECKED] = (similarity[:_CHECKED] >= needed) & ((back > back[:, [own]]).sum(axis=1) < _MUTUAL_RANK)
    order = np.argsort(~fits, kind="stable")
    return Counterparts(row[order], similarity[order], fits[order])
