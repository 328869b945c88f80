import numpy as np
import pytest

from driftgraph.analytics.change.drivers import REACH, Group, drivers, examples

OWN, THE = 1, 2
FREQUENCY = np.r_[0.001, 0.001, 0.2, np.full(97, 0.001)]


def group(sentences, weights=None, documents=None, reach=REACH):
    """Each sentence is the words that follow the use."""
    contexts = np.full((len(sentences), 2 * reach + 1), -1)
    for row, words in zip(contexts, sentences, strict=True):
        row[reach : reach + 1 + len(words)] = [OWN, *words]
    count = len(sentences)
    return Group(contexts, np.array(documents or range(count)), np.array(weights or [1.0] * count))


def test_drivers_are_content_words_that_gained_with_their_weighted_shares():
    own = group([[THE, 10, 12]] * 10 + [[THE, 11, 12]] * 10, weights=[1] * 10 + [0.25] * 10)
    found = drivers(own, group([[12, 11]] * 4 + [[12]] * 16), FREQUENCY)
    assert [(each.word, each.share, each.other_share) for each in found] == [(10, pytest.approx(0.8), 0)]


def test_one_document_makes_no_driver():
    own = group([[10]] * 30 + [[11]] * 3, documents=[0] * 30 + [1, 2, 3])
    assert [each.word for each in drivers(own, group([[12]] * 30), FREQUENCY)] == [11]


def test_examples_are_whole_clean_varied_and_from_different_documents():
    filler = list(range(30, 42))
    sentences = [[10, *filler, *filler[:11]], [10, *filler], [10, *filler], [10], [10, 50, *filler], [10, 51, *filler]]
    sentences += [[11, *filler], [11, 52, *filler]]
    uses = group(sentences, [1, 0, 1, 1, 1, 1, 1, 1], [0, 1, 2, 3, 4, 5, 4, 6], reach=24)
    flaws = np.array([0, 0, 2, 0, 0, 0, 0, 0])
    assert examples(uses, [10, 11], flaws, 2) == [4, 7]
    assert examples(uses, [], flaws, 20) == list(range(8))
