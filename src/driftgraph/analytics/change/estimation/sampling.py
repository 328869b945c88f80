"""Random samples of uses. Whether a use is drawn depends on a hash of its own place, never on what else is sampled.

`sample_uses` serves the estimates, `draw` the close reading of lookalikes, and `varied` an encoder.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.constants import MOST_USES, REPEAT_REACH
from driftgraph.analytics.design.thinning import equal_quota
from driftgraph.analytics.design.units import Units
from driftgraph.analytics.stats.table import Table
from driftgraph.simd import inlined, kernel, prefetch

# So many times the wanted uses are looked at, since repeats go and some periods are thinner than others.
_LEAST_SPARE, _MOST_SPARE = 1.5, 8
_SEEDS = 1 << 31
_LOOKED_AT = 12  # times the wanted uses, at most


@dataclass
class Sample(Table):
    """A row for each use, in order of word and then of place."""

    word: np.ndarray
    place: np.ndarray
    segment: np.ndarray
    weight: np.ndarray


@inlined
def _hash_uniform_of(value: np.int64, seed: int) -> float:
    mixed = (np.uint64(value) + np.uint64(seed * 0x9E3779B1 + 1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(mixed >> np.uint64(11)) * 2.0**-53


@kernel
def _hash_uniforms(values: np.ndarray, seed: int, out: np.ndarray) -> None:
    for at in range(len(values)):
        out[at] = _hash_uniform_of(values[at], seed)


def hash_uniform(values: np.ndarray, seed: int) -> np.ndarray:
    """A fixed number from 0 to 1 for each value (by SplitMix64), so that no choice depends on the rest of the block."""
    out = np.empty(len(values))
    _hash_uniforms(values.astype(np.int64), seed % _SEEDS, out)
    return out


@inlined
def _context_code(tokens: np.ndarray, place: int) -> np.int64:
    """A number that is the same for uses of one word with the same three words on each side."""
    code = np.int64(tokens[place])
    for step in (-1, 1):
        at = place
        for _ in range(REPEAT_REACH):
            at += step
            code = (code + tokens[at] + 2) * 0x2545F4914F6CDD1D
            code ^= code >> 32
            if tokens[at] < 0:
                break
    return code


@kernel
def _thin_by_context(
    tokens: np.ndarray,
    places: np.ndarray,
    bounds: np.ndarray,
    rates: np.ndarray,
    seed: int,
    chosen: np.ndarray,
    word: np.ndarray,
    codes: np.ndarray,
) -> int:
    """Fill in the uses whose context's hash is under their word's rate, and return how many they are."""
    count = 0
    for row in range(len(rates)):
        for use in range(bounds[row], bounds[row + 1]):
            prefetch(tokens, places[min(use + 16, len(places) - 1)])
            code = _context_code(tokens, places[use])
            chosen[count], word[count], codes[count] = use, row, code
            count += _hash_uniform_of(code, seed) < rates[row]
    return count


@kernel
def _mark_firsts(
    word: np.ndarray, codes: np.ndarray, priority: np.ndarray, slots: np.ndarray, keep: np.ndarray
) -> None:
    """Of a word's uses with one code, keep the one with the highest priority. `slots` is a hash table."""
    mask = len(slots) - 1
    for use in range(len(codes)):
        slot = codes[use] & mask
        while slots[slot] >= 0 and (codes[slots[slot]] != codes[use] or word[slots[slot]] != word[use]):
            slot = (slot + 1) & mask
        rival = slots[slot]
        if rival < 0 or priority[use] > priority[rival]:
            if rival >= 0:
                keep[rival] = False
            slots[slot], keep[use] = use, True


def _thinning_rates(counts: np.ndarray) -> np.ndarray:
    """The share of each word's contexts to look at: enough for its thinnest period, within bounds on the work."""
    for_thinnest = _LEAST_SPARE * MOST_USES / counts.min(axis=1).clip(1)
    return np.minimum(for_thinnest, _MOST_SPARE * MOST_USES / counts.mean(axis=1).clip(1))


def sample_uses(
    tokens: np.ndarray,
    uses: Sequence[np.ndarray],
    weights: Sequence[np.ndarray] | None,
    counts: np.ndarray,
    units: Units,
    seed: int,
) -> Sample:
    """About MOST_USES of each word in each period, from its sorted places `uses`. `counts` is [word, period]."""
    places, bounds = np.concatenate(uses, dtype=np.int64), np.cumsum([0, *map(len, uses)])

    # 1. Thin by context, at one rate for all periods. All copies of a use stay or go together.
    found = [np.empty(len(places), np.int64) for _ in range(3)]
    count = _thin_by_context(tokens, places, bounds, _thinning_rates(counts), seed % _SEEDS, *found)
    chosen, word, codes = (column[:count] for column in found)
    segment = units.segment_at(places[chosen])
    weight = np.ones(len(chosen)) if weights is None else np.concatenate(weights)[chosen].astype(float)
    sample = Sample(word, places[chosen], segment, weight)
    if not (wanted := (units.period_of_segment[segment] >= 0) & (weight > 0)).all():
        sample, codes = sample[wanted], codes[wanted]

    # 2. Of the copies, keep one. Its document is drawn at random, so the choice is blind to dates.
    distinct = np.zeros(len(sample), bool)
    slots = np.full(1 << (2 * len(sample)).bit_length(), -1, np.int32)
    _mark_firsts(sample.word, codes, hash_uniform(sample.segment, seed), slots, distinct)

    # 3. Thin each period that still has too many.
    state = sample.word * units.periods + units.period_of_segment[sample.segment]
    left = np.bincount(state, distinct)[state]
    return sample[np.flatnonzero(distinct & (hash_uniform(sample.place, seed) * left < MOST_USES))]


@dataclass(frozen=True)
class Drawn:
    """`places` has a list for each word. The other arrays have a row for each use, list after list."""

    places: list[np.ndarray]
    period: np.ndarray
    stands_for: np.ndarray  # how many of the word's uses


def even_rates(counts: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """[word, period]: rates that give each word about its `wanted` uses, as evenly over the periods as they allow."""
    return np.minimum(equal_quota(counts, wanted)[:, None] / counts.clip(1), 1)


def side_rates(counts: np.ndarray, split: np.ndarray, wanted: int) -> np.ndarray:
    """[word, period]: rates that give about `wanted` uses before each word's `split`, and as many from it on."""
    later = np.arange(counts.shape[1]) >= split[:, None]
    before, after = ((counts * side).sum(axis=1, keepdims=True) for side in (~later, later))
    return np.minimum(wanted / np.where(later, after, before).clip(1), 1)


def draw(uses: Sequence[np.ndarray], counts: np.ndarray, rates: np.ndarray, units: Units, seed: int) -> Drawn:
    """Draw from each word's sorted places at `rates` [word, period]. `counts` are its uses in the same periods."""
    # Most of a frequent word's places are passed over without finding their periods.
    wanted, highest = (counts * rates).sum(axis=1).clip(1), np.where(counts > 0, rates, 1e-9).max(axis=1)
    stride = np.maximum(1 // highest, counts.sum(axis=1) // (_LOOKED_AT * wanted)).astype(np.int64)
    looked_at = [places[::step] for places, step in zip(uses, stride.tolist(), strict=True)]
    places = np.concatenate(looked_at).astype(np.int64)
    word = np.repeat(np.arange(len(uses)), [len(each) for each in looked_at])
    period = units.period_at(places)
    rate = np.minimum(rates[word, period] * stride[word], 1)
    kept = (period >= 0) & (hash_uniform(places, seed + 1) < rate)
    lists = np.split(places[kept], np.searchsorted(word[kept], np.arange(1, len(uses))))
    return Drawn(lists, period[kept], (stride[word] / rate)[kept])


def varied(places: np.ndarray, weight: np.ndarray, unit: np.ndarray, count: int, seed: int) -> np.ndarray:
    """The rows of `count` uses, drawn by `weight` (Efraimidis and Spirakis 2006). No unit of evidence gives a second
    use until each has given one. The draw depends on each place alone, so other words never change it.
    """
    order = np.argsort(-np.log(hash_uniform(places, seed).clip(1e-12)) / weight, kind="stable")
    nth = pd.Series(unit[order]).groupby(unit[order]).cumcount().to_numpy()
    return np.sort(order[np.argsort(nth, kind="stable")[:count]])
