"""Which uses are read closely: all those of a thin period, and no more than are needed of a rich one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.sampling import hash_uniform
from driftgraph.analytics.design.units import Units

_LOOKED_AT = 12  # times the wanted uses, at most


@dataclass(frozen=True)
class Drawn:
    """`places` has a list for each word. The other arrays have a row for each use, list after list."""

    places: list[np.ndarray]
    period: np.ndarray
    stands_for: np.ndarray  # how many of the word's uses


def even_rates(counts: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """[word, period]: rates that give each word about its `wanted` uses, as evenly over the periods as they allow."""
    ordered, periods = np.sort(counts, axis=1), counts.shape[1]
    # If the k thinnest periods are taken whole, the others share the rest. The right k gives them the most.
    each = ((wanted[:, None] - (ordered.cumsum(axis=1) - ordered)) / (periods - np.arange(periods))).max(axis=1)
    return np.minimum(each[:, None] / counts.clip(1), 1)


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
    period = units.period_of_segment[units.segment_at(places)]
    rate = np.minimum(rates[word, period] * stride[word], 1)
    kept = (period >= 0) & (hash_uniform(places, seed + 1) < rate)
    lists = np.split(places[kept], np.searchsorted(word[kept], np.arange(1, len(uses))))
    return Drawn(lists, period[kept], (stride[word] / rate)[kept])
