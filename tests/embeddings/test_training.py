from dataclasses import replace

import numpy as np
import pytest

from driftgraph.analytics.graphs.neighbors import nearest
from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.embeddings import word2vec
from driftgraph.embeddings.space import Recipe, Sentences
from driftgraph.embeddings.training import fine_tune, noise_table, train
from driftgraph.simd import padded_rows

RECIPE = Recipe(dimensions=20, sample=0)


def as_sentences(rows, vocabulary=100):
    tokens = np.concatenate([[*row, -1] for row in rows]).astype(np.int32)
    return Sentences(tokens, np.array([0]), np.array([len(tokens)]), vocabulary)


def topical(topics=range(10), size=3000):
    """Word w belongs to topic w // 10, and a sentence to one topic."""
    rng = np.random.default_rng(0)
    return as_sentences(10 * rng.choice(topics, (size, 1)) + rng.integers(10, size=(size, 8)))


def purity(space):
    found, _ = nearest(unit_rows(space.vectors), 5)
    return (space.words[found] // 10 == space.words[:, None] // 10).mean()


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize("negatives", [2, 5, 7])
def test_the_kernel_takes_word2vecs_gradient_steps(cbow, negatives):
    """To first order: within a batch, later steps add to rows that earlier ones moved."""
    rng, alpha, draws = np.random.default_rng(0), 1e-3, word2vec.draws_for(negatives)
    inputs, outputs = padded_rows(8, 20), padded_rows(8, 20)
    inputs[:, :20], outputs[:, :20] = rng.normal(scale=0.4, size=(2, 8, 20))
    x, o, noise = inputs.astype(float), outputs.astype(float), rng.integers(8, size=(1, draws), dtype=np.int32)
    x_step, o_step = np.zeros_like(x), np.zeros_like(o)
    for center, context in ((0, [1]), (1, [0, 2]), (2, [1, 1]), (1, [2]), (5, [6]), (6, [5])):
        sources = x[context].mean(axis=0, keepdims=True) if cbow else x[context]
        targets, labels = [center, *noise[0]], np.r_[1, np.zeros(draws)]
        weights = np.r_[1, np.full(draws, negatives / draws)]
        gradient = alpha * weights * (labels - 1 / (1 + np.exp(-sources @ o[targets].T)))
        np.add.at(x_step, context, gradient @ o[targets])
        np.add.at(o_step, targets, gradient.T @ sources)

    stream, batch = np.array([0, 1, 2, 1, -1, 5, 6, -1], np.int32), word2vec.Batch.of(32, 1, negatives)
    means = word2vec.Means.of(32) if cbow else None
    word2vec.train_stream(stream, inputs, outputs, noise, 1, alpha, alpha, 1, batch, means)
    np.testing.assert_allclose(inputs - x, x_step, atol=0.01 * np.abs(x_step).max())
    np.testing.assert_allclose(outputs - o, o_step, atol=0.01 * np.abs(o_step).max())


def test_a_pair_has_word2vecs_chance_of_being_in_a_window():
    """Outputs that are unit vectors count, in each input, the windows that held it."""
    window, sentences, alpha = 3, 20_000, 1e-7
    inputs, outputs = padded_rows(9, 20), padded_rows(9, 20)
    outputs[:8, :8] = np.eye(8)
    stream, noise = np.tile(np.r_[0:8, -1].astype(np.int32), sentences), np.full((1, 5), 8, np.int32)
    word2vec.train_stream(
        stream, inputs, outputs, noise, window, alpha, alpha, 1, word2vec.Batch.of(32, window, 5), None
    )
    apart = np.abs(np.arange(8)[:, None] - np.arange(8))
    chance = ((window + 1 - apart) / window).clip(0) * (apart > 0)
    np.testing.assert_allclose(inputs[:8, :8] / (alpha / 2 * sentences), chance, atol=0.015)


def test_each_word_is_a_negative_as_often_as_its_weight_asks():
    weights = np.random.default_rng(0).pareto(1, 50) + 0.01
    table = noise_table(weights, 5, np.random.default_rng(0))
    np.testing.assert_allclose(np.bincount(table.ravel()) / table.size, weights / weights.sum(), atol=1e-5)


@pytest.mark.parametrize("window", [5, 15, 50])
def test_runs_of_one_word_do_not_make_vectors_grow_without_end(window):
    rng = np.random.default_rng(0)
    rows = [*(rng.zipf(1.2, (3000, 30)) % 1000), *([word] * 30 for word in rng.integers(995, 1000, 600)), [999] * 5000]
    for sample, longest in ((Recipe.sample, 20), (0, 10_000)):
        space = train(as_sentences(rows, 1000), replace(RECIPE, window=window, epochs=2, sample=sample), [0])
        assert np.linalg.norm(space.vectors, axis=1).max() < longest


@pytest.fixture(autouse=True)
def lanes_start_early(monkeypatch):
    monkeypatch.setattr("driftgraph.embeddings.training._ALONE", 10_000)


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
@pytest.mark.parametrize("how", [{}, {"lanes": 2}, {"negatives": 25}, {"trainer": "gensim"}])
def test_words_of_one_topic_become_neighbors(model, how):
    assert purity(train(topical(), replace(RECIPE, model=model, **how), [0])) > 0.98


@pytest.mark.parametrize("lanes", [1, 2])
def test_a_seed_repeats_on_any_number_of_threads(lanes, monkeypatch):
    results = []
    for threads, seed in ((1, 0), (4, 0), (4, 1)):
        monkeypatch.setenv("DRIFTGRAPH_THREADS", str(threads))
        results.append(train(topical(), replace(RECIPE, lanes=lanes), [seed]).vectors.tobytes())
    assert results[0] == results[1] != results[2]


@pytest.mark.parametrize("trainer", ["numba", "gensim"])
def test_the_end_of_a_long_sentence_is_trained(trainer):
    rng = np.random.default_rng(0)
    space = train(
        as_sentences([[*rng.integers(10, size=15_000), *[10, 11] * 500]]), replace(RECIPE, trainer=trainer), [0]
    )
    assert np.linalg.norm(space.vectors[space.rows_of(np.array([10]))]) > 0.5


def test_fine_tuning_grows_the_vocabulary_and_keeps_absent_words():
    start = train(topical(range(6)), RECIPE, [0])
    tuned = fine_tune(start, topical(range(4, 10)), RECIPE, [0])
    assert sorted(tuned.words) == list(range(100))
    absent, shared = np.arange(40), np.arange(40, 60)
    assert (tuned.vectors[tuned.rows_of(absent)] == start.vectors[start.rows_of(absent)]).all()
    assert (tuned.vectors[tuned.rows_of(shared)] != start.vectors[start.rows_of(shared)]).any()
    assert purity(tuned) > 0.95
