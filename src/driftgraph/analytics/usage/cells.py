"""The uses of a block of words -> one weighted, centered vector for each word in each cell."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.usage.contexts import REACH, ContextSpace
from driftgraph.analytics.usage.units import Units
from driftgraph.simd import LANES, add, fma, kernel, load, multiply, padded_rows, splat, store, total

MOST_USES = 1500  # of one word in one period; more are sampled
_SAME_DOCUMENT, _SAME_CELL = 0.3, 0.05  # how alike two uses are taken to be
_REPEAT_REACH = 3
_PERIOD_SAMPLE, _CELL_SAMPLE, _LONG_CELL = 150_000, 2000, 4000


@dataclass
class Cells:
    """Word `w` of the block has the rows `bounds[w]:bounds[w + 1]`, in order of cluster.

    A row of `residuals` is `weight * (mean use - the word's mean in that stratum)`. `leverage` is the row's share
    of that mean, and `length` the squared length of the word's mean over all cells.
    """

    bounds: np.ndarray
    cell: np.ndarray
    weight: np.ndarray
    leverage: np.ndarray
    residuals: np.ndarray
    length: np.ndarray


def scramble(values: np.ndarray, seed: int) -> np.ndarray:
    """Fixed pseudo-random 64-bit numbers, so that a choice does not depend on what else is in the block."""
    mixed = (values.astype(np.uint64) + np.uint64(seed % (1 << 32) * 0x9E3779B1 + 1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return mixed ^ (mixed >> np.uint64(29))


@dataclass
class Styles:
    """The mean context of all words: a row for each period, then one for each cell that is long enough."""

    means: np.ndarray
    of_cell: np.ndarray


def styles(tokens: np.ndarray, space: ContextSpace, units: Units, seed: int) -> Styles:
    rng = np.random.default_rng([seed, 2])
    sizes, cell = np.diff(units.firsts, append=units.end), units.cell_of_segment
    long = np.flatnonzero(np.bincount(cell + 1, sizes)[1:] >= _LONG_CELL)
    means = padded_rows(units.periods + len(long), space.width)
    groups = [(np.flatnonzero((units.period[cell] == period) & (cell >= 0)), _PERIOD_SAMPLE) for period in range(units.periods)]
    order = np.argsort(cell, kind="stable")
    bounds = np.searchsorted(cell[order], [long, long + 1])
    groups += [(order[first:end], _CELL_SAMPLE) for first, end in bounds.T]
    for row, (inside, sample) in enumerate(groups):
        ends = np.cumsum(sizes[inside])
        drawn = np.sort(rng.choice(ends[-1], min(ends[-1], sample), replace=False, shuffle=False))
        segment = np.searchsorted(ends, drawn, side="right")
        places = (units.firsts[inside] + sizes[inside])[segment] - (ends[segment] - drawn)
        places = places[tokens[places] >= 0]
        means[row] = space.sum_uses(space.rows_around(tokens, places), np.zeros_like(places), 1) / len(places)
    of_cell = units.period.copy()
    of_cell[long] = units.periods + np.arange(len(long))
    return Styles(means, of_cell)


@kernel
def _mark_repeats(
    word: np.ndarray, rows: np.ndarray, priority: np.ndarray, slots: np.ndarray, keep: np.ndarray
) -> None:
    """Of a word's uses with the same three words on each side, keep the one with the highest priority."""
    mask = len(slots) - 1
    for use in range(len(word)):
        code = word[use] * 0x2545F4914F6CDD1D
        for slot in range(_REPEAT_REACH):
            code = (code + rows[use, slot] + (np.int64(rows[use, REACH + slot]) << 24)) * 0x2545F4914F6CDD1D
            code ^= code >> 32
        slot = (code >> 20) & mask
        while slots[slot, 0] and slots[slot, 1] != code:
            slot = (slot + 1) & mask
        rival = slots[slot, 0] - 1
        if rival < 0 or priority[use] > priority[rival]:
            if rival >= 0:
                keep[rival] = False
            slots[slot, 0], slots[slot, 1], keep[use] = use + 1, code, True


def distinct_uses(word: np.ndarray, rows: np.ndarray, cell: np.ndarray, seed: int) -> np.ndarray:
    """Which uses to keep so that copied text counts once. The choice among copies is blind to their dates."""
    keep = np.zeros(len(word), bool)
    slots = np.zeros((1 << (len(word) * 3 // 2).bit_length(), 2), np.int64)
    _mark_repeats(word, rows, scramble(cell, seed), slots, keep)
    return keep


@kernel
def _center(
    sums: np.ndarray,
    uses: np.ndarray,
    weight: np.ndarray,
    style: np.ndarray,
    group: np.ndarray,
    group_weight: np.ndarray,
    shifts: np.ndarray,
    means: np.ndarray,
    own: np.ndarray,
) -> None:
    """Turn `sums` into residuals from each group's weighted mean, once each row's style is taken off."""
    width = sums.shape[1]
    for row in range(len(sums)):
        squares, share = splat(0.0), splat(weight[row] / group_weight[group[row]])
        for at in range(0, width, LANES):
            mean = multiply(load(sums, row * width + at), splat(1 / uses[row]))
            mean = fma(splat(-1.0), load(shifts, style[row] * width + at), mean)
            store(sums, row * width + at, mean)
            store(means, group[row] * width + at, fma(share, mean, load(means, group[row] * width + at)))
            squares = fma(mean, mean, squares)
        own[row] = total(squares)
    for row in range(len(sums)):
        for at in range(0, width, LANES):
            residual = fma(splat(-1.0), load(means, group[row] * width + at), load(sums, row * width + at))
            store(sums, row * width + at, multiply(residual, splat(weight[row])))


def _worth(uses: np.ndarray, correlation: float) -> np.ndarray:
    """How many independent uses so many alike ones are worth."""
    return uses / (1 + (uses - 1) * correlation)


def gather_cells(
    tokens: np.ndarray, uses: list[np.ndarray], space: ContextSpace, units: Units, style: Styles, seed: int
) -> tuple[Cells, np.ndarray]:
    """The cells of the words whose places are `uses`, and how often each word occurs in each period."""
    words, periods = len(uses), units.periods
    places = np.concatenate(uses).astype(np.int64)
    word, segment = np.repeat(np.arange(words), list(map(len, uses))), units.segment_at(places)
    state = word * periods + units.period[units.cell_of_segment[segment]]
    counts = np.bincount(state, minlength=words * periods)
    if counts.max() > MOST_USES:
        chosen = np.flatnonzero(scramble(places, seed) * 2.0**-64 * counts[state] < MOST_USES)
        places, word, segment = places[chosen], word[chosen], segment[chosen]
    rows, cell = space.rows_around(tokens, places), units.cell_of_segment[segment]
    chosen = np.flatnonzero(distinct_uses(word, rows, cell, seed))
    keys, row_of_use, sizes = np.unique((word << 32 | cell)[chosen], return_inverse=True, return_counts=True)
    sums = space.sum_uses(rows[chosen], row_of_use, len(keys))
    opens = np.flatnonzero(np.diff((word << 32 | segment)[chosen], prepend=-1))
    in_documents = _worth(np.diff(opens, append=len(chosen)), _SAME_DOCUMENT)
    weight = _worth(np.bincount(row_of_use[opens], in_documents), _SAME_CELL)

    word, cell = keys >> 32, keys & 0xFFFFFFFF
    groups, group = np.unique(word << 32 | units.stratum[cell], return_inverse=True)
    group_weight = np.bincount(group, weight)
    means, own = padded_rows(len(groups), space.width), np.empty(len(keys))
    _center(sums, sizes, weight, style.of_cell[cell], group, group_weight, style.means, means, own)
    leverage = weight / group_weight[group]
    # The squared length of a mean, from pairs of different cells only.
    pairs = group_weight**2 - np.bincount(group, weight**2)
    products = group_weight**2 * np.einsum("ij,ij->i", means, means) - np.bincount(group, weight**2 * own)
    length = np.bincount(groups >> 32, products, words) / np.maximum(np.bincount(groups >> 32, pairs, words), 1e-9)
    bounds = np.searchsorted(word, np.arange(words + 1))
    return Cells(bounds, cell, weight, leverage, sums, length), counts.reshape(words, periods)
