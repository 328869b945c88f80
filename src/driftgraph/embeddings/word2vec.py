"""Skip-gram and CBOW with negative sampling (Mikolov et al. 2013), a window at a time.

A window's context words share one draw of negatives (Ji et al. 2016), which turns its updates into two small
matrix products that stay in registers. With inputs X, outputs O and labels y (1 for the center, else 0):

    G = alpha * (y - sigmoid(X Oᵀ)),    X += G O,    O += Gᵀ X
"""

from typing import Any

import numpy as np
from numba import njit

from driftgraph.simd import (
    LANES,
    add,
    divide,
    fma,
    fold,
    kernel,
    larger,
    load,
    multiply,
    padded_rows,
    prefetch,
    smaller,
    splat,
    store,
)

GROUP = 6  # outputs handled together: the center and five negatives
_RING = 4  # negatives are drawn this many windows ahead, so that their rows arrive in the cache in time


@kernel
def next_random(state: int) -> int:
    """A step of Knuth's 64-bit generator. Only the high bits are fit for use."""
    return state * 6364136223846793005 + 1442695040888963407


@kernel
def _tanh(x: Any) -> Any:
    """A Padé approximation, within 2e-5 on [-4, 4] and flat beyond."""
    x = larger(smaller(x, splat(4.0)), splat(-4.0))
    square = multiply(x, x)
    above = fma(fma(add(square, splat(378.0)), square, splat(17325.0)), square, splat(135135.0))
    below = fma(fma(fma(square, splat(28.0), splat(3150.0)), square, splat(62370.0)), square, splat(135135.0))
    return divide(multiply(x, above), below)


@njit(inline="always")
def _step(
    inputs: np.ndarray,
    changed: np.ndarray,
    rows: np.ndarray,
    count: int,
    outputs: np.ndarray,
    targets: np.ndarray,
    first: int,
    rates: np.ndarray,
    gradients: np.ndarray,
) -> None:
    """Train `count` input rows against the GROUP rows `targets[first:]`. All are given as offsets.

    The inputs' changes are added to `changed`. `rates` holds alpha * (y - 1/2), then -alpha / 2.
    """
    width = outputs.shape[1]
    t0, t1, t2 = targets[first], targets[first + 1], targets[first + 2]
    t3, t4, t5 = targets[first + 3], targets[first + 4], targets[first + 5]
    zero = splat(0.0)
    for index in range(count):
        row = rows[index]
        s0 = s1 = s2 = s3 = s4 = s5 = zero
        for at in range(0, width, LANES):
            x = load(inputs, row + at)
            s0, s1 = fma(x, load(outputs, t0 + at), s0), fma(x, load(outputs, t1 + at), s1)
            s2, s3 = fma(x, load(outputs, t2 + at), s2), fma(x, load(outputs, t3 + at), s3)
            s4, s5 = fma(x, load(outputs, t4 + at), s4), fma(x, load(outputs, t5 + at), s5)
        dots = fold(fold(fold(fold(s0, s1), fold(s2, s3)), fold(fold(s4, s5), zero)), zero)
        store(gradients, index * LANES, dots)
    for at in range(0, count * LANES, LANES):
        centered = _tanh(multiply(load(gradients, at), splat(0.5)))  # 2 * sigmoid - 1
        store(gradients, at, fma(centered, load(rates, LANES), load(rates, 0)))
    for at in range(0, width, LANES):
        o0, o1, o2 = load(outputs, t0 + at), load(outputs, t1 + at), load(outputs, t2 + at)
        o3, o4, o5 = load(outputs, t3 + at), load(outputs, t4 + at), load(outputs, t5 + at)
        d0 = d1 = d2 = d3 = d4 = d5 = zero
        for index in range(count):
            x, own = load(inputs, rows[index] + at), gradients[np.uintp(index)]
            g0, g1, g2 = splat(own[0]), splat(own[1]), splat(own[2])
            g3, g4, g5 = splat(own[3]), splat(own[4]), splat(own[5])
            d0, d1, d2 = fma(g0, x, d0), fma(g1, x, d1), fma(g2, x, d2)
            d3, d4, d5 = fma(g3, x, d3), fma(g4, x, d4), fma(g5, x, d5)
            half = fma(g2, o2, fma(g1, o1, fma(g0, o0, load(changed, rows[index] + at))))
            store(changed, rows[index] + at, add(half, fma(g5, o5, fma(g4, o4, multiply(g3, o3)))))
        # Reloading keeps every update when a negative was drawn twice.
        store(outputs, t0 + at, add(load(outputs, t0 + at), d0))
        store(outputs, t1 + at, add(load(outputs, t1 + at), d1))
        store(outputs, t2 + at, add(load(outputs, t2 + at), d2))
        store(outputs, t3 + at, add(load(outputs, t3 + at), d3))
        store(outputs, t4 + at, add(load(outputs, t4 + at), d4))
        store(outputs, t5 + at, add(load(outputs, t5 + at), d5))


@kernel
def alias_table(weights: np.ndarray, table: np.ndarray, small: np.ndarray, large: np.ndarray) -> None:
    """Walker's table for `weights` of mean 1: row `i` holds a 24-bit threshold, and whom to take above it."""
    smalls = larges = 0
    for word in range(len(weights)):
        table[word, 0], table[word, 1] = 1 << 24, word
        if weights[word] < 1:
            small[smalls], smalls = word, smalls + 1
        else:
            large[larges], larges = word, larges + 1
    while smalls and larges:
        poor, rich = small[smalls - 1], large[larges - 1]
        table[poor, 0], table[poor, 1] = weights[poor] * (1 << 24), rich
        weights[rich] -= 1 - weights[poor]
        smalls -= 1
        if weights[rich] < 1:
            small[smalls], smalls, larges = rich, smalls + 1, larges - 1


@kernel
def subsample(
    tokens: np.ndarray, starts: np.ndarray, row_of: np.ndarray, keep: np.ndarray, state: int, stream: np.ndarray
) -> int:
    """Copy the sentences at `starts` to `stream` as rows, each closed by -1, thinning out frequent words."""
    size = 0
    for sentence in range(len(starts)):
        ahead = starts[min(sentence + 8, len(starts) - 1)]
        prefetch(tokens, ahead)
        prefetch(tokens, ahead + 16)
        at = starts[sentence]
        while tokens[at] >= 0:
            state = next_random(state)
            stream[size] = row_of[tokens[at]]
            size += (state >> 40) & 0xFFFFFF < keep[tokens[at]]
            at += 1
        stream[size] = -1
        size += 1
    return size


@kernel
def train_stream(
    stream: np.ndarray,
    inputs: np.ndarray,
    outputs: np.ndarray,
    table: np.ndarray,
    window: int,
    negatives: int,
    cbow: bool,
    first_alpha: float,
    last_alpha: float,
    state: int,
    scratch: tuple[np.ndarray, ...],
) -> None:
    """One pass over `stream`, with a learning rate that falls in a straight line."""
    contexts, origin, ring, rates, gradients, mean, change = scratch
    width, slots, begin = inputs.shape[1], len(ring) // _RING, 0
    for place in range(-_RING + 1, len(stream)):
        ahead = (place + _RING - 1) % _RING * slots
        for slot in range(ahead + 1, ahead + negatives + 1):
            state = next_random(state)
            drawn = (((state >> 36) & 0xFFFFFFF) * len(table)) >> 28
            ring[slot] = width * (drawn if (state >> 12) & 0xFFFFFF < table[drawn, 0] else table[drawn, 1])
            for at in range(0, width, LANES):
                prefetch(outputs, ring[slot] + at)
        if place < 0:
            continue
        if stream[place] < 0:
            begin = place + 1
            continue
        coming = max(stream[min(place + window + 2, len(stream) - 1)], 0) * width
        for at in range(0, width, LANES):
            prefetch(inputs, coming + at)
            prefetch(outputs, coming + at)

        state = next_random(state)
        reach, count = 1 + ((((state >> 40) & 0xFFFFFF) * window) >> 24), 0
        for other in range(max(begin, place - reach), place + reach + 1):
            if stream[other] < 0:
                break
            contexts[count] = stream[other] * width
            count += other != place
        if count == 0:
            continue
        if cbow:
            for at in range(0, width, LANES):
                summed = splat(0.0)
                for index in range(count):
                    summed = add(summed, load(inputs, contexts[index] + at))
                store(mean, at, multiply(summed, splat(1 / count)))
                store(change, at, splat(0.0))

        alpha = first_alpha + (last_alpha - first_alpha) * place / len(stream)
        own = place % _RING * slots
        ring[own] = stream[place] * width
        source, changed, rows = (mean, change, origin) if cbow else (inputs, inputs, contexts)
        for group in range(0, slots, GROUP):
            for lane in range(GROUP):
                slot = group + lane
                rate = alpha / 2 if slot == 0 or (slot <= negatives and ring[own + slot] != ring[own]) else 0.0
                rates[lane], rates[LANES + lane] = rate if slot == 0 else -rate, -rate
            _step(source, changed, rows, 1 if cbow else count, outputs, ring, own + group, rates, gradients)
        if cbow:
            for index in range(count):
                for at in range(0, width, LANES):
                    store(inputs, contexts[index] + at, add(load(inputs, contexts[index] + at), load(change, at)))


def make_scratch(width: int, window: int, negatives: int) -> tuple[np.ndarray, ...]:
    """Working memory for `train_stream`, which allocates none itself."""
    slots = -(-(negatives + 1) // GROUP) * GROUP
    offsets = [np.zeros(size, np.int64) for size in (2 * window + 1, 1, _RING * slots)]
    rows = [padded_rows(*shape) for shape in ((2 * window, LANES), (1, width), (1, width))]
    return (*offsets, padded_rows(2, LANES).ravel(), *rows)
