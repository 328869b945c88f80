"""A word's eras: the communities of consecutive periods in its TISS graph."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

_LEAST_GAP = 0.08


def eras(periods: list[str], links: Sequence[Mapping[str, Any]], weight: str) -> list[list[str]]:
    """Cut a run where the links across the cut are weakest against those inside its two sides.

    Cutting goes on while they are clearly weaker. Modularity would cut even a word that never changed.
    """
    at = {name: index for index, name in enumerate(periods)}
    matrix = np.zeros((len(periods), len(periods)))
    for link in links:
        matrix[at[link["from"]], at[link["to"]]] = link[weight]

    def gap(first: int, cut: int, end: int) -> float:
        inside = np.concatenate([matrix[a:b, a:b][np.triu_indices(b - a, 1)] for a, b in ((first, cut), (cut, end))])
        typical = inside.mean() if len(inside) else 1 if len(periods) == 2 else matrix.max()
        return float(typical - matrix[first:cut, cut:end].mean())

    def split(first: int, end: int) -> list[list[str]]:
        # Weighing by balance keeps one odd period from outvoting a real break.
        cuts = {cut: gap(first, cut, end) for cut in range(first + 1, end)}
        cut = max(cuts, key=lambda c: cuts[c] * ((c - first) * (end - c)) ** 0.5, default=None)
        return [periods[first:end]] if cut is None or cuts[cut] < _LEAST_GAP else split(first, cut) + split(cut, end)

    return split(0, len(periods)) if periods else []
