import numpy as np
import pytest
import simulation

from driftgraph.analytics.design import copies


def test_a_sketch_holds_the_lowest_distinct_hashes_of_the_runs():
    tokens = np.random.default_rng(0).integers(-1, 3, 500).astype(np.int32)
    words = tokens[tokens >= 0]
    runs = np.lib.stride_tricks.sliding_window_view(words, 4)
    each, whole = np.full((len(runs), 1), copies._EMPTY), np.full((1, 20), copies._EMPTY)
    copies._sketch(words, np.arange(len(runs)), np.full(len(runs), 4), each)
    copies._sketch(tokens, np.array([0]), np.array([500]), whole)
    assert len(np.unique(each)) == len(np.unique(runs, axis=0))
    np.testing.assert_array_equal(whole[0], np.unique(each)[:20])


@pytest.mark.parametrize("errors", [0, 0.05, 0.1])
def test_reprints_with_errors_go_with_their_original_and_other_texts_stand_alone(errors):
    world, rng = simulation.world(periods=2, documents=50), np.random.default_rng(0)
    documents, expected = world.sentences.reshape(100, -1), np.arange(100)
    for copy, original in {20: 3, 21: 3, 70: 3, 90: 55}.items():
        spoiled = rng.random(documents.shape[1]) < errors
        documents[copy], expected[copy] = np.where(spoiled, rng.integers(300), documents[original]), original
    documents[:, :20] = documents[0, :20]  # a letterhead makes no copy
    found = copies.originals(world.tokens, world.firsts, np.full(100, 800), np.arange(100))
    np.testing.assert_array_equal(found, expected)


def test_texts_too_short_to_sketch_are_copies_only_if_they_are_equal():
    tokens = np.array([1, 2, -1, 1, 3, -1, 1, 2, -1], np.int32)
    assert copies.originals(tokens, np.array([0, 3, 6]), np.full(3, 3), np.array([7, 8, 7])).tolist() == [0, 1, 0]
