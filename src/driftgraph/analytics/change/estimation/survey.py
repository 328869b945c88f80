"""The whole usage stage: every word's uses, a block of words at a time, to estimates and corrected links."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.estimates import Block, Estimates, PreparedPartition, blocks, estimate_block
from driftgraph.analytics.change.estimation.links import Links, measure_links
from driftgraph.parallel import Spread, thread_map
from driftgraph.progress import Advance


@dataclass
class Survey:
    """`links` refers to the estimates' rows as `word`. `control` has the core words' links on shuffled dates."""

    estimates: Estimates
    links: pd.DataFrame
    control: pd.DataFrame


@dataclass
class _Part:
    estimates: Estimates
    links: Links
    control: Links


def survey(
    prepared: PreparedPartition,
    uses: Sequence[np.ndarray],
    present: np.ndarray,
    advance: Advance = lambda _: None,
    spread: Spread = thread_map,
) -> Survey:
    """`estimate`, and also links between the periods where `present` [word, period] is true."""

    def work(block: Block) -> _Part:
        found, there = estimate_block(prepared, block), present[block.rows]
        cells, core = found.cells, there & there.all(axis=1, keepdims=True)
        links = measure_links(cells, cells.period, found.cosine_squared, there, block.rows)
        control = measure_links(cells, prepared.units.shuffled[cells.cell], found.cosine_squared, core, block.rows)
        return _Part(found.estimates, links, control)

    parts = []
    for part in spread(work, blocks(prepared, uses, None)):
        parts.append(part)
        advance(len(part.estimates))
    steps = prepared.calendar.steps
    return Survey(
        Estimates.concatenate([part.estimates for part in parts]),
        Links.concatenate([part.links for part in parts]).corrected(steps),
        Links.concatenate([part.control for part in parts]).corrected(steps),
    )
