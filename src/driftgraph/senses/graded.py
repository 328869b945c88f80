"""Graded change between two sets of usages of each word."""

import numpy as np
import pandas as pd


def pairwise_distances(labels: pd.DataFrame, units: np.ndarray, seed: int) -> pd.DataFrame:
    """For each `word`, the mean cosine distance between an `old` use and a later one (Giulianelli et al. 2020).

    The interval resamples the uses. `excess` takes off the mean distance within a set, which a word with many
    senses has even if it never changed.
    """
    rng, rows = np.random.default_rng(seed), []
    for word, own in labels.groupby("word").indices.items():
        old = labels["old"].to_numpy()[own]
        sets = units[own[old]], units[own[~old]]
        draws = [np.vstack([np.full(len(x), 1 / len(x)), rng.dirichlet(np.ones(len(x)), 500)]) @ x for x in sets]
        distance = 1 - np.einsum("bd,bd->b", *draws)
        within = np.mean([1 - (x.sum(axis=0) @ x.sum(axis=0) - len(x)) / len(x) / max(len(x) - 1, 1) for x in sets])
        rows.append(
            (word, distance[0], *np.quantile(distance[1:], [0.025, 0.975]), distance[0] - within, *map(len, sets))
        )
    table = pd.DataFrame(rows, columns=["word", "score", "low", "high", "excess", "uses_before", "uses_after"])
    return table.sort_values("score", ascending=False, ignore_index=True)
