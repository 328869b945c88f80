"""Each sense's share of a word's uses in each period, with a 95% interval.

An interval has two parts: other documents might have been written, and some uses were given the wrong sense.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

# A cut looks cleaner than it is, and finds only the core of a small sense. These were set on planted senses.
_ERROR_FACTOR, _LEAST_ERROR, _UNSEEN_FRINGE, _MOST_ERROR = 2.5, 0.05, 0.5, 0.75


@dataclass(frozen=True)
class Shares:
    """Arrays [period, sense], NaN in a period without uses."""

    share: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def allowing_for(self, low: np.ndarray, high: np.ndarray) -> Self:
        """Join an independent interval around the same shares, by square-and-add (Newcombe 1998)."""
        below = np.hypot(self.share - self.low, (self.share - low).clip(0))
        above = np.hypot(self.high - self.share, (high - self.share).clip(0))
        return type(self)(self.share, (self.share - below).clip(0), (self.share + above).clip(max=1))


def _wilson(probabilities: np.ndarray, document: np.ndarray) -> np.ndarray:
    """Share, low and high. `n` is the effective number of uses, given their documents (Kish 1965), and
    with few documents Student's t stands for the normal quantile (Korn and Graubard 1998).
    """
    share, document = probabilities.mean(axis=0), np.unique(document, return_inverse=True)[1]
    documents, spread = document.max() + 1, share * (1 - share)
    between = np.array([(np.bincount(document, column) ** 2).sum() for column in (probabilities - share).T])
    variance = np.maximum(between / len(probabilities), spread) / len(probabilities)
    n = np.where(variance > 1e-12, spread / variance.clip(1e-12), documents)
    z = stdtrit(max(documents - 1, 1), 0.975)
    middle = (share + z**2 / (2 * n)) / (1 + z**2 / n)
    half = z * np.sqrt(spread / n + (z / (2 * n)) ** 2) / (1 + z**2 / n)
    return np.stack([share, (middle - half).clip(0, share), (middle + half).clip(share, 1)])


def sampled_shares(probabilities: np.ndarray, period: np.ndarray, document: np.ndarray, periods: int) -> Shares:
    """The mean of `probabilities` [use, sense] in each period, with the doubt from the choice of documents."""
    found = np.full((3, periods, probabilities.shape[1]), np.nan)
    for at in np.unique(period):
        found[:, at] = _wilson(probabilities[period == at], document[period == at])
    return Shares(*found)


def _error_bound(seen: np.ndarray, size: np.ndarray) -> np.ndarray:
    """The most that a group with this share of the uses loses to the others, given the loss that can be `seen`."""
    return (_ERROR_FACTOR * seen + _LEAST_ERROR + _UNSEEN_FRINGE * (1 - size) ** 2).clip(max=_MOST_ERROR)


def induced_shares(
    chosen: np.ndarray, held_out: np.ndarray, period: np.ndarray, document: np.ndarray, periods: int
) -> Shares:
    """The plain share q of the uses that were `chosen` for each sense, so that it can be recounted.

    If a part f of the other senses' uses is taken for this one, and a part m of its own is missed, the true share is
    (q - f) / (1 - f - m) (Rogan and Gladen 1978). The interval holds that for any f and m up to their bounds, which
    come from the chances `held_out` [fitted use, sense].
    """
    senses = held_out.shape[1]
    shares = sampled_shares(np.eye(senses)[chosen], period, document, periods)
    if senses == 1:
        return shares
    taken = np.eye(senses)[held_out.argmax(axis=1)]
    false = ((1 - held_out) * taken).sum(axis=0) / (1 - held_out).sum(axis=0)
    missed = (held_out * (1 - taken)).sum(axis=0) / held_out.sum(axis=0)
    size = taken.mean(axis=0)
    false, missed = _error_bound(false, 1 - size), _error_bound(missed, size)
    return shares.allowing_for((shares.share - false) / (1 - false), shares.share / (1 - missed))
