"""Words that are new or have vanished. They have no earlier or later meaning to compare."""

import numpy as np
import pandas as pd

_LEAST_EXPECTED = 15
_STRAY_SHARE = 0.02
_LEAST_CLUSTERS = 5


def turnover(counts: np.ndarray, clusters: np.ndarray, tokens: np.ndarray) -> pd.DataFrame:
    """The rows of `counts` [word, period] that are all but absent on one side of a break, most missed first.

    Absent means at most 2% of the uses that the other side's rate would give, where those are 15 or more.
    `period` is the first period with a new word, or the first without a vanished one.
    """
    before, size_before = counts.cumsum(axis=1)[:, :-1], tokens.cumsum()[:-1]
    sides = [(before, size_before), (counts.sum(axis=1, keepdims=True) - before, tokens.sum() - size_before)]
    spread, every = clusters.sum(axis=1), np.arange(len(counts))
    tables = []
    for kind, ((absent, absent_size), (present, present_size)) in (("new", sides), ("vanished", sides[::-1])):
        expected = present / present_size * absent_size
        fits = (expected >= _LEAST_EXPECTED) & (absent <= _STRAY_SHARE * expected)
        likelihood = sum(uses * np.log(uses.clip(1e-9) / size) for uses, size in sides)
        rows = np.flatnonzero(fits.any(axis=1) & (spread >= _LEAST_CLUSTERS))
        split = np.where(fits, likelihood, -np.inf).argmax(axis=1)
        # A word that only the first period lacks is less news than one that half of them lack.
        missed = spread * np.minimum(absent_size / present_size, 1)[split]
        table = {"row": every, "kind": kind, "period": split + 1, "count": counts.sum(axis=1), "missed": missed}
        tables.append(pd.DataFrame(table).iloc[rows])
    return pd.concat(tables).sort_values("missed", ascending=False, kind="stable").drop(columns="missed")
