"""What shows a use of a word to a reader: its context words and its sentences, without the lookalikes."""

import numpy as np

from driftgraph.analytics.change import drivers
from driftgraph.analytics.change.drivers import Driver, Group
from driftgraph.analytics.change.filtering.phrases import INFORMATIVE
from driftgraph.analytics.change.filtering.use_filter import FilteredUses, Reason, UseFilter
from driftgraph.ingest.corpus import END

_SENTENCE_REACH = 24
_LEAST_KEPT = 0.25
_GIST = 3  # words
_STEM = 5  # letters


def weights_of(filtered: FilteredUses, as_written: bool = False) -> np.ndarray:
    """A phrase keeps more weight than in measuring, since "mobile phone" says best what "mobile" came to mean.

    Where few uses are left, or `as_written`, the lookalikes are what there is to show.
    """
    if as_written or filtered.kept.sum() <= _LEAST_KEPT * len(filtered.kept):
        return (filtered.reason != Reason.EXCLUDED).astype(float)
    return np.sqrt(filtered.weight)


def group_of(use_filter: UseFilter, places: np.ndarray, weights: np.ndarray) -> Group:
    places, corpus = places[weights > 0], use_filter.corpus
    contexts = corpus.contexts(places, drivers.REACH)
    contexts[use_filter.ocr_noise.is_letter[contexts] & (np.arange(contexts.shape[1]) != drivers.REACH)] = END
    return Group(contexts, corpus.document_at(places), weights[weights > 0])


def gist(use_filter: UseFilter, found: list[Driver]) -> str | None:
    """A few of the context words, as in "drug, addiction": those with content first, and no two of one stem."""
    texts = use_filter.corpus.words["text"].array
    ordered = sorted(found, key=lambda driver: use_filter.frequency[driver.word] >= INFORMATIVE)
    chosen: list[str] = []
    for text in (texts[driver.word] for driver in ordered):
        if not any(text.startswith(other[:_STEM]) or other.startswith(text[:_STEM]) for other in chosen):
            chosen.append(text)
    return ", ".join(chosen[:_GIST]) or None


def examples(
    use_filter: UseFilter, places: np.ndarray, weights: np.ndarray, typical: list[int], count: int
) -> np.ndarray:
    """A few of the places, in sentences that are whole and free of debris."""
    contexts = use_filter.corpus.contexts(places, _SENTENCE_REACH)
    flaws = 0.5 * use_filter.ocr_noise.is_stray[contexts].sum(axis=1)
    return places[
        drivers.examples(Group(contexts, use_filter.corpus.document_at(places), weights), typical, flaws, count)
    ]
