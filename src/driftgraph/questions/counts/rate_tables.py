"""The counts of a study's words, in the cells that a regression of their rates needs."""

import numpy as np
import pandas as pd

from driftgraph.analytics.counts.counting import count_by_reading
from driftgraph.analytics.counts.rates import Counts
from driftgraph.analytics.design.unit_choice import Segments
from driftgraph.analytics.stats.intervals import folds_of
from driftgraph.analytics.stats.significance import LEVEL
from driftgraph.questions.word_rows import WordRows
from driftgraph.storage.snapshot import Snapshot

_FOLDS = 32


def cells_of(snapshot: Snapshot, units: Segments, x: np.ndarray, stratum: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's fold, stratum and x as a row, and each segment's cell. Documents whose x is NaN have none (-1)."""
    used = (~np.isnan(x) & (snapshot.corpus.documents["tokens"].to_numpy() > 0))[units.document]
    document, cell = units.document[used], np.full(len(used), -1)
    fold = folds_of(units.cluster[used], x[document], _FOLDS)
    (_, strata), (values, step) = (np.unique(each[document], return_inverse=True) for each in (stratum, x))
    shape = _FOLDS, strata.max() + 1, len(values)
    keys, cell[used] = np.unique(np.ravel_multi_index((fold, strata, step), shape), return_inverse=True)
    folds, strata, steps = np.unravel_index(keys, shape)
    return np.column_stack([folds, strata, values[steps]]), cell


def counts_of(snapshot: Snapshot, units: Segments, x: np.ndarray, stratum: np.ndarray, rows: WordRows) -> Counts:
    """`x` and `stratum` have a value for each document."""
    cells, cell = cells_of(snapshot, units, x, stratum)
    counts = count_by_reading(snapshot.corpus, snapshot.words["id"].to_numpy(), units.firsts, cell)
    if rows.queries:
        counts = np.column_stack([counts, *(units.count(each.places, cell) for each in rows.queries)]).astype("f4")
    sizes = np.bincount(cell + 1, units.tokens(snapshot.corpus.documents["tokens"].to_numpy()))[1:]
    return Counts(counts, sizes, x=cells[:, 2], stratum=cells[:, 1].astype(int), cluster=cells[:, 0].astype(int))


def prominence(texts: pd.Series, gain: np.ndarray, count: np.ndarray, p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """What words are listed by, from 0 to 3: the sure findings, then the likely ones, then the others by their p.

    The first two go by the log-likelihood that they add, over the root of the word's count. The log-likelihood alone
    would put "the" first, and the size of the effect alone the rarest words. A lone letter is mostly OCR noise.
    """
    is_letter = ((texts.str.len() == 1) & (texts != texts.str.upper())).to_numpy()
    size = gain.clip(0) / np.sqrt(count.clip(1)) / np.where(is_letter, 10, 1)
    return np.select([q <= LEVEL, p <= LEVEL], [3 - 1 / (1 + size), 2 - 1 / (1 + size)], 1 - np.nan_to_num(p, nan=1))
