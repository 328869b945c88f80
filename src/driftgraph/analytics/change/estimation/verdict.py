"""Estimates -> one score, effect and verdict for each word."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.changepoint import Change
from driftgraph.analytics.change.estimation.constants import (
    BROADENING_POWER,
    BROADENING_RANGE,
    DRIFT_SHARE,
    KEPT_OF_A_LOSS,
    LEAST_STRENGTH,
    PEERS,
    SHARED_LENGTH,
    TIMES_THE_DRIFT,
    TOPICAL_COUNT,
    UNSHARED_SHARE,
    VISIBLE_SHARE,
)
from driftgraph.analytics.change.estimation.estimates import Estimates
from driftgraph.analytics.change.estimation.null import Null
from driftgraph.analytics.stats.intervals import CONFIDENCE, margin
from driftgraph.analytics.stats.significance import LEVEL
from driftgraph.analytics.stats.table import Table


@dataclass
class Judgement(Table):
    """A row for each word. Numbers are NaN where there was no test."""

    score: np.ndarray
    p: np.ndarray
    q: np.ndarray
    verdict: np.ndarray
    effect: np.ndarray  # from 0 for the same contexts toward 1 for unrelated ones
    effect_low: np.ndarray  # its 95% interval
    effect_high: np.ndarray
    moved: np.ndarray  # whether the contexts differ beyond chance, at least between the clusters that are ranked by
    dated: np.ndarray  # whether there is any sign of a change, so that a date and a shape mean something


@dataclass
class Drift:
    """How far words move without a change of meaning: `distance` for a well-attested one of the usual `length`."""

    distance: float
    length: float

    @classmethod
    def of(cls, estimates: Estimates) -> Self:
        known = estimates[estimates.tested]
        if not len(known):
            return cls(0.0, SHARED_LENGTH)
        attested = known.change.clusters >= np.quantile(known.change.clusters, 0.75)
        distance, length = known.change.distance[attested].clip(0), _length(known)[attested]
        return cls(float(np.median(distance)), float(np.median(length)))

    def expected(self, estimates: Estimates, lexical: np.ndarray) -> np.ndarray:
        """Rare words and words with narrow contexts follow topics; those with a low `lexical` weight follow style."""
        narrow, rare = (_length(estimates) / self.length) ** 2, 1 + TOPICAL_COUNT / _uses(estimates)
        return self.distance * narrow * rare / lexical


@dataclass
class Reference:
    """What a whole study's words say about any one: the ordinary drift, the null, and the usual score by frequency.

    Only those that were tested have a say, since the periods decide which rarer ones are studied.
    """

    drift: Drift
    null: Null  # of `Estimates.change`
    test_null: Null  # of `Estimates.test`
    uses: np.ndarray
    usual_score: np.ndarray  # of words with that many `uses`

    @classmethod
    def of(cls, estimates: Estimates, lexical: np.ndarray) -> Self:
        drift, tested = Drift.of(estimates), estimates.tested
        uses, scores = _uses(estimates)[tested], score(estimates, lexical, drift)[tested]
        order = np.argsort(uses, kind="stable")
        usual = pd.Series(scores[order]).rolling(PEERS, center=True, min_periods=1).median().to_numpy()
        return cls(drift, Null.of(estimates.change[tested]), Null.of(estimates.test[tested]), uses[order], usual)

    def usual(self, estimates: Estimates) -> np.ndarray:
        """The median score of words of like frequency, and at least 1."""
        return np.interp(_uses(estimates), self.uses, self.usual_score).clip(1) if len(self.uses) else np.ones(1)


def _length(estimates: Estimates) -> np.ndarray:
    return estimates.length.clip(0) + SHARED_LENGTH


def _uses(estimates: Estimates) -> np.ndarray:
    return estimates.counts.sum(axis=1).clip(1)


def _broadening(estimates: Estimates) -> np.ndarray:
    return estimates.trajectory.broadening.clip(*BROADENING_RANGE) ** BROADENING_POWER


def _beyond_partner(estimates: Estimates) -> np.ndarray:
    least, whole = KEPT_OF_A_LOSS
    return (((1 - estimates.lost_partner).clip(0) / whole) ** 2).clip(least, 1)


def _shared_distance(estimates: Estimates) -> np.ndarray:
    """The lowest with any one cluster left out. Where authors are few, it is cut to what different ones agree on."""
    lowest, test = estimates.change.min_leave_one_out, estimates.test
    return np.minimum(lowest, np.maximum(np.where(test.testable, test.distance, 0), UNSHARED_SHARE * lowest))


def score(estimates: Estimates, lexical: np.ndarray, drift: Drift) -> np.ndarray:
    """shared distance / sqrt(noise² + (0.35 * expected drift)²) * broadening ** 0.75 * beyond partner * attested

    With little data that is a test statistic, and with plenty it is the size of the change against the drift of
    like words. Broadening favors a word that gained a use over one whose old uses shifted in share. The other
    factors are 1, unless the change is mostly that one neighboring word became rarer, or one side has very few uses.
    """
    change = estimates.change
    factors = _broadening(estimates) * _beyond_partner(estimates) * estimates.attested
    size = _shared_distance(estimates) / np.hypot(change.noise, DRIFT_SHARE * drift.expected(estimates, lexical))
    return np.where(change.testable, size * np.where(size > 0, factors, 1), np.nan)


def distance_interval(change: Change) -> tuple[np.ndarray, np.ndarray]:
    """The distances δ with (estimate - δ)² ≤ t² (noise² + slope * δ), where t is Student's for the thinner side."""
    freedom = np.minimum(change.clusters_before, change.clusters_after).clip(2)
    t2, estimate = margin(1, freedom) ** 2, change.distance.clip(0)
    middle = estimate + t2 * change.slope / 2
    half = np.sqrt(middle**2 - estimate**2 + t2 * change.noise**2)
    return (middle - half).clip(0), middle + half


def effect_of(distance: np.ndarray, estimates: Estimates) -> np.ndarray:
    """δ / (δ + 2 length). While it is small, that is one minus the cosine of the old and the new mean context."""
    distance = distance.clip(0)
    return np.where(estimates.change.testable, distance / (distance + 2 * _length(estimates)), np.nan)


def judge(estimates: Estimates, lexical: np.ndarray, reference: Reference) -> Judgement:
    """Judge any words against `reference`, which is `Reference.of` all the words of their study.

    `lexical` runs from 1 for a content word down toward 0 for a function word.
    """
    change, scores = estimates.change, score(estimates, lexical, reference.drift)
    p = np.where(estimates.tested, reference.test_null.p_values(estimates.test), np.nan)
    q = reference.test_null.q_values(p)
    ranking_p = reference.null.p_values(change)
    low, high = distance_interval(change)
    # The best of several breaks is rarely near zero, so zero is ruled out by the test, which allows for that search.
    low = np.where(ranking_p <= 1 - CONFIDENCE, low, 0)

    significant = q <= LEVEL
    moved = significant | (estimates.tested & (reference.null.q_values(ranking_p) <= LEVEL))
    strong = change.z * _broadening(estimates) >= LEAST_STRENGTH
    unusual = scores >= TIMES_THE_DRIFT * reference.usual(estimates)
    # An unrelated sense would move the mean by its share times the difference of two orthogonal means.
    visible = VISIBLE_SHARE**2 * (estimates.length.clip(0) + reference.drift.length)
    small = estimates.tested & (high <= visible)
    verdict = np.select(
        [significant & strong & unusual, significant, small & ~unusual],
        ["changed", "drifting", "stable"],
        "too-little-data",
    )
    open_question = verdict != "stable"
    dated = open_question & (moved | (ranking_p <= LEVEL))
    # The effect is that at the change's own date. The lower end stays, since that date is only an estimate.
    shown = np.where(dated, estimates.timing.shown, 1) ** 2
    distances = change.distance / shown, low, high / shown
    effect, effect_low, effect_high = (effect_of(distance, estimates) for distance in distances)
    return Judgement(scores, p, q, verdict, effect, effect_low, effect_high, open_question & moved, dated)
