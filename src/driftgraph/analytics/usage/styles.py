"""What a period, a genre or an author does to the contexts of all words alike. It is taken off before comparing.

A style is the mean of (a use's vector - its word's usual vector), so that writing more about a topic is no style.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.usage.contexts import ContextSpace
from driftgraph.analytics.usage.units import Units
from driftgraph.arrays import ranges
from driftgraph.parallel import slices, thread_map
from driftgraph.simd import padded_rows

_PERIOD_SAMPLE, _CELL_SAMPLE, _MOST_SAMPLED = 100_000, 2000, 2_000_000
_LONG_CELL = 4000
_COMMON = 1e-3  # words with a larger share of all tokens are thinned, or they would speak for all
_LEAST_USES = 5
_DOUBT = 200  # a style from so few uses counts half


@dataclass
class Styles:
    """Segment `s` has the row `of_segment[s]` of `means`: its cell's if that is long, or its period's and stratum's."""

    means: np.ndarray
    of_segment: np.ndarray
    of_periods: np.ndarray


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


def styles(tokens: np.ndarray, space: ContextSpace, units: Units, seed: int) -> Styles:
    from scipy.sparse import csr_array  # slow to import, and measuring with stored styles needs none of it

    rng = np.random.default_rng([seed, 2])
    size = np.bincount(units.cell_of_segment + 1, units.sizes)[1:]
    pairs, shared = np.unique(np.column_stack([units.period, units.stratum]), axis=0, return_inverse=True)
    part = np.bincount(shared, size) / np.bincount(units.period, size)[pairs[:, 0]]
    quota = np.maximum(part * min(_PERIOD_SAMPLE, _MOST_SAMPLED / units.periods), _CELL_SAMPLE)
    places, groups = _sample(tokens, units, shared, quota, rng)

    def sums(places: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
        return space.sum_uses(space.rows_around(tokens, places), groups, count)

    words = tokens[places]
    uses = np.bincount(words, minlength=len(space.row_of))
    known = np.flatnonzero(uses >= _LEAST_USES)
    row = np.full(len(uses), len(known))
    row[known] = np.arange(len(known))
    halves = thread_map(lambda at: sums(places[at::2], row[words[at::2]], len(known) + 1)[:-1], range(2))
    usual = sum(halves) / uses[known, None].astype(np.float32)
    chance = np.sqrt(_COMMON * len(words) / uses.clip(1)) * (uses >= _LEAST_USES)

    def style(task: tuple[np.ndarray, np.ndarray, np.ndarray]) -> np.ndarray:
        places, groups, luck = task
        count, kept = groups.max(initial=-1) + 1, luck < chance[tokens[places]]
        places, groups = places[kept], groups[kept]
        mix = csr_array((np.ones(len(places), np.float32), (groups, row[tokens[places]])), (count, len(known)))
        return (sums(places, groups, count) - mix @ usual) / (np.bincount(groups, minlength=count)[:, None] + _DOUBT)

    long = np.flatnonzero(size >= _LONG_CELL)

    def tasks() -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        yield places, groups, rng.random(len(places))
        for batch in slices(len(long), 200):
            group_of_cell = np.full(len(size), -1)
            group_of_cell[long[batch]] = np.arange(len(long[batch]))
            drawn = _sample(tokens, units, group_of_cell, np.array(_CELL_SAMPLE), rng)
            yield *drawn, rng.random(len(drawn[0]))

    means = padded_rows(len(pairs) + len(long), space.width)
    np.concatenate(list(thread_map(style, tasks())), out=means, casting="same_kind")
    of_periods = np.zeros((units.periods, space.width))
    np.add.at(of_periods, pairs[:, 0], part[:, None] * means[: len(pairs)])
    shared[long] = len(pairs) + np.arange(len(long))
    return Styles(means, shared[units.cell_of_segment], of_periods)
