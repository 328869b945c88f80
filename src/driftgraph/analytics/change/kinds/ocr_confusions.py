"""A word that stands for a much commoner one, spelled almost alike: "arid" for "and", "kan" for "kann".

Its neighbors on one side are then a mixture of its own and exactly that original's. A related form, such as "works"
beside "work", has neighbors that are only like the original's.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from unicodedata import east_asian_width

import numpy as np

from driftgraph.analytics.design.thinning import even_places, spread_out
from driftgraph.analytics.stats.grouped import group_of, run_starts, total_in
from driftgraph.analytics.stats.products import Pairs
from driftgraph.ingest.corpus import END, Corpus

_COMMONEST, _COMMONER, _MOST_ORIGINALS = 4000, 2, 6
_ORIGINAL_USES, _ANY_USES = 800, 1500
_OWN_USES, _VARIANT_FITS = 100, (0.7, 0.9)  # the second is for an original that may be a related form
_LEAST_USES, _LEAST_SHARE = 8, 0.1
_REACH, _SLOTS, _NEARNESS = 2, np.array([-2, -1, 1, 2]), np.array([0.7, 1, 1, 0.7])
_COMMON = 0.02  # a neighbor with this share of all tokens counts half


@dataclass(frozen=True)
class Confusion:
    word: int = END
    side: int = 0  # whose uses hold the misreadings
    share: float = 0.0  # of that side's uses
    related: bool = False  # one only has a letter more at its start or end, as an inflected form may
    fit: float = 0.0  # from 0 to about 1, where the original's neighbors are all that sets that side apart


def _holes(key: str) -> Iterator[tuple[tuple[str, str], int]]:
    """What is left on each side when none, one or two letters are cut out, and how many were."""
    if any(east_asian_width(letter) == "W" for letter in key):  # another syllable or ideograph makes another word
        return
    for size in range(3):
        for at in range(len(key) - size + 1):
            if len(key) > size:
                yield (key[:at], key[at + size :]), size


class OcrConfusions:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._keys = corpus, corpus.words["key"].array
        self._counts = corpus.words["count"].to_numpy()
        self._frequency = np.append(self._counts, len(corpus.tokens) - len(corpus.uses)) / len(corpus.tokens)
        sample = spread_out(corpus.uses, 2 * _ANY_USES).astype(np.int64)
        self._any, self._others = np.sort(sample[::2]), np.sort(sample[1::2])
        self._with_hole: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
        commonest = np.argsort(-self._counts, kind="stable")[:_COMMONEST]
        for word, key in zip(commonest.tolist(), self._keys.take(commonest).tolist(), strict=True):
            for rest, size in _holes(key):
                self._with_hole[rest].append((word, size))

    def spelled_like(self, word: int) -> list[int]:
        """Much commoner words that one slip turns into this one: a letter added, lost, changed, or read as two."""
        found = {
            other
            for rest, size in _holes(self._keys[word])
            for other, other_size in self._with_hole.get(rest, ())
            if max(size, other_size) == 1 or (size + other_size == 3 and len("".join(rest)) >= 2)
            if self._counts[other] >= _COMMONER * self._counts[word]
        }
        return sorted(found, key=lambda other: (-self._counts[other], other))[:_MOST_ORIGINALS]

    def _products(self, lists: list[np.ndarray]) -> np.ndarray:
        """The products of the lists' distributions of neighbors, from pairs of different documents."""
        places, owner = np.concatenate(lists), np.repeat(np.arange(len(lists)), [len(each) for each in lists])
        context = self._corpus.contexts(places, _REACH)[:, _SLOTS + _REACH]
        weight = (_NEARNESS / np.sqrt(self._frequency[context] + _COMMON)).ravel()
        feature = group_of((context * len(_SLOTS) + np.arange(len(_SLOTS)) + len(_SLOTS)).ravel())
        row, size = np.repeat(owner, len(_SLOTS)), int(feature.max()) + 1
        sums = np.bincount(row * size + feature, weight, len(lists) * size).reshape(len(lists), size)
        # What each document's uses contribute among themselves.
        document = np.cumsum(run_starts(owner, self._corpus.document_at(places)))
        in_document = total_in(group_of(np.repeat(document, len(_SLOTS)), feature), weight)
        same_document = Pairs.within_sets(
            np.bincount(row, weight * in_document), np.bincount(owner, total_in(document))
        )
        return np.nan_to_num(Pairs.among(sums, np.bincount(owner)).without(same_document).mean)

    def is_variant(self, word: int) -> bool:
        """Whether all of a word's uses are a commoner word's, as with "thc" for "the" or "favor" for "favour"."""
        own = even_places(self._corpus, np.array([word]), _OWN_USES)[0]
        confusion = self.best(word, (own, self._others), suspects=(0,))
        return confusion.fit >= _VARIANT_FITS[confusion.related]

    def best(self, word: int, sides: tuple[np.ndarray, np.ndarray], suspects: tuple[int, ...] = (0, 1)) -> Confusion:
        """The original that best accounts for what one of the sides `suspects` has and the other lacks.

        The fit is the partial correlation of that side's neighbors with the original's, given the other side's and
        those of words at large. The share is the original's coefficient in that regression. Places are sorted.
        """
        originals = self.spelled_like(word) if min(map(len, sides)) >= _LEAST_USES else []
        if not originals:
            return Confusion()
        samples = [even_places(self._corpus, np.array([other]), _ORIGINAL_USES)[0] for other in originals]
        products, found = self._products([*sides, self._any, *samples]), [Confusion()]
        for side in suspects:
            given = [1 - side, 2]
            partial = products - products[:, given] @ np.linalg.pinv(products[np.ix_(given, given)]) @ products[given]
            for row, other in enumerate(originals, 3):
                if min(partial[side, side], partial[row, row]) > 0:
                    share = partial[side, row] / partial[row, row]
                    fit = partial[side, row] / np.sqrt(partial[side, side] * partial[row, row])
                    short, long = sorted((self._keys[word], self._keys[other]), key=len)
                    related = long.startswith(short) or long.endswith(short)
                    found += [Confusion(other, side, min(share, 1), related, fit)] if share >= _LEAST_SHARE else []
        return max(found, key=lambda confusion: confusion.fit)
