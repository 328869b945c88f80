"""For a block of words: the contrast over time that fits best, how large it is, and how sure."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.cells import Cells
from driftgraph.analytics.change.estimation.constants import FLIPS
from driftgraph.analytics.change.estimation.pairs import Contrasts, mean_squared_cosine, pair_sums, unshrinking
from driftgraph.analytics.change.estimation.sampling import hash_uniform
from driftgraph.analytics.change.estimation.vector_rows import add_multiples, dots, weighted_sums
from driftgraph.analytics.design.units import Units
from driftgraph.analytics.stats.grouped import run_starts, tally
from driftgraph.analytics.stats.table import Table

_TINY = 1e-9


@dataclass
class Change(Table):
    """One word's change, as seen with one kind of cluster. Without `testable`, the rest means nothing."""

    testable: np.ndarray  # some break has enough clusters on each side
    distance: np.ndarray  # the squared distance between the old mean context and the new: U / scale
    min_leave_one_out: np.ndarray  # the lowest such distance with any one cluster left out
    noise: np.ndarray  # its standard deviation if nothing changed
    slope: np.ndarray  # its variance at a true distance δ is noise² + slope * δ
    peak: np.ndarray  # the highest distance / noise of any contrast: the test statistic
    null: np.ndarray  # [word, draw]: the same with random signs
    split: np.ndarray  # the first period after the best break
    clusters: np.ndarray
    clusters_before: np.ndarray  # a cluster with uses on both sides counts on both
    clusters_after: np.ndarray

    @property
    def z(self) -> np.ndarray:
        return self.min_leave_one_out / self.noise


@dataclass
class Direction:
    """Where the best contrast points. Each cluster is measured along a direction fitted without it (leave-one-out)."""

    factor: np.ndarray  # [cell]: f
    trend: np.ndarray  # [cell]: f before it was centered
    total: np.ndarray  # [word]: D
    others: np.ndarray  # [cluster]: D - d[c]
    length: np.ndarray  # [word]: |D|
    cosine_squared: np.ndarray  # [word]


def shapes_of(steps: np.ndarray) -> np.ndarray:
    """[period, contrast]: a step at each break, and last a line that varies as much as a step in the middle."""
    ordinals = np.arange(len(steps))
    return np.column_stack([ordinals[:, None] >= ordinals[1:], steps / steps.std() / 2])


def clusters_by_side(cells: Cells, periods: int) -> tuple[np.ndarray, np.ndarray]:
    """How many clusters use each word before each break, and how many after it: [word, break]."""
    first = run_starts(cells.cluster)
    last, shape = np.roll(first, -1), (cells.words, periods)
    begun = tally(cells.word[first], cells.period[first], None, shape).cumsum(axis=1)
    ended = tally(cells.word[last], cells.period[last], None, shape).cumsum(axis=1)
    return begun[:, :-1], ended[:, -1:] - ended[:, :-1]


def _signs(cells: Cells, units: Units, seed: int) -> np.ndarray:
    """A random number for each cluster. Each word gets its own, whatever its place in the block."""
    salt = np.bincount(cells.word, cells.cell, cells.words).astype(np.int64)
    first = run_starts(cells.cluster)
    keys = salt[cells.word[first]] * len(units.cluster) + units.cluster[cells.cell[first]]
    return (hash_uniform(keys, seed) * 2.0**40).astype(np.int64)


def find_change(
    cells: Cells, units: Units, steps: np.ndarray, least_clusters: int, attested: np.ndarray, seed: int
) -> tuple[Change, Direction]:
    """Breaks that are `attested` [word, break] by enough uses on both sides go before the others."""
    every, shapes = np.arange(cells.words), shapes_of(steps)
    contrasts, cosine_squared = Contrasts.centered(cells, shapes, units.strata), mean_squared_cosine(cells)
    sums = pair_sums(cells, contrasts, cosine_squared, _signs(cells, units, seed), FLIPS)

    # 1. The contrasts that can be tested. The line can if any step can.
    before, after = clusters_by_side(cells, units.periods)
    measurable = (sums.deviation > _TINY) & (sums.scale > _TINY)
    breaks = (np.minimum(before, after) >= least_clusters) & measurable[:, :-1]
    breaks &= attested | ~(breaks & attested).any(axis=1, keepdims=True)
    usable = np.column_stack([breaks, breaks.any(axis=1) & measurable[:, -1]])

    # 2. The test takes the best of them against its noise, and the null draws make the same search.
    deviation = sums.deviation.clip(_TINY)
    z = np.where(usable, sums.statistic / deviation, -np.inf)
    null = np.where(usable[:, :, None], sums.flipped / deviation[:, :, None], -np.inf).max(axis=1)
    # A strong change raises its own noise, so the contrast that is reported is the one that explains most.
    explained = np.where(usable, sums.statistic / np.sqrt(sums.scale.clip(_TINY)), -np.inf)
    best, best_break = explained.argmax(axis=1), explained[:, :-1].argmax(axis=1)
    statistic, scale = sums.statistic[every, best], sums.scale[every, best].clip(_TINY)
    distance, noise = statistic / scale, deviation[every, best] / scale

    # 3. Each cluster's d[c], its share q[c] of the contrast, and the direction D - d[c] of all the others.
    trend, word = shapes[cells.period, best[cells.word]], cells.word_of_cluster
    factor = trend - contrasts.means[cells.word, cells.stratum, best[cells.word]]
    others = weighted_sums(cells.residuals, -factor, cells.cluster, len(word))
    total = weighted_sums(cells.residuals, factor, cells.word, cells.words)
    add_multiples(others, np.ones(len(word)), total, word)
    pull = np.bincount(cells.cluster, factor * dots(cells.residuals, others, cells.cluster), len(word))
    share = np.bincount(cells.cluster, factor**2 * cells.weight, len(word))
    others_share = np.bincount(word, share, cells.words)[word] - share

    # 4. The distance with each cluster left out in turn. The lowest is what no single cluster can take away.
    rest = scale[word] - 2 * share * others_share
    min_leave_one_out = distance.copy()
    np.minimum.at(min_leave_one_out, word, (statistic[word] - 2 * pull) / np.where(rest > 1e-6, rest, np.inf))

    # 5. The variance that grows with the distance. By Hoeffding's decomposition it is
    # 4 Σ (pull[c] - its mean)² / scale² - 2 noise², and at least what residuals in random directions would give.
    surplus = pull - distance[word] * share * others_share
    stretch = np.bincount(cells.cluster, cells.weight * unshrinking(cells) ** 2) / np.bincount(
        cells.cluster, cells.weight
    )
    linear = 4 * np.bincount(word, stretch * surplus**2, cells.words) / scale**2 - 2 * noise**2
    slope = np.maximum(linear / np.maximum(distance, 3 * noise).clip(_TINY), 2 * noise * np.sqrt(2 * cosine_squared))

    change = Change(
        testable=breaks.any(axis=1),
        distance=distance,
        min_leave_one_out=min_leave_one_out,
        noise=noise,
        slope=slope,
        peak=z.max(axis=1),
        null=null.astype(np.float32),
        split=best_break + 1,
        clusters=np.bincount(word, minlength=cells.words),
        clusters_before=before[every, best_break],
        clusters_after=after[every, best_break],
    )
    return change, Direction(factor, trend, total, others, np.sqrt(dots(total, total)).clip(_TINY), cosine_squared)
