"""The uses of a block of words -> one weighted, centered vector for each word in each cell."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.usage.contexts import ContextSpace
from driftgraph.analytics.usage.styles import Styles
from driftgraph.analytics.usage.units import Units
from driftgraph.simd import LANES, fma, kernel, load, multiply, padded_rows, prefetch, splat, store, total

MOST_USES = 1500  # of one word in one period; more are sampled
_SAME_DOCUMENT, _SAME_CELL = 0.3, 0.05  # how alike two uses are taken to be
_REPEAT_REACH = 3
_SPARE = 3  # times the wanted uses are looked at, for the sake of thin periods and repeats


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


@kernel
def _context_codes(tokens: np.ndarray, places: np.ndarray, codes: np.ndarray) -> None:
    """A number for each use, the same where the three words on each side are."""
    for use in range(len(places)):
        prefetch(tokens, places[min(use + 16, len(places) - 1)])
        code = np.int64(tokens[places[use]])
        for step in (-1, 1):
            at = np.int64(places[use])
            for _ in range(_REPEAT_REACH):
                at += step
                code = (code + tokens[at] + 2) * 0x2545F4914F6CDD1D
                code ^= code >> 32
                if tokens[at] < 0:
                    break
        codes[use] = code


@kernel
def _mark_firsts(codes: np.ndarray, priority: np.ndarray, slots: np.ndarray, keep: np.ndarray) -> None:
    """Of the uses with one code, keep the one with the highest priority."""
    mask = len(slots) - 1
    for use in range(len(codes)):
        slot = codes[use] & mask
        while slots[slot] >= 0 and codes[slots[slot]] != codes[use]:
            slot = (slot + 1) & mask
        rival = slots[slot]
        if rival < 0 or priority[use] > priority[rival]:
            if rival >= 0:
                keep[rival] = False
            slots[slot], keep[use] = use, True


def _chosen_uses(
    tokens: np.ndarray, uses: list[np.ndarray], units: Units, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The places, words and segments of a sample in which copied text counts once, in a copy blind to its date."""
    sizes = np.array(list(map(len, uses)))
    places, codes = np.concatenate(uses), np.empty(sizes.sum(), np.int64)
    _context_codes(tokens, places, codes)
    # Thinning by context keeps or drops all the copies of a use together.
    rate = _SPARE * MOST_USES * units.periods / sizes
    thinned = scramble(codes, seed) * 2.0**-64 < np.repeat(rate, sizes)
    thinned[np.cumsum(sizes) - 1] = True  # a word whose uses are all alike keeps one
    chosen = np.flatnonzero(thinned)
    places, word = places[chosen].astype(np.int64), np.searchsorted(np.cumsum(sizes), chosen, side="right")
    segment = units.segment_at(places)
    cell, distinct = units.cell_of_segment[segment], np.zeros(len(places), bool)
    slots = np.full(1 << (2 * len(places)).bit_length(), -1, np.int32)
    _mark_firsts(codes[chosen], scramble(cell, seed), slots, distinct)
    state = word * units.periods + units.period[cell]
    chosen = distinct & (scramble(places, seed) * 2.0**-64 * np.bincount(state, distinct)[state] < MOST_USES)
    return places[chosen], word[chosen], segment[chosen]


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
) -> Cells:
    """The cells of the words whose places are `uses`."""
    words = len(uses)
    places, word, segment = _chosen_uses(tokens, uses, units, seed)
    keys, row_of_use, sizes = np.unique(
        word << 32 | units.cell_of_segment[segment], return_inverse=True, return_counts=True
    )
    sums = space.sum_uses(space.rows_around(tokens, places), row_of_use, len(keys))
    opens = np.flatnonzero(np.diff(word << 32 | segment, prepend=-1))
    in_documents = _worth(np.diff(opens, append=len(places)), _SAME_DOCUMENT)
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
    return Cells(bounds, cell, weight, leverage, sums, length)
