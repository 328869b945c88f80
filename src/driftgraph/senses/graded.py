"""How far an encoder puts a word's earlier uses from its later ones.

    distance = the mean cosine distance of an earlier use and a later one (Giulianelli et al. 2020)
    excess   = distance - the mean distance of two uses of the same side
    degree   = distance + excess / 2

A word with many senses has a large distance even if it never changed, but no excess. Annotators' grades follow both.
Two uses from one unit of evidence are never a pair, because they are alike for other reasons.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftgraph.analytics.stats.products import Pairs

_EXCESS_WEIGHT = 0.5
_DRAWS = 400


@dataclass(frozen=True)
class Grade:
    """`low` and `high` are the 95% interval of `degree`, and `excess_error` is a standard error."""

    degree: float
    low: float
    high: float
    distance: float
    excess: float
    excess_error: float


def grade(directions: np.ndarray, later: np.ndarray, unit: np.ndarray, seed: int) -> Grade:
    """From vectors of length 1, with two units or more on each side. The Bayesian bootstrap resamples the units."""
    unit = np.unique(unit, return_inverse=True)[1]
    drawn = np.random.default_rng(seed).exponential(size=(_DRAWS, unit.max() + 1))
    weights = np.vstack([np.ones(len(unit)), drawn[:, unit]])
    pairs = Pairs.among(directions, np.ones(len(unit))).only(unit[:, None] != unit)

    def mean_distance(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return 1 - pairs[np.ix_(one, other)].pooled(weights[:, one], weights[:, other]).mean

    distance = mean_distance(~later, later)
    excess = distance - (mean_distance(~later, ~later) + mean_distance(later, later)) / 2
    degree = distance + _EXCESS_WEIGHT * excess
    low, high = np.quantile(degree[1:], [0.025, 0.975])
    return Grade(degree[0], min(low, degree[0]), max(high, degree[0]), distance[0], excess[0], excess[1:].std())


def graded_words(usages: pd.DataFrame, directions: np.ndarray, seed: int) -> pd.DataFrame:
    """A row for each `word` of a table that tells which uses are `old`, the most changed first."""
    rows, later = [], ~usages["old"].to_numpy()
    for word, own in usages.groupby("word").indices.items():
        found = grade(directions[own], later[own], own, seed)
        rows.append(
            {"word": word, "score": found.degree, "low": found.low, "high": found.high, "excess": found.excess}
            | {"uses_before": (~later[own]).sum(), "uses_after": later[own].sum(), "distance": found.distance}
        )
    return pd.DataFrame(rows).sort_values("score", ascending=False, ignore_index=True)
