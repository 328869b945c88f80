"""How much of each side's uses is a lookalike, with a typical use to show for it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.analytics.change.filtering.use_batch import UseBatch
from driftgraph.analytics.change.filtering.use_filter import FilteredUses, Reason
from driftgraph.analytics.stats.grouped import group_of, total_in
from driftgraph.analytics.stats.table import Table

_BORROWED_USES = 10  # clean ones, added to those of a side so that two garbled uses of three prove nothing


@dataclass
class Tally(Table):
    """A row for each word. Side 0 is the earlier, or the first group.

    Only the phrase whose share differs most between the sides counts as Reason.PHRASE.
    """

    read: np.ndarray  # [word, side]: the uses looked at
    whole: np.ndarray  # [word, side]: whether those are all
    share: np.ndarray  # [word, side, Reason]
    example: np.ndarray  # [word, side, Reason]: the place of a typical use, or -1
    offset: np.ndarray  # of the phrase's collocate from the word
    ocr_noise: np.ndarray  # [word, side]: of the uses that are no name or formula, the share broken, garbled or foreign

    @classmethod
    def blank(cls, words: int) -> Self:
        sides, cells = np.zeros((words, 2)), (words, 2, len(Reason))
        offset = np.zeros(words, int)
        return cls(sides.astype(int), sides > 0, np.zeros(cells), np.full(cells, -1), offset, sides)

    @property
    def gain(self) -> np.ndarray:
        """[word, Reason]: by how much its share differs between the sides."""
        return np.abs(self.share[:, 1] - self.share[:, 0])

    @property
    def set_aside(self) -> np.ndarray:
        """[word, side]"""
        return self.share[:, :, Reason.NAME :].sum(axis=2)


def _best_in(group: np.ndarray, merit: np.ndarray, groups: int) -> np.ndarray:
    """For each group, its first item of highest merit, or -1."""
    highest, best = np.full(groups, -np.inf), np.full(groups, -1)
    np.maximum.at(highest, group, merit)
    winners = np.flatnonzero(merit == highest[group])[::-1]
    best[group[winners]] = winners
    return best


def tally_lookalikes(
    uses: UseBatch, filtered: FilteredUses, side: np.ndarray, stands_for: np.ndarray, foreign: np.ndarray, words: int
) -> Tally:
    """The arrays have a row for each of `uses`. `foreign` is 0 or 1, and NaN for a use that was not tested."""
    half = 2 * uses.owner + side
    part = stands_for / total_in(half, stands_for)
    reason, offset = filtered.reason.astype(np.int64), np.zeros(words, np.int64)

    phrased = np.flatnonzero(reason == Reason.PHRASE)
    phrase = group_of(uses.owner[phrased], filtered.partner[phrased], filtered.offset[phrased] + 2)
    gain = np.abs(total_in(phrase, (part * (2 * side - 1))[phrased]))
    chosen = _best_in(uses.owner[phrased], gain, words)
    offset[chosen >= 0] = filtered.offset[phrased[chosen[chosen >= 0]]]
    reason[phrased[phrase != phrase[chosen[uses.owner[phrased]]]]] = Reason.NONE

    shape, cell = (words, 2, len(Reason)), half * len(Reason) + reason
    marked = np.flatnonzero(reason != Reason.NONE)
    typical = sum(total_in(group_of(cell[marked], uses.neighbor(step)[marked])) for step in (-1, 1))
    example = np.append(uses.places[marked], -1)[_best_in(cell[marked], np.asarray(typical), int(np.prod(shape)))]

    def by_side(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(half, values, 2 * words).reshape(words, 2)

    plain = ~np.isnan(foreign) & ~np.isin(reason, (Reason.NAME, Reason.FORMULA, Reason.EXCLUDED))
    ocr_noise = plain & ((reason == Reason.MISREADING) | (foreign == 1))
    return Tally(
        read=by_side(None),
        whole=by_side(stands_for) == by_side(None),
        share=np.bincount(cell, part, int(np.prod(shape))).reshape(shape),
        example=example.reshape(shape),
        offset=offset,
        ocr_noise=by_side(ocr_noise) / (by_side(plain) + _BORROWED_USES),
    )
