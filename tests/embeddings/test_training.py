from dataclasses import replace

import numpy as np
import pytest

from driftgraph.analytics.geometry import unit_rows
from driftgraph.analytics.neighbors import nearest
from driftgraph.embeddings import word2vec
from driftgraph.embeddings.space import Recipe, Sentences
from driftgraph.embeddings.training import fine_tune, train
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
def test_the_kernel_takes_word2vecs_gradient_steps(cbow):
    rng, alpha = np.random.default_rng(0), 0.05
    inputs, outputs = padded_rows(4, 20), padded_rows(4, 20)
    inputs[:, :20], outputs[:, :20] = rng.normal(scale=0.4, size=(2, 4, 20))
    x, o = inputs.astype(float), outputs.astype(float)
    for center, context in ((0, [1]), (1, [0, 2]), (2, [1])):
        sources = x[context].mean(axis=0, keepdims=True) if cbow else x[context]
        targets, labels = [center, 3, 3], np.array([1, 0, 0])
        gradient = alpha * (labels - 1 / (1 + np.exp(-sources @ o[targets].T)))
        x[context] += gradient @ o[targets]
        np.add.at(o, targets, gradient.T @ sources)

    always_word_3 = np.array([[0, 3]] * 4, np.int32)
    stream, scratch = np.array([0, 1, 2, -1], np.int32), word2vec.make_scratch(32, 1, 2)
    word2vec.train_stream(stream, inputs, outputs, always_word_3, 1, 2, cbow, alpha, alpha, 1, scratch)
    np.testing.assert_allclose(inputs, x, atol=1e-5)
    np.testing.assert_allclose(outputs, o, atol=1e-5)


def test_the_alias_table_draws_each_word_by_its_weight():
    weights = np.random.default_rng(0).pareto(1, 50) + 0.01
    table = np.zeros((50, 2), np.int32)
    word2vec.alias_table(weights / weights.mean(), table, np.zeros(50, np.int32), np.zeros(50, np.int32))
    own = table[:, 0] / (1 << 24)
    np.testing.assert_allclose(own + np.bincount(table[:, 1], 1 - own, 50), weights / weights.mean(), atol=1e-4)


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
