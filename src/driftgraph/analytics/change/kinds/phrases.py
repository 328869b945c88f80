"""The review of a phrase. Its own words would make each use a set phrase, so only names and formulae are set aside."""

from dataclasses import replace

import numpy as np

from driftgraph.analytics.change.estimation.estimates import PreparedPartition, estimate
from driftgraph.analytics.change.filtering.use_filter import Reason, UseFilter
from driftgraph.analytics.change.kinds.baseline import CorpusBaseline
from driftgraph.analytics.change.kinds.constants import SWAMPED
from driftgraph.analytics.change.kinds.review import Review, review
from driftgraph.analytics.change.phrase_contexts import as_one_word
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.design.thinning import every_nth

_MOST_FILTERED = 40_000  # of its uses
_SET_ASIDE = {"name": Reason.NAME, "formula": Reason.FORMULA}


def review_phrase(
    prepared: PreparedPartition, use_filter: UseFilter, found: Matches, lexical: float, baseline: CorpusBaseline
) -> Review:
    found = found[prepared.units.period_at(found.places) >= 0]
    read = every_nth(found, _MOST_FILTERED)
    # A number has only the place of a word beside it, and is no name if that word is.
    reason = np.where(read.lengths > 0, use_filter.filter(read.places).reason, Reason.NONE)
    shares = {kind: (reason == each).sum() / max(len(read), 1) for kind, each in _SET_ASIDE.items()}
    kind = max(shares, key=shares.__getitem__) if sum(shares.values()) >= SWAMPED else ""
    joined, places = as_one_word(prepared, read if kind else read[~np.isin(reason, list(_SET_ASIDE.values()))])
    estimates = replace(estimate(joined, [places]), counts=prepared.units.count(found.places)[None])
    imposed = np.array([kind], object)
    reviewed = review(prepared, None, [found.places], estimates, np.array([lexical]), imposed, baseline)
    if kind:
        reviewed.because[0] = f"a {kind} in {shares[kind]:.0%} of its uses"
    return reviewed
