"""Taking fewer uses than there are, evenly and without chance. The random samples are in change/estimation."""

from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from driftgraph.arrays import ranges
from driftgraph.ingest.corpus import Corpus


class _Rows(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, rows: Any, /) -> Any: ...


Rows = TypeVar("Rows", bound=_Rows)


def every_nth(rows: Rows, most: int) -> Rows:
    """At most `most` of the rows, at a fixed stride. Of an array that is a view, so nothing is read."""
    return rows[:: len(rows) // most + 1]


def spread_out(rows: Rows, count: int) -> Rows:
    """`count` of the rows, or all if there are no more, evenly from first to last."""
    return rows if len(rows) <= count else rows[np.linspace(0, len(rows) - 1, count).astype(int)]


def equal_quota(counts: np.ndarray, wanted: ArrayLike) -> np.ndarray:
    """How many to take of each part, or all of a thinner one, to get `wanted` in all. `counts` is [..., part]."""
    ordered, parts = np.sort(counts), counts.shape[-1]
    # If the k thinnest parts are taken whole, the others share the rest. The right k gives them the most.
    rest = np.asarray(wanted)[..., None] - (ordered.cumsum(axis=-1) - ordered)
    return (rest / (parts - np.arange(parts))).max(axis=-1)


def evenly_by_part(part: np.ndarray, quota: ArrayLike) -> np.ndarray:
    """The numbers of up to `quota` rows of each part, in order. That is one number, or one a part. -1 is no part."""
    members = np.split(np.argsort(part, kind="stable"), np.bincount(part + 1).cumsum())[1:-1]
    quotas = np.broadcast_to(quota, max(len(members), np.size(quota))).astype(int)
    return np.sort(np.concatenate([np.arange(0), *map(spread_out, members, quotas)]))


def even_places(corpus: Corpus, words: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Up to `most` places of each word id, evenly from first to last, and for each the row of its word."""
    first, total = corpus.use_bounds[words], corpus.use_bounds[words + 1] - corpus.use_bounds[words]
    taken = np.minimum(total, most)
    owner = np.repeat(np.arange(len(words)), taken)
    nth = (2 * ranges(0 * taken, taken) + 1) * total[owner] // (2 * taken[owner])
    return corpus.uses[first[owner] + nth].astype(np.int64), owner
