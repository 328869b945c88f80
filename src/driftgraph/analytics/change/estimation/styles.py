"""What a period, a genre or an author does to the contexts of all words alike. It is taken off before comparing.

A style is the mean of (a use's vector - its word's usual vector), so that writing more about a topic is no style.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.vector_rows import WIDTH, add_rows, full_rows
from driftgraph.analytics.design.units import Units
from driftgraph.arrays import ranges
from driftgraph.parallel import slices, thread_map
from driftgraph.simd import padded_rows

_PERIOD_SAMPLE, _CELL_SAMPLE, _MOST_SAMPLED = 100_000, 2000, 2_000_000
_LONG_CELL = 4000
_COMMON = 1e-3  # words with a larger share of all tokens are thinned, or they would speak for all
_LEAST_USES = 5
_STRETCH = 200  # tokens that go to one half together, since neighbors share their contexts
_DOUBT = 200  # a style from so few uses counts half


@dataclass
class Styles:
    """Segment `s` has the row `of_segment[s]` of `means`: its cell's if that is long, or its period's and stratum's."""

    means: np.ndarray
    of_segment: np.ndarray
    of_periods: np.ndarray

    def __post_init__(self) -> None:
        self.means = full_rows(self.means)


def _sample(
    tokens: np.ndarray, units: Units, group_of_cell: np.ndarray, quota: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Places of words, spread evenly over each group's text, and their groups. Group -1 is left out."""
    group = np.append(group_of_cell, -1)[units.cell_of_segment]
    order = np.argsort(group, kind="stable")[(group < 0).sum() :]
    sizes = units.sizes[order]
    ends, totals = np.cumsum(sizes), np.bincount(group[order], sizes).astype(np.int64)
    counts = np.minimum(totals, quota).astype(np.int64)
    of_draw = np.repeat(np.arange(len(counts)), counts)
    stride = (totals / counts)[of_draw]
    drawn = ((ranges(0 * counts, counts) + rng.random(len(of_draw))) * stride).astype(np.int64)
    drawn += (np.cumsum(totals) - totals)[of_draw]
    segment = np.searchsorted(ends, drawn, side="right")
    places = (units.firsts[order] + sizes - ends)[segment] + drawn
    is_word = tokens[places] >= 0
    return places[is_word], of_draw[is_word]


@dataclass
class _Usual:
    """Each word's usual vector, at `vectors[row[word]]`, and the chance that one of its uses has a say in a style."""

    row: np.ndarray
    vectors: np.ndarray
    probability: np.ndarray


@dataclass
class _Draw:
    """Sampled places, each in one of `count` groups and with a random number."""

    places: np.ndarray
    groups: np.ndarray
    count: int
    uniform: np.ndarray


def _usual(tokens: np.ndarray, space: ContextSpace, places: np.ndarray) -> _Usual:
    words = tokens[places]
    uses = np.bincount(words, minlength=len(space.row_of))
    known = np.flatnonzero(uses >= _LEAST_USES)
    row = np.full(len(uses), len(known))
    row[known] = np.arange(len(known))

    def sums(half: int) -> np.ndarray:
        return space.sum_uses(space.rows_around(tokens, places[half::2].copy()), row[words[half::2]], len(known) + 1)

    vectors = np.add(*thread_map(sums, range(2)))[:-1] / uses[known, None].astype(np.float32)
    return _Usual(row, vectors, np.sqrt(_COMMON * len(words) / uses.clip(1)) * (uses >= _LEAST_USES))


def _mean_shifts(tokens: np.ndarray, space: ContextSpace, usual: _Usual, draw: _Draw) -> np.ndarray:
    """For each group, the mean of (a use's vector - its word's usual vector)."""
    kept = draw.uniform < usual.probability[tokens[draw.places]]
    places, groups = draw.places[kept], draw.groups[kept]
    shifts = space.sum_uses(space.rows_around(tokens, places), groups, draw.count)
    add_rows(shifts, groups, -np.ones(len(places)), usual.vectors, usual.row[tokens[places]])
    return shifts / (np.bincount(groups, minlength=draw.count)[:, None] + _DOUBT)


def _agreed(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The mean of two halves' styles, shrunk to the share of it that is no noise.

    The error of a period's style is the same for all its clusters, and would count as change.
    """
    mean = (one + other) / 2
    return mean * ((one * other).sum(axis=1) / (mean**2).sum(axis=1).clip(1e-12)).clip(0, 1)[:, None]


def styles(tokens: np.ndarray, space: ContextSpace, units: Units, seed: int) -> Styles:
    rng = np.random.default_rng([seed, 2])
    size = np.bincount(units.cell_of_segment + 1, units.sizes)[1:]
    slots, slot = np.unique(units.period * units.strata + units.stratum, return_inverse=True)
    period = slots // units.strata
    part = np.bincount(slot, size) / np.bincount(units.period, size)[period]
    quota = np.maximum(part * min(_PERIOD_SAMPLE, _MOST_SAMPLED / units.periods), _CELL_SAMPLE)
    places, groups = _sample(tokens, units, slot, quota, rng)
    usual, long = _usual(tokens, space, places), np.flatnonzero(size >= _LONG_CELL)

    def draws() -> Iterator[_Draw]:
        half = places // _STRETCH % 2
        yield _Draw(places, half * len(slots) + groups, 2 * len(slots), rng.random(len(places)))
        for batch in slices(len(long), 200):
            group_of_cell = np.full(len(size), -1)
            group_of_cell[long[batch]] = np.arange(len(long[batch]))
            drawn, cells = _sample(tokens, units, group_of_cell, np.array(_CELL_SAMPLE), rng)
            yield _Draw(drawn, cells, len(long[batch]), rng.random(len(drawn)))

    halves, *of_cells = thread_map(lambda draw: _mean_shifts(tokens, space, usual, draw), draws())
    means = padded_rows(len(slots) + len(long), WIDTH)
    np.concatenate([_agreed(*np.split(halves, 2)), *of_cells], out=means, casting="same_kind")
    of_periods = np.zeros((units.periods, WIDTH))
    np.add.at(of_periods, period, part[:, None] * means[: len(slots)])
    slot[long] = len(slots) + np.arange(len(long))
    return Styles(means, slot[units.cell_of_segment], of_periods)
