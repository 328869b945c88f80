"""Skip-gram and CBOW with negative sampling (Mikolov et al. 2013), a few windows at a time.

A window's context words share one draw of negatives (Ji et al. 2016), which turns its updates into small matrix
products. With inputs X, outputs O and labels y (1 for the center, else 0):

    G = alpha * (y - sigmoid(X Oᵀ)),    X += G O,    O += Gᵀ X

G is computed for a batch of windows before any of it is applied, so that the processor need not wait for it.
A window reaches r words to the left and `window` + 1 - r to the right. Each pair then has the chance that it has in
word2vec, and the number of pairs does not vary.
"""

from typing import Any, NamedTuple

import numpy as np

from driftgraph.simd import (
    LANES,
    add,
    divide,
    fma,
    fold,
    inlined,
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

BATCH = 4
# In a run of one word, all of a batch's steps hit the same row. More than these would overshoot.
_MOST_STEPS = 24
_GROUP = 6  # outputs whose products are summed side by side
_PARTS = LANES // 2  # of a product, after its first fold


def draws_for(negatives: int) -> int:
    """How many are drawn, so as to fill whole groups with the center. Together they weigh as much as `negatives`."""
    return -(-(negatives + 1) // _GROUP) * _GROUP - 1


class Batch(NamedTuple):
    """The windows that are being trained, and working memory, since a kernel allocates none. Rows are offsets."""

    # The lengths of these two tuples are part of their type, so the loops over them are compiled for one size.
    vectors: tuple[int, ...]  # one for each vector of a row
    groups: tuple[int, ...]  # one for each group of a window's outputs
    contexts: np.ndarray  # the input rows of all windows ...
    bounds: np.ndarray  # ... of which window w has contexts[bounds[w]:bounds[w + 1]]
    targets: np.ndarray  # [window, target]: output rows, the center first
    parts: np.ndarray  # [input, target, part]: partial sums of X Oᵀ
    labels: np.ndarray  # [input, target]: 2 y - 1
    weights: np.ndarray  # [input, target]
    gradients: np.ndarray  # [input, target]: G

    @classmethod
    def of(cls, width: int, window: int, negatives: int) -> "Batch":
        targets, inputs = 1 + draws_for(negatives), BATCH * (window + 1)
        parts, labels, weights, gradients = (padded_rows(n, inputs * targets).ravel() for n in (_PARTS, 1, 1, 1))
        labels[:], weights[:] = -1, negatives / (targets - 1)
        labels[::targets] = weights[::targets] = 1
        contexts, bounds, rows = (np.zeros(shape, np.int64) for shape in (inputs, BATCH + 1, (BATCH, targets)))
        vectors, groups = (0,) * (width // LANES), (0,) * (targets // _GROUP)
        return cls(vectors, groups, contexts, bounds, rows, parts, labels, weights, gradients)


class Means(NamedTuple):
    """CBOW has one input a window: the mean of its context words. What it gains is added to each of them."""

    inputs: np.ndarray
    gains: np.ndarray
    rows: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, width: int) -> "Means":
        return cls(padded_rows(BATCH, width), padded_rows(BATCH, width), np.arange(BATCH) * width, np.arange(BATCH + 1))


@inlined
def next_random(state: int) -> int:
    """A step of Knuth's 64-bit generator. Only the high bits are fit for use."""
    return state * 6364136223846793005 + 1442695040888963407


@inlined
def _tanh(x: Any) -> Any:
    """A Padé approximation, within 2e-5 on [-4, 4] and flat beyond."""
    x = larger(smaller(x, splat(4.0)), splat(-4.0))
    square = multiply(x, x)
    above = fma(fma(add(square, splat(378.0)), square, splat(17325.0)), square, splat(135135.0))
    below = fma(fma(fma(square, splat(28.0), splat(3150.0)), square, splat(62370.0)), square, splat(135135.0))
    return divide(multiply(x, above), below)


@inlined
def _products(
    inputs: np.ndarray, rows: np.ndarray, bounds: np.ndarray, windows: int, outputs: np.ndarray, batch: Batch
) -> None:
    """X Oᵀ, as `batch.parts`."""
    width, targets = LANES * len(batch.vectors), _GROUP * len(batch.groups)
    for window in range(windows):
        for first in range(0, targets, _GROUP):
            t = batch.targets[np.uintp(window)]
            t0, t1, t2, t3, t4, t5 = t[first], t[first + 1], t[first + 2], t[first + 3], t[first + 4], t[first + 5]
            for index in range(bounds[window], bounds[window + 1]):
                row = rows[np.uintp(index)]
                s0 = s1 = s2 = s3 = s4 = s5 = splat(0.0)
                for at in range(0, width, LANES):
                    x = load(inputs, row + at)
                    s0, s1 = fma(x, load(outputs, t0 + at), s0), fma(x, load(outputs, t1 + at), s1)
                    s2, s3 = fma(x, load(outputs, t2 + at), s2), fma(x, load(outputs, t3 + at), s3)
                    s4, s5 = fma(x, load(outputs, t4 + at), s4), fma(x, load(outputs, t5 + at), s5)
                own = (index * targets + first) * _PARTS
                store(batch.parts, own, fold(s0, s1, 8))
                store(batch.parts, own + LANES, fold(s2, s3, 8))
                store(batch.parts, own + 2 * LANES, fold(s4, s5, 8))


@inlined
def _eight_products(parts: np.ndarray, at: int) -> Any:
    """With two parts left of each."""
    low = fold(load(parts, at), load(parts, at + LANES), 4)
    return fold(low, fold(load(parts, at + 2 * LANES), load(parts, at + 3 * LANES), 4), 2)


@inlined
def _gradients(inputs: int, alpha: float, batch: Batch) -> None:
    """G = alpha / 2 * (2 y - 1 - tanh(X Oᵀ / 2)), for sixteen pairs at a time.

    It fades out for products from ±6 to ±8.5, where gensim skips a pair too. So no text makes rows grow without end.
    """
    for pair in range(0, inputs * _GROUP * len(batch.groups), LANES):
        at = pair * _PARTS
        products = fold(_eight_products(batch.parts, at), _eight_products(batch.parts, at + 4 * LANES), 1)
        error = add(load(batch.labels, pair), _tanh(multiply(products, splat(-0.5))))
        fading = larger(smaller(fma(multiply(products, products), splat(-1 / 36), splat(2.0)), splat(1.0)), splat(0.0))
        rate = multiply(multiply(load(batch.weights, pair), splat(alpha / 2)), fading)
        store(batch.gradients, pair, multiply(error, rate))


@inlined
def _three(values: np.ndarray, at: int) -> tuple[Any, Any, Any]:
    return splat(values[np.uintp(at)]), splat(values[np.uintp(at + 1)]), splat(values[np.uintp(at + 2)])


@inlined
def _update(
    inputs: np.ndarray,
    gains: np.ndarray,
    rows: np.ndarray,
    bounds: np.ndarray,
    windows: int,
    outputs: np.ndarray,
    batch: Batch,
) -> None:
    """Add G O to the inputs' rows of `gains` and Gᵀ X to O, two inputs and three outputs at a time.

    That many fit the registers of AVX2. A row is loaded again just before it is stored, as a word may come twice.
    """
    width, targets = LANES * len(batch.vectors), _GROUP * len(batch.groups)
    for window in range(windows):
        t, end = batch.targets[np.uintp(window)], bounds[window + 1]
        for index in range(bounds[window], end, 2):
            other = min(index + 1, end - 1)
            r0, r1 = rows[np.uintp(index)], rows[np.uintp(other)]
            for k in range(0, targets, 3):
                t0, t1, t2 = t[k], t[k + 1], t[k + 2]
                g0, g1, g2 = _three(batch.gradients, index * targets + k)
                h0, h1, h2 = _three(batch.gradients, other * targets + k)
                for at in range(0, width, LANES):
                    o0, o1, o2 = load(outputs, t0 + at), load(outputs, t1 + at), load(outputs, t2 + at)
                    x, y = load(inputs, r0 + at), load(inputs, r1 + at)
                    store(gains, r0 + at, fma(g2, o2, fma(g1, o1, fma(g0, o0, load(gains, r0 + at)))))
                    if other == index:
                        store(outputs, t0 + at, fma(g0, x, o0))
                        store(outputs, t1 + at, fma(g1, x, load(outputs, t1 + at)))
                        store(outputs, t2 + at, fma(g2, x, load(outputs, t2 + at)))
                    else:
                        store(gains, r1 + at, fma(h2, o2, fma(h1, o1, fma(h0, o0, load(gains, r1 + at)))))
                        store(outputs, t0 + at, fma(h0, y, fma(g0, x, o0)))
                        store(outputs, t1 + at, fma(h1, y, fma(g1, x, load(outputs, t1 + at))))
                        store(outputs, t2 + at, fma(h2, y, fma(g2, x, load(outputs, t2 + at))))


@inlined
def _step(
    inputs: np.ndarray,
    gains: np.ndarray,
    rows: np.ndarray,
    bounds: np.ndarray,
    windows: int,
    outputs: np.ndarray,
    alpha: float,
    batch: Batch,
) -> None:
    _products(inputs, rows, bounds, windows, outputs, batch)
    _gradients(bounds[windows], alpha, batch)
    _update(inputs, gains, rows, bounds, windows, outputs, batch)


@inlined
def _cbow_step(inputs: np.ndarray, windows: int, outputs: np.ndarray, alpha: float, batch: Batch, means: Means) -> None:
    width, bounds = LANES * len(batch.vectors), batch.bounds
    for window in range(windows):
        share = splat(1 / (bounds[window + 1] - bounds[window]))
        for at in range(0, width, LANES):
            summed = splat(0.0)
            for index in range(bounds[window], bounds[window + 1]):
                summed = add(summed, load(inputs, batch.contexts[np.uintp(index)] + at))
            store(means.inputs, window * width + at, multiply(summed, share))
            store(means.gains, window * width + at, splat(0.0))
    _step(means.inputs, means.gains, means.rows, means.bounds, windows, outputs, alpha, batch)
    for window in range(windows):
        for index in range(bounds[window], bounds[window + 1]):
            row = batch.contexts[np.uintp(index)]
            for at in range(0, width, LANES):
                store(inputs, row + at, add(load(inputs, row + at), load(means.gains, window * width + at)))


@kernel
def subsample(
    tokens: np.ndarray, starts: np.ndarray, row_of: np.ndarray, keep: np.ndarray, state: int, stream: np.ndarray
) -> int:
    """Copy the sentences at `starts` to `stream` as rows, each closed by -1, thinning out frequent words.

    A sentence of which only one word is left has no window, and is passed over.
    """
    size = 0
    for sentence in range(len(starts)):
        ahead = starts[min(sentence + 8, len(starts) - 1)]
        prefetch(tokens, ahead)
        prefetch(tokens, ahead + 16)
        at, begin = starts[sentence], size
        while tokens[at] >= 0:
            state = next_random(state)
            stream[size] = row_of[tokens[at]]
            size += (state >> 40) & 0xFFFFFF < keep[tokens[at]]
            at += 1
        stream[size] = -1
        size = size + 1 if size - begin > 1 else begin
    return size


@inlined
def _fetch(matrix: np.ndarray, word: int, width: int) -> None:
    for at in range(0, width, LANES):
        prefetch(matrix, word * width + at)


@kernel
def train_stream(
    stream: np.ndarray,
    inputs: np.ndarray,
    outputs: np.ndarray,
    noise: np.ndarray,
    window: int,
    first_alpha: float,
    last_alpha: float,
    state: int,
    batch: Batch,
    means: Means | None,
) -> None:
    """One pass over `stream`, with a learning rate that falls in a straight line. With `means` it is CBOW.

    Each window takes its negatives from the next row of `noise`.
    """
    width, last = LANES * len(batch.vectors), len(stream) - 1
    steps = len(batch.groups) * (window + 1 if means is None else 1)
    together = min(max(_MOST_STEPS // steps, 1), BATCH)
    draw, windows, count, begin, end = (state >> 20) % len(noise), 0, 0, 0, -1
    for place in range(last):
        if place > end:
            begin = end = place
            while stream[end] >= 0:
                end += 1
        if place == end:
            continue
        coming = max(stream[min(place + window + 2, last)], 0)
        _fetch(inputs, coming, width)
        _fetch(outputs, coming, width)

        state = next_random(state)
        reach = 1 + ((((state >> 40) & 0xFFFFFF) * window) >> 24)
        for slot in range(window + 1):
            other = place - reach + slot + (slot >= reach)
            inside = (begin <= other) & (other < end)
            batch.contexts[np.uintp(count)] = stream[np.uintp(other if inside else place)] * width
            count += inside

        draw = draw + 1 if draw + 1 < len(noise) else 0
        drawn, ahead = noise[np.uintp(draw)], noise[np.uintp(min(draw + BATCH, len(noise) - 1))]
        targets = batch.targets[np.uintp(windows)]
        targets[0] = stream[place] * width
        for slot in range(_GROUP * len(batch.groups) - 1):
            targets[slot + 1] = drawn[slot] * width
            _fetch(outputs, ahead[slot], width)
        windows += 1
        batch.bounds[windows] = count

        if windows == together or place == last - 1:
            alpha = first_alpha + (last_alpha - first_alpha) * place / len(stream)
            if means is None:
                _step(inputs, inputs, batch.contexts, batch.bounds, windows, outputs, alpha, batch)
            if means is not None:
                _cbow_step(inputs, windows, outputs, alpha, batch, means)
            windows = count = 0
