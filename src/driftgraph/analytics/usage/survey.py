"""The whole usage stage: every word's uses, a block of words at a time, to estimates and corrected links."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftgraph.analytics.usage.calendar import Calendar
from driftgraph.analytics.usage.contexts import ContextSpace
from driftgraph.analytics.usage.links import Links, measure_links
from driftgraph.analytics.usage.measure import Block, Estimates, Prepared, blocks, measure_block, prepare
from driftgraph.analytics.usage.units import Units
from driftgraph.analytics.usage.verdict import Reference, judge
from driftgraph.parallel import Spread, thread_map
from driftgraph.progress import Advance


@dataclass
class Surveyed:
    """`links` refers to the estimates' rows as `word`. `control` has the core words' links on shuffled dates."""

    estimates: Estimates
    links: pd.DataFrame
    control: pd.DataFrame


@dataclass
class _Part:
    estimates: Estimates
    links: Links
    control: Links


def survey_all(
    prepared: Prepared,
    uses: Sequence[np.ndarray],
    present: np.ndarray,
    advance: Advance = lambda _: None,
    spread: Spread = thread_map,
) -> Surveyed:
    """`measure`, and also links between the periods where `present` [word, period] is true."""

    def work(block: Block) -> _Part:
        found, there = measure_block(prepared, block), present[block.rows]
        cells, core = found.cells, there & there.all(axis=1, keepdims=True)
        links = measure_links(cells, cells.period, found.alike, there, block.rows)
        control = measure_links(cells, prepared.units.shuffled[cells.cell], found.alike, core, block.rows)
        return _Part(found.estimates, links, control)

    parts = []
    for part in spread(work, blocks(prepared, uses, None)):
        parts.append(part)
        advance(len(part.estimates))
    steps = prepared.calendar.steps
    return Surveyed(
        Estimates.concatenate([part.estimates for part in parts]),
        Links.concatenate([part.links for part in parts]).corrected(steps),
        Links.concatenate([part.control for part in parts]).corrected(steps),
    )


@dataclass
class Survey:
    words: pd.DataFrame
    counts: np.ndarray
    clusters: np.ndarray
    position: np.ndarray
    position_error: np.ndarray
    style: np.ndarray
    links: pd.DataFrame
    control: pd.DataFrame


def survey(
    tokens: np.ndarray,
    uses: list[np.ndarray],
    present: np.ndarray,
    lexical: np.ndarray,
    space: ContextSpace,
    units: Units,
    steps: np.ndarray,
    seed: int,
    advance: Advance = lambda _: None,
    spread: Spread = thread_map,
) -> Survey:
    """All three steps in one call."""
    prepared = prepare(tokens, space, units, Calendar.of_periods(units, steps), seed)
    found = survey_all(prepared, uses, present, advance, spread)
    known, path = found.estimates, found.estimates.trajectory
    words = pd.DataFrame(vars(judge(known, lexical, Reference.of(known, lexical))) | vars(known.timing))
    words = words.assign(split=known.change.split, testable=known.change.testable, length=known.length)
    clusters, style = known.change.clusters[:, None], prepared.styles.of_periods
    return Survey(words, known.counts, clusters, path.position, path.error, style, found.links, found.control)
