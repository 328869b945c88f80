"""What kind of change moved a word's contexts."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.filtering.use_filter import Reason
from driftgraph.analytics.change.kinds.constants import (
    CONFUSION_FIT,
    FIXED,
    GARBLED,
    HINT_OF_GARBLE,
    HINTED_FIT,
    LEAST_GAIN,
    LOOSE_FIT,
    OUTGROWN,
    PLAIN_GAIN,
    REMNANT,
    RETAINED,
    SMALL_SHARE,
    SWAMPED,
)
from driftgraph.analytics.change.kinds.tally import Tally
from driftgraph.analytics.stats.table import Table

_KIND_OF_REASON = np.array(["topic", "phrase", "name", "formula", "misreading", "phrase"])
# Whatever a word gains thins out its phrases, so a phrase's share changes with any other's.
_PRECEDENCE = np.array([0, 1, 1.1, 1.1, 1, 1.1])


@dataclass
class Features(Table):
    """All that is known of each word."""

    tally: Tally
    rate: np.ndarray  # [word, side]: its uses over the size of that side's text
    confusion: np.ndarray  # the id of the commoner word that it may stand for, or END ...
    confusion_side: np.ndarray
    confusion_share: np.ndarray
    confusion_related: np.ndarray
    confusion_fit: np.ndarray  # ... and how well that fits, or 0
    retained: np.ndarray  # the share of its distance that is left without lookalikes. NaN if it was not measured again
    is_sense: np.ndarray  # what is left is beyond chance, and more than a topic does


def _is_outgrown(features: Features) -> np.ndarray:
    """Misreadings add to a word's uses. If it is far commoner on the clean side, something else happened to it."""
    garbled_side, every = features.tally.ocr_noise.argmax(axis=1), np.arange(len(features))
    return features.rate[every, 1 - garbled_side] >= OUTGROWN * features.rate[every, garbled_side]


def has_confusion(features: Features) -> np.ndarray:
    fit = features.confusion_fit
    is_garbled = np.ptp(features.tally.ocr_noise, axis=1) >= HINT_OF_GARBLE
    hinted = (fit >= HINTED_FIT) & is_garbled & ~_is_outgrown(features)
    fits = (fit >= CONFUSION_FIT) | ((fit >= LOOSE_FIT) & (features.confusion_share <= SMALL_SHARE))
    return (fits & ~features.confusion_related) | hinted


def _is_amid_noise(features: Features) -> np.ndarray:
    named = features.tally.share[:, :, [Reason.NAME, Reason.FORMULA]].sum(axis=2).min(axis=1) >= SWAMPED
    return (features.tally.ocr_noise.max(axis=1) >= GARBLED) & ~named


def is_misread(features: Features) -> np.ndarray:
    """Only some misreadings can be told use by use, so enough of them put all the word's change in doubt."""
    return has_confusion(features) | (_is_amid_noise(features) & ~_is_outgrown(features))


def is_void(features: Features) -> np.ndarray:
    """Whether lookalikes leave nothing of a word's uses to go by."""
    tally = features.tally
    fixed = tally.share[:, :, Reason.PHRASE].max(axis=1) >= FIXED
    return is_misread(features) | (tally.set_aside.max(axis=1) >= SWAMPED) | fixed


def has_plain_lookalike(features: Features) -> np.ndarray:
    return (features.tally.gain * _PRECEDENCE).max(axis=1) >= PLAIN_GAIN


def is_remnant(features: Features) -> np.ndarray:
    """Whether a lookalike took so much of the distance with it that the rest may be more of the same."""
    return (features.tally.gain[:, Reason.PHRASE :].max(axis=1) >= LEAST_GAIN) & (features.retained < REMNANT)


def main_reason(features: Features) -> np.ndarray:
    """The Reason that accounts for most of each word's change, or Reason.NONE."""
    tally = features.tally
    gain = tally.gain * _PRECEDENCE
    gained = gain.max(axis=1) >= LEAST_GAIN
    explains = has_plain_lookalike(features) | (gained & (features.retained < RETAINED))
    swamping = tally.share * (tally.read * (tally.set_aside >= SWAMPED))[:, :, None]
    commonest = Reason.NAME + swamping.sum(axis=1)[:, Reason.NAME :].argmax(axis=1)
    misread = is_misread(features) | (_is_amid_noise(features) & ~features.is_sense)
    return np.select(
        [misread, tally.set_aside.max(axis=1) >= SWAMPED, is_void(features), explains & ~features.is_sense],
        [Reason.MISREADING, commonest, np.where(gained, gain.argmax(axis=1), Reason.PHRASE), gain.argmax(axis=1)],
        Reason.NONE,
    )


def classify(features: Features) -> np.ndarray:
    """One of KINDS for each word. A word with a slogan and a new sense has the kind `sense`."""
    reason = main_reason(features)
    return np.where((reason == Reason.NONE) & features.is_sense, "sense", _KIND_OF_REASON[reason]).astype(object)
