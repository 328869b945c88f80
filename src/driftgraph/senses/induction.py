"""Senses without labels: a word's uses are cut in two, and each part again, for as long as a cut is convincing.

A cut is convincing when the contexts on its two sides are unlike, and either a clear gap lies between them or one
side grows at the other's cost over time. Dates suggest where to look and tell what grows, but no use gets its sense
from its date. Where an encoder has read some of the uses, it suggests a cut too, and judges what is unlike.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from driftgraph.senses.cuts import Cut, Group, Plane
from driftgraph.senses.encoder_sample import EncoderSample
from driftgraph.senses.history import LEAST_DOCUMENTS, Dated

MOST_SENSES = 6
_AXES = 96
_REGIONS = np.array([0.05, 0.1, 0.15, 0.25, 0.4, 0.6, 0.8])  # as shares of the later uses
_PROMISING, _TIMED = 1.0, 0.7  # bounds on a side's earlier rate against its later, before and after refining
_LEAST_SHARE = 0.03
_LEAST_GAP, _CLEAR_GAP = 2.65, 4.5
_UNLIKE, _UNLIKE_AGAIN = 0.35, 0.2  # the largest cosine between two sides, in the first cut and in later ones
_DOUBLE_EVIDENCE = 0.15  # added to that for a cut that has both a clear gap and a rise over time
# The `parting` that an encoder must find in a first cut that convinces without it, and in one with no gap or rise.
_SECONDED, _ALONE = 0.6, 2.0


@dataclass(frozen=True)
class Split:
    """The sense numbered `of` gives the uses inside `plane` to a new sense, which takes the next number."""

    of: int
    plane: Plane


@dataclass(frozen=True)
class Inventory:
    """One word's senses. `held_out` [use, sense] are the fitted uses' chances, each without its own document."""

    splits: list[Split]
    held_out: np.ndarray

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        """[use, sense], from the contexts alone."""
        probabilities = np.ones((len(x), 1))
        for split in self.splits:
            probabilities = _divided(probabilities, split.of, split.plane.inside(x))
        return probabilities


def _divided(probabilities: np.ndarray, sense: int, inside: np.ndarray) -> np.ndarray:
    probabilities = np.column_stack([probabilities, probabilities[:, sense] * inside])
    probabilities[:, sense] *= 1 - inside
    return probabilities


def _likeliest_break(group: Group, period: np.ndarray) -> int:
    """The break across which the mean context moves most, against what chance would move it."""
    weights = (period == np.arange(period.max() + 1)[:, None]) * group.weight
    before, total = weights.sum(axis=1).cumsum()[:-1], group.weight.sum()
    sums = (weights @ (group.x - group.weight @ group.x / total)).cumsum(axis=0)[:-1]
    return int(np.argmax((sums**2).sum(axis=1) / (before * (total - before)).clip(1e-3))) + 1


def _filling_region(group: Group, dated: Dated, onset: int) -> np.ndarray | None:
    """The uses, of any date, in the region of contexts that most surely fills up from about `onset` on."""
    region = None
    for _ in range(2):
        later = dated.period >= onset
        if min(group.documents(later), group.documents(~later)) < LEAST_DOCUMENTS:
            break
        scores = group.held_out_scores(later.astype(float))
        regions = [scores > edge for edge in np.quantile(scores[later], 1 - _REGIONS)]
        bounds = [dated.rise_bound(each, onset) for each in regions]
        if min(bounds) >= _PROMISING:
            break
        region = regions[int(np.argmin(bounds))]
        if onset == (onset := dated.likeliest_step(region)):
            break
    return region


def _following(group: Group, encoded: EncoderSample, halves: np.ndarray) -> np.ndarray:
    """The uses whose contexts are like those of one of the encoder's halves."""
    centered = group.x - group.x.mean(axis=0)
    scores = centered @ (centered[encoded.at[halves]].mean(axis=0) - centered[encoded.at[~halves]].mean(axis=0))
    return scores > np.quantile(scores, 1 - halves.mean())


def _guesses(group: Group, dated: Dated, encoded: EncoderSample | None) -> Iterator[np.ndarray]:
    yield group.along_main_axis > 0
    for dates in (dated, dated.backwards()) if np.ptp(dated.period) else ():
        if (region := _filling_region(group, dates, _likeliest_break(group, dates.period))) is not None:
            yield region
    if encoded and (halves := encoded.halves()) is not None and 0 < halves.mean() < 1:
        yield _following(group, encoded, halves)


def _merit(cut: Cut, group: Group, dated: Dated, is_first: bool, encoded: EncoderSample | None) -> float:
    """0 for a cut that does not convince. Otherwise the share of the scores' variance that lies between its sides,
    times how unlike they are.
    """
    sides = cut.inside > 0.5, cut.inside <= 0.5
    if any(side.mean() < _LEAST_SHARE or group.documents(side) < LEAST_DOCUMENTS for side in sides):
        return 0
    is_clear = cut.gap > _CLEAR_GAP
    is_timed = cut.gap > _LEAST_GAP and any(
        dates.rise_bound(side, dates.likeliest_step(side)) < _TIMED
        for side in sides
        for dates in (dated, dated.backwards())
    )
    unlike = (_UNLIKE if is_first else _UNLIKE_AGAIN) + _DOUBLE_EVIDENCE * (is_clear and is_timed)
    convinces = (is_clear or is_timed) and cut.likeness < unlike
    between = cut.gap**2 * cut.inside.mean() * (1 - cut.inside.mean())
    merit = float(between / (1 + between) * (1 - cut.likeness))
    if not encoded or (parting := encoded.parting(sides[0], group.document)) is None:
        return merit * convinces
    if is_first:
        needed = _SECONDED if convinces else 1 if is_clear or is_timed else _ALONE
    else:
        needed = 1 if convinces else np.inf
    return merit * parting**0.5 if parting > needed else 0


def _best_cut(
    x: np.ndarray, period: np.ndarray, document: np.ndarray, is_first: bool, encoded: EncoderSample | None
) -> Cut | None:
    if len(np.unique(document)) < 2 * LEAST_DOCUMENTS:
        return None
    group = Group(x, document)
    dated = Dated(period, group.document)
    cuts = [group.refine(guess) for guess in _guesses(group, dated, encoded)]
    merits = [_merit(cut, group, dated, is_first, encoded) for cut in cuts]
    return cuts[int(np.argmax(merits))] if max(merits) > 0 else None


def induce(x: np.ndarray, period: np.ndarray, document: np.ndarray, encoded: EncoderSample | None = None) -> Inventory:
    """The senses of one word, from a vector for each use. The origin of `x` is the mean context of any word."""
    axes = np.linalg.eigh((x.T @ x).astype(float))[1][:, -_AXES:]
    x, splits, held_out, waiting = x @ axes, list[Split](), np.ones((len(x), 1)), [0]
    while waiting and len(splits) + 1 < MOST_SENSES:
        sense = waiting.pop(0)
        own = held_out.argmax(axis=1) == sense
        of_own = encoded and encoded.among(np.flatnonzero(own))
        if cut := _best_cut(x[own], period[own], document[own], not splits, of_own):
            inside = cut.plane.inside(x)
            inside[own] = cut.inside
            held_out = _divided(held_out, sense, inside)
            splits.append(Split(sense, Plane(axes @ cut.plane.direction, cut.plane.offset)))
            waiting += [sense, len(splits)]
    return Inventory(splits, held_out)
