"""What the dates say of some of a word's uses: whether they rise or fall, and whether they were born or died."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, xlogy

LEAST_DOCUMENTS = 6
_CONFIDENCE = 0.999  # one-sided; a word is looked at in several ways, and a study has many words
_TREND = 0.75  # the earlier rate is surely under this part of the later
# A sense is all but absent from a span where it has at most this part of its rate elsewhere, and...
_STRAY_RATE = 0.15
_STRAY_USES, _STRAY_SHARE = 19, 0.1  # ...so few uses that they are within both of these.
# Before a birth, more are put down to mistakes if those with this chance of the sense are within this share.
_SURE, _UNBORN_SHARE = 0.9, 0.02


@dataclass(frozen=True)
class Life:
    """`born` is the first period of a sense, and `died` the first without it. `trend` is "rises" or "falls"."""

    born: int | None = None
    died: int | None = None
    trend: str | None = None


@dataclass(frozen=True)
class Dated:
    """Uses with their periods and documents."""

    period: np.ndarray
    document: np.ndarray

    def backwards(self) -> "Dated":
        return Dated(self.period.max() - self.period, self.document)

    def _votes(self) -> np.ndarray:
        """A document has one vote, shared among its uses."""
        return 1 / np.bincount(self.document)[self.document]

    def likeliest_step(self, inside: np.ndarray) -> int:
        """The period from which the rate of uses `inside` is likeliest to have been higher; 0 if there is none."""
        votes = self._votes()
        hits, uses = np.bincount(self.period, votes * inside).cumsum(), np.bincount(self.period, votes).cumsum()
        early, late = (hits[:-1], uses[:-1].clip(1e-9)), (hits[-1] - hits[:-1], (uses[-1] - uses[:-1]).clip(1e-9))
        fits = sum(xlogy(k, k / n) + xlogy((n - k).clip(0), (1 - k / n).clip(1e-12)) for k, n in (early, late))
        rises = (early[0] / early[1] < late[0] / late[1]) & (uses[:-1] > 0)
        return int(np.argmax(np.where(rises, fits, -np.inf))) + 1 if rises.any() else 0

    def rise_bound(self, inside: np.ndarray, onset: int) -> float:
        """An upper bound on (the rate of uses `inside` before `onset`) / (their rate from then on).

        Given the number of hits, the early ones are binomial with odds ratio × early votes / late votes.
        """
        votes, later = self._votes(), self.period >= onset
        documents = [np.count_nonzero(np.bincount(self.document[side])) for side in (~later, inside & later)]
        if min(documents) < LEAST_DOCUMENTS:
            return np.inf
        early, late = votes @ (inside & ~later), votes @ (inside & later)
        part = betaincinv(early + 1, late, _CONFIDENCE)  # Clopper and Pearson's bound
        return float(part / max(1 - part, 1e-12) * (votes @ later) / (votes @ ~later))

    def rises(self, inside: np.ndarray) -> bool:
        return self.rise_bound(inside, self.likeliest_step(inside)) < _TREND

    def _is_absent_before(self, onset: int, inside: np.ndarray, sure: np.ndarray | None) -> bool:
        early, late = self.period < onset, self.period >= onset
        if inside[early].mean() > _STRAY_SHARE:
            return False
        if inside[early].sum() <= _STRAY_USES and inside[early].mean() <= _STRAY_RATE * inside[late].mean():
            return True
        return sure is not None and sure[early].mean() <= min(_UNBORN_SHARE, _STRAY_RATE * sure[late].mean())

    def birth(self, inside: np.ndarray, sure: np.ndarray | None) -> int | None:
        """The period before which the uses `inside` are all but absent: the likeliest step, or a clear step before it.

        Doubtful uses are excused if the `sure` ones are given.
        """
        onset = self.likeliest_step(inside)
        if self.rise_bound(inside, onset) >= _TREND:
            return None
        if self._is_absent_before(onset, inside, sure):
            return onset
        early = self.period < onset
        return Dated(self.period[early], self.document[early]).birth(
            inside[early], None if sure is None else sure[early]
        )


def life(probabilities: np.ndarray, sense: int, period: np.ndarray, document: np.ndarray) -> Life:
    """The life of one sense, from `probabilities` [use, sense]."""
    inside = probabilities.argmax(axis=1) == sense
    forwards = Dated(period, np.unique(document, return_inverse=True)[1])
    backwards = forwards.backwards()
    rises, falls = forwards.rises(inside), backwards.rises(inside)
    end = backwards.birth(inside, None)  # a reader who is told that it is gone must not find dozens of uses
    return Life(
        forwards.birth(inside, probabilities[:, sense] > _SURE),
        None if end is None else int(period.max()) + 1 - end,
        None if rises == falls else "rises" if rises else "falls",
    )
