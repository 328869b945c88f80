"""What a classifier sees of a use: the paper's features, and the default ones."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from driftgraph.analytics.change.estimation.contexts import evened
from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.embeddings.space import Space
from driftgraph.senses.uses import REACH, UseWindows

Block: TypeAlias = np.ndarray | sparse.csr_array

_COMMON = 1e-3  # a word with this share of all tokens counts half in the wide context
_STEM = 5  # letters
_NEARNESS = np.abs(np.r_[-REACH:0, np.inf, 1 : REACH + 1]).astype(np.float32) ** -0.4
# Each block's share of the likeness of two uses.
_SHARES = {"topic": 0.33, "close": 0.16, "stems": 0.16, "form": 0.14, "next": 0.07, "second": 0.035, "same": 0.03}
_ENCODER_SHARE = 0.6


def window_vectors(uses: UseWindows, space: Space) -> np.ndarray:
    """Komiya et al.: the vectors of two words on each side, with zeros past the sentence and for unknown words."""
    ids = uses.in_sentence(2)
    rows = space.rows_of(ids)
    return np.where(rows[..., None] < 0, 0, space.vectors[rows]).reshape(len(uses), -1)


def _spread(columns: np.ndarray, weights: np.ndarray, width: int) -> sparse.csr_array:
    """Row i holds `weights[i]` at `columns[i]`."""
    bounds = np.arange(len(columns) + 1) * columns.shape[1]
    return sparse.csr_array((weights.astype(np.float32).ravel(), columns.ravel(), bounds), (len(columns), width))


@dataclass
class Lexicon:
    """For each word id, then for an unknown word and for END: its vector's row, its weight and its stem."""

    row: np.ndarray
    weight: np.ndarray
    stem: np.ndarray
    topical: np.ndarray
    plain: np.ndarray

    @classmethod
    def of(cls, pooled: Space, keys: pd.Series) -> Self:
        share = pooled.counts / pooled.counts.sum()
        vectors = unit_rows(pooled.vectors.astype(float))
        vectors, informative = unit_rows(vectors - share @ vectors), _COMMON / (_COMMON + share)
        topical, plain = (np.pad(evened(vectors, w, 96), ((1, 0), (0, 0))) for w in (share * informative, share))
        row = np.r_[pooled.rows_of(np.arange(len(keys))) + 1, 0, 0]
        weight = np.r_[1, informative][row] * (np.arange(len(row)) < len(keys))
        stem = np.r_[pd.factorize(keys.str[:_STEM])[0], 0, 0]
        return cls(row, weight.astype(np.float32), stem, topical.astype(np.float32), plain.astype(np.float32))

    def _weights(self, uses: UseWindows) -> np.ndarray:
        return self.weight[uses.around] * _NEARNESS

    def topic(self, uses: UseWindows) -> np.ndarray:
        return unit_rows(_spread(self.row[uses.around], self._weights(uses), len(self.topical)) @ self.topical)

    def adjacent(self, uses: UseWindows, distance: int) -> np.ndarray:
        """The vectors of the two words at this distance, and whether the sentence ends before each."""
        ids = uses.in_sentence(distance)[:, [0, -1]]
        return np.hstack([self.plain[self.row[ids]].reshape(len(ids), -1), ids < 0], dtype=np.float32)

    def blocks(self, uses: UseWindows, forms: pd.Index) -> list[Block]:
        """The default features. The dot products of the blocks add up to about 1 for a use with itself."""
        stems = _spread(self.stem[uses.around], self._weights(uses), len(self.stem))
        stems.sum_duplicates()
        stems.data /= np.repeat(np.sqrt(stems.power(2).sum(axis=1)).clip(1e-9), np.diff(stems.indptr))
        form, size = forms.get_indexer(uses.forms)[:, None], len(self.row)
        close, neighbors = uses.in_sentence(3), uses.in_sentence(1) % size + [0, size]
        blocks = {
            "topic": self.topic(uses),
            "close": unit_rows(_spread(self.row[close], self.weight[close], len(self.topical)) @ self.topical),
            "stems": stems,
            "form": _spread(form.clip(0), form >= 0, len(forms)),
            "next": self.adjacent(uses, 1),
            "second": self.adjacent(uses, 2),
            "same": _spread(neighbors, np.ones(neighbors.shape), 2 * size),
        }
        rest = 1 if uses.encoded is None else 1 - _ENCODER_SHARE
        scaled = [block * np.float32(np.sqrt(rest * _SHARES[name])) for name, block in blocks.items()]
        return scaled if uses.encoded is None else [*scaled, uses.encoded * np.float32(np.sqrt(_ENCODER_SHARE))]
