"""Training one space, from nothing or from given vectors. The same seed gives the same bits on any number of cores."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from driftgraph.embeddings import word2vec
from driftgraph.embeddings.gensim_trainer import train_gensim
from driftgraph.embeddings.space import Recipe, Sentences, Space
from driftgraph.parallel import slices, thread_map
from driftgraph.progress import Advance
from driftgraph.simd import kernel, padded_rows

_PIECE = 300_000  # tokens that a lane trains on between merges and reports of progress
_PIECE_A_WORD = 10  # a merge touches every row, so a large vocabulary gets longer pieces
# CBOW makes one update a window and learns slowly, so its rate stays high for longer.
_PATIENCE = {"skipgram": 1, "cbow": 3}
_LEAST_NOISE_ROWS = 50_000
_ALONE = 2 * _PIECE  # at first all rows move the same way, which lanes would add up
_STIFFNESS = 0.6  # how far one update takes a row toward its resting place, for each unit of learning rate


def _keep_thresholds(counts: np.ndarray, sample: float) -> np.ndarray:
    """word2vec's chance of keeping each use of a word, in 24 bits."""
    ratio = sample * counts.sum() / np.maximum(counts, 1) if sample else np.ones(len(counts))
    return (np.minimum(np.sqrt(ratio) + ratio, 1) * (counts > 0) * (1 << 24)).astype(np.int32)


def noise_table(weights: np.ndarray, draws: int, rng: np.random.Generator) -> np.ndarray:
    """Rows of `draws` negatives, in which each word comes as often as its weight asks.

    Each column holds one band of frequencies, so every row is a stratified sample, with less noise than a free one.
    """
    rows = max(int(weights.sum() / draws), _LEAST_NOISE_ROWS)
    ends = np.rint(np.cumsum(weights) * (rows * draws / weights.sum())).astype(np.int64)
    bands = np.repeat(np.arange(len(weights), dtype=np.int32), np.diff(ends, prepend=0)).reshape(draws, rows)
    return np.ascontiguousarray(rng.permuted(bands, axis=1, out=bands).T)


def _initial(sentences: Sentences, recipe: Recipe, rng: np.random.Generator, start: Space | None) -> Space:
    """The vocabulary, commonest first, with the vectors of `start` where it has them."""
    counts = sentences.counts
    usable = counts >= recipe.min_count
    if start is not None:
        usable[start.words[counts[start.words] > 0]] = True
    words = np.flatnonzero(usable)
    words = words[np.argsort(-counts[words], kind="stable")].astype(np.int32)
    vectors = (rng.random((len(words), recipe.dimensions), np.float32) * 2 - 1) / recipe.dimensions
    outputs = np.zeros_like(vectors)
    if start is not None:
        rows = start.rows_of(words)
        vectors[rows >= 0] = start.vectors[rows[rows >= 0]]
        if start.outputs is not None:
            outputs[rows >= 0] = start.outputs[rows[rows >= 0]]
    return Space(words, counts[words], vectors, outputs)


def _pieces(
    sentences: Sentences, epochs: int, piece: int, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, int]]:
    """The starts of shuffled sentences, a piece at a time, and each piece's length."""
    starts, lengths = sentences.spans()
    # A small corpus is cut finer, so that its learning rate falls as smoothly.
    count = int(max(lengths.sum() // piece, 4))
    for _ in range(epochs):
        for chosen in np.array_split(rng.permutation(len(starts)), count):
            yield starts[chosen], int(lengths[chosen].sum())


@kernel
def _merge(base: np.ndarray, lanes: np.ndarray, shares: np.ndarray, first: int, last: int) -> None:
    """Add each row's share of the lanes' summed changes to `base`, and give every lane the result."""
    for row in range(first, last):
        merged = base[row]
        keep, share = np.float32(1 - shares[row] * len(lanes)), np.float32(shares[row])
        for column in range(len(merged)):
            merged[column] *= keep
        for lane in range(len(lanes)):
            for column in range(len(merged)):
                merged[column] += share * lanes[lane, row, column]
        for lane in range(len(lanes)):
            for column in range(len(merged)):
                lanes[lane, row, column] = merged[column]


def _shares(updates: np.ndarray, alpha: float, lanes: int) -> np.ndarray:
    """How much of the lanes' summed changes one thread would have made.

    A row that is seldom updated moves along a line, so its changes add up. One that is updated often reaches
    the same place in every lane, so they average. An exponential approach to that place covers both.
    """
    progress = np.maximum(updates * alpha * _STIFFNESS, 1e-6)
    return np.expm1(-lanes * progress) / (lanes * np.expm1(-progress))


def _train_numba(
    sentences: Sentences, space: Space, recipe: Recipe, rng: np.random.Generator, advance: Advance
) -> None:
    assert space.outputs is not None
    size, lanes = len(space.words), recipe.lanes
    row_of = space.rows_of(np.arange(sentences.vocabulary_size))
    keep = _keep_thresholds(sentences.counts * (row_of >= 0), recipe.sample)
    noise = space.counts**0.75
    table = noise_table(noise, word2vec.draws_for(recipe.negatives), rng)
    # One copy a lane, with the inputs above the outputs.
    copies = padded_rows(lanes * 2 * size, recipe.dimensions).reshape(lanes, 2 * size, -1)
    copies[:, :size, : recipe.dimensions], copies[:, size:, : recipe.dimensions] = space.vectors, space.outputs
    base = copies[0].copy() if lanes > 1 else copies[0]
    kept = space.counts * (keep[space.words] / (1 << 24)) / sentences.sizes.sum()
    updates_per_token = np.r_[kept, kept + recipe.negatives * kept.sum() * noise / noise.sum()]

    def run(alphas: list[float], job: tuple[np.ndarray, tuple[np.ndarray, int], list[int]]) -> None:
        weights, (starts, length), seeds = job
        stream = np.empty(length + 1, np.int32)
        stream = stream[: word2vec.subsample(sentences.tokens, starts, row_of, keep, seeds[0], stream)]
        batch = word2vec.Batch.of(weights.shape[1], recipe.window, recipe.negatives)
        means = word2vec.Means.of(weights.shape[1]) if recipe.model == "cbow" else None
        inputs, outputs = weights[:size], weights[size:]
        word2vec.train_stream(stream, inputs, outputs, table, recipe.window, *alphas, seeds[1], batch, means)

    # With a higher rate, the steps of one wide window could overshoot.
    first_alpha = min(recipe.alpha, 1 / (recipe.window + 1))
    pieces = _pieces(sentences, recipe.epochs, max(_PIECE, _PIECE_A_WORD * size) if lanes > 1 else _PIECE, rng)
    done, total = 0, int(sentences.sizes.sum()) * recipe.epochs
    while batch := list(islice(pieces, lanes if done >= _ALONE else 1)):
        length = sum(length for _, length in batch)
        progress = (np.array([done, done + length]) / total) ** _PATIENCE[recipe.model]
        alphas = np.interp(progress, [0, 1], [first_alpha, recipe.final_alpha]).tolist()
        jobs = list(zip(copies, batch, rng.integers(1 << 62, size=(lanes, 2)).tolist(), strict=False))
        if lanes == 1:
            run(alphas, jobs[0])
        else:
            list(thread_map(partial(run, alphas), jobs))
            shares = _shares(updates_per_token * length / len(batch), alphas[0], len(batch))
            merge = partial(_merge, base, copies, shares)
            list(thread_map(lambda rows, merge=merge: merge(rows.start, rows.stop), slices(2 * size, 16384)))  # type: ignore[misc]
        done += length
        advance(length)
    space.vectors[:], space.outputs[:] = base[:size, : recipe.dimensions], base[size:, : recipe.dimensions]


def train(
    sentences: Sentences, recipe: Recipe, seed: list[int], start: Space | None = None, advance: Advance = lambda _: None
) -> Space:
    """Train vectors for the words of `sentences`, starting from those of `start` where given."""
    rng = np.random.default_rng(seed)
    space = _initial(sentences, recipe, rng, start)
    if len(space.words) and recipe.trainer == "gensim":
        train_gensim(sentences, space, recipe, rng, advance)
    elif len(space.words):
        _train_numba(sentences, space, recipe, rng, advance)
    return space


def fine_tune(start: Space, sentences: Sentences, recipe: Recipe, seed: list[int]) -> Space:
    """Go on training `start` on other text. Its vocabulary grows, and words that the text lacks stay as they are."""
    tuned = train(sentences, recipe, seed, start)
    absent = tuned.rows_of(start.words) < 0
    outputs = np.zeros_like(start.vectors) if start.outputs is None else start.outputs
    old = (start.words, start.counts, start.vectors, outputs)
    return Space(*(np.concatenate([new, kept[absent]]) for new, kept in zip(vars(tuned).values(), old, strict=True)))
