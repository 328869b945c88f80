"""A sample of uses -> one weighted, centered vector for each word in each cell."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.constants import SAME_CELL, SAME_DOCUMENT
from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.sampling import Sample
from driftgraph.analytics.change.estimation.styles import Styles
from driftgraph.analytics.change.estimation.vector_rows import add_multiples, dots, weighted_sums
from driftgraph.analytics.design.units import Units
from driftgraph.analytics.stats.grouped import run_starts


@dataclass
class UseVectors:
    """A row for each sampled use. Its vector is `scale` times the weighted sum of the context rows `around` it."""

    segment_row: np.ndarray
    around: np.ndarray
    scale: np.ndarray


@dataclass
class SegmentSums:
    """A row for each word in each segment that uses it. The mean of those uses' vectors is `sums / uses`."""

    words: int
    word: np.ndarray
    segment: np.ndarray
    uses: np.ndarray
    weight: np.ndarray
    sums: np.ndarray
    of_uses: UseVectors


@dataclass
class Cells:
    """A row for each word in each cell that uses it, in order of word and then of cluster."""

    words: int
    word: np.ndarray
    cell: np.ndarray
    period: np.ndarray
    stratum: np.ndarray
    cluster: np.ndarray  # numbered afresh, so that each word has clusters of its own
    weight: np.ndarray
    leverage: np.ndarray  # the row's share of its stratum's mean
    residuals: np.ndarray  # weight * (the cell's mean use - its style - the word's mean in that stratum)
    length: np.ndarray  # [word]: the squared length of the word's mean
    means: np.ndarray  # [word, stratum], flattened
    of_segment_sum: np.ndarray  # [row of SegmentSums]: its row here
    share: np.ndarray  # [row of SegmentSums]: its share of that row's mean

    @property
    def bounds(self) -> np.ndarray:
        """Word `w` has the rows `bounds[w]:bounds[w + 1]`."""
        return np.searchsorted(self.word, np.arange(self.words + 1))

    @property
    def word_of_cluster(self) -> np.ndarray:
        return self.word[run_starts(self.cluster)]


def effective_n(uses: np.ndarray, correlation: float) -> np.ndarray:
    """How many independent uses so many alike ones are worth: n over Kish's design effect, 1 + (n - 1) ρ."""
    return uses / (1 + (uses - 1).clip(0) * correlation)


def sum_by_segment(tokens: np.ndarray, sample: Sample, words: int, space: ContextSpace, units: Units) -> SegmentSums:
    first = run_starts(sample.word, sample.segment)
    row, segment = np.cumsum(first) - 1, sample.segment[first]
    each = UseVectors(row, space.rows_around(tokens, sample.place), sample.weight.copy())
    sums = space.sum_uses(each.around, row, len(segment), each.scale)
    uses = np.bincount(row, sample.weight, len(segment))
    # The copies of a text weigh as much together as it would alone.
    weight = effective_n(uses, SAME_DOCUMENT) / units.copies[segment]
    return SegmentSums(words, sample.word[first], segment, uses, weight, sums, each)


def gather_cells(segments: SegmentSums, units: Units, styles: Styles) -> Cells:
    keys = segments.word * len(units.cluster) + units.cell_of_segment[segments.segment]
    keys, row = np.unique(keys, return_inverse=True)
    word, cell = np.divmod(keys, len(units.cluster))
    in_documents = np.bincount(row, segments.weight, len(keys))
    weight, share = effective_n(in_documents, SAME_CELL), segments.weight / in_documents[row]

    # weight * (mean use - style)
    vectors = weighted_sums(segments.sums, weight[row] * share / segments.uses, row, len(keys))
    style = np.empty(len(keys), np.int64)
    style[row] = styles.of_segment[segments.segment]
    add_multiples(vectors, -weight, styles.means, style)

    # The word's sum in each stratum. Its mean's squared length comes from pairs of different cells only.
    stratum, groups = units.stratum[cell], segments.words * units.strata
    group = word * units.strata + stratum
    sums, group_weight = weighted_sums(vectors, np.ones(len(keys)), group, groups), np.bincount(group, weight, groups)
    products = dots(sums, sums) - np.bincount(group, dots(vectors, vectors), groups)
    pairs = group_weight**2 - np.bincount(group, weight**2, groups)
    length = products.reshape(-1, units.strata).sum(axis=1) / pairs.reshape(-1, units.strata).sum(axis=1).clip(1e-3)

    leverage = weight / group_weight[group]
    add_multiples(vectors, -leverage, sums, group)
    cluster = np.cumsum(run_starts(word, units.cluster[cell])) - 1
    period = units.period[cell]
    means = weighted_sums(sums, 1 / group_weight.clip(1e-9), np.arange(groups), groups)
    return Cells(
        segments.words, word, cell, period, stratum, cluster, weight, leverage, vectors, length, means, row, share
    )
