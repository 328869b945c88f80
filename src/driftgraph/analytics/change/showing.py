"""What shows a use of a word to a reader: its context words and its sentences, without the lookalikes."""

from typing import Annotated, NamedTuple

import numpy as np
from typing_extensions import TypedDict

from driftgraph.analytics.change import drivers
from driftgraph.analytics.change.drivers import Group
from driftgraph.analytics.change.filtering.phrases import INFORMATIVE
from driftgraph.analytics.change.filtering.use_filter import FilteredUses, Reason, UseFilter
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.design.thinning import spread_out
from driftgraph.columns import About
from driftgraph.ingest.corpus import END

_SAMPLED_USES = 1500
_SENTENCE_REACH = 24
_LEAST_KEPT = 0.25
_GIST = 3  # words
_STEM = 5  # letters


class Driver(TypedDict):
    word: Annotated[str, About("A context word.")]
    share: Annotated[float, About("The share of these uses that stand near it. Those in a set phrase count for less.")]
    other_share: Annotated[float, About("The same among the other uses.")]


class WeightedUses(NamedTuple):
    found: Matches
    weights: np.ndarray  # 0 for a use that is set aside


def _weights(filtered: FilteredUses, as_written: bool = False) -> np.ndarray:
    """A phrase keeps more weight than in measuring, since "mobile phone" says best what "mobile" came to mean.

    Where few uses are left, or `as_written`, the lookalikes are what there is to show.
    """
    if as_written or filtered.kept.sum() <= _LEAST_KEPT * len(filtered.kept):
        return (filtered.reason != Reason.EXCLUDED).astype(float)
    return np.sqrt(filtered.weight)


def weighted_sample(use_filter: UseFilter, found: Matches, as_written: bool = False) -> WeightedUses:
    """Some matches and their weights. `as_written` keeps the lookalikes.

    A phrase is not filtered, since its own words would make each use a set one.
    """
    found = spread_out(found, _SAMPLED_USES)
    weights = np.ones(len(found)) if found.has_phrases else _weights(use_filter.filter(found.places), as_written)
    return WeightedUses(found, weights)


def _contexts(use_filter: UseFilter, found: Matches, weights: np.ndarray) -> Group:
    found = found[weights > 0]
    contexts = found.around(drivers.REACH)
    contexts[use_filter.ocr_noise.is_letter[contexts] & (np.arange(contexts.shape[1]) != drivers.REACH)] = END
    return Group(contexts, found.corpus.document_at(found.places), weights[weights > 0])


def _gist(use_filter: UseFilter, own: Group, other: Group) -> str | None:
    """A few of the context words, as in "drug, addiction": those with content first, and no two of one stem."""
    texts, found = use_filter.corpus.words["text"].array, drivers.drivers(own, other, use_filter.corpus.frequency)
    ordered = sorted(found, key=lambda driver: use_filter.corpus.frequency[driver.word] >= INFORMATIVE)
    chosen: list[str] = []
    for text in (texts[driver.word] for driver in ordered):
        if not any(text.startswith(other[:_STEM]) or other.startswith(text[:_STEM]) for other in chosen):
            chosen.append(text)
    return ", ".join(chosen[:_GIST]) or None


def old_and_new_use(use_filter: UseFilter, earlier: FilteredUses, later: FilteredUses) -> tuple[str | None, str | None]:
    corpus = use_filter.corpus
    old, new = (_contexts(use_filter, Matches.at(corpus, side.places), _weights(side)) for side in (earlier, later))
    return _gist(use_filter, old, new), _gist(use_filter, new, old)


def typical_words(use_filter: UseFilter, own: WeightedUses, other: WeightedUses) -> list[Driver]:
    """The context words typical of the uses `own` against the `other` ones."""
    here, there = (_contexts(use_filter, each.found, each.weights) for each in (own, other))
    texts, found = use_filter.corpus.words["text"], drivers.drivers(here, there, use_filter.corpus.frequency)
    return [{"word": texts.iloc[each.word], "share": each.share, "other_share": each.other_share} for each in found]


def best_examples(use_filter: UseFilter, sample: WeightedUses, words: list[str], count: int) -> Matches:
    """A few of the uses, whose sentences between them show these context words, and are whole and free of noise."""
    found, weights = sample
    typical = [word for word in map(found.corpus.word_id, words) if word is not None]
    group = Group(found.around(_SENTENCE_REACH), found.corpus.document_at(found.places), weights)
    flaws = 0.5 * use_filter.ocr_noise.is_stray[group.contexts].sum(axis=1)
    return found[np.array(drivers.examples(group, typical, flaws, count), int)]
