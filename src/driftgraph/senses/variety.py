"""Choosing a few uses of a word that are as varied as they can be."""

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.sampling import hash_uniform


def varied(places: np.ndarray, weight: np.ndarray, unit: np.ndarray, count: int, seed: int) -> np.ndarray:
    """The rows of `count` uses, drawn by `weight` (Efraimidis and Spirakis 2006). No unit of evidence gives a second
    use until each has given one. The draw depends on each place alone, so other words never change it.
    """
    order = np.argsort(-np.log(hash_uniform(places, seed).clip(1e-12)) / weight, kind="stable")
    turn = pd.Series(unit[order]).groupby(unit[order]).cumcount().to_numpy()
    return np.sort(order[np.argsort(turn, kind="stable")[:count]])
