"""Encoding uses: choosing how a model runs, saying what that will cost, and keeping the vectors for the next time."""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from driftgraph.parallel import cores, slices, thread_map
from driftgraph.progress import note, task
from driftgraph.senses.encoding import torch_model
from driftgraph.senses.encoding.models import MARKS, TOKENIZER, lite_library, locate, unusable
from driftgraph.senses.encoding.passages import Cutter, OffsetCutter, Passage, marked_passages, passages

CACHE_BYTES = 1 << 30  # about 500,000 uses with the default model; the oldest go first
_RECIPE = 3  # raised when the same model may give other vectors
_HALF, _FULL = np.dtype("<f2"), np.dtype("<f4")
_PIECES_A_BATCH = {"onnx": 512, "cpu": 512, "cuda": 8192, "mps": 4096}
# Operations a second on one core: of a processor that has instructions for small numbers, and of one that has not.
_SPEEDS = {"onnx": (450e9, 120e9), "cpu": (250e9, 50e9)}
_SLOW_GPU = 1e12
_USUAL_PIECES = {False: 36, True: 50}  # in a passage, without marks and with them

# (ids [passage, piece], wanted [passage, piece of a word]) -> [passage, piece of a word, dimension]
Network = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _duration(seconds: float) -> str:
    return f"{max(round(seconds, -1), 10):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def _batches(waiting: Sequence[Passage], pieces: int) -> Iterator[list[Passage]]:
    """The passages of a batch have one length, so that none is padded."""
    for length, alike in groupby(sorted(waiting, key=lambda each: len(each.ids)), lambda each: len(each.ids)):
        same = list(alike)
        yield from (same[part] for part in slices(len(same), max(pieces // length, 1)))


def _pooled(network: Network, batch: list[Passage]) -> list[np.ndarray]:
    """For each passage, [use, dimension]: the means over the uses' own pieces, in half precision if they fit."""
    own = [np.concatenate([np.arange(*span) for span in passage.spans]) for passage in batch]
    most = max(map(len, own))
    states = network(np.array([each.ids for each in batch]), np.stack([np.resize(each, most) for each in own]))
    means = []
    for passage, state in zip(batch, states, strict=True):
        ends = np.cumsum([span.stop - span.start for span in passage.spans])
        mean = np.stack([part.mean(axis=0) for part in np.split(state, ends)[:-1]])
        means.append(mean.astype(_HALF if np.abs(mean).max() <= np.finfo(_HALF).max else _FULL))
    return means


class Encoder:
    """`name` is a model on Hugging Face, a folder, or "default". Its weights are loaded only if they are needed."""

    def __init__(self, name: str) -> None:
        self.model = locate(name)
        self.model.check()
        lite_library("diskcache")  # a missing extra is told at once

    @property
    def version(self) -> str:
        """What its vectors, and all that is made of them, are filed under."""
        return f"{self.model.version}-{_RECIPE}"

    @cached_property
    def runtime(self) -> str:
        """ "onnx", or PyTorch's device."""
        return torch_model.gpu(self.model) or ("onnx" if self.model.is_plain_bert else "cpu")

    @cached_property
    def _cutter(self) -> Cutter:
        if self.runtime != "onnx":
            return torch_model.cutter_of(self.model)
        return OffsetCutter(lite_library("tokenizers").Tokenizer.from_file(str(self.model.file(TOKENIZER))))

    @cached_property
    def marks_words(self) -> bool:
        """Whether it was trained, like XL-LEXEME, to compare words between marks."""
        marks = [self._cutter.ids(mark) for mark in MARKS]
        has_marks = all(len(ids) == 1 for ids in marks) and marks[0] != marks[1]
        return has_marks or "xl-lexeme" in self.model.name.lower()

    @property
    def layers(self) -> range:
        """Counted from 1. The top layers of a masked language model serve its task more than a word's meaning."""
        depth = self.model.depth
        if self.marks_words:
            return range(depth, depth + 1)
        return range(max(round(depth * 2 / 3), 1), max(round(depth * 5 / 6), 1) + 1)

    @cached_property
    def _network(self) -> Network:
        if self.runtime != "onnx":
            return torch_model.TorchModel(self.model, self.layers, self.runtime)
        for library in ("onnx", "onnxruntime", "safetensors"):
            lite_library(library)
        from safetensors import SafetensorError

        from driftgraph.senses.encoding.onnx_bert import OnnxBert

        try:
            return OnnxBert(self.model, self.layers)
        except (SafetensorError, KeyError, ValueError) as error:
            raise unusable(
                self.model.name, f"its weights are damaged, or do not fit its model type: {error}"
            ) from error

    def announce(self, uses: int) -> None:
        """Say what reading so many uses will cost, unless that is next to nothing."""
        size, pieces = sum(self.model.downloads.values()), uses * _USUAL_PIECES[self.marks_words]
        # A layer has 12 width² weights, and each is multiplied and added once for a piece.
        work = 24 * self.model.width**2 * self.layers[-1] * pieces
        if self.runtime in _SPEEDS:
            fast, slow = (work / speed / cores() for speed in _SPEEDS[self.runtime])
            cost = f"Expect {_duration(fast)} to {_duration(slow)} on {cores()} of this computer's cores."
        else:
            slow = work / _SLOW_GPU
            cost = f"Expect under {_duration(slow)} on the GPU."
        if size or slow > 20:
            download = f", after a download of {size / 1e6:,.0f} MB" if size else ""
            note(f"{self.model.name} will read about {uses:,} uses{download}. {cost} If stopped, it resumes.")

    def _fill(self, waiting: list[Passage], keep: Callable[[Passage, np.ndarray], None], cache: Any) -> None:
        uses, batches = sum(len(each.rows) for each in waiting), list(_batches(waiting, _PIECES_A_BATCH[self.runtime]))
        with task(f"Encoding {uses:,} uses", uses) as advance:
            network = self._network
            spread = thread_map if self.runtime in _SPEEDS else map
            for batch, vectors in zip(batches, spread(lambda batch: _pooled(network, batch), batches), strict=True):
                with cache.transact():
                    for passage, own in zip(batch, vectors, strict=True):
                        keep(passage, own)
                advance(sum(len(each.rows) for each in batch))

    def encode(self, usages: pd.DataFrame, announce: bool = True) -> np.ndarray:
        """A vector for each row's `target`, between its `left` and `right`."""
        vectors = np.zeros((len(usages), self.model.width), np.float32)
        recipe = self.version, self.runtime, self.layers

        def key(passage: Passage) -> bytes:
            return hashlib.sha256(repr((recipe, passage.ids, passage.spans)).encode()).digest()

        def keep(passage: Passage, own: np.ndarray) -> None:
            if not np.isfinite(own).all():  # one such vector would spoil the mean and the spread of all
                raise unusable(self.model.name, "it gives values that are no numbers, so its weights are damaged")
            vectors[list(passage.rows)], cache[key(passage)] = own, own.tobytes()

        folder, waiting = lite_library("platformdirs").user_cache_dir("driftgraph"), []
        policy = {"size_limit": CACHE_BYTES, "eviction_policy": "least-recently-stored"}
        with lite_library("diskcache").Cache(folder, **policy) as cache:
            for passage in (marked_passages if self.marks_words else passages)(usages, self._cutter):
                if (known := cache.get(key(passage))) is None:
                    waiting.append(passage)
                else:
                    shape = len(passage.rows), self.model.width
                    stored_as = _HALF if len(known) == _HALF.itemsize * math.prod(shape) else _FULL
                    vectors[list(passage.rows)] = np.frombuffer(known, stored_as).reshape(shape)
            if waiting and announce:
                self.announce(sum(len(each.rows) for each in waiting))
            if waiting:
                self._fill(waiting, keep, cache)
        return vectors
