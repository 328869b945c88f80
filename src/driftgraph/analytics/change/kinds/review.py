"""Estimates of how words' contexts moved -> what that says about their meanings.

1. The likeliest candidates are read closely: their uses are sifted, and measured again without the lookalikes.
2. A few uses of every other word that moved are sifted, which is enough to name a plain lookalike.
3. Each gets a kind and a reason for it. Only a change of sense can have the verdict `changed`.

The two sides may be periods or groups, as the units of evidence were prepared.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from driftgraph.analytics.change.estimation.estimates import Estimates
from driftgraph.analytics.change.estimation.vector_rows import Table
from driftgraph.analytics.change.estimation.verdict import Judgement, Reference, judge
from driftgraph.analytics.change.kinds.constants import (
    ALWAYS_READ,
    CANDIDATES,
    CLEAR_LEVEL,
    CLEAR_TURN,
    DOUBTFUL_WEIGHT,
    EPISODE_WEIGHT,
    FARTHEST,
    GLANCED_USES,
    LOOKALIKE_WEIGHT,
    LOOKALIKES,
    RETAINED,
    SWAMPED,
    UNLIKELY_WEIGHT,
)
from driftgraph.analytics.change.kinds.content_words import content_weights
from driftgraph.analytics.change.kinds.degree import Degree, degree, turn
from driftgraph.analytics.change.kinds.inspection import Reader, Reading, unread, wanted_uses
from driftgraph.analytics.change.kinds.reasons import OVERRULED, SideNames, company, with_lookalikes
from driftgraph.analytics.change.kinds.rules import classify, has_plain_lookalike, is_remnant, is_void
from driftgraph.analytics.change.kinds.scoring import Scale, sure_turn
from driftgraph.ingest.corpus import END
from driftgraph.parallel import thread_map
from driftgraph.progress import Advance

_USES_A_BLOCK = 30_000
_OVER_TIME = SideNames()


@dataclass(frozen=True)
class Standard:
    """What a whole study's words say about any one."""

    reference: Reference
    scale: Scale

    @classmethod
    def of(cls, estimates: Estimates, reference: Reference, ordered: bool = True) -> Self:
        """From all the words of a study. Groups, unlike periods, are not `ordered`."""
        return cls(reference, Scale.of(estimates, ordered))


@dataclass
class Meanings(Table):
    """A row for each word. `kind` and `because` are None for one that did not move."""

    estimates: Estimates  # of the change that `kind` names: a lookalike is dated as it is, a sense without lookalikes
    judgement: Judgement  # its score, p, q and verdict are those of what is left without lookalikes
    kind: np.ndarray
    because: np.ndarray
    degree: Degree
    shift: np.ndarray  # the score of the contexts as they are


@dataclass(frozen=True)
class _Left:
    """What is left of each word's change without the lookalikes."""

    estimates: Estimates
    judgement: Judgement  # where nothing is left, that of the contexts as they are
    sifted: np.ndarray  # it was read closely
    void: np.ndarray  # nothing is left
    holds: np.ndarray  # it was measured again, and is still beyond chance
    redates: np.ndarray  # it has a date of its own
    passing: np.ndarray  # it is an episode
    sure: np.ndarray  # its turn
    content: np.ndarray  # from 1 for a content word down toward 0 for a function word

    @property
    def is_clear(self) -> np.ndarray:
        return self.sure * self.content >= CLEAR_TURN


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-values, kind="stable"))


def _candidates(raw: Judgement, promise: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Those that moved most surely are among them, so that the large lookalikes are measured too."""
    likeliest = _ranks(np.where(raw.moved, promise * np.sqrt(np.abs(raw.score)), -np.inf)) < CANDIDATES
    chosen = likeliest | (raw.verdict == "changed") | wanted
    return (chosen & raw.moved) | ((_ranks(promise) < ALWAYS_READ) & (promise > 0))


def _words_of(reader: Reader, uses: Sequence[np.ndarray]) -> np.ndarray:
    """The word id at each list's first place."""
    return np.array([reader.prepared.tokens[places[0]] if len(places) else END for places in uses], np.int64)


def _read(
    way: Callable[[Sequence[np.ndarray], Estimates], Reading],
    uses: Sequence[np.ndarray],
    estimates: Estimates,
    chosen: np.ndarray,
    cost: np.ndarray | int,
    so_far: Reading,
    advance: Advance,
) -> Reading:
    """Read the `chosen` words in one way, which is half of the work. `cost` is the uses that each takes."""
    block = np.cumsum(chosen * cost) // _USES_A_BLOCK
    blocks, parts = [np.flatnonzero(chosen & (block == number)) for number in np.unique(block[chosen])], []
    for part in thread_map(lambda rows: way([uses[row] for row in rows.tolist()], estimates[rows]), blocks):
        parts.append(part)
        advance(len(uses) / len(blocks) / 2)
    return so_far.replaced(np.flatnonzero(chosen), Reading.concatenate(parts)) if parts else so_far


def _left_of(
    reading: Reading, estimates: Estimates, raw: Judgement, judged: Judgement, close: np.ndarray, content: np.ndarray
) -> _Left:
    cleaned, void = reading.cleaned, is_void(reading.signs) | (close & ~reading.cleaned.change.testable)
    judgement = judged.replaced(np.flatnonzero(void), raw[void])
    holds = close & ~void & raw.moved & judgement.moved
    # All the uses date a change better than a sample does, unless the lookalikes took part in it.
    redates = holds & ((reading.signs.retained < RETAINED) | (cleaned.change.split != estimates.change.split))
    passing = np.where(redates, cleaned.timing.shape, estimates.timing.shape) == "episode"
    return _Left(cleaned, judgement, close, void, holds, redates, passing, sure_turn(cleaned, estimates), content)


def _tested(described: Judgement, raw: Judgement, left: _Left, kind: np.ndarray) -> Judgement:
    """Sifting never makes a finding surer: the uses were chosen for reading because they differed."""
    p, q = np.maximum(left.judgement.p, raw.p), np.maximum(left.judgement.q, raw.q)
    verdict = np.where(np.isin(raw.verdict, ("changed", "drifting")), left.judgement.verdict, raw.verdict)
    clear = (verdict == "changed") | (left.is_clear & (q <= CLEAR_LEVEL))
    verdict = np.select([clear & (kind == "sense"), clear], ["changed", "drifting"], verdict)
    return replace(described, p=p, q=q, verdict=verdict)


def _score(left: _Left, scale: Scale, kind: np.ndarray, unsifted: np.ndarray, imposed: np.ndarray) -> np.ndarray:
    """The first case that holds gives a word's weight. A sense that a user vouches for is no mere topic."""
    lookalike = np.isin(kind, LOOKALIKES)
    cases = [
        (imposed == "sense", 1.0),
        (left.void | (lookalike & ~left.sifted) | np.isin(imposed, LOOKALIKES), 0.0),
        (~np.isin(kind, ("sense", "topic")) | (imposed == "topic"), UNLIKELY_WEIGHT),
        (~left.holds, DOUBTFUL_WEIGHT),
        (left.passing, EPISODE_WEIGHT),
    ]
    weight = np.select([holds for holds, _ in cases], [weight for _, weight in cases], 1)
    sure = np.where(imposed == "sense", np.maximum(left.sure, scale.topical), left.sure)
    score = scale.score(left.judgement.score, sure, left.estimates, left.content) * weight + 0.0  # never -0.0
    return np.where(lookalike & (imposed == ""), np.maximum(score, LOOKALIKE_WEIGHT * unsifted), score)


def review(
    reader: Reader | None,
    uses: Sequence[np.ndarray],
    estimates: Estimates,
    lexical: np.ndarray,
    standard: Standard,
    names: SideNames = _OVER_TIME,
    imposed: np.ndarray | None = None,
    advance: Advance = lambda _: None,
) -> Meanings:
    """Review the words with the sorted places `uses`.

    Without a `reader`, nothing is set aside, as suits the uses of a phrase. `imposed` has the kind that a user gave
    each word, or "".
    """
    imposed = np.full(len(uses), "") if imposed is None else imposed
    scale, raw = standard.scale, judge(estimates, lexical, standard.reference)
    turns = sure_turn(estimates, estimates)
    promise = scale.score(raw.score, turns, estimates, lexical)
    close, reading, content = _candidates(raw, promise, imposed != ""), unread(estimates), lexical
    if reader:
        words = _words_of(reader, uses)
        close |= raw.moved & np.isin(words, reader.prepared.tokens[reader.sieve.excluded])
        reading = _read(reader.glance, uses, estimates, raw.dated & ~close, 2 * GLANCED_USES, reading, advance)
        # Of those that are not plainly names or formulae, the ones that turned furthest are often misreadings.
        in_doubt = raw.moved & ~close & (reading.signs.tally.set_aside.max(axis=1) < SWAMPED)
        close |= in_doubt & (_ranks(np.where(in_doubt, turns, -np.inf)) < FARTHEST)
        reading = _read(reader.read, uses, estimates, close, wanted_uses(estimates), reading, advance)
        content = content_weights(reader.prepared.space, reader.sieve.frequency, words, lexical, close)
    # If a user calls a change a sense, and it goes with the lookalikes, then those were none.
    overruled = np.flatnonzero((imposed == "sense") & (is_void(reading.signs) | (reading.signs.retained < RETAINED)))
    reading = reading.replaced(overruled, unread(estimates[overruled]))
    left = _left_of(reading, estimates, raw, judge(reading.cleaned, lexical, standard.reference), close, content)

    # A word that may have moved by chance has no kind, unless it is nothing but a name or debris.
    is_sense = left.holds & scale.is_sense(left.sure, left.estimates, left.content)
    is_sense &= ~left.passing | (left.is_clear & ~has_plain_lookalike(reading.signs))
    is_sense &= ~is_remnant(reading.signs) | left.is_clear
    signs = replace(reading.signs, is_sense=is_sense)
    kind = np.where(imposed == "", classify(signs), imposed)
    lookalike = np.isin(kind, LOOKALIKES)
    reasons = company(kind, turn(left.estimates.sides), left.passing, left.holds, names)
    reasons = with_lookalikes(reasons, reader.sieve.corpus, signs, names) if reader else reasons
    kindless = ~raw.moved & ~(lookalike & left.void & (kind != "phrase")) & (imposed == "")
    kind[kindless], reasons[kindless], reasons[imposed != ""] = None, None, OVERRULED

    rows = np.flatnonzero(left.redates & ~lookalike)
    described = estimates.replaced(rows, replace(left.estimates[rows], counts=estimates.counts[rows]))
    judgement = _tested(raw.replaced(rows, left.judgement[rows]), raw, left, kind)
    judgement.score = _score(left, scale, kind, promise, imposed)
    return Meanings(described, judgement, kind, reasons, degree(estimates.sides), raw.score)
