"""What a user should know about a study before believing it."""

import numpy as np
import pandas as pd

from driftgraph.analytics.stats.geometry import mean_cosine
from driftgraph.graphmodel.schema import Layers
from driftgraph.ingest.periods import Period

_THIN_TOKENS, _THIN_CLUSTERS = 100_000, 5
_COLLAPSED = 0.8


def _named(periods: list[Period], flagged: np.ndarray) -> str:
    names = [period.name for period, flag in zip(periods, flagged, strict=True) if flag]
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


def thin_periods(periods: list[Period], clusters: np.ndarray, unit: str) -> list[str]:
    warnings = []
    if names := _named(periods, np.array([period.tokens for period in periods]) < _THIN_TOKENS):
        warnings.append(f"Thin periods, under {_THIN_TOKENS:,} tokens, whose neighbors are unreliable: {names}.")
    if names := _named(periods, clusters < _THIN_CLUSTERS):
        warnings.append(f"Thin periods, with under {_THIN_CLUSTERS} units of evidence ({unit}): {names}.")
    return warnings


def duplicates(documents: pd.DataFrame) -> list[str]:
    copies = int(documents["digest"].duplicated().sum())
    return [f"Exact copies of another text: {copies:,}. They count once as evidence of change."] if copies else []


def collapsed_vectors(periods: list[Period], layers: Layers) -> list[str]:
    ordinal = layers.states["period"].to_numpy()
    cosines = np.array([mean_cosine(layers.vectors[ordinal == period.ordinal]) for period in periods])
    names = _named(periods, cosines > _COLLAPSED)
    remedy = "Neighbors and raw weights mean little there; use more text or more --epochs"
    return [f"Collapsed vectors, with a mean cosine over {_COLLAPSED}: {names}. {remedy}."] if names else []
