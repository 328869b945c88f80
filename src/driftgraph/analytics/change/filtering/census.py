"""Words that are lookalikes whatever their date: names, OCR noise, and compounds that are also written apart."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.filtering.use_batch import UseBatch
from driftgraph.analytics.change.filtering.use_filter import Reason, UseFilter
from driftgraph.analytics.design.thinning import even_places
from driftgraph.ingest.corpus import Corpus
from driftgraph.parallel import slices, thread_map

_USES_A_WORD, _WORDS_A_BLOCK = 20, 1500
_LEAST_PART = 3  # uses
_MOSTLY, _OFTEN = 0.5, 0.25  # only some misreadings can be told
_NEARLY_ALWAYS = 0.85


@dataclass(frozen=True)
class Census:
    """A row for each word."""

    share: np.ndarray  # [word, Reason]
    is_letter: np.ndarray

    @property
    def is_name(self) -> np.ndarray:
        """Also a name that mostly stands in formulae, as a speaker's does."""
        named, in_formulae = self.share[:, Reason.NAME], self.share[:, Reason.FORMULA]
        return (named > 0) & (named >= _NEARLY_ALWAYS * (1 - in_formulae))

    @property
    def is_ocr_noise(self) -> np.ndarray:
        """Whether it is hardly a word of the running text at all."""
        misread = self.share[:, Reason.MISREADING]
        return self.is_letter | (misread >= _OFTEN) | (misread + self.share[:, Reason.FORMULA] >= _MOSTLY)


def census(use_filter: UseFilter, words: np.ndarray) -> Census:
    """From a few uses of each word id, spread evenly over all."""
    corpus = use_filter.corpus

    def count(rows: slice) -> np.ndarray:
        places, owner = even_places(corpus, words[rows], _USES_A_WORD)
        reason, size = use_filter.judge(UseBatch.at(corpus, places, owner)).reason, len(words[rows])
        counts = np.bincount(owner * len(Reason) + reason, minlength=size * len(Reason)).reshape(size, len(Reason))
        return counts / counts.sum(axis=1, keepdims=True).clip(1)

    shares = thread_map(count, slices(len(words), _WORDS_A_BLOCK))
    return Census(np.concatenate([np.empty((0, len(Reason))), *shares]), use_filter.ocr_noise.is_letter[words])


def written_apart(corpus: Corpus, words: np.ndarray) -> list[np.ndarray]:
    """For each word id, the places where it is written as two, as "police station" is for "police-station"."""
    keys, counts = corpus.words["key"].tolist(), np.diff(corpus.use_bounds)
    id_of = {keys[word]: word for word in np.flatnonzero(counts >= _LEAST_PART).tolist()}

    def adjacent(first: int, second: int) -> np.ndarray:
        starts = corpus.places_of(first) if counts[first] <= counts[second] else corpus.places_of(second) - 1
        return starts[(corpus.tokens[starts] == first) & (corpus.tokens[starts + 1] == second)]

    def apart(key: str) -> np.ndarray:
        parts = [(key[:cut], key[cut:]) for cut in range(1, len(key))]
        found = [adjacent(id_of[left], id_of[right]) for left, right in parts if left in id_of and right in id_of]
        return np.sort(np.concatenate([np.empty(0, np.int64), *found]))

    return [apart(keys[word]) for word in words.tolist()]
