"""What a user should know about a study before believing it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from driftgraph.analytics.change.respelling import Respelling
from driftgraph.analytics.stats.geometry import mean_cosine
from driftgraph.graphmodel.schema import Layers
from driftgraph.ingest.periods import Period

_THIN_TOKENS, _THIN_CLUSTERS = 100_000, 5
_COLLAPSED = 0.8
_BREAK_RATIO, _LEAST_BREAK = 2.5, 0.02
_COMMONEST, _STRAY_SHARE, _LEAST_REPLACED = 300, 0.02, 0.005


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


def corpus_breaks(periods: list[Period], links: pd.DataFrame, style_steps: np.ndarray) -> list[str]:
    """Breaks where the typical word, or the style of all, moves far more than at the others."""
    adjacent = links[links["later"] == links["earlier"] + 1]
    moved = (1 - adjacent["corrected"]).groupby(adjacent["later"]).median().to_numpy() + style_steps
    moved /= np.diff([period.step for period in periods])
    usual = [np.median(np.delete(moved, at)) if len(moved) > 2 else np.inf for at in range(len(moved))]
    names = _named(periods[1:], (moved > _BREAK_RATIO * np.array(usual)) & (moved > _LEAST_BREAK))
    cause = "A change of source, genre, spelling or OCR may lie behind the changes dated there"
    return [f"Corpus-wide break: most words shift at once at the start of {names}. {cause}."] if names else []


def replaced_words(periods: list[Period], counts: np.ndarray, texts: Sequence[str]) -> list[str]:
    """Breaks where some of the commonest words come or go. This needs no other break to compare with.

    `counts` is [word, period].
    """
    rates, warnings = counts / np.array([period.tokens for period in periods]), []
    for at in range(1, len(periods)):
        low, high = np.sort(rates[:, at - 1 : at + 1], axis=1).T
        common = np.argsort(-high, kind="stable")[:_COMMONEST]
        replaced = common[low[common] <= _STRAY_SHARE * high[common]]
        if len(replaced) >= 3 and high[replaced].sum() >= _LEAST_REPLACED:
            warnings.append(
                f"Corpus-wide break: common words come or go at the start of {periods[at].name} "
                f"({', '.join(texts[word] for word in replaced[:5])}). Look for a change of source or spelling."
            )
    return warnings[:3]


def respellings(periods: list[Period], rules: list[Respelling], texts: Sequence[str]) -> list[str]:
    return [
        f"Corpus-wide break in spelling: {_named(periods, rule.inside)} often have “{texts[rule.example[1]]}” for "
        f"“{texts[rule.example[0]]}”, and so on in {len(rule.groups):,} words. Both spellings count alike as "
        "context. To follow such a word itself across the break, give a --spelling list."
        for rule in rules
    ]
