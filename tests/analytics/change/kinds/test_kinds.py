import numpy as np
import pytest

from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.filtering.use_filter import Reason
from driftgraph.analytics.change.kinds.content_words import content_weights
from driftgraph.analytics.change.kinds.foreign import Passages
from driftgraph.analytics.change.kinds.rules import Features, classify
from driftgraph.analytics.change.kinds.tally import Tally
from driftgraph.simd import padded_rows


def kind(sense=False, retained=1.0, fit=0.0, related=False, ocr_noise=(0, 0), rate=(1, 1), **shares):
    tally = Tally.blank(1)
    tally.read[0], tally.ocr_noise = 200, np.array([ocr_noise], float)
    for reason, share in shares.items():
        tally.share[0, :, Reason[reason.upper()]] = share
    return classify(
        Features(tally, *(np.array([value]) for value in (rate, 7, 0, 0.6, related, fit, retained, sense)))
    )[0]


@pytest.mark.parametrize(
    ("expected", "features"),
    [
        ("topic", {}),
        ("sense", {"sense": True}),
        ("phrase", {"phrase": (0, 0.15), "retained": 0.2}),
        ("topic", {"phrase": (0, 0.15), "retained": 0.8}),
        ("topic", {"phrase": (0.5, 0.5), "retained": 0.2}),
        ("sense", {"phrase": (0, 0.5), "retained": 0.3, "sense": True}),
        ("phrase", {"phrase": (0.1, 0.95), "sense": True}),
        ("phrase", {"excluded": (0, 0.4)}),
        ("name", {"name": (1, 1), "sense": True}),
        ("name", {"name": (0, 0.4), "phrase": (0.8, 0.38), "retained": 0.1}),
        ("name", {"name": (0, 0.3), "phrase": (0.97, 0.68)}),
        ("formula", {"formula": (0, 0.9), "name": (0.3, 0.1)}),
        ("misreading", {"fit": 0.95, "sense": True}),
        ("sense", {"fit": 0.95, "related": True, "sense": True}),
        ("misreading", {"fit": 0.5, "related": True, "ocr_noise": (0.3, 0), "sense": True}),
        ("misreading", {"ocr_noise": (0.5, 0), "sense": True}),
        ("sense", {"misreading": (0.4, 0), "ocr_noise": (0.4, 0), "rate": (1, 2), "sense": True}),  # "off ice"
    ],
)
def test_kinds(expected, features):
    assert kind(**features) == expected


def space_of(vectors):
    rows = padded_rows(len(vectors) + 1, vectors.shape[1])
    rows[1:] = vectors
    return ContextSpace(np.append(np.arange(len(vectors)) + 1, 0).astype(np.int32), rows)


def test_a_passage_whose_words_all_point_one_way_is_foreign():
    rng = np.random.default_rng(0)
    vectors, tokens = rng.normal(size=(300, 32)), rng.integers(280, size=20_000).astype(np.int32)
    vectors[280:, 0] += 5
    tokens[5000:5200] = rng.integers(280, 300, size=200)
    passages, directions = Passages(tokens, space_of(vectors)), vectors / np.linalg.norm(vectors, axis=1)[:, None]
    assert passages.is_foreign(np.arange(5020, 5180)).all() and passages.is_foreign(np.arange(100, 4000)).mean() < 0.01
    around = directions[np.delete(tokens[90:111], 10)]
    assert passages.mean_cosine_around(np.array([100]))[0] == pytest.approx(
        (around @ around.T)[~np.eye(20, dtype=bool)].mean(), abs=1e-5
    )


def test_a_word_that_points_the_way_of_stray_letters_is_among_them():
    vectors = np.random.default_rng(0).normal(size=(100, 32))
    vectors[:13, 0] += 12
    passages = Passages(np.arange(100, dtype=np.int32), space_of(vectors))
    assert passages.is_among_letters(np.array([12, 13]), np.arange(101) < 12).tolist() == [True, False]
    assert not passages.is_among_letters(np.array([12]), np.arange(101) < 2).any()


def test_a_rare_word_among_the_commonest_is_a_function_word():
    rng = np.random.default_rng(0)
    group = np.r_[np.zeros(20, int), np.arange(2480) % 50 + 1]
    group[2400] = 0
    vectors, frequency = rng.normal(size=(51, 64))[group] + 0.5 * rng.normal(size=(2500, 64)), np.full(2500, 1.0)
    frequency[:20] = 200
    words, lexical = np.arange(2500), np.where(np.arange(2500) < 20, 0.2, 1)
    found = content_weights(space_of(vectors), frequency / frequency.sum(), words, lexical, words[2400:])
    assert found[:2] == pytest.approx([0.4, 1])
