"""Each sense's share of a word's uses in each period, with a 95% interval."""

import numpy as np
import pandas as pd

_Z = 1.96


def shares(
    probabilities: np.ndarray, period: np.ndarray, document: np.ndarray, doubt: np.ndarray | None = None
) -> pd.DataFrame:
    """Wilson's interval, on as many independent uses as the documents' agreement is worth (Kish 1965).

    `doubt` [period, sense] is the variance that comes from having few labels.
    """
    tables = []
    for ordinal in np.unique(period):
        own = probabilities[period == ordinal]
        share, of_use = own.mean(axis=0), pd.factorize(document[period == ordinal])[0]
        between = np.array([(np.bincount(of_use, column) ** 2).sum() for column in (own - share).T])
        variance = np.maximum(between / len(own), share * (1 - share)) / len(own)
        variance += 0 if doubt is None else doubt[ordinal]
        worth = np.where(variance > 1e-12, share * (1 - share) / variance.clip(1e-12), of_use.max() + 1).clip(1e-3)
        middle = (share + _Z**2 / (2 * worth)) / (1 + _Z**2 / worth)
        half = _Z * np.sqrt(share * (1 - share) / worth + (_Z / (2 * worth)) ** 2) / (1 + _Z**2 / worth)
        bounds = {"low": np.minimum(middle - half, share).clip(0), "high": np.maximum(middle + half, share).clip(max=1)}
        table = {"sense": np.arange(len(share)), "period": ordinal, "count": (share * len(own)).round().astype(int)}
        tables.append(pd.DataFrame({**table, "share": share, **bounds}))
    return pd.concat(tables, ignore_index=True)
