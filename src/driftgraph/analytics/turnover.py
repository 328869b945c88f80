"""Words that are new or have vanished. They have no earlier or later meaning to compare."""

import numpy as np
import pandas as pd

_LEAST_EXPECTED = 15
_STRAY_SHARE = 0.02
_LEAST_CLUSTERS = 5


def turnover(counts: np.ndarray, clusters: np.ndarray, tokens: np.ndarray) -> pd.DataFrame:
    """The rows of `counts` [word, period] that are all but absent on one side of a break, widest spread first.

    Absent means at most 2% of the uses that the other side's rate would give, where those are 15 or more.
    `period` is the first period with a new word, or the first without a vanished one.
    """
    before, size_before = counts.cumsum(axis=1)[:, :-1], tokens.cumsum()[:-1]
    sides = [(before, size_before), (counts.sum(axis=1, keepdims=True) - before, tokens.sum() - size_before)]
    spread = clusters.sum(axis=1)
    tables = []
    for kind, ((absent, absent_size), (present, present_size)) in (("new", sides), ("vanished", sides[::-1])):
        expected = present / present_size * absent_size
        fits = (expected >= _LEAST_EXPECTED) & (absent <= _STRAY_SHARE * expected)
        likelihood = sum(uses * np.log(uses.clip(1e-9) / size) for uses, size in sides)
        rows = np.flatnonzero(fits.any(axis=1) & (spread >= _LEAST_CLUSTERS))
        period = np.where(fits, likelihood, -np.inf).argmax(axis=1)[rows] + 1
        table = {"row": rows, "kind": kind, "period": period, "count": counts[rows].sum(axis=1), "spread": spread[rows]}
        tables.append(pd.DataFrame(table))
    return pd.concat(tables).sort_values("spread", ascending=False, kind="stable").drop(columns="spread")
