import itertools

import numpy as np
import pandas as pd
import pytest
from corpora import TOPICS
from reading import encode

from driftgraph.analytics.change.kinds.ocr_confusions import OcrConfusions


def uses(rng, word, topics, count):
    """A word amid words of one of these topics."""
    around = [rng.choice(TOPICS[topic], 4) for topic in rng.choice(topics, count)]
    return [f"{first} {second} {word} {third} {fourth}." for first, second, third, fourth in around]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """From 2000, "arid" stands for "and" in a third of its uses, while "tire" gains a sense only half like "the"."""
    rng, rows = np.random.default_rng(0), []
    for year in range(1900, 2100):
        later = year >= 2000
        lines = uses(rng, "and", [0], 8) + uses(rng, "the", [1, 2], 8) + uses(rng, "odd", range(10), 30)
        lines += uses(rng, "arid", [3], 2) + uses(rng, "arid", [0], 1 * later)
        lines += uses(rng, "tire", [4], 2) + uses(rng, "tire", [1, 5], 1 * later)
        lines += uses(rng, "anid", [0], 1)
        rows.append({"year": year, "text": " ".join(lines)})
    return encode(tmp_path_factory.mktemp("originals"), pd.DataFrame(rows))


def sides(corpus, word):
    places = corpus.places_of(corpus.word_id(word))
    later = corpus.document_at(places) >= 100
    return places[~later], places[later]


def test_an_original_is_one_slip_away_and_much_commoner(corpus):
    def spelled_like(word):
        return corpus.words["text"].iloc[OcrConfusions(corpus).spelled_like(corpus.word_id(word))].tolist()

    assert (spelled_like("arid"), spelled_like("tire"), spelled_like("and")) == (["and"], ["the"], [])


def test_a_word_with_another_syllable_is_no_original(tmp_path):
    corpus = encode(tmp_path, pd.DataFrame({"year": [1900], "text": ["소녀 그녀 그녀 그녀 wc we we we"]}))
    assert [len(OcrConfusions(corpus).spelled_like(corpus.word_id(word))) for word in ("소녀", "wc")] == [0, 1]


def test_a_misreading_has_exactly_its_originals_neighbors(corpus):
    confusions = OcrConfusions(corpus)
    arid, tire = (confusions.best(corpus.word_id(word), sides(corpus, word)) for word in ("arid", "tire"))
    assert (arid.word, arid.side, arid.related) == (corpus.word_id("and"), 1, False)
    assert arid.fit > 0.9 and arid.share == pytest.approx(1 / 3, abs=0.05)
    assert tire.fit < 0.65


def test_a_variant_has_nothing_but_its_originals_neighbors(corpus):
    confusions = OcrConfusions(corpus)
    assert [confusions.is_variant(corpus.word_id(word)) for word in ("anid", "arid", "tire")] == [True, False, False]


def test_the_products_are_means_over_pairs_from_different_documents(corpus):
    confusions, lists = OcrConfusions(corpus), [places[:14] for places in sides(corpus, "arid")]
    frequency = np.bincount(corpus.tokens % (len(corpus.words) + 1)) / len(corpus.tokens)

    def product(one, other):
        words, others = corpus.contexts(np.array([one, other]), 2)
        return (np.array([0.7, 1, 0, 1, 0.7]) ** 2 / (frequency[words] + 0.02) * (words == others)).sum()

    def mean(first, second):
        pairs = itertools.product(lists[first], lists[second])
        return np.mean([product(a, b) for a, b in pairs if corpus.document_at(a) != corpus.document_at(b)])

    assert confusions._products(lists) == pytest.approx(np.array([[mean(a, b) for b in (0, 1)] for a in (0, 1)]))
