"""The languages of a systematic sample of a corpus, which give its main language and that language's common words."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from driftgraph.ingest.identification.identifier import SURE, WINDOW, group_of, identify, is_believable
from driftgraph.ingest.identification.spellings import Spellings
from driftgraph.ingest.raw_tokens import RawTokens

_SAMPLED = 1500  # windows; a language's share then has a standard error of at most 1.3 points
_ALIKE = 0.75  # text with this much of a language's usual share of common words is that language, or its sister
DISTINCTIVE = 3  # a word tells two languages apart if one uses it this many times as often


class Survey:
    """`windows` are runs of words, each with its `language`, its `probability` and the `weight` of text it stands for.

    Documents are taken in order of date and content, so the order and the format of the input do not matter.
    """

    def __init__(self, raw: RawTokens) -> None:
        self.raw, self.spellings = raw, Spellings(raw)
        digests, self.words = raw.digests(self.spellings.hashes())
        self.order = np.lexsort((digests, raw.documents["end"], raw.documents["start"]))
        sampled = list(self._sample())
        self.windows = [window for window, _ in sampled]
        self.weight = np.array([weight for _, weight in sampled])
        answers = [identify(self.spellings.texts[window]) for window in self.windows]
        self.language = np.array([language for language, _ in answers], object)
        self.probability = np.array([probability for _, probability in answers])

    def _sample(self) -> Iterator[tuple[np.ndarray, int]]:
        bounds = np.r_[0, np.cumsum(self.words[self.order])]
        count = min(_SAMPLED, bounds[-1])
        places = (2 * np.arange(count) + 1) * bounds[-1] // max(1, 2 * count)
        ranks = np.searchsorted(bounds, places, side="right") - 1
        numbers, extents = self.raw.column("numbers"), self.raw.documents[["first", "size"]].to_numpy()
        for rank in np.unique(ranks):
            first, size = extents[self.order[rank]]
            words = self.spellings.words(numbers[first : first + size])
            for window, hits in Counter(((places[ranks == rank] - bounds[rank]) // WINDOW).tolist()).items():
                yield words[window * WINDOW : (window + 1) * WINDOW].copy(), hits

    def _among(self, languages: Collection[str]) -> np.ndarray:
        return np.array([language in languages for language in self.language], bool)

    def _joined(self, chosen: np.ndarray) -> np.ndarray:
        return np.concatenate([np.zeros(0, np.int32), *(self.windows[at] for at in np.flatnonzero(chosen))])

    def _counts(self, chosen: np.ndarray) -> np.ndarray:
        return np.bincount(self._joined(chosen), minlength=len(self.spellings.texts))

    def share(self, languages: Collection[str]) -> float:
        return float(self.weight[self._among(languages)].sum() / max(1, self.weight.sum()))

    def is_believable(self, language: str) -> bool:
        return is_believable(language, self.spellings.texts[self._joined(self._among(group_of(language)))])

    @cached_property
    def main_language(self) -> str | None:
        found = sorted(set(self.language))
        commonest = max(found, key=lambda each: (self.share(group_of(each)), self.share([each])), default=None)
        return commonest if commonest and self.is_believable(commonest) else None

    def _alike(self, languages: Collection[str]) -> np.ndarray:
        """Whether each window has about as many common words of these languages as their own windows do."""
        counts = self._counts(self._among(languages))
        usual = counts[counts > 2].sum() / max(1, counts.sum())  # a window's own use of a word does not count
        return np.array([np.mean(counts[window] > 1) >= _ALIKE * usual for window in self.windows])

    def is_sister(self, language: str, main: str) -> bool:
        """Whether what the library takes for `language` is mostly ordinary text of the main language."""
        alike = self._alike(group_of(main))[self._among([language])]
        return language in group_of(main) or 2 * alike.sum() > len(alike)

    def common_words(self, languages: Collection[str]) -> tuple[np.ndarray, float]:
        """Whether each word is common in these languages and not in the sample's others, and the share that they have.

        Latin has "in" too, so in a corpus with Latin that word is no sign of English.
        """
        own = self._among(languages)
        counts, foreign = self._counts(own), ~own & ~self._alike(languages) & (self.probability >= SURE)
        is_common = (counts > 1) & ~self.spellings.is_letter
        for other in filter(self.is_believable, set(self.language[foreign])):
            theirs = self._counts(foreign & self._among([other]))
            is_common &= (theirs <= 2) | (DISTINCTIVE * theirs / theirs.sum() < counts / counts.sum())
        return is_common, counts[is_common & (counts > 2)].sum() / counts.sum()
