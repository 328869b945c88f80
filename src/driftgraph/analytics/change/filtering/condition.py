"""The condition of a corpus's texts: how much of each period is garbled or formulaic, and the commonest formulae."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.filtering.use_batch import OWN, UseBatch
from driftgraph.analytics.change.filtering.use_filter import Reason, UseFilter
from driftgraph.analytics.stats.grouped import group_of, total_in
from driftgraph.ingest.corpus import END, Corpus
from driftgraph.ingest.surface import REACH, snippets

_SAMPLED = 80_000  # words, in equal numbers from each period
_LEAST_USES, _LEAST_SHARE = 5, 0.15  # of a word's sampled uses, for its formula to be listed
_LISTED = 8


@dataclass(frozen=True)
class Formula:
    example: str
    uses: int  # estimated from the sample
    first: int  # the ordinals of the periods in which it was met
    last: int


@dataclass(frozen=True)
class Condition:
    garbled: np.ndarray  # [period]: the share of words that are broken or stand amid garbled text
    formulaic: np.ndarray
    formulae: list[Formula]


def _even_sample(corpus: Corpus, documents: np.ndarray, count: int) -> np.ndarray:
    sizes = corpus.documents["size"].to_numpy()[documents]
    ends = np.cumsum(sizes)
    drawn = np.unique(np.linspace(0, ends[-1] - 1, count).astype(np.int64))
    places = (corpus.document_firsts[documents] + sizes - ends)[np.searchsorted(ends, drawn, side="right")] + drawn
    return places[corpus.tokens[places] != END]


def _commonest(
    corpus: Corpus, uses: UseBatch, framed: np.ndarray, period: np.ndarray, stands_for: np.ndarray
) -> list[Formula]:
    """Each formula is listed under one of its words. `stands_for` is how many uses each sampled one stands for."""
    enough = total_in(uses.owner, framed) >= np.maximum(_LEAST_USES, _LEAST_SHARE * total_in(uses.owner))
    around, rows = uses.surface.words, np.flatnonzero(framed & enough)
    typical = sum(total_in(group_of(uses.owner, column), framed) for column in around.T)
    commonness = total_in(uses.owner, framed * stands_for)
    found: list[Formula] = []
    while len(rows) and len(found) < _LISTED:
        own = rows[uses.owner[rows] == uses.owner[rows[commonness[rows].argmax()]]]
        best = own[np.asarray(typical)[own].argmax()]
        (example,) = snippets(corpus, uses.places[[best]], np.array([-1]), np.array([REACH]))
        found.append(Formula(example, round(commonness[best]), int(period[own].min()), int(period[own].max())))
        rows = rows[~np.isin(around[rows, OWN], around[best])]
    return found


def condition(use_filter: UseFilter, document_periods: np.ndarray) -> Condition:
    corpus, periods = use_filter.corpus, int(document_periods.max()) + 1
    samples = [
        _even_sample(corpus, np.flatnonzero(document_periods == at), _SAMPLED // periods) for at in range(periods)
    ]
    places, sizes = np.concatenate(samples), np.array([len(sample) for sample in samples]).clip(1)
    period = document_periods[corpus.document_at(places)]
    uses = UseBatch.at(corpus, places, np.unique(corpus.tokens[places], return_inverse=True)[1])
    reason = use_filter.judge(uses).reason
    stands_for = (np.bincount(document_periods + 1, corpus.documents["tokens"])[1:] / sizes)[period]
    garbled, formulaic = (
        np.bincount(period, reason == each, periods) / sizes for each in (Reason.MISREADING, Reason.FORMULA)
    )
    return Condition(garbled, formulaic, _commonest(corpus, uses, reason == Reason.FORMULA, period, stands_for))
