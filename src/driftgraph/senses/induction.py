"""Senses without labels.

Time is the best witness: a sense is *born* where a region of contexts that was empty fills up, and *dies* the
other way round. The remaining uses are split only where they fall into two clearly separate groups.
Every test is made on documents that had no say in what it tests.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, log_softmax, softmax, xlogy

from driftgraph.analytics.geometry import unit_rows

MOST_SENSES = 6
_FOLDS = 4
_RIDGE = 1.5
_REGIONS = (0.05, 0.1, 0.15, 0.25, 0.4, 0.6, 0.8)  # as shares of the later uses
_STRAY, _STRAY_BOUND = 0.15, 0.5  # a region's rate before a birth against its rate after: as seen, and at most
_LEAST_DOCUMENTS = 6
_LEAST_SHARE = 0.08
_SEPARATION = 0.76  # of the variance along the cut that lies between two senses; one bell curve gives 0.64
_UNLIKE = 0.35  # the largest cosine between the mean contexts of two senses


@dataclass
class Sense:
    """`core` marks its surest uses. `born` is its first period, and `died` the first without it."""

    core: np.ndarray
    born: int | None = None
    died: int | None = None


def _are_unlike(one: np.ndarray, other: np.ndarray) -> bool:
    return bool(unit_rows(one.mean(axis=0)) @ unit_rows(other.mean(axis=0)) < _UNLIKE)


def _held_out_scores(x: np.ndarray, later: np.ndarray, weight: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """How much each use looks like a later one, to a ridge regression that has not seen its document."""
    scores = np.zeros(len(x))
    y = later / (weight @ later) - ~later / (weight @ ~later)
    centered = x - weight @ x / weight.sum()
    parts = [(centered[fold == at].T * weight[fold == at]) for at in range(_FOLDS)]
    grams = [part @ centered[fold == at] for at, part in enumerate(parts)]
    pulls = [part @ y[fold == at] for at, part in enumerate(parts)]
    ridge = _RIDGE * np.trace(sum(grams)) / x.shape[1] * np.eye(x.shape[1])
    for at in range(_FOLDS):
        direction = np.linalg.solve(sum(grams) - grams[at] + ridge, sum(pulls) - pulls[at])
        scores[fold == at] = centered[fold == at] @ unit_rows(direction)
    return scores


def _likeliest_break(x: np.ndarray, period: np.ndarray, weight: np.ndarray) -> int:
    """The break across which the mean context moves most, against what chance would move it."""
    inside = (period == np.arange(period.max() + 1)[:, None]) * weight
    before, sums = inside.sum(axis=1).cumsum()[:-1], (inside @ (x - weight @ x / weight.sum())).cumsum(axis=0)[:-1]
    return int(np.argmax((sums**2).sum(axis=1) / (before * (weight.sum() - before)).clip(1e-3))) + 1


def _onset(inside: np.ndarray, period: np.ndarray, weight: np.ndarray) -> int:
    """The likeliest step in the rate of uses that are `inside` a region."""
    hits, uses = np.bincount(period, weight * inside).cumsum(), np.bincount(period, weight).cumsum()
    sides = (hits[:-1], uses[:-1].clip(1e-9)), (hits[-1] - hits[:-1], (uses[-1] - uses[:-1]).clip(1e-9))
    return int(np.argmax(sum(xlogy(k, k / n) + xlogy((n - k).clip(0), (1 - k / n).clip(0)) for k, n in sides))) + 1


def _newcomer(x: np.ndarray, period: np.ndarray, document: np.ndarray) -> tuple[np.ndarray, int] | None:
    """The uses in a region that is all but empty before some period, and that period."""
    weight, found = np.bincount(document)[document] ** -0.5, None
    onset = _likeliest_break(x, period, weight) if np.ptp(period) else 0
    for _ in range(2):
        later = period >= onset
        if min(len(np.unique(document[side])) for side in (later, ~later)) < _LEAST_DOCUMENTS:
            return None
        scores = _held_out_scores(x, later, weight, document % _FOLDS)
        regions = [scores > cut for cut in np.quantile(scores[later], 1 - np.array(_REGIONS))]
        bounds = []
        for region in regions:  # an upper bound on the ratio of the two rates, from the odds that a hit is early
            early, late = (weight @ (region & side) for side in (~later, later))
            share = betaincinv(early + 1, max(late, 1e-9), 0.995)
            sizes = (weight @ later) / (weight @ ~later)
            fits = early * sizes <= _STRAY * late and len(np.unique(document[region & later])) >= _LEAST_DOCUMENTS
            bounds.append(share / max(1 - share, 1e-9) * sizes if fits else np.inf)
        region = regions[int(np.argmin(bounds))]
        found = (region & later, onset) if min(bounds) < _STRAY_BOUND else None
        if onset == (onset := _onset(region, period, weight)):
            break
    # The same sense in a new phrase or on a new subject is no birth.
    return found if found and _are_unlike(x[found[0]], x[period < found[1]]) else None


def _halves(x: np.ndarray, document: np.ndarray) -> np.ndarray | None:
    """Which uses lie on one side of a clear gap, if there is one."""
    fitted, tested = x[document % 2 == 0], x[document % 2 == 1]
    if min(len(fitted), len(tested)) < 4 * _LEAST_DOCUMENTS:
        return None
    centered = fitted - fitted.mean(axis=0)
    side = centered @ np.linalg.eigh(centered.T @ centered)[1][:, -1] > 0
    for _ in range(15):  # two means
        if side.all() or not side.any():
            return None
        one, other = fitted[side].mean(axis=0), fitted[~side].mean(axis=0)
        side = (fitted - (one + other) / 2) @ (one - other) > 0
    along = (x - (one + other) / 2) @ (one - other)
    held = along[document % 2 == 1]
    share = np.mean(held > 0)
    if not _LEAST_SHARE <= share <= 1 - _LEAST_SHARE:
        return None
    between = share * (1 - share) * (held[held > 0].mean() - held[held <= 0].mean()) ** 2 / held.var()
    clear = between > _SEPARATION + 0.5 / np.sqrt(len(held)) and _are_unlike(tested[held > 0], tested[held <= 0])
    return along > 0 if clear else None


class Mixture:
    """Gaussian senses with one covariance, and shares that are free to differ by period."""

    def __init__(self, x: np.ndarray, period: np.ndarray, senses: list[Sense], periods: int) -> None:
        cores = np.column_stack([sense.core for sense in senses])
        ordinals = np.arange(periods)[:, None]
        alive = (ordinals >= [sense.born or 0 for sense in senses]) & (
            ordinals < [sense.died or periods for sense in senses]
        )
        self.priors = np.log(np.where(alive, 1, 1e-3))
        member = np.where(cores.any(axis=1, keepdims=True), cores, alive[period] * 0.01 + 1e-9)
        for _ in range(8):
            means = member.T @ x / member.sum(axis=0)[:, None]
            residuals = x - member @ means / member.sum(axis=1, keepdims=True)
            covariance = residuals.T @ residuals / len(x)
            covariance += np.eye(len(covariance)) * (np.diag(covariance).mean() / 2 + 1e-9)
            self.directions = np.linalg.solve(covariance, means.T)
            self.offsets = -np.einsum("sd,ds->s", means, self.directions) / 2
            guessed = self.probabilities(x, period)
            self.priors = log_softmax(np.log((period == ordinals) @ guessed + 0.1), axis=1)
            # No sense is taught by uses from outside its life.
            taught = guessed * alive[period] + 1e-9
            member = taught / taught.sum(axis=1, keepdims=True)

    def probabilities(self, x: np.ndarray, period: np.ndarray) -> np.ndarray:
        return softmax(x @ self.directions + self.offsets + self.priors[period], axis=1)


def induce(x: np.ndarray, period: np.ndarray, document: np.ndarray, periods: int) -> list[Sense]:
    """The senses of one word, from its uses' vectors. The first is there throughout, unless all are born or die."""
    document, senses = np.unique(document, return_inverse=True)[1], []
    if birth := _newcomer(x, period, document):
        senses.append(Sense(birth[0], born=birth[1]))
    if death := _newcomer(x, periods - 1 - period, document):
        senses.append(Sense(death[0], died=periods - death[1]))
    rest = ~np.any([sense.core for sense in senses] or [period < 0], axis=0)
    if senses:
        guessed = Mixture(x, period, [Sense(rest), *senses], periods).probabilities(x, period)
        rest &= guessed.argmax(axis=1) == 0
    waiting = [rest] if rest.mean() > _LEAST_SHARE or not senses else []
    lasting: list[Sense] = []
    while waiting:
        group = waiting.pop(0)
        room = len(senses) + len(waiting) + len(lasting) + 2 <= MOST_SENSES
        side = _halves(x[group], document[group]) if room else None
        if side is None:
            lasting.append(Sense(group))
        else:
            halves = np.zeros((2, len(x)), bool)
            halves[0, group], halves[1, group] = side, ~side
            waiting += list(halves)
    return sorted(lasting, key=lambda sense: -sense.core.sum()) + senses
