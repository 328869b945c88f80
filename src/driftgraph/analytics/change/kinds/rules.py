"""What kind of change moved a word's contexts."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.vector_rows import Table
from driftgraph.analytics.change.filtering.use_filter import Reason
from driftgraph.analytics.change.kinds.constants import (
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
    TWIN_FIT,
)
from driftgraph.analytics.change.kinds.tally import Tally

_KIND_OF_REASON = np.array(["topic", "phrase", "name", "formula", "misreading", "phrase"])
# Whatever a word gains thins out its phrases, so a phrase's share changes with any other's.
_PRECEDENCE = np.array([0, 1, 1.1, 1.1, 1, 1.1])


@dataclass
class Signs(Table):
    """All that is known of each word."""

    tally: Tally
    rate: np.ndarray  # [word, side]: its uses over the size of that side's text
    twin: np.ndarray  # the id of the commoner word that it may stand for, or END ...
    twin_side: np.ndarray
    twin_share: np.ndarray
    twin_related: np.ndarray
    twin_fit: np.ndarray  # ... and how well that fits, or 0
    retained: np.ndarray  # the share of its distance that is left without lookalikes. NaN if it was not measured again
    is_sense: np.ndarray  # what is left is beyond chance, and more than a topic does


def _is_outgrown(signs: Signs) -> np.ndarray:
    """Misreadings add to a word's uses. If it is far commoner on the clean side, something else happened to it."""
    garbled_side, every = signs.tally.debris.argmax(axis=1), np.arange(len(signs))
    return signs.rate[every, 1 - garbled_side] >= OUTGROWN * signs.rate[every, garbled_side]


def has_twin(signs: Signs) -> np.ndarray:
    fit = signs.twin_fit
    hinted = (fit >= HINTED_FIT) & (np.ptp(signs.tally.debris, axis=1) >= HINT_OF_GARBLE) & ~_is_outgrown(signs)
    fits = (fit >= TWIN_FIT) | ((fit >= LOOSE_FIT) & (signs.twin_share <= SMALL_SHARE))
    return (fits & ~signs.twin_related) | hinted


def _is_amid_debris(signs: Signs) -> np.ndarray:
    named = signs.tally.share[:, :, [Reason.NAME, Reason.FORMULA]].sum(axis=2).min(axis=1) >= SWAMPED
    return (signs.tally.debris.max(axis=1) >= GARBLED) & ~named


def is_misread(signs: Signs) -> np.ndarray:
    """Only some misreadings can be told use by use, so enough of them put all the word's change in doubt."""
    return has_twin(signs) | (_is_amid_debris(signs) & ~_is_outgrown(signs))


def is_void(signs: Signs) -> np.ndarray:
    """Whether lookalikes leave nothing of a word's uses to go by."""
    tally = signs.tally
    fixed = tally.share[:, :, Reason.PHRASE].max(axis=1) >= FIXED
    return is_misread(signs) | (tally.set_aside.max(axis=1) >= SWAMPED) | fixed


def has_plain_lookalike(signs: Signs) -> np.ndarray:
    return (signs.tally.gain * _PRECEDENCE).max(axis=1) >= PLAIN_GAIN


def is_remnant(signs: Signs) -> np.ndarray:
    """Whether a lookalike took so much of the distance with it that the rest may be more of the same."""
    return (signs.tally.gain[:, Reason.PHRASE :].max(axis=1) >= LEAST_GAIN) & (signs.retained < REMNANT)


def main_reason(signs: Signs) -> np.ndarray:
    """The Reason that accounts for most of each word's change, or Reason.NONE."""
    tally = signs.tally
    gain = tally.gain * _PRECEDENCE
    gained = gain.max(axis=1) >= LEAST_GAIN
    explains = has_plain_lookalike(signs) | (gained & (signs.retained < RETAINED))
    swamping = tally.share * (tally.read * (tally.set_aside >= SWAMPED))[:, :, None]
    commonest = Reason.NAME + swamping.sum(axis=1)[:, Reason.NAME :].argmax(axis=1)
    misread = is_misread(signs) | (_is_amid_debris(signs) & ~signs.is_sense)
    return np.select(
        [misread, tally.set_aside.max(axis=1) >= SWAMPED, is_void(signs), explains & ~signs.is_sense],
        [Reason.MISREADING, commonest, np.where(gained, gain.argmax(axis=1), Reason.PHRASE), gain.argmax(axis=1)],
        Reason.NONE,
    )


def classify(signs: Signs) -> np.ndarray:
    """One of KINDS for each word. A word with a slogan and a new sense has the kind `sense`."""
    reason = main_reason(signs)
    return np.where((reason == Reason.NONE) & signs.is_sense, "sense", _KIND_OF_REASON[reason]).astype(object)
