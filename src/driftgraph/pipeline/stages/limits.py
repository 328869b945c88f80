"""How small and how large a study may be."""

import numpy as np

from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.ingest.periods import Period

NEIGHBORS = 20
MAX_EDGES = 25_000_000
MAX_PERIODS = 400
_LEAST_CORE = 10


def check_size(periods: list[Period], present: np.ndarray, min_count: int | None) -> None:
    """Refuse, before any training, a graph that is too thin to compare or too large to keep.

    `present` [word, period] says which states there will be.
    """
    spans = present.sum(axis=1)
    edges = int((spans * (spans - 1) // 2).sum() + NEIGHBORS * spans.sum())
    if edges > MAX_EDGES:
        raise InputError(
            f"These {len(periods)} periods would give {edges:,} edges, over the limit of {MAX_EDGES:,}. "
            f"Use longer periods (--period), or {'a higher --min-count' if min_count else 'a lower --max-words'}."
        )
    if (core := int(present.all(axis=1).sum())) < _LEAST_CORE:
        if min_count is None:
            raise TooLittleDataError(f"Only {core} words are in every file. Check that the files share a vocabulary.")
        thinnest = periods[int(present.sum(axis=0).argmin())]
        raise TooLittleDataError(
            f"The period {thinnest.name} is too thin to train: it has {thinnest.tokens:,} tokens, "
            f"and only {core} words occur {min_count} times in every period. "
            "Use a longer --period, other --breaks or a lower --min-count."
        )
