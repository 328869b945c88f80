"""From a classifier's scores to the chances of the senses, and how far few labels leave those in doubt.

The labels' held-out scores are set against their true senses in a Bayesian multinomial regression:

    P(sense k | a use of period t) ∝ exp(a · score_k + b_kt)

Where the classifier seldom recognizes a sense, its scores explain little, and its share in a period rests on the
labels of that period and of near ones, with the wide interval that they allow. As the regression is conditional on
the scores, it still holds when the least certain uses were picked for labelling.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, solve_triangular
from scipy.special import log_softmax, softmax

# Normal priors, set on words with planted senses: a's mean and deviation, and the deviations of the part of b that
# all periods share and of the part that is a period's own.
_SLOPE, _SLOPE_DOUBT, _SHARED, _OWN = 7.0, 3.0, 1.0, 0.7
_DRAWS, _NEWTON_STEPS = 300, 50


@dataclass(frozen=True)
class Calibration:
    """`slope` [draw] is a, and `offset` [draw, period, sense] is b. Draw 0 is the posterior's mode."""

    slope: np.ndarray
    offset: np.ndarray

    def probabilities(self, scores: np.ndarray, period: np.ndarray) -> np.ndarray:
        """[use, sense]"""
        return softmax(self.slope[0] * scores + self.offset[0, period], axis=1)

    def drawn_shares(self, scores: np.ndarray, period: int) -> np.ndarray:
        """[draw, sense]: the mean chances of these uses of one period."""
        odds = np.exp(self.slope[:, None, None] * (scores.T - scores.max(axis=1)) + self.offset[:, period, :, None])
        return (odds / odds.sum(axis=1, keepdims=True)).mean(axis=2)


class _Posterior:
    """Over the vector (a, then b period by period)."""

    def __init__(self, scores: np.ndarray, senses: np.ndarray, period: np.ndarray, likeness: np.ndarray) -> None:
        periods, count = len(likeness), scores.shape[1]
        self.scores, self.truth, self.of_period = scores, np.eye(count)[senses], np.eye(periods)[period]
        between_periods = _SHARED**2 + _OWN**2 * (likeness + np.eye(periods)) / 2
        self.prior_mean = np.r_[_SLOPE, np.zeros(periods * count)]
        self.prior_precision = block_diag(_SLOPE_DOUBT**-2, np.kron(np.linalg.inv(between_periods), np.eye(count)))

    def _log_probabilities(self, at: np.ndarray) -> np.ndarray:
        return log_softmax(at[0] * self.scores + self.of_period @ at[1:].reshape(-1, self.scores.shape[1]), axis=1)

    def log_density(self, at: np.ndarray) -> float:
        away = at - self.prior_mean
        return float(np.vdot(self._log_probabilities(at), self.truth) - away @ self.prior_precision @ away / 2)

    def gradient(self, at: np.ndarray) -> np.ndarray:
        errors = self.truth - np.exp(self._log_probabilities(at))
        of_labels = np.r_[np.vdot(errors, self.scores), (self.of_period.T @ errors).ravel()]
        return of_labels - self.prior_precision @ (at - self.prior_mean)

    def precision(self, at: np.ndarray) -> np.ndarray:
        """Minus the second derivative. Each label adds the multinomial's covariance, diag(p) - p pᵀ."""
        probabilities = np.exp(self._log_probabilities(at))
        covariance = probabilities[:, :, None] * (np.eye(probabilities.shape[1]) - probabilities[:, None, :])
        with_scores = np.einsum("lkj,lj->lk", covariance, self.scores)
        found = block_diag(np.vdot(with_scores, self.scores), *np.tensordot(self.of_period.T, covariance, 1))
        found[0, 1:] = found[1:, 0] = (self.of_period.T @ with_scores).ravel()
        return found + self.prior_precision

    def mode(self) -> np.ndarray:
        at = self.prior_mean
        for _ in range(_NEWTON_STEPS):
            step = np.linalg.solve(self.precision(at), self.gradient(at))
            if np.abs(step).max() < 1e-6:
                break
            while self.log_density(at + step) < self.log_density(at) - 1e-9:
                step /= 2
            at = at + step
        return at


def calibrate(
    held_out: np.ndarray, senses: np.ndarray, period: np.ndarray, likeness: np.ndarray, seed: int
) -> Calibration:
    """Laplace's approximation, from the labels' scores [label, sense]. `likeness` is [period, period]."""
    posterior = _Posterior(held_out, senses, period, likeness)
    mode = posterior.mode()
    noise = np.random.default_rng(seed).normal(size=(len(mode), _DRAWS))
    drawn = np.vstack([mode, mode + solve_triangular(np.linalg.cholesky(posterior.precision(mode)).T, noise).T])
    return Calibration(drawn[:, 0], drawn[:, 1:].reshape(len(drawn), len(likeness), -1))
