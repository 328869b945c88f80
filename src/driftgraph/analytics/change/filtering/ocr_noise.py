"""Uses that scanning made: pieces of a broken word, and words in the midst of garbled text."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from driftgraph.analytics.change.filtering.phrases import INFORMATIVE
from driftgraph.analytics.change.filtering.use_batch import CONTEXT_REACH, UseBatch
from driftgraph.analytics.design.thinning import every_nth
from driftgraph.analytics.stats.grouped import group_of, total_in
from driftgraph.ingest.corpus import END, Corpus

_RARE = 2
_SAMPLED = 200_000
_BY_CHANCE = 0.02  # of the uses in clean text may be taken for garbled
_LEAST_WHOLE, _MOSTLY_WHOLE = 5, 10


class OcrNoise:
    """What a corpus's vocabulary says about its scanning."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._counts = corpus.words["count"].to_numpy()
        self._common = INFORMATIVE * len(corpus.uses)
        self._keys = pa.chunked_array(pa.array(corpus.words["key"])).combine_chunks()

    @cached_property
    def is_letter(self) -> np.ndarray:
        """For each word id, and for END: whether it is a lone letter of an alphabet, and no common word."""
        letter = pc.and_(pc.equal(pc.utf8_length(self._keys), 1), pc.utf8_is_lower(self._keys))
        return np.append(letter.to_numpy(zero_copy_only=False) & (self._counts < self._common), False)

    @cached_property
    def is_stray(self) -> np.ndarray:
        """The same: whether it is such a letter, or all but unique."""
        return self.is_letter | np.append(self._counts <= _RARE, False)

    @cached_property
    def _too_many(self) -> int:
        """So many stray words around a use are unlikely by chance. A small or highly inflected corpus has more."""
        tokens = self._corpus.tokens
        rate = self.is_stray[every_nth(tokens, _SAMPLED)].mean()
        probabilities = np.polynomial.polynomial.polypow([1 - rate, rate], 2 * CONTEXT_REACH)  # binomial
        return max(2, int(np.searchsorted(np.cumsum(probabilities), 1 - _BY_CHANCE)) + 1)

    def is_garbled(self, uses: UseBatch) -> np.ndarray:
        return self.is_stray[uses.context].sum(axis=1) - self.is_stray[uses.neighbor(0)] >= self._too_many

    def wholes(self, uses: UseBatch) -> np.ndarray:
        """[use, side]: the word that a use spells together with its left or right neighbor, or END."""
        wholes = np.flatnonzero(self._counts >= _LEAST_WHOLE)
        own, size = uses.neighbor(0).astype(np.int64), len(self._counts)
        pairs = np.stack([uses.neighbor(-1) * np.int64(size) + own, own * size + uses.neighbor(1)])
        adjacent = np.stack([uses.neighbor(-1), uses.neighbor(1)]) >= 0
        distinct, which = np.unique(pairs[adjacent], return_inverse=True)
        parts = (self._keys.take(part) for part in np.divmod(distinct, size))
        joined = pc.binary_join_element_wise(*parts, pa.scalar("", self._keys.type))
        found = pc.index_in(joined, self._keys.take(wholes)).fill_null(-1).to_numpy()
        whole = np.full(pairs.shape, END)
        whole[adjacent] = np.append(wholes, END)[found][which]
        return whole.T

    def broken_from(self, uses: UseBatch, wholes: np.ndarray) -> np.ndarray:
        """The word that each use is a piece of, as "com" is in "com mittee", or END. It is far more often whole."""
        sampled = (total_in(uses.owner) / self._counts[uses.neighbor(0)]).clip(max=1)
        # The use itself is left out of the count, or one use in a sample would stand for hundreds.
        apart = np.column_stack([1 + (total_in(group_of(uses.owner, whole)) - 1) / sampled for whole in wholes.T])
        # Beside a very common word, a real one spells a third by chance: "of ice".
        uncommon = self._counts[np.column_stack([uses.neighbor(-1), uses.neighbor(1)])] < self._common
        return np.where(uncommon & (self._counts[wholes] >= _MOSTLY_WHOLE * apart), wholes, END).max(axis=1)
