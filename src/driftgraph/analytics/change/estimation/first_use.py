"""The earliest use that is surely of a word's new kind."""

from collections.abc import Sequence

import numpy as np

from driftgraph.analytics.change.estimation.estimates import Estimates, PreparedPartition
from driftgraph.analytics.change.estimation.vector_rows import weighted_sums
from driftgraph.analytics.design.thinning import every_nth

_SAMPLED = 500  # uses on each side, to learn the direction and the old uses' spread along it
_SEARCHED = 1500
_OLD_QUANTILE = 0.99
_NEW_QUANTILE = 0.6


def _first_use(prepared: PreparedPartition, old: np.ndarray, new: np.ndarray, candidates: np.ndarray) -> int:
    places = np.concatenate([old, new, candidates])
    vectors = prepared.space.sum_uses(
        prepared.space.rows_around(prepared.tokens, places), np.arange(len(places)), len(places)
    )
    factor = np.repeat([-1 / len(old), 1 / len(new), 0], [len(old), len(new), len(candidates)])

    # Each use is measured along the difference of the two means, without its own document's part in that.
    _, document = np.unique(prepared.units.segment_at(places), return_inverse=True)
    parts = weighted_sums(vectors, factor, document, document.max() + 1)
    along = np.einsum("ud,ud->u", vectors, (parts.sum(axis=0) - parts)[document])
    of_old, of_new, of_candidates = np.split(along, [len(old), len(old) + len(new)])
    sure = of_candidates > max(np.quantile(of_old, _OLD_QUANTILE), np.quantile(of_new, _NEW_QUANTILE))
    return int(candidates[sure.argmax()]) if sure.any() else -1


def first_uses(prepared: PreparedPartition, uses: Sequence[np.ndarray], estimates: Estimates) -> np.ndarray:
    """For each word, a place or -1: the first use, from the earliest plausible onset on, that is unlike the old ones.

    It must lie further along the change than 99% of the uses before that date, and than most of those after the change.
    """
    timing, found = estimates.timing, np.full(len(uses), -1)
    for word, places in enumerate(uses):
        date = prepared.bin_at(places := places.astype(np.int64))
        places, date = places[date >= 0], date[date >= 0]
        earliest, changed = timing.onset_low[word], date >= timing.onset[word]
        if timing.shape[word] == "episode":
            changed &= date <= timing.until[word]
        elif timing.shape[word] == "gradual":  # the two ends of a ramp differ most, and there may be no time before it
            later = date >= timing.changed_at[word]
            changed, earliest = later, max(earliest, np.median(date[~later]) if not later.all() else earliest)
        if (date < earliest).any() and changed.any():
            old, new = every_nth(places[date < earliest], _SAMPLED), every_nth(places[changed], _SAMPLED)
            found[word] = _first_use(prepared, old, new, places[date >= earliest][:_SEARCHED])
    return found
