"""Reading the uses of words whose contexts moved: sifting them, and measuring what is left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from driftgraph.analytics.change.drawing import Drawn, draw, even_rates, side_rates
from driftgraph.analytics.change.estimation.estimates import Block, Estimates, Prepared, measure_block
from driftgraph.analytics.change.estimation.sampling import chance
from driftgraph.analytics.change.estimation.vector_rows import Table
from driftgraph.analytics.change.filtering.use_batch import Uses, total_in
from driftgraph.analytics.change.filtering.use_filter import Reason, Sieve, Sifted
from driftgraph.analytics.change.kinds.constants import CANDIDATE_USES, ENOUGH_Z, GLANCED_USES
from driftgraph.analytics.change.kinds.foreign import Passages
from driftgraph.analytics.change.kinds.ocr_confusions import Twin, Twins
from driftgraph.analytics.change.kinds.rules import Signs
from driftgraph.analytics.change.kinds.tally import Tally, tally

_TESTED_PASSAGES = 80  # on each side of each word


@dataclass
class Reading(Table):
    """A row for each word."""

    signs: Signs  # in which no word `is_sense` yet
    cleaned: Estimates  # without the lookalikes, or as they were for a word that was only glanced at


def wanted_uses(estimates: Estimates) -> np.ndarray:
    """How many uses of each word to read. A change's ratio to its noise grows in proportion to them."""
    uses = estimates.counts.sum(axis=1)
    return np.minimum((uses * ENOUGH_Z / np.nan_to_num(estimates.change.z).clip(1)).clip(*CANDIDATE_USES), uses)


def _signs(tallied: Tally, rate: np.ndarray, twins: Sequence[Twin], retained: np.ndarray) -> Signs:
    return Signs(
        tally=tallied,
        rate=rate,
        twin=np.array([twin.word for twin in twins], int),
        twin_side=np.array([twin.side for twin in twins], int),
        twin_share=np.array([twin.share for twin in twins], float),
        twin_related=np.array([twin.related for twin in twins], bool),
        twin_fit=np.array([twin.fit for twin in twins], float),
        retained=retained,
        is_sense=np.zeros(len(twins), bool),
    )


def unread(estimates: Estimates) -> Reading:
    """For uses that are taken as they are."""
    ones = np.ones(len(estimates))
    return Reading(_signs(Tally.blank(len(ones)), np.ones((len(ones), 2)), [Twin()] * len(ones), ones), estimates)


class Reader:
    """Make one for a corpus and its units of evidence, and keep it."""

    def __init__(self, sieve: Sieve, prepared: Prepared) -> None:
        self.sieve, self.prepared = sieve, prepared
        self.passages, self.twins = Passages(prepared.tokens, prepared.space), Twins(sieve.corpus)

    def _draw(self, uses: Sequence[np.ndarray], estimates: Estimates, rates: np.ndarray) -> Drawn:
        return draw(uses, estimates.counts, rates, self.prepared.units, self.prepared.seed)

    def _rates(self, estimates: Estimates) -> np.ndarray:
        calendar = self.prepared.calendar
        before = np.bincount(calendar.period, calendar.text).cumsum()[estimates.change.split - 1]
        return np.column_stack([estimates.count_before / before, estimates.count_after / (1 - before).clip(1e-12)])

    def glance(self, uses: Sequence[np.ndarray], estimates: Estimates) -> Reading:
        """Sift a few uses on each side of each word's break."""
        drawn = self._draw(uses, estimates, side_rates(estimates.counts, estimates.change.split, GLANCED_USES))
        read = Uses.read(self.sieve.corpus, drawn.places)
        side = drawn.period >= estimates.change.split[read.owner]
        tallied = tally(read, self.sieve.judge(read, side), side, drawn.stands_for, np.zeros(len(side)), len(uses))
        signs = _signs(tallied, self._rates(estimates), [Twin()] * len(uses), np.full(len(uses), np.nan))
        return Reading(signs, estimates)

    def read(self, uses: Sequence[np.ndarray], estimates: Estimates) -> Reading:
        """Sift as many uses of each word as it takes, and measure them again with their weights."""
        drawn = self._draw(uses, estimates, even_rates(estimates.counts, wanted_uses(estimates)))
        read = Uses.read(self.sieve.corpus, drawn.places)
        side = drawn.period >= estimates.change.split[read.owner]
        sifted = self.sieve.judge(read, side)
        lists = sifted.split(drawn.places)

        block = Block(np.arange(len(uses)), drawn.places, [each.weight for each in lists])
        cleaned = measure_block(self.prepared, block).estimates
        # The expected drift and the verdict depend on how many such uses there are, not on how many were read.
        state = read.owner * estimates.counts.shape[1] + drawn.period
        counts = np.bincount(state, drawn.stands_for * sifted.kept, estimates.counts.size)
        counts = np.minimum(np.rint(counts).astype(np.int64).reshape(estimates.counts.shape), estimates.counts)
        retained = np.where(cleaned.change.testable, cleaned.change.distance, 0) / estimates.change.distance.clip(1e-9)

        foreign = np.full(len(side), np.nan)
        tested = chance(read.places, self.prepared.seed + 2) * total_in(2 * read.owner + side) < _TESTED_PASSAGES
        foreign[tested] = self.passages.is_foreign(read.places[tested])
        tallied = tally(read, sifted, side, drawn.stands_for, foreign, len(uses))
        later = np.split(side, np.cumsum([len(places) for places in drawn.places])[:-1])
        twins = [self._twin(*each) for each in zip(lists, later, strict=True)]
        signs = _signs(tallied, self._rates(estimates), twins, retained)
        return Reading(signs, replace(cleaned, counts=counts))

    def _twin(self, sifted: Sifted, later: np.ndarray) -> Twin:
        words = self.prepared.tokens[sifted.places]
        if not len(words) or (words != words[0]).any():  # a query for several words has no spelling
            return Twin()
        plain = (sifted.reason <= Reason.PHRASE) | (sifted.reason == Reason.MISREADING)
        return self.twins.best(int(words[0]), (sifted.places[plain & ~later], sifted.places[plain & later]))
