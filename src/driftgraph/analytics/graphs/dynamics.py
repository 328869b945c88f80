"""The linear model of meaning dynamics, a VAR over a word's neighbors (Eger & Mehler 2016, Eq. 2):

    w_i(t) = Σ over lags n = 1..p, Σ over w_j in N(w_i) of alpha_j^n w_j(t - n)

The vectors are second-order, restricted to the columns N(w_i) (the paper's footnote 2). The periods are stacked
and fitted without an intercept. The rows are not independent, so the p-values are nominal only.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from driftgraph.analytics.graphs.neighbors import nearest
from driftgraph.errors import TooLittleDataError
from driftgraph.parallel import slices, thread_map

_FLOATS_A_BATCH = 1 << 19


@dataclass
class Fit:
    """`words` has a row for each word; `coefficients` has `source` and `target` as rows of the vectors."""

    words: pd.DataFrame
    coefficients: pd.DataFrame


def neighbor_lists(directions: np.ndarray, count: int) -> np.ndarray:
    """N_t(w; n) as [period, word, n]."""
    return np.stack([nearest(period, count)[0] for period in directions])


def _batches(lists: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Words whose N(w), the union of their lists, is equally large, with those unions as rows."""
    merged = np.sort(np.concatenate(list(lists), axis=1), axis=1)
    fresh = np.diff(merged, axis=1, prepend=-1) != 0
    sizes = fresh.sum(axis=1)
    for size in np.unique(sizes):
        words = np.flatnonzero(sizes == size)
        for part in slices(len(words), max(1, _FLOATS_A_BATCH // (len(lists) * size * size))):
            yield words[part], merged[words[part]][fresh[words[part]]].reshape(-1, size)


def _design(directions: np.ndarray, words: np.ndarray, union: np.ndarray, order: int) -> tuple[np.ndarray, np.ndarray]:
    """Regressors [word, t - p, column, lag * neighbor] and each word's own vectors [word, t, column]."""
    around = directions[np.arange(len(directions))[:, None], union[:, None, :]]
    cosines = (around @ around.swapaxes(-1, -2)).astype(float)
    own = (around @ directions[:, words].swapaxes(0, 1)[..., None])[..., 0].astype(float)
    return np.concatenate(
        [cosines[:, order - lag : len(directions) - lag] for lag in range(1, order + 1)], axis=-1
    ), own


def _normal_equations(past: np.ndarray, present: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    x, y = past.reshape(len(past), -1, past.shape[-1]), present.reshape(len(past), -1, 1)
    # The tiny ridge matters only where two neighbors have the same vector.
    return x, y, x.swapaxes(1, 2) @ x + 1e-10 * np.eye(x.shape[-1]), x.swapaxes(1, 2) @ y


def fit(directions: np.ndarray, lists: np.ndarray, order: int) -> Fit:
    """Fit every word's equation on all periods of `directions` [period, word, dimension]."""
    if len(directions) <= 2 * order:
        raise TooLittleDataError(
            f"A VAR model of order {order} needs {2 * order + 1} periods, and the study has {len(directions)}. "
            "Use a shorter --period" + (" or a lower --order." if order > 1 else ".")
        )

    def solve(batch: tuple[np.ndarray, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        words, union = batch
        past, own = _design(directions, words, union, order)
        x, y, xx, xy = _normal_equations(past, own[:, order:])
        inverse = np.linalg.inv(xx)
        alpha = inverse @ xy
        rows, parameters = x.shape[1:]
        variance = ((y - x @ alpha) ** 2).sum(axis=(1, 2)) / (rows - parameters)
        t = alpha[..., 0] / np.sqrt((variance[:, None] * np.einsum("wii->wi", inverse)).clip(1e-300))
        fits = [words, 1 - variance / (y**2).mean(axis=(1, 2)), 1 - variance / y.var(axis=(1, 2), ddof=1)]
        lags = np.repeat(np.arange(1, order + 1), union.shape[1])
        edges = [
            words[:, None],
            np.tile(union, order),
            lags,
            alpha[..., 0],
            2 * stdtr(rows - parameters, -np.abs(t)),
            t,
        ]
        return np.column_stack(fits), np.stack(np.broadcast_arrays(*edges), axis=-1).reshape(-1, len(edges))

    fits, edges = (np.concatenate(parts) for parts in zip(*thread_map(solve, _batches(lists)), strict=True))
    words = pd.DataFrame(fits[np.argsort(fits[:, 0]), 1:], columns=["adj_r2", "centered_adj_r2"])
    coefficients = pd.DataFrame(edges, columns=["source", "target", "lag", "coefficient", "p_nominal", "t"])
    coefficients = coefficients.astype({"source": int, "target": int, "lag": int})
    return Fit(words, coefficients.sort_values(["source", "lag", "target"], ignore_index=True))


def prediction_errors(directions: np.ndarray, lists: np.ndarray, order: int) -> pd.DataFrame:
    """Each word's Euclidean error in the last period (Table 3), for the model and for "no change".

    The model is fitted without the last period. Leave it out of `lists` too, unless to follow the paper.
    """

    def solve(batch: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        past, own = _design(directions, *batch, order)
        _, _, xx, xy = _normal_equations(past[:, :-1], own[:, order:-1])
        predicted = (past[:, -1] @ np.linalg.solve(xx, xy))[..., 0]
        return np.column_stack([batch[0], *(np.linalg.norm(own[:, -1] - y, axis=1) for y in (predicted, own[:, -2]))])

    errors = np.concatenate(list(thread_map(solve, _batches(lists))))
    return pd.DataFrame(errors[np.argsort(errors[:, 0]), 1:], columns=["error", "baseline_error"])
