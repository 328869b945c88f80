"""What shows a use of a word to a reader: its context words and its sentences, without the lookalikes."""

from typing import Annotated

import numpy as np
from typing_extensions import TypedDict

from driftgraph.analytics.change import drivers
from driftgraph.analytics.change.drivers import ContextWord, Group
from driftgraph.analytics.change.filtering.phrases import INFORMATIVE
from driftgraph.analytics.change.filtering.use_filter import FilteredUses, Reason, UseFilter
from driftgraph.analytics.design.thinning import spread_out
from driftgraph.columns import About
from driftgraph.ingest.corpus import END, Corpus

SAMPLED_USES = 1500
SENTENCE_REACH = 24
_LEAST_KEPT = 0.25
_GIST = 3  # words
_STEM = 5  # letters


class Driver(TypedDict):
    word: Annotated[str, About("A context word.")]
    share: Annotated[float, About("The share of these uses that stand near it. Those in a set phrase count for less.")]
    other_share: Annotated[float, About("The same among the other uses.")]


def weights_of(filtered: FilteredUses, as_written: bool = False) -> np.ndarray:
    """A phrase keeps more weight than in measuring, since "mobile phone" says best what "mobile" came to mean.

    Where few uses are left, or `as_written`, the lookalikes are what there is to show.
    """
    if as_written or filtered.kept.sum() <= _LEAST_KEPT * len(filtered.kept):
        return (filtered.reason != Reason.EXCLUDED).astype(float)
    return np.sqrt(filtered.weight)


def contexts_of(use_filter: UseFilter, places: np.ndarray, weights: np.ndarray) -> Group:
    places, corpus = places[weights > 0], use_filter.corpus
    contexts = corpus.contexts(places, drivers.REACH)
    contexts[use_filter.ocr_noise.is_letter[contexts] & (np.arange(contexts.shape[1]) != drivers.REACH)] = END
    return Group(contexts, corpus.document_at(places), weights[weights > 0])


def gist(use_filter: UseFilter, found: list[ContextWord]) -> str | None:
    """A few of the context words, as in "drug, addiction": those with content first, and no two of one stem."""
    texts = use_filter.corpus.words["text"].array
    ordered = sorted(found, key=lambda driver: use_filter.corpus.frequency[driver.word] >= INFORMATIVE)
    chosen: list[str] = []
    for text in (texts[driver.word] for driver in ordered):
        if not any(text.startswith(other[:_STEM]) or other.startswith(text[:_STEM]) for other in chosen):
            chosen.append(text)
    return ", ".join(chosen[:_GIST]) or None


def as_drivers(corpus: Corpus, own: Group, other: Group) -> list[Driver]:
    texts, found = corpus.words["text"], drivers.drivers(own, other, corpus.frequency)
    return [{"word": texts.iloc[each.word], "share": each.share, "other_share": each.other_share} for each in found]


def typical_words(use_filter: UseFilter, own: np.ndarray, other: np.ndarray, as_written: bool = False) -> list[Driver]:
    """The context words typical of the uses at `own` against those at `other`. `as_written` keeps the lookalikes."""
    samples = use_filter.filter_each([spread_out(places, SAMPLED_USES) for places in (own, other)])
    return as_drivers(
        use_filter.corpus, *(contexts_of(use_filter, each.places, weights_of(each, as_written)) for each in samples)
    )


def example_places(
    use_filter: UseFilter, places: np.ndarray, words: list[str], count: int, as_written: bool = False
) -> np.ndarray:
    """A few of the places, whose sentences between them show these context words, and are whole and free of noise."""
    corpus, sample = use_filter.corpus, use_filter.filter(spread_out(places, SAMPLED_USES))
    typical = [word for word in map(corpus.word_id, words) if word is not None]
    group = Group(
        corpus.contexts(sample.places, SENTENCE_REACH),
        corpus.document_at(sample.places),
        weights_of(sample, as_written),
    )
    flaws = 0.5 * use_filter.ocr_noise.is_stray[group.contexts].sum(axis=1)
    return sample.places[drivers.examples(group, typical, flaws, count)]
