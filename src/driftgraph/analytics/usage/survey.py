"""The whole usage stage: every word's uses, a block of words at a time, to scores and corrected links."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftgraph.analytics.usage.cells import Cells, gather_cells
from driftgraph.analytics.usage.changepoint import estimate
from driftgraph.analytics.usage.contexts import ContextSpace
from driftgraph.analytics.usage.moments import Moments, measure
from driftgraph.analytics.usage.shrinkage import corrected_weights
from driftgraph.analytics.usage.styles import styles
from driftgraph.analytics.usage.units import Units
from driftgraph.analytics.usage.verdict import SHARED_LENGTH, judge
from driftgraph.parallel import Spread, thread_map
from driftgraph.progress import Advance

FLIPS = 24
_USES_A_BLOCK = 30_000
_GRAM_FLOATS_A_BLOCK = 1 << 21


@dataclass
class Survey:
    """Arrays have a row for each word. `links` and `control` refer to those rows as `word`."""

    words: pd.DataFrame
    counts: np.ndarray
    clusters: np.ndarray
    position: np.ndarray
    position_error: np.ndarray
    style: np.ndarray
    links: pd.DataFrame
    control: pd.DataFrame


def _links(cells: Cells, moments: Moments, present: np.ndarray, first: int) -> pd.DataFrame:
    """One minus the cosine between each two periods where a word is `present`, with its noise."""
    word, earlier, later = np.nonzero(np.triu(present[:, :, None] & present[:, None, :], 1))
    twice_length = 2 * (cells.length.clip(0) + SHARED_LENGTH)[word]
    distance, noise = (
        (values[word, earlier, later] / twice_length).astype(np.float32) for values in moments.distances()
    )
    periods = {"earlier": earlier.astype(np.int16), "later": later.astype(np.int16)}
    return pd.DataFrame({"word": (word + first).astype(np.int32), **periods, "distance": distance, "noise": noise})


def _corrected(parts: tuple[pd.DataFrame, ...], steps: np.ndarray) -> pd.DataFrame:
    links = pd.concat(parts, ignore_index=True)
    links["lag"] = (steps[links["later"]] - steps[links["earlier"]]).astype(np.int32)
    weights = corrected_weights(
        links.pop("distance").to_numpy(), links.pop("noise").to_numpy(), links["lag"].to_numpy()
    )
    links["corrected"], links["corrected_high"] = weights
    return links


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
    """Measure the words whose places are `uses`. Links join the periods where `present` [word, period] is true."""
    style = styles(tokens, space, units, seed)

    def work(task: tuple[np.ndarray, list[np.ndarray]]) -> tuple:
        block, places = task
        cells, counts = gather_cells(tokens, places, space, units, style, seed), list(map(units.count, places))
        moments = measure(cells, units, units.period, FLIPS, seed)
        found = estimate(cells, moments, units, steps)
        core = present[block] & present[block].all(axis=1, keepdims=True)
        control = _links(cells, measure(cells, units, units.shuffled, 0, seed), core, block[0])
        arrays = found.null, counts, moments.clusters, found.position, found.position_error
        return found.table, _links(cells, moments, present[block], block[0]), control, *arrays

    least = _USES_A_BLOCK * FLIPS * len(steps) ** 2 // _GRAM_FLOATS_A_BLOCK
    cost = np.clip([len(places) for places in uses], least, None)
    blocks = np.split(np.arange(len(uses)), np.flatnonzero(np.diff(np.cumsum(cost) // _USES_A_BLOCK)) + 1)
    results = []
    for result in spread(work, ((block, [uses[word] for word in block]) for block in blocks)):
        results.append(result)
        advance(len(result[0]))
    tables, links, control, *arrays = zip(*results, strict=True)
    null, counts, clusters, position, error = map(np.concatenate, arrays)
    words = judge(pd.concat(tables, ignore_index=True), null, counts.sum(axis=1), lexical)
    corrected = _corrected(links, steps), _corrected(control, steps)
    return Survey(words, counts, clusters, position, error, style.of_periods, *corrected)
