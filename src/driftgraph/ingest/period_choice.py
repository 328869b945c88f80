"""Default periods: round boundaries that share the text out evenly, whatever widths that takes.

The boundaries are those with the least total cost, which dynamic programming finds. A period costs

    (its share of the text)² + 1 / 12² + 0.001 Σ over its two ends of log2(its width / the end's roundness), if above 0.

The first term alone would cut at every date. With the second, twelve equal shares are cheapest. The third prefers 1850
to 1853 as the end of a long period, and lets a short one end anywhere.
"""

from collections.abc import Sequence

import numpy as np

MOST_PERIODS = 12
WANTED_TOKENS = 200_000  # in a period, to train its vectors
NEAR_THE_BEST = 0.6  # where the texts are too few for that: of what the thinner of two periods could have
_UNROUND = 0.001
_MOST_CANDIDATES = 400
_ROUND_MONTHS = np.array([1, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 25, 50, 100, 500, 1000))])


def _round_between(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """A round month after each `earlier` one and up to its `later` one: in a gap of ten years, the decade's start."""
    multiples = later[:, None] // _ROUND_MONTHS * _ROUND_MONTHS
    misfit = abs(np.log(_ROUND_MONTHS / (later - earlier)[:, None]))
    unit = np.where(multiples > earlier[:, None], misfit, np.inf).argmin(axis=1)
    return multiples[np.arange(len(unit)), unit]


def _roundness(months: np.ndarray) -> np.ndarray:
    """The largest round number of months that divides each."""
    return np.where(months[:, None] % _ROUND_MONTHS == 0, _ROUND_MONTHS, 1).max(axis=1)


def _cheapest_path(cost: np.ndarray, most: int) -> list[int]:
    """The inner points of the cheapest way from the first point to the last, in two to `most` steps of `cost`."""
    reached, came_from, totals = cost[0], [], []
    for _ in range(most - 1):
        options = reached[:, None] + cost
        came_from.append(options.argmin(axis=0))
        reached = options.min(axis=0)
        totals.append(reached[-1])
    points = [len(cost) - 1]
    for before in came_from[int(np.argmin(totals)) :: -1]:
        points.append(int(before[points[-1]]))
    return points[:0:-1]


def round_breaks(months: np.ndarray, tokens: np.ndarray, kept: Sequence[int] = ()) -> list[int]:
    """The months that start new periods, for texts of these months and sizes. There are none if all have one month.

    The `kept` breaks of a study that grows all stay, and others are only added outside them.
    """
    dates, which = np.unique(months, return_inverse=True)
    if len(dates) < 2:
        return list(kept)
    breaks = _round_between(dates[:-1], dates[1:])
    roundness, before = _roundness(breaks), np.bincount(which, tokens).cumsum()
    before, total = before[:-1], before[-1]
    least = min(WANTED_TOKENS, NEAR_THE_BEST * np.minimum(before, total - before).max())

    # Of candidates with nearly the same text before them, the roundest stands for all.
    order = np.argsort(-roundness, kind="stable")
    tried = np.sort(order[np.unique(_MOST_CANDIDATES * before[order] // total, return_index=True)[1]])
    edges, before = np.r_[dates[0], breaks[tried], dates[-1] + 1], np.r_[0, before[tried], total]
    roundness = np.r_[np.inf, roundness[tried], np.inf]

    size, width = before - before[:, None], (edges - edges[:, None]).clip(1)
    unround = sum(np.log2((width / end).clip(1)) for end in (roundness, roundness[:, None]))
    cost = np.where(size >= least, (size / total) ** 2 + MOST_PERIODS**-2.0 + _UNROUND * unround, np.inf)
    chosen = edges[_cheapest_path(cost, MOST_PERIODS)].tolist()
    if not kept:
        return chosen
    earlier = [at for at in chosen if tokens[(at <= months) & (months < min(kept))].sum() >= least]
    later = [at for at in chosen if tokens[(max(kept) <= months) & (months < at)].sum() >= least]
    return [*earlier, *kept, *later]
