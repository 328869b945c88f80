"""The two operations on rows of vectors from which the statistics are written."""

import numpy as np

from driftgraph.analytics.change.estimation.constants import CONTEXT_DIMENSIONS
from driftgraph.simd import LANES, fma, inlined, kernel, load, padded_rows, splat, store, total

# Of every row of vectors. Loops of a known length run a third faster, so shorter vectors are padded with zeros.
WIDTH = CONTEXT_DIMENSIONS


def full_rows(vectors: np.ndarray) -> np.ndarray:
    """The vectors as rows of WIDTH that start on a cache line, which those that were loaded do not."""
    if vectors.shape[1] == WIDTH and not vectors.ctypes.data % 64:
        return vectors
    rows = padded_rows(len(vectors), WIDTH)
    rows[:, : vectors.shape[1]] = vectors
    return rows


@inlined
def dot(one: np.ndarray, row: int, other: np.ndarray, other_row: int) -> float:
    sums = splat(0.0)
    for at in range(0, WIDTH, LANES):
        sums = fma(load(one, row * WIDTH + at), load(other, other_row * WIDTH + at), sums)
    return total(sums)


@inlined
def add_row(into: np.ndarray, target: int, factor: float, source: np.ndarray, row: int) -> None:
    times = splat(factor)
    for at in range(0, WIDTH, LANES):
        store(into, target * WIDTH + at, fma(times, load(source, row * WIDTH + at), load(into, target * WIDTH + at)))


@inlined
def clear_row(rows: np.ndarray, row: int) -> None:
    for at in range(0, WIDTH, LANES):
        store(rows, row * WIDTH + at, splat(0.0))


@kernel
def add_rows(into: np.ndarray, targets: np.ndarray, factors: np.ndarray, source: np.ndarray, rows: np.ndarray) -> None:
    """into[targets[i]] += factors[i] * source[rows[i]]"""
    for at in range(len(rows)):
        add_row(into, targets[at], factors[at], source, rows[at])


@kernel
def _dots(one: np.ndarray, rows: np.ndarray, other: np.ndarray, other_rows: np.ndarray, out: np.ndarray) -> None:
    for at in range(len(rows)):
        out[at] = dot(one, rows[at], other, other_rows[at])


def weighted_sums(vectors: np.ndarray, factors: np.ndarray, group: np.ndarray, groups: int) -> np.ndarray:
    """For each group, Σ factors[i] * vectors[i] over its rows."""
    assert vectors.shape[1] == WIDTH
    sums = padded_rows(groups, WIDTH)
    add_rows(sums, group, factors, vectors, np.arange(len(vectors)))
    return sums


def add_multiples(vectors: np.ndarray, factors: np.ndarray, source: np.ndarray, rows: np.ndarray) -> None:
    """vectors[i] += factors[i] * source[rows[i]]"""
    assert vectors.shape[1] == source.shape[1] == WIDTH
    add_rows(vectors, np.arange(len(vectors)), factors, source, rows)


def dots(vectors: np.ndarray, others: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
    """vectors[i] · others[rows[i]]"""
    assert vectors.shape[1] == others.shape[1] == WIDTH
    out, every = np.empty(len(vectors)), np.arange(len(vectors))
    _dots(vectors, every, others, every if rows is None else rows, out)
    return out
