"""Words that are new or have vanished. They have no earlier or later meaning to compare.

A word qualifies by its counts, and is then tested by its clusters: if dates meant nothing, the clusters that use it
would be a random draw from all, and the number of them on the side without it hypergeometric.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.design.units import Units
from driftgraph.analytics.stats.grouped import run_starts, tally
from driftgraph.analytics.stats.significance import LEVEL, hypergeometric_cdf, q_values
from driftgraph.analytics.stats.table import Table

_LEAST_EXPECTED = 15
_STRAY_SHARE = 0.02
_LEAST_CLUSTERS = 5
_AUTHORS_LEVEL = 0.005  # where authors are few, so small a chance must be that its authors all wrote on one side


@dataclass
class Turnover(Table):
    row: np.ndarray
    new: np.ndarray  # or else vanished
    period: np.ndarray  # the first period with a new word, or the first without a vanished one
    q: np.ndarray


@dataclass
class _Users(Table):
    """How many clusters use a word, and how many there are, on the side of its break that has it and on the other."""

    present: np.ndarray
    stray: np.ndarray
    all_present: np.ndarray
    all_absent: np.ndarray
    absent_share: np.ndarray  # of the text, in the strata where the word is used

    def probability(self, absent: np.ndarray) -> np.ndarray:
        """That so few of the word's clusters, or fewer, are among the `absent` ones on the side without it."""
        return hypergeometric_cdf(self.stray, absent, self.all_present, self.present + self.stray)


def absences(counts: np.ndarray, sizes: np.ndarray) -> Turnover:
    """Each word that is all but absent on one side of a break, with the one such break that fits its counts best.

    `counts` is [word, stretch of time], and `sizes` has the text of each stretch.
    """
    before, size_before = counts.cumsum(axis=1)[:, :-1], sizes.cumsum()[:-1]
    after, size_after = counts.sum(axis=1, keepdims=True) - before, sizes.sum() - size_before
    likelihood = before * np.log(before.clip(1e-9) / size_before) + after * np.log(after.clip(1e-9) / size_after)
    new = before / size_before < after / size_after
    expected = np.where(new, after / size_after * size_before, before / size_before * size_after)
    fits = (expected >= _LEAST_EXPECTED) & (np.where(new, before, after) <= _STRAY_SHARE * expected)
    rows = np.flatnonzero(fits.any(axis=1))
    best = np.where(fits, likelihood, -np.inf).argmax(axis=1)[rows]
    return Turnover(rows, new[rows, best], best + 1, np.ones(len(rows)))


def _users(found: Turnover, uses: Sequence[np.ndarray], units: Units) -> _Users:
    word = np.repeat(np.arange(len(found)), [len(uses[row]) for row in found.row])
    cell = units.cell_at(np.concatenate([uses[row] for row in found.row]).astype(np.int64))
    word, cell = np.divmod(np.unique((word * len(units.cluster) + cell)[cell >= 0]), len(units.cluster))
    stray = (units.period[cell] < found.period[word]) == found.new[word]
    distinct = run_starts(word, units.cluster[cell], stray)
    users = tally(word[distinct], stray[distinct], None, (len(found), 2))

    first = run_starts(units.cluster)
    begun = np.bincount(units.period[first], minlength=units.periods).cumsum()[found.period - 1]
    left = (
        first.sum() - np.bincount(units.period[np.roll(first, -1)], minlength=units.periods).cumsum()[found.period - 1]
    )

    size = np.bincount(units.cell_of_segment + 1, units.sizes)[1:]
    elapsed = tally(units.stratum, units.period, size, (units.strata, units.periods)).cumsum(axis=1)
    early = (elapsed / elapsed[:, -1:])[units.stratum[cell], found.period[word] - 1]
    share = np.bincount(word, np.where(found.new[word], early, 1 - early)) / np.bincount(word)
    return _Users(users[:, 0], users[:, 1], np.where(found.new, left, begun), np.where(found.new, begun, left), share)


def turnover(uses: Sequence[np.ndarray], counts: np.ndarray, units: Units) -> Turnover:
    """The new and vanished among the words at the places `uses`, the most missed first. `counts` is [word, period].

    Absent means at most 2% of the uses that the other side's rate would give, where those are 15 or more.
    """
    found = absences(counts, np.bincount(units.period_of_segment + 1, units.sizes)[1:])
    if not len(found):
        return found
    users = _users(found, uses, units)
    # Short texts are less likely to hold any word, so the absent side counts for no more than its share of the text.
    by_text = users.all_present * users.absent_share / (1 - users.absent_share).clip(1e-9)
    probability = users.probability(np.maximum(np.minimum(users.all_absent, by_text).astype(int), users.stray))
    p = np.ones(len(counts))
    # Either side of any break might have been chosen (Bonferroni).
    p[found.row] = np.minimum(probability * 2 * (units.periods - 1), 1)
    found.q = q_values(p)[found.row]

    listed = (found.q <= LEVEL) & (users.present >= _LEAST_CLUSTERS)
    if units.authors:
        authors = _users(found, uses, units.authors)
        listed &= authors.probability(authors.all_absent) <= _AUTHORS_LEVEL
    # A word that only the first period lacks is less news than one that half of them lack.
    missed = users.present * np.minimum(users.absent_share / (1 - users.absent_share).clip(1e-9), 1)
    order = np.lexsort([-counts[found.row].sum(axis=1), -missed])
    return found[order[listed[order]]]
