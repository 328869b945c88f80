"""The linear decay of self-similarity (Eger & Mehler 2016, section 4.1)."""

from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.design.time_scale import TimeScale
from driftgraph.columns import About, records


class DecayPoint(TypedDict):
    """How like themselves the core words are, so far apart in time."""

    lag: Annotated[int, About("Periods apart.")]
    apart: Annotated[float, About("The same in the fit's `unit`. Where that is no period, each pair has a point.")]
    similarity: Annotated[float, About("The mean weight of the links at that lag.")]
    sd: Annotated[float | None, About("The standard deviation of the words' own means.")]
    se: Annotated[float | None, About("The standard error of their mean.")]


class Histogram(TypedDict):
    counts: list[int]
    edges: list[float]


class DecayFit(TypedDict):
    slope: Annotated[float | None, About("The change in self-similarity in one `unit`.")]
    unit: Annotated[str, About("`period`. If periods differ in length: `month`, `year`, `decade` or `century`.")]
    intercept: Annotated[float | None, About("Where the line starts.")]
    adj_r2: Annotated[float | None, About("The line's adjusted R².")]
    curve: Annotated[list[DecayPoint], About("The points that the line is fitted to.")]
    words: Annotated[int, About("The words that went into it.")]
    negative_share: Annotated[float | None, About("The share of words whose own line slopes down.")]
    median_word_adj_r2: Annotated[float | None, About("The median fit of the words' own lines.")]
    histograms: Annotated[dict[str, Histogram], About("The words' own slopes and fits, in bins.")]


def _lines(points: pd.DataFrame) -> pd.DataFrame:
    """For each `line`, the least-squares fit y = slope * x + intercept. A fit needs 2 points, and its R² 3."""
    groups = points.groupby("line")
    x, y = (points[axis] - groups[axis].transform("mean") for axis in "xy")
    sums = pd.DataFrame({"xx": x * x, "xy": x * y, "yy": y * y}).groupby(points["line"]).sum()
    size, slope = groups.size(), sums["xy"] / sums["xx"].replace(0, np.nan)
    r2 = slope * sums["xy"] / sums["yy"].where(sums["yy"] > 1e-20)
    return pd.DataFrame(
        {
            "slope": slope,
            "intercept": groups["y"].mean() - slope * groups["x"].mean(),
            "adj_r2": 1 - (1 - r2) * (size - 1) / (size - 2).where(size > 2),
        }
    )


def word_curves(links: pd.DataFrame, weight: str, scale: TimeScale) -> pd.DataFrame:
    """D_lag(w): each word's mean link at each distance in time, as the points (`x`, `y`) of its `line`."""
    apart = scale.apart(links["earlier"].to_numpy(), links["later"].to_numpy())
    means = links[weight].astype(float).groupby([links["word"], apart]).mean()
    return means.rename_axis(["line", "x"]).reset_index(name="y")


def word_decay(links: pd.DataFrame, weight: str, scale: TimeScale) -> pd.DataFrame:
    """The regression D_lag(w) = slope * lag + const for each word (Figure 2)."""
    return _lines(word_curves(links, weight, scale))


def decay(links: pd.DataFrame, weight: str, scale: TimeScale) -> DecayFit:
    """D_lag over all the words of `links` (Figure 1), its regression on the lag (Table 1), and Figure 2's bins."""
    points, pairs = word_curves(links, weight, scale), np.triu_indices(len(scale.steps), 1)
    curve = points.groupby("x")["y"].agg(similarity="mean", sd="std", se="sem").rename_axis("apart").reset_index()
    curve.insert(0, "lag", curve["apart"].map(dict(zip(scale.apart(*pairs), scale.lag(*pairs), strict=True))))
    fit = _lines(pd.DataFrame({"line": 0, "x": curve["apart"], "y": curve["similarity"]})).iloc[0]
    words = _lines(points)
    histograms: dict[str, Histogram] = {}
    for name in ("slope", "adj_r2"):
        counts, edges = np.histogram(words[name].dropna().round(9), bins=40)
        histograms[name] = {"counts": counts.tolist(), "edges": edges.tolist()}
    return {
        "slope": fit["slope"],
        "unit": scale.unit,
        "intercept": fit["intercept"],
        "adj_r2": fit["adj_r2"],
        "curve": records(curve),
        "words": len(words),
        "negative_share": float((words["slope"] < 0).mean()),
        "median_word_adj_r2": words["adj_r2"].dropna().median(),
        "histograms": histograms,
    }
