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


def survey(
    prepared: PreparedPartition,
    uses: Sequence[np.ndarray],
    present: np.ndarray,
    advance: Advance = lambda _: None,
    spread: Spread = thread_map,
) -> Survey:
    """`estimate`, and also links between the periods where `present` [word, period] is true."""

    def work(block: Block) -> tuple[Estimates, Links, Links]:
        found, there = estimate_block(prepared, block), present[block.rows]
        cells, core = found.cells, there & there.all(axis=1, keepdims=True)
        links = measure_links(cells, cells.period, found.cosine_squared, there, block.rows)
        control = measure_links(cells, prepared.units.shuffled[cells.cell], found.cosine_squared, core, block.rows)
        return found.estimates, links, control

    parts = []
    for part in spread(work, blocks(prepared, uses)):
        parts.append(part)
        advance(len(part[0]))
    estimates, *of_links = zip(*parts, strict=True)
    links, control = (Links.concatenate(each).corrected(prepared.calendar.steps) for each in of_links)
    return Survey(Estimates.concatenate(estimates), links, control)
