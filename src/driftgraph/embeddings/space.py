"""What is trained on, with which settings, and what comes out."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from driftgraph.parallel import slices

GENSIM_ALPHA = 0.025


@dataclass(frozen=True)
class Recipe:
    """word2vec's settings. The defaults are gensim's, except for the model and the first learning rate."""

    model: str = "skipgram"
    trainer: str = "numba"
    dimensions: int = 100
    window: int = 5
    negatives: int = 5
    epochs: int = 5
    sample: float = 1e-3
    min_count: int = 5
    alpha: float = 0.04
    final_alpha: float = 0.0001
    lanes: int = 1


@dataclass
class Sentences:
    """The runs `tokens[firsts[i]:firsts[i] + sizes[i]]`, in which -1 closes each sentence."""

    tokens: np.ndarray
    firsts: np.ndarray
    sizes: np.ndarray
    vocabulary_size: int

    def _runs(self) -> list[slice]:
        """The runs, joined where they touch and then cut to a size that is cheap to copy."""
        ends = self.firsts + self.sizes
        apart = self.firsts[1:] != ends[:-1]
        joined = zip(self.firsts[np.r_[True, apart]].tolist(), ends[np.r_[apart, True]].tolist(), strict=True)
        return [slice(a + part.start, a + part.stop) for a, b in joined for part in slices(b - a, 1 << 22)]

    @cached_property
    def counts(self) -> np.ndarray:
        counts = np.zeros(self.vocabulary_size + 1, np.int64)
        for run in self._runs():
            np.add.at(counts, self.tokens[run], 1)
        return counts[:-1]

    def spans(self) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence's first place, and its length with the closing -1."""
        ends = np.concatenate([np.flatnonzero(self.tokens[run] < 0) + run.start for run in self._runs()])
        run_firsts = self.firsts[np.searchsorted(self.firsts, ends, side="right") - 1]
        starts = np.maximum(np.r_[0, ends[:-1] + 1], run_firsts)
        return starts, ends + 1 - starts


@dataclass
class Space:
    """Vectors for the word ids in `words`. `outputs` are word2vec's context weights, kept for fine-tuning."""

    words: np.ndarray
    counts: np.ndarray
    vectors: np.ndarray
    outputs: np.ndarray | None = None

    def rows_of(self, words: np.ndarray) -> np.ndarray:
        """The row of each word id, or -1."""
        lookup = np.full(max(self.words.max(initial=0), words.max(initial=0)) + 2, -1, np.int32)
        lookup[self.words] = np.arange(len(self.words))
        return lookup[words]

    def save(self, folder: Path) -> None:
        for name, values in vars(self).items():
            if values is not None:
                np.save(folder / f"{name}.npy", values)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**{file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in folder.glob("*.npy")})
