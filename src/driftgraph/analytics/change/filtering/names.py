"""Uses of a word as a name: Senator Cash. Capitals show them, as far as the spelling of the texts lets them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from driftgraph.analytics.change.filtering.titles import titles
from driftgraph.analytics.change.filtering.use_batch import UseBatch
from driftgraph.analytics.stats.grouped import total_in
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.surface import Case, Mark

_STRETCHES, _SAMPLE_A_STRETCH = 24, 1000
_NOUN_CAPITALS = 0.1  # of the words in a sentence are lone capitals: 0.02 to 0.04 in English, 0.16 to 0.2 in German
_LEAST_CAPITALS = 0.005  # with fewer, the text was lower-cased, or its script has none
_SAMPLED_PAIRS = 1_000_000
_BARE = 0.3  # a German noun follows an article or adjective in well over this share of its uses, a name in less
_NEARBY, _BURST, _RECURRING = 1000, 10, 0.4  # so many of a name's uses have, within so many words, a burst of others
_BORROWED_USES = 2  # the weight of a word's casing in other documents, beside its uses in one


def _stretch(corpus: Corpus, uses: UseBatch) -> np.ndarray:
    return uses.places * _STRETCHES // len(corpus.tokens)


@dataclass(frozen=True)
class CasingProfile:
    """What a capital means in each stretch of a corpus. Spelling can change with the date, as Danish did in 1948."""

    marks_nouns: np.ndarray
    are_missing: np.ndarray
    marks_nothing: np.ndarray
    is_title: np.ndarray  # [word id, and END]. It is needed, and found, only if some stretch has no telling capitals

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        places = np.linspace(0, len(corpus.tokens) - 1, _STRETCHES * _SAMPLE_A_STRETCH).astype(np.int64)
        sample = UseBatch.read(corpus, [places[corpus.tokens[places] >= 0]])
        inside, stretch = ~sample.opens(0), _stretch(corpus, sample)

        def share(flags: np.ndarray) -> np.ndarray:
            count, total = (np.bincount(stretch, each, _STRETCHES) for each in (flags & inside, inside))
            # One long document can fill a stretch of a small corpus, so the whole has a say.
            return (count + count.mean() / 2) / (total + total.mean() / 2).clip(1)

        lone = (sample.case(0) == Case.CAPITALIZED) & (sample.case(-1) == Case.LOWER) & (sample.case(1) == Case.LOWER)
        capitals = share(sample.case(0) != Case.LOWER)
        marks_nothing = capitals >= 0.5
        missing = marks_nothing | (capitals < _LEAST_CAPITALS)
        is_title = titles(corpus) if missing.any() else np.zeros(len(corpus.words) + 1, bool)
        return cls(share(lone) >= _NOUN_CAPITALS, missing, marks_nothing, is_title)


class Capitals:
    """What the capitals of given uses tell."""

    def __init__(self, corpus: Corpus, casing: CasingProfile) -> None:
        self._corpus, self.casing = corpus, casing

    def mark_nouns(self, uses: UseBatch) -> np.ndarray:
        return self.casing.marks_nouns[_stretch(self._corpus, uses)]

    def mark_nothing(self, uses: UseBatch) -> np.ndarray:
        """Whether the texts around each use are all in capitals, as telegrams and inscriptions are."""
        return self.casing.marks_nothing[_stretch(self._corpus, uses)]

    def are_missing(self, uses: UseBatch) -> np.ndarray:
        return self.casing.are_missing[_stretch(self._corpus, uses)]

    def recurs(self, uses: UseBatch) -> np.ndarray:
        """Whether the word comes again near each use, far more often than by chance. A person's name does."""
        corpus, words = self._corpus, uses.neighbor(0)
        others, order = np.zeros(len(words), np.int64), np.argsort(words, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(words[order])) + 1):
            (places,) = corpus.places_of_each(words[rows[:1]])
            edges = (uses.places[rows, None] + [-_NEARBY, _NEARBY]).clip(0).astype(corpus.uses.dtype)
            others[rows] = np.diff(np.searchsorted(places, edges))[:, 0] - 1
        by_chance = np.diff(corpus.use_bounds)[words] * 2 * _NEARBY / len(corpus.tokens)
        return others >= np.maximum(_BURST * by_chance, 2)

    @cached_property
    def is_capitalized(self) -> np.ndarray:
        """For each word id, and for END: whether it nearly always has a capital, as "Graf" has and "Ihrem" has not."""
        return np.append(self._corpus.words["capitalized"] > 0.9, False)

    @cached_property
    def announces_noun(self) -> np.ndarray:
        """For each word id, and for END: whether it is a small word that a capitalized one mostly follows."""
        tokens, capitalized = self._corpus.tokens, np.append(self._corpus.words["capitalized"], 0)
        places = np.arange(0, len(tokens) - 1, len(tokens) // _SAMPLED_PAIRS + 1)
        first = tokens[places] % len(capitalized)
        followed, count = (np.bincount(first, w, len(capitalized)) for w in (capitalized[tokens[places + 1]], None))
        # A word too rare to tell is given the benefit of the doubt: it is more often an adjective than not.
        return (2 * followed >= count) & (capitalized < 0.5)


def _share_nearby(uses: UseBatch, flags: np.ndarray, among: np.ndarray) -> np.ndarray:
    """For each use, the share of `flags` `among` the word's uses in its document, shrunk toward that in all."""
    overall = total_in(uses.owner, flags & among) / total_in(uses.owner, among).clip(1)
    count, total = total_in(uses.in_document, flags & among), total_in(uses.in_document, among)
    return (count + _BORROWED_USES * overall) / (total + _BORROWED_USES)


def is_name(uses: UseBatch, capitals: Capitals) -> np.ndarray:
    """Whether each use is written as a name. One that opens a sentence goes with the others of its document."""
    capital, inside = (uses.case(0) != Case.LOWER) & ~capitals.mark_nothing(uses), ~uses.opens(0)
    named, nouns_too = capital, capitals.mark_nouns(uses)
    if nouns_too.any():
        announced = capitals.announces_noun[uses.neighbor(-1)] & uses.touches(-1)
        bare = _share_nearby(uses, announced, capital & inside) < _BARE
        recurs = _share_nearby(uses, capitals.recurs(uses), capital) >= _RECURRING
        titled = capitals.is_capitalized[uses.neighbor(-1)] & uses.touches(-1)
        named = capital & (~nouns_too | (bare & recurs) | titled)
    plainly = (uses.case(0) == Case.UPPER) & capital  # an acronym
    if (uncased := capitals.are_missing(uses)).any():
        plainly |= uncased & capitals.casing.is_title[uses.neighbor(-1)] & (uses.gap(-1) | Mark.STOP == Mark.STOP)
    return plainly | np.where(inside, named, capital & (_share_nearby(uses, named, inside) >= 0.5))
