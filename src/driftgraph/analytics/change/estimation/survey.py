"""The whole usage stage: every word's uses, a block of words at a time, to estimates and corrected links."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.cells import gather_cells
from driftgraph.analytics.change.estimation.estimates import (
    Block,
    Estimates,
    PreparedPartition,
    blocks,
    counts_of,
    estimate_block,
    sum_sample,
)
from driftgraph.analytics.change.estimation.links import Links, measure_links
from driftgraph.analytics.change.estimation.pairs import mean_squared_cosine
from driftgraph.parallel import Spread, thread_map
from driftgraph.progress import Advance


@dataclass
class Survey:
    """`links` refers to the estimates' rows as `word`. `control` has the core words' links on shuffled dates."""

    estimates: Estimates
    links: Links
    control: Links


def survey(
    searched: PreparedPartition,
    periods: PreparedPartition,
    uses: Sequence[np.ndarray],
    present: np.ndarray,
    advance: Advance = lambda _: None,
    spread: Spread = thread_map,
) -> Survey:
    """`estimate` in one partition, and links between those `periods` in which a word is `present` [word, period]."""
    # Sampling and adding up the uses is most of the work, and serves both unless one has cut documents into blocks.
    share_sums = np.array_equal(searched.units.firsts, periods.units.firsts)

    def work(block: Block) -> tuple[Estimates, Links, Links]:
        found, there = estimate_block(searched, block), present[block.rows]
        segments = found.segments if share_sums else sum_sample(periods, block, counts_of(periods.units, block))
        cells, core = gather_cells(segments, periods.units, periods.styles), there & there.all(axis=1, keepdims=True)
        cosine_squared = mean_squared_cosine(cells)
        links = measure_links(cells, cells.period, cosine_squared, there, block.rows)
        control = measure_links(cells, periods.units.shuffled[cells.cell], cosine_squared, core, block.rows)
        return found.estimates, links, control

    parts = []
    for part in spread(work, blocks(max(searched, periods, key=lambda each: each.units.periods), uses)):
        parts.append(part)
        advance(len(part[0]))
    estimates, links, control = zip(*parts, strict=True)
    return Survey(Estimates.concatenate(estimates), Links.concatenate(links), Links.concatenate(control))
