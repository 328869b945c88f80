"""Which level of a Grouping is the unit of evidence, once the texts are cut into parts.

The levels run from coarse (authors) to documents, and below those lie blocks of text. The coarsest level that leaves
enough units is taken. What is enough depends on the job: a test needs a few, and a ranking some dozens.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.grouping import BLOCK, DOCUMENT, Grouping, choose_grouping
from driftgraph.arrays import ranges

# The clusters that a ranking needs. Among few, z levels off near their number, and frequency decides the order.
_RANKING_A_PART, _RANKING_DOCUMENTS_A_SIDE, _RANKING_GROUPS_A_SIDE = 5, 8, 25
_CONTEXT_BLOCKS_A_PART, _CONTEXT_BLOCK_LENGTHS = 40, (50, 2000)
_COUNTING_BLOCKS_A_PART, _SHORTEST_COUNTING_BLOCK = 20, 100


@dataclass(frozen=True)
class Segments:
    """The corpus cut into documents or blocks of them, each of which starts at one of `firsts` and lies in one unit."""

    unit: str
    firsts: np.ndarray
    document: np.ndarray
    cluster: np.ndarray

    @classmethod
    def of_level(cls, grouping: Grouping, level: int, documents: Documents) -> Self:
        return cls(grouping.levels[level], documents.firsts, np.arange(len(documents.firsts)), grouping.clusters[level])

    @classmethod
    def of_blocks(cls, firsts: np.ndarray, documents: Documents) -> Self:
        return cls(BLOCK, firsts, np.searchsorted(documents.firsts, firsts, side="right") - 1, np.arange(len(firsts)))

    def segment_at(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.firsts, places, side="right") - 1

    def tokens(self, of_documents: np.ndarray) -> np.ndarray:
        """Each segment's equal share of its document's tokens."""
        return (of_documents / np.bincount(self.document))[self.document]

    def count(self, places: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """How many of the sorted places lie in each cell, given each segment's `cell` or -1."""
        return np.bincount(cell + 1, np.diff(np.searchsorted(places, self.firsts), append=len(places)))[1:]

    def cells(self, part_of_document: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A cell is one unit's text in one part. This gives each segment's cell, or -1, and each cell's part."""
        return _cells(self.cluster, part_of_document[self.document])


def _cells(cluster: np.ndarray, part: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cell, clusters = np.full(len(part), -1), cluster.max() + 1
    keys, cell[part >= 0] = np.unique((part.astype(np.int64) * clusters + cluster)[part >= 0], return_inverse=True)
    return cell, keys // clusters


def _units_by_part(cluster: np.ndarray, part: np.ndarray) -> np.ndarray:
    return np.bincount(_cells(cluster, part)[1])


@dataclass(frozen=True)
class Enough:
    """So many units in the typical part, or in every part."""

    units: int
    in_every_part: bool = False

    def is_met(self, cluster: np.ndarray, part: np.ndarray) -> bool:
        counts = _units_by_part(cluster, part)
        return not len(counts) or bool((counts.min() if self.in_every_part else np.median(counts)) >= self.units)


def for_parts(
    grouping: Grouping, documents: Documents, enough: Enough, fields: Mapping[str, pd.Series], seed: int
) -> Grouping:
    """A study's levels, as far as they leave `enough` units. If only documents do, any `fields` are examined again.

    A newspaper lasts through time, so it is no unit of a study. But it may well belong to one group.
    """

    def sufficient(found: Grouping) -> Grouping:
        return found.with_levels([enough.is_met(cluster, documents.period) for cluster in found.clusters[:-1]])

    own = sufficient(grouping)
    if own.unit_given or len(own.levels) > 1 or not fields:
        return own
    fresh = sufficient(choose_grouping(documents, grouping.text, fields, None, [], seed))
    return replace(own, levels=fresh.levels, clusters=fresh.clusters)


def for_counting(grouping: Grouping, documents: Documents, enough: Enough) -> Segments:
    """The units of a rate or a mean, from a grouping that was made `for_parts`."""
    if enough.is_met(grouping.clusters[0], documents.period):
        return Segments.of_level(grouping, 0, documents)
    smallest = int(np.bincount(documents.period + 1, documents.sizes)[1:].min())
    length = max(smallest // _COUNTING_BLOCKS_A_PART, _SHORTEST_COUNTING_BLOCK)
    blocks = np.where(documents.period >= 0, documents.sizes // length, 1).clip(1)
    offsets = ranges(0 * blocks, blocks) * documents.sizes.repeat(blocks) // blocks.repeat(blocks)
    return Segments.of_blocks(documents.firsts.repeat(blocks) + offsets, documents)


def _can_rank(cluster: np.ndarray, part: np.ndarray, a_side: int, a_part: int) -> bool:
    """Whether there are enough clusters for a ranking that is not mostly noise."""
    counts = _units_by_part(cluster, part)
    before = counts.cumsum()
    balanced = np.minimum(before, counts.sum() - before).max() >= a_side
    plenty = len(np.unique(cluster[part >= 0])) >= 2 * a_side
    return bool(balanced and plenty and np.median(counts) >= a_part)


def _sentence_blocks(documents: Documents) -> np.ndarray:
    """The first places of blocks of whole sentences, none of which crosses into another document."""
    usual = np.median(np.bincount(documents.period + 1, documents.sizes)[1:])
    length, firsts = int(np.clip(usual // _CONTEXT_BLOCKS_A_PART, *_CONTEXT_BLOCK_LENGTHS)), []
    for first, size in zip(documents.firsts, documents.sizes, strict=True):
        starts = np.r_[0, np.flatnonzero(documents.tokens[first : first + size - 1] < 0) + 1]
        firsts.append(first + starts[np.diff(starts // length, prepend=-1) > 0])
    return np.concatenate(firsts)


def for_ranking(grouping: Grouping, documents: Documents, needs_each_part: bool) -> Segments:
    """The units that a score counts. They are finer than those that decide its q, if those are few.

    A search compares whole sides, so it does not need several units in each part.
    """
    needed = [_RANKING_GROUPS_A_SIDE] * (len(grouping.levels) - 1) + [_RANKING_DOCUMENTS_A_SIDE]
    for level, least in enumerate(needed):
        if _can_rank(grouping.clusters[level], documents.period, least, _RANKING_A_PART * needs_each_part):
            return Segments.of_level(grouping, level, documents)
    if grouping.unit_given and grouping.levels[0] == DOCUMENT:
        return Segments.of_level(grouping, 0, documents)
    return Segments.of_blocks(_sentence_blocks(documents), documents)


def deciding_unit(grouping: Grouping, documents: Documents, ranked_by: str) -> str:
    """The first level. But one document a part is no source: it is a bundle of all that part's texts."""
    is_bundle = grouping.levels[0] == DOCUMENT and _units_by_part(grouping.clusters[0], documents.period).max() == 1
    return BLOCK if is_bundle and ranked_by == BLOCK else grouping.levels[0]
