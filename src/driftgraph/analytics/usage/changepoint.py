"""For a block of words: the contrast over time that fits best, how large it is, and when the change came."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftgraph.analytics.usage.cells import Cells
from driftgraph.analytics.usage.moments import Moments, project
from driftgraph.analytics.usage.units import Units

LEAST_CLUSTERS = 3  # on each side of a break
_INTERVAL = 7.35  # the 95% point of a change point's likelihood ratio (Siegmund 1988)
_SPREAD_FLOOR = 0.01


@dataclass
class Estimates:
    """`null` holds each word's best z in each draw of flipped signs."""

    table: pd.DataFrame
    null: np.ndarray
    position: np.ndarray
    position_error: np.ndarray


def _shapes(steps: np.ndarray) -> np.ndarray:
    """A step at each break, and last a straight line that varies as much as a step in the middle."""
    ordinals = np.arange(len(steps))
    return np.vstack([ordinals >= ordinals[1:, None], steps / steps.std() / 2])


def _centered(shapes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return shapes - (weights @ shapes.T / weights.sum(axis=1, keepdims=True).clip(1e-12))[:, :, None]


def _timing(position: np.ndarray, error: np.ndarray, shapes: np.ndarray, usable: np.ndarray) -> dict[str, np.ndarray]:
    """Fit each shape to the trajectory. The interval widens where even the best step fits badly."""
    precision = np.nan_to_num(1 / error**2)
    y = np.nan_to_num(position)
    centered = _centered(shapes, precision)
    rise = np.einsum("wkt,wt->wk", centered, precision * y).clip(0)
    explained = np.where(usable, rise**2 / np.einsum("wkt,wt->wk", centered**2, precision).clip(1e-12), -np.inf)
    spread = (precision * y**2).sum(axis=1) - (precision * y).sum(axis=1) ** 2 / precision.sum(axis=1).clip(1e-12)
    steps, seen = explained[:, :-1], (precision > 0).sum(axis=1)
    best = steps.max(axis=1).clip(0)
    misfit = ((spread - best) / (seen - 2).clip(1)).clip(1)
    near = steps >= (best - _INTERVAL * misfit)[:, None]
    return {
        "earliest": near.argmax(axis=1) + 1,
        "latest": near.shape[1] - near[:, ::-1].argmax(axis=1),
        "shape": np.where(seen < 3, "", np.where(explained[:, -1] > best, "gradual", "abrupt")),
    }


def estimate(cells: Cells, moments: Moments, units: Units, steps: np.ndarray) -> Estimates:
    words, periods = moments.weight.shape
    every, shapes = np.arange(words), _shapes(steps)
    contrasts = _centered(shapes, moments.weight)
    before = moments.clusters.cumsum(axis=1)
    usable = np.minimum(before[:, :-1], before[:, -1:] - before[:, :-1]) >= LEAST_CLUSTERS
    usable = np.column_stack([usable, usable.any(axis=1)])
    deviation, scale = moments.null_deviation(contrasts), moments.scale(contrasts)
    usable &= (deviation > 1e-9) & (scale > 1e-9)
    statistic = moments.statistic(contrasts)
    z = np.where(usable[:, None], statistic / deviation[:, None].clip(1e-9), -np.inf)
    best, split = z[:, 0].argmax(axis=1), z[:, 0, :-1].argmax(axis=1) + 1
    contrast, scale = contrasts[every, best], scale[every, best].clip(1e-9)

    word, period = np.repeat(every, np.diff(cells.bounds)), units.period[cells.cell]
    opens = np.r_[True, (np.diff(units.cluster[cells.cell]) != 0) | (np.diff(word) != 0)]
    run, factor, run_word = np.cumsum(opens) - 1, contrast[word, period], word[opens]
    along = project(cells, factor, run)

    # The effect with each cluster left out in turn. The lowest is what no single cluster can take away.
    pull, share = np.bincount(run, factor * along), np.bincount(run, factor**2 * cells.weight)
    rest = scale[run_word] - 2 * share * (np.bincount(run_word, share)[run_word] - share)
    left_out = (statistic[every, 0, best][run_word] - 2 * pull) / np.where(rest > 1e-6, rest, np.inf)
    effect = statistic[every, 0, best] / scale
    sturdy = np.minimum(effect, np.minimum.reduceat(left_out, np.searchsorted(run_word, every)))

    # Where each period, and each side of the break, lies along the direction of change, and how widely.
    along /= np.sqrt(np.einsum("ws,wst,wt->w", contrast, moments.gram[:, 0], contrast).clip(1e-12))[word]

    def summarize(group: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        key = word * groups + group
        weight = np.bincount(key, cells.weight, words * groups)
        weight[weight == 0] = np.nan
        mean = np.bincount(key, along, words * groups) / weight
        squares = np.bincount(key, (along - cells.weight * mean[key]) ** 2, words * groups)
        return mean.reshape(words, -1), (squares / weight).reshape(words, -1), weight.reshape(words, -1)

    position, variance, weight = summarize(period, periods)
    # A period with few clusters borrows the spread of the others.
    pooled = np.nansum(variance * weight, axis=1, keepdims=True) / np.nansum(weight, axis=1, keepdims=True)
    error = np.sqrt((variance * moments.clusters + 5 * pooled) / (moments.clusters + 4) / weight).clip(1e-6)
    sides = np.nan_to_num(summarize(factor > 0, 2)[1]) + _SPREAD_FLOOR

    timing = _timing(position, error, shapes, usable)
    table = pd.DataFrame(
        {
            "testable": usable[:, :-1].any(axis=1),
            "effect": effect,
            "sturdy_effect": sturdy,
            "noise": deviation[every, best] / scale,
            "length": cells.length,
            "broadening": sides[:, 1] / sides[:, 0],
            "clusters": np.bincount(run_word),
            "split": split,
            "earliest": np.minimum(timing["earliest"], split),
            "latest": np.maximum(timing["latest"], split),
            "shape": timing["shape"],
        }
    )
    return Estimates(table, z[:, 1:].max(axis=2), position, error)
