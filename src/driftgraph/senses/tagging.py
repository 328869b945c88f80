"""From a few labelled uses of a word to the senses of all its uses."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.design.thinning import every_nth
from driftgraph.senses.calibration import Calibration, calibrate
from driftgraph.senses.classifier import Tagger
from driftgraph.senses.features import Block
from driftgraph.senses.shares import Shares, sampled_shares

_USES_A_DRAW = 150
_FIRST_LABELS, _GOLDEN = 12, (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Tagged:
    """`probabilities` is [use, sense]. `right` tells which labels are got right when they are left out."""

    probabilities: np.ndarray
    shares: Shares
    right: np.ndarray


def fit(blocks: list[Block], senses: np.ndarray, period: np.ndarray, periods: int) -> Tagger:
    """Near periods are alike, and those a third of the study apart hardly so."""
    ordinals = np.arange(periods)
    return Tagger(blocks, period, senses, np.exp(-3 * np.abs(ordinals[:, None] - ordinals) / max(periods - 1, 1)))


def _allowing_for_labels(
    shares: Shares, calibration: Calibration, scores: np.ndarray, period: np.ndarray, guessed: np.ndarray
) -> Shares:
    """Other labels would have moved the chances of the uses that are `guessed`."""
    low, high = shares.share.copy(), shares.share.copy()
    for at in np.unique(period[guessed]):
        own = scores[guessed & (period == at)]
        drawn = calibration.drawn_shares(every_nth(own, _USES_A_DRAW), at)
        moves = np.quantile(drawn[1:] - drawn[0], [0.025, 0.975], axis=0) * guessed[period == at].mean()
        low[at], high[at] = shares.share[at] + moves
    return shares.allowing_for(low, high)


def tag(
    tagger: Tagger, scores: np.ndarray, period: np.ndarray, document: np.ndarray, label_of: np.ndarray, seed: int
) -> Tagged:
    """From the uses' `scores`. A use whose `label_of` is not -1 is that one of the tagger's labels, and keeps it."""
    calibration = calibrate(tagger.held_out, tagger.senses, tagger.eras, tagger.likeness, seed)
    probabilities, known = calibration.probabilities(scores, period), label_of >= 0
    probabilities[known] = np.eye(tagger.count)[tagger.senses[label_of[known]]]
    shares = sampled_shares(probabilities, period, document, len(tagger.likeness))
    if tagger.count > 1:
        shares = _allowing_for_labels(shares, calibration, scores, period, ~known)
    else:  # n labels of one sense leave room for another, up to the exact binomial bound
        shares = shares.allowing_for(shares.share * 0.025 ** (1 / len(tagger.senses)), shares.share)
    return Tagged(probabilities, shares, tagger.held_out.argmax(axis=1) == tagger.senses)


def labelling_order(uses: int, certainty: np.ndarray | None, labels: int) -> np.ndarray:
    """The order in which to label uses that are sorted by date: the least certain first.

    A sense that has no label yet is overlooked and not doubted, so the first labels are spread over time.
    """
    if certainty is None or labels < _FIRST_LABELS:
        return np.argsort((np.arange(1, uses + 1) * _GOLDEN) % 1)
    return np.argsort(certainty, kind="stable")
