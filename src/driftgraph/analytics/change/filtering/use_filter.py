"""Which uses of a word say nothing about its meaning, and why. It never looks at their dates."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from driftgraph.analytics.change.filtering.foreign_phrases import ForeignPhrases
from driftgraph.analytics.change.filtering.formulae import is_formula
from driftgraph.analytics.change.filtering.names import Capitals, CasingProfile, is_name
from driftgraph.analytics.change.filtering.ocr_noise import OcrNoise
from driftgraph.analytics.change.filtering.phrases import collocations
from driftgraph.analytics.change.filtering.use_batch import UseBatch
from driftgraph.analytics.stats.table import Table
from driftgraph.ingest.corpus import END, Corpus

# The uses with one collocate weigh at most this share of a word's uses. If there are more, they are a phrase.
_PHRASE_SHARE = 0.03


class Reason(IntEnum):
    """Why a use is set aside. A use in a PHRASE is kept, but weighs less."""

    NONE = 0
    PHRASE = 1
    NAME = 2
    FORMULA = 3
    MISREADING = 4
    EXCLUDED = 5  # by the user


@dataclass
class FilteredUses(Table):
    """A row for each use."""

    places: np.ndarray
    reason: np.ndarray
    weight: np.ndarray  # 1 for a free use, less in a phrase, and 0 if set aside
    partner: np.ndarray  # a word id or END: a phrase's collocate, or the word that a fragment broke from
    offset: np.ndarray  # of a phrase's collocate from the use

    @property
    def kept(self) -> np.ndarray:
        return self.weight > 0

    def split(self, lists: Sequence[np.ndarray]) -> list[Self]:
        """Parts as long as the lists."""
        ends = np.cumsum([len(each) for each in lists])
        return [self[end - len(each) : end] for end, each in zip(ends, lists, strict=True)]


class UseFilter:
    """Make one for a corpus, and keep it: unless given the `casing`, it first learns how the corpus is spelled.

    `excluded` holds the places that the user wants left out, sorted.
    """

    def __init__(self, corpus: Corpus, excluded: np.ndarray | None = None, casing: CasingProfile | None = None) -> None:
        self.corpus = corpus
        self.excluded = np.empty(0, np.int64) if excluded is None else excluded
        self.capitals, self.ocr_noise = Capitals(corpus, casing or CasingProfile.of(corpus)), OcrNoise(corpus)
        self._foreign = ForeignPhrases(corpus)
        self._tagged_name = (corpus.words["word_class"] == "name").to_numpy()

    def filter(self, places: np.ndarray) -> FilteredUses:
        """Judge the uses of one word or query. A few hundred, spread over its documents, are enough."""
        return self.filter_each([places])[0]

    def filter_each(self, lists: Sequence[np.ndarray]) -> list[FilteredUses]:
        """`filter` for many words, much faster than one by one."""
        return self.judge(UseBatch.read(self.corpus, lists)).split(lists) if len(lists) else []

    def is_excluded(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.excluded, places, "right") > np.searchsorted(self.excluded, places)

    def judge(self, uses: UseBatch, side: np.ndarray | None = None) -> FilteredUses:
        """With the `side` (false or true) of each use, a phrase that fills either side weighs less on both."""
        wholes = self.ocr_noise.wholes(uses)
        whole = self.ocr_noise.broken_from(uses, wholes)
        tests = {
            Reason.EXCLUDED: self.is_excluded(uses.places),
            Reason.FORMULA: is_formula(uses, self.capitals),
            Reason.NAME: is_name(uses, self.capitals) | self._tagged_name[uses.neighbor(0)],
            Reason.MISREADING: (whole != END) | self.ocr_noise.is_garbled(uses) | self._foreign.is_foreign(uses),
        }
        reason = np.select(list(tests.values()), list(tests), Reason.NONE).astype(np.uint8)
        kept = reason == Reason.NONE
        sides = [kept] if side is None else [~side, side]
        found = collocations(uses, kept, sides, self.corpus.frequency, wholes != END)
        reason[found.share > _PHRASE_SHARE] = Reason.PHRASE
        weight = kept * _PHRASE_SHARE / found.share.clip(_PHRASE_SHARE)
        partner = np.select([reason == Reason.PHRASE, reason == Reason.MISREADING], [found.collocate, whole], END)
        return FilteredUses(uses.places, reason, weight, partner, found.offset * (reason == Reason.PHRASE))
