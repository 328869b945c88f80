"""Time-indexed self-similarity graphs (Eger & Mehler 2016, section 3.2)."""

from itertools import combinations

import numpy as np
import pandas as pd

from driftgraph.analytics.stats.geometry import second_order_scaled
from driftgraph.parallel import thread_map


def raw_links(words: list[np.ndarray], directions: list[np.ndarray], core: np.ndarray) -> pd.DataFrame:
    """The cosine of each word's second-order vectors (Eq. 1) for every two periods that have the word.

    Period t has the sorted word ids `words[t]` with the unit rows `directions[t]`. With X the rows of the `core`
    words, the dot product of two second-order vectors is x_s (X_sᵀ X_t) x_t, so no V by V matrix is built.
    """
    cores = [rows[np.searchsorted(ids, core)] for ids, rows in zip(words, directions, strict=True)]
    scaled = [second_order_scaled(rows, columns) for rows, columns in zip(directions, cores, strict=True)]

    def between(pair: tuple[int, int]) -> pd.DataFrame:
        s, t = pair
        shared, in_s, in_t = np.intersect1d(words[s], words[t], assume_unique=True, return_indices=True)
        raw = np.einsum("wd,wd->w", scaled[s][in_s] @ (cores[s].T @ cores[t]), scaled[t][in_t])
        return pd.DataFrame({"word": shared, "earlier": np.int16(s), "later": np.int16(t), "raw": raw.clip(-1, 1)})

    pairs = list(combinations(range(len(words)), 2))
    return pd.concat(thread_map(between, pairs), ignore_index=True) if pairs else between((0, 0))[:0]


def weak_links(links: pd.DataFrame, weight: str) -> pd.DataFrame:
    """For each word, R = maxlink / minlink (section 4.1) and the periods of its weakest link.

    The ratio is missing where the weakest link is zero or less.
    """
    by_word = links.groupby("word")[weight]
    weakest = links.loc[by_word.idxmin()].set_index("word")
    table = pd.DataFrame({"min_link": weakest[weight], "max_link": by_word.max()}, dtype=float)
    table["ratio"] = table["max_link"] / table["min_link"].where(table["min_link"] > 0)
    return table.join(weakest[["earlier", "later"]])
