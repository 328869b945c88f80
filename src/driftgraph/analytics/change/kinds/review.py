"""Estimates of how words' contexts moved -> what that says about their meanings.

1. The likeliest candidates are read closely: their uses are filtered, and measured again without the lookalikes.
2. A few uses of every other word that moved are screened, which is enough to name a plain lookalike.
3. Each gets a kind and a reason for it. Only a change of sense can have the verdict `changed`.

The two sides may be periods or groups.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from driftgraph.analytics.change.categories import LOOKALIKES, OVERRULED
from driftgraph.analytics.change.estimation.estimates import Estimates, PreparedPartition
from driftgraph.analytics.change.estimation.verdict import Judgement, judge
from driftgraph.analytics.change.kinds.baseline import CorpusBaseline
from driftgraph.analytics.change.kinds.constants import (
    ALWAYS_READ,
    CANDIDATES,
    CLEAR_DISTANCE,
    CLEAR_LEVEL,
    DOUBTFUL_WEIGHT,
    EPISODE_WEIGHT,
    FARTHEST,
    LOOKALIKE_WEIGHT,
    RETAINED,
    SCREENED_USES,
    SWAMPED,
    UNLIKELY_WEIGHT,
)
from driftgraph.analytics.change.kinds.degree import Degree, cosine_distance, degree
from driftgraph.analytics.change.kinds.inspection import Inspection, Inspector, uninspected, wanted_uses
from driftgraph.analytics.change.kinds.reasons import SideNames, overlap_reasons, with_lookalikes
from driftgraph.analytics.change.kinds.rules import classify, has_plain_lookalike, is_remnant, is_void
from driftgraph.analytics.change.kinds.scoring import Scale, net_cosine_distance
from driftgraph.analytics.stats.table import Table
from driftgraph.ingest.corpus import END
from driftgraph.parallel import thread_map
from driftgraph.progress import Advance

_USES_A_BLOCK = 30_000


@dataclass
class Review(Table):
    """A row for each word. `kind` and `because` are None for one that did not move."""

    estimates: Estimates  # of the change that `kind` names: a lookalike is dated as it is, a sense without lookalikes
    judgement: Judgement  # its score, p, q and verdict are those of what is left without lookalikes
    kind: np.ndarray
    because: np.ndarray
    degree: Degree
    shift: np.ndarray  # the score of the contexts as they are

    @property
    def is_dated(self) -> np.ndarray:
        return self.judgement.dated & (self.judgement.verdict != "stable")


@dataclass(frozen=True)
class _FilteredChange:
    """What is left of each word's change without the lookalikes."""

    estimates: Estimates
    judgement: Judgement  # where nothing is left, that of the contexts as they are
    filtered: np.ndarray  # it was read closely
    void: np.ndarray  # nothing is left
    holds: np.ndarray  # it was measured again, and is still beyond chance
    redates: np.ndarray  # it has a date of its own
    passing: np.ndarray  # it is an episode
    net_distance: np.ndarray  # see `net_cosine_distance`
    content: np.ndarray  # from 1 for a content word down toward 0 for a function word

    @property
    def is_clear(self) -> np.ndarray:
        return self.net_distance * self.content >= CLEAR_DISTANCE


def _candidates(
    raw: Judgement, prefilter_score: np.ndarray, wanted: np.ndarray, baseline: CorpusBaseline
) -> np.ndarray:
    """Those that moved most surely are among them, so that the large lookalikes are measured too."""
    likeliest = baseline.is_among_top("candidate", CANDIDATES, prefilter_score * np.sqrt(np.abs(raw.score)), raw.moved)
    leading = baseline.is_among_top("leading", ALWAYS_READ, prefilter_score, prefilter_score > 0)
    return likeliest | leading | (raw.moved & ((raw.verdict == "changed") | wanted))


def _inspect(
    way: Callable[[Sequence[np.ndarray], Estimates], Inspection],
    uses: Sequence[np.ndarray],
    estimates: Estimates,
    chosen: np.ndarray,
    cost: np.ndarray | int,
    so_far: Inspection,
    advance: Advance,
) -> Inspection:
    """Read the `chosen` words in one way, which is half of the work. `cost` is the uses that each takes."""
    block = np.cumsum(chosen * cost) // _USES_A_BLOCK
    blocks, parts = [np.flatnonzero(chosen & (block == number)) for number in np.unique(block[chosen])], []
    for part in thread_map(lambda rows: way([uses[row] for row in rows.tolist()], estimates[rows]), blocks):
        parts.append(part)
        advance(len(uses) / len(blocks) / 2)
    return so_far.replaced(np.flatnonzero(chosen), Inspection.concatenate(parts)) if parts else so_far


def _filtered_change(
    inspection: Inspection,
    estimates: Estimates,
    raw: Judgement,
    judged: Judgement,
    close: np.ndarray,
    content: np.ndarray,
) -> _FilteredChange:
    cleaned, void = inspection.cleaned, is_void(inspection.features) | (close & ~inspection.cleaned.change.testable)
    judgement = judged.replaced(np.flatnonzero(void), raw[void])
    holds = close & ~void & raw.moved & judgement.moved
    # All the uses date a change better than a sample does, unless the lookalikes took part in it.
    redates = holds & ((inspection.features.retained < RETAINED) | (cleaned.change.split != estimates.change.split))
    passing = np.where(redates, cleaned.timing.shape, estimates.timing.shape) == "episode"
    distance = net_cosine_distance(cleaned, estimates)
    return _FilteredChange(cleaned, judgement, close, void, holds, redates, passing, distance, content)


def _tested(described: Judgement, raw: Judgement, left: _FilteredChange, kind: np.ndarray) -> Judgement:
    """Filtering never makes a change more significant, since these words were chosen because they differed."""
    p, q = np.maximum(left.judgement.p, raw.p), np.maximum(left.judgement.q, raw.q)
    verdict = np.where(np.isin(raw.verdict, ("changed", "drifting")), left.judgement.verdict, raw.verdict)
    clear = (verdict == "changed") | (left.is_clear & (q <= CLEAR_LEVEL))
    verdict = np.select([clear & (kind == "sense"), clear], ["changed", "drifting"], verdict)
    return replace(described, p=p, q=q, verdict=verdict)


def _score(
    left: _FilteredChange, scale: Scale, kind: np.ndarray, unfiltered: np.ndarray, imposed: np.ndarray
) -> np.ndarray:
    """The first case that holds gives a word's weight. A sense that a user vouches for is no mere topic."""
    lookalike = np.isin(kind, LOOKALIKES)
    cases = [
        (imposed == "sense", 1.0),
        (left.void | (lookalike & ~left.filtered) | np.isin(imposed, LOOKALIKES), 0.0),
        (~np.isin(kind, ("sense", "topic")) | (imposed == "topic"), UNLIKELY_WEIGHT),
        (~left.holds, DOUBTFUL_WEIGHT),
        (left.passing, EPISODE_WEIGHT),
    ]
    weight = np.select([holds for holds, _ in cases], [weight for _, weight in cases], 1)
    net_distance = np.where(imposed == "sense", np.maximum(left.net_distance, scale.topical), left.net_distance)
    score = scale.score(left.judgement.score, net_distance, left.estimates, left.content) * weight + 0.0  # never -0.0
    return np.where(lookalike & (imposed == ""), np.maximum(score, LOOKALIKE_WEIGHT * unfiltered), score)


def review(
    prepared: PreparedPartition,
    inspector: Inspector | None,
    uses: Sequence[np.ndarray],
    estimates: Estimates,
    lexical: np.ndarray,
    imposed: np.ndarray,
    baseline: CorpusBaseline,
    advance: Advance = lambda _: None,
) -> Review:
    """Review the words with the sorted places `uses`. `imposed` has the kind that a user gave each, or "".

    Without an `inspector`, nothing is set aside, as suits the uses of a phrase.
    """
    scale, raw, names = baseline.scale, judge(estimates, lexical, baseline.reference), SideNames.of(prepared.groups)
    distances = net_cosine_distance(estimates, estimates)
    prefilter_score = scale.score(raw.score, distances, estimates, lexical)
    close = _candidates(raw, prefilter_score, imposed != "", baseline)
    inspection, content = uninspected(estimates), lexical
    if inspector:
        screen, read = partial(inspector.screen, prepared), partial(inspector.read, prepared)
        words = np.array([prepared.tokens[places[0]] if len(places) else END for places in uses], np.int64)
        close |= raw.moved & np.isin(words, prepared.tokens[inspector.use_filter.excluded])
        inspection = _inspect(screen, uses, estimates, raw.dated & ~close, 2 * SCREENED_USES, inspection, advance)
        # Of those that are not plainly names or formulae, the ones that moved furthest are often misreadings.
        in_doubt = raw.moved & ~close & (inspection.features.tally.set_aside.max(axis=1) < SWAMPED)
        close |= baseline.is_among_top("farthest", FARTHEST, distances, in_doubt)
        inspection = _inspect(read, uses, estimates, close, wanted_uses(estimates), inspection, advance)
        content = lexical.copy()
        content[close] = np.minimum(lexical[close], inspector.content_weights(words[close]))
    # If a user calls a change a sense, and it goes with the lookalikes, then those were none.
    goes_with_them = is_void(inspection.features) | (inspection.features.retained < RETAINED)
    overruled = np.flatnonzero((imposed == "sense") & goes_with_them)
    inspection = inspection.replaced(overruled, uninspected(estimates[overruled]))
    judged = judge(inspection.cleaned, lexical, baseline.reference)
    left = _filtered_change(inspection, estimates, raw, judged, close, content)

    # A word that may have moved by chance has no kind, unless it is nothing but a name or OCR noise.
    is_sense = left.holds & scale.is_sense(left.net_distance, left.estimates, left.content)
    is_sense &= ~left.passing | (left.is_clear & ~has_plain_lookalike(inspection.features))
    is_sense &= ~is_remnant(inspection.features) | left.is_clear
    features = replace(inspection.features, is_sense=is_sense)
    kind = np.where(imposed == "", classify(features), imposed)
    lookalike = np.isin(kind, LOOKALIKES)
    reasons = overlap_reasons(kind, cosine_distance(left.estimates.sides), left.passing, left.holds, names)
    reasons = with_lookalikes(reasons, inspector.use_filter.corpus, features, names) if inspector else reasons
    kindless = ~raw.moved & ~(lookalike & left.void & (kind != "phrase")) & (imposed == "")
    kind[kindless], reasons[kindless], reasons[imposed != ""] = None, None, OVERRULED

    rows = np.flatnonzero(left.redates & ~lookalike)
    described = estimates.replaced(rows, replace(left.estimates[rows], counts=estimates.counts[rows]))
    judgement = _tested(raw.replaced(rows, left.judgement[rows]), raw, left, kind)
    judgement.score = _score(left, scale, kind, prefilter_score, imposed)
    return Review(described, judgement, kind, reasons, degree(estimates.sides), raw.score)
