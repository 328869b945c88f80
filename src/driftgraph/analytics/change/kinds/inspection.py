"""Reading the uses of words whose contexts moved: filtering them, and measuring what is left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.estimates import Block, Estimates, PreparedPartition, estimate_block
from driftgraph.analytics.change.estimation.sampling import Drawn, draw, even_rates, hash_uniform, side_rates
from driftgraph.analytics.change.filtering.use_batch import UseBatch
from driftgraph.analytics.change.filtering.use_filter import FilteredUses, Reason, UseFilter
from driftgraph.analytics.change.kinds.constants import CANDIDATE_USES, ENOUGH_Z, SCREENED_USES
from driftgraph.analytics.change.kinds.content_words import content_weights
from driftgraph.analytics.change.kinds.foreign import Passages
from driftgraph.analytics.change.kinds.ocr_confusions import Confusion, OcrConfusions
from driftgraph.analytics.change.kinds.rules import Features
from driftgraph.analytics.change.kinds.tally import Tally, tally_lookalikes
from driftgraph.analytics.design.calendar import Calendar
from driftgraph.analytics.stats.grouped import total_in
from driftgraph.analytics.stats.table import Table

_TESTED_PASSAGES = 80  # on each side of each word


@dataclass
class Inspection(Table):
    """A row for each word."""

    features: Features  # in which no word `is_sense` yet
    cleaned: Estimates  # without the lookalikes, or as they were for a word that was only screened


def wanted_uses(estimates: Estimates) -> np.ndarray:
    """How many uses of each word to read. A change's ratio to its noise grows in proportion to them."""
    uses = estimates.counts.sum(axis=1)
    return np.minimum((uses * ENOUGH_Z / np.nan_to_num(estimates.change.z).clip(1)).clip(*CANDIDATE_USES), uses)


def _features(tallied: Tally, rate: np.ndarray, confusions: Sequence[Confusion], retained: np.ndarray) -> Features:
    return Features(
        tally=tallied,
        rate=rate,
        confusion=np.array([confusion.word for confusion in confusions], int),
        confusion_side=np.array([confusion.side for confusion in confusions], int),
        confusion_share=np.array([confusion.share for confusion in confusions], float),
        confusion_related=np.array([confusion.related for confusion in confusions], bool),
        confusion_fit=np.array([confusion.fit for confusion in confusions], float),
        retained=retained,
        is_sense=np.zeros(len(confusions), bool),
    )


def uninspected(estimates: Estimates) -> Inspection:
    """For uses that are taken as they are."""
    ones = np.ones(len(estimates))
    features = _features(Tally.blank(len(ones)), np.ones((len(ones), 2)), [Confusion()] * len(ones), ones)
    return Inspection(features, estimates)


def _rates(calendar: Calendar, estimates: Estimates) -> np.ndarray:
    before = np.bincount(calendar.period, calendar.text).cumsum()[estimates.change.split - 1]
    return estimates.counts_by_side / np.column_stack([before, 1 - before]).clip(1e-12)


class Inspector:
    """Make one for a corpus, and keep it. `lexical` has a weight for each word id of `vocabulary`."""

    def __init__(self, use_filter: UseFilter, space: ContextSpace, vocabulary: np.ndarray, lexical: np.ndarray) -> None:
        corpus, self.use_filter = use_filter.corpus, use_filter
        self.passages, self.confusions = Passages(corpus.tokens, space), OcrConfusions(corpus)
        self.content_weights = partial(content_weights, space, corpus.frequency, vocabulary, lexical)

    def is_misspelling(self, words: np.ndarray) -> np.ndarray:
        """Whether each word id is, in all its uses, a piece that a scanner left or a variant of a commoner word."""
        is_piece = self.passages.is_among_letters(words, self.use_filter.ocr_noise.is_letter)
        return is_piece | np.fromiter(map(self.confusions.is_variant, words.tolist()), bool)

    def _sample(
        self, prepared: PreparedPartition, uses: Sequence[np.ndarray], estimates: Estimates, rates: np.ndarray
    ) -> tuple[Drawn, UseBatch, np.ndarray]:
        """Uses drawn at these rates, and whether each comes after its word's change."""
        drawn = draw(uses, estimates.counts, rates, prepared.units, prepared.seed)
        read = UseBatch.read(self.use_filter.corpus, drawn.places)
        return drawn, read, prepared.bin_at(read.places) >= estimates.timing.changed_at[read.owner]

    def screen(self, prepared: PreparedPartition, uses: Sequence[np.ndarray], estimates: Estimates) -> Inspection:
        """Filter a few uses on each side of each word's break."""
        rates = side_rates(estimates.counts, estimates.change.split, SCREENED_USES)
        drawn, read, side = self._sample(prepared, uses, estimates, rates)
        filtered = self.use_filter.judge(read, side)
        tallied = tally_lookalikes(read, filtered, side, drawn.stands_for, np.zeros(len(side)), len(uses))
        unmeasured = np.full(len(uses), np.nan)
        features = _features(tallied, _rates(prepared.calendar, estimates), [Confusion()] * len(uses), unmeasured)
        return Inspection(features, estimates)

    def read(self, prepared: PreparedPartition, uses: Sequence[np.ndarray], estimates: Estimates) -> Inspection:
        """Filter as many uses of each word as it takes, and measure them again with their weights."""
        rates = even_rates(estimates.counts, wanted_uses(estimates))
        drawn, read, side = self._sample(prepared, uses, estimates, rates)
        filtered = self.use_filter.judge(read, side)
        lists = filtered.split(drawn.places)

        block = Block(np.arange(len(uses)), drawn.places, [each.weight for each in lists])
        cleaned = estimate_block(prepared, block).estimates
        # The expected drift and the verdict depend on how many such uses there are, not on how many were read.
        state = read.owner * estimates.counts.shape[1] + drawn.period
        counts = np.bincount(state, drawn.stands_for * filtered.kept, estimates.counts.size)
        counts = np.minimum(np.rint(counts).astype(np.int64).reshape(estimates.counts.shape), estimates.counts)
        retained = np.where(cleaned.change.testable, cleaned.change.distance, 0) / estimates.change.distance.clip(1e-9)

        foreign = np.full(len(side), np.nan)
        tested = hash_uniform(read.places, prepared.seed + 2) * total_in(2 * read.owner + side) < _TESTED_PASSAGES
        foreign[tested] = self.passages.is_foreign(read.places[tested])
        tallied = tally_lookalikes(read, filtered, side, drawn.stands_for, foreign, len(uses))
        later = np.split(side, np.cumsum([len(places) for places in drawn.places])[:-1])
        confusions = [self._confusion(*each) for each in zip(lists, later, strict=True)]
        features = _features(tallied, _rates(prepared.calendar, estimates), confusions, retained)
        return Inspection(features, replace(cleaned, counts=counts))

    def _confusion(self, filtered: FilteredUses, later: np.ndarray) -> Confusion:
        words = self.use_filter.corpus.tokens[filtered.places]
        if not len(words) or (words != words[0]).any():  # a query for several words has no spelling
            return Confusion()
        plain = (filtered.reason <= Reason.PHRASE) | (filtered.reason == Reason.MISREADING)
        return self.confusions.best(int(words[0]), (filtered.places[plain & ~later], filtered.places[plain & later]))
