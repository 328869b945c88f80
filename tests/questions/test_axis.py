import corpora
import numpy as np
import pytest
import studies

import driftgraph
from driftgraph.errors import InputError, UnknownWordError

OLD, NEW = corpora.TOPICS[0][:4], corpora.TOPICS[1][:4]


def test_a_word_that_gains_a_topic_moves_toward_it_and_out_of_the_control(reference):
    found = reference.axis("mouse", NEW, OLD)
    assert found["high"][:3].max() < found["control_low"].min() and found["control_high"].max() < found["low"][3:].min()
    # The word's new sentences move the mean of all words too, by a sixteenth as much.
    assert (np.ptp(found["value"]), np.ptp(found["baseline"])) == pytest.approx((3.26, 0.2), rel=0.1)
    assert found["count"].tolist() == [90] * 6
    np.testing.assert_allclose(reference.axis("mouse", OLD, NEW)["value"], -found["value"], atol=1e-4)


def test_nearness_to_one_list_by_group(reference):
    found = reference.axis("river|radar", corpora.TOPICS[2][:3], by="genre")
    assert found["group"].tolist() == ["letter", "news"] and (found["low"] > 1).all()


def test_intervals_cover_when_authors_differ(tmp_path):
    """Each author has a mix of two topics for each word. The mixes are symmetric, so all periods have one value."""
    rng, texts = np.random.default_rng(0), corpora.texts(documents=24, sentences=8, changes=False)
    words, texts["author"] = [f"w{letter}" for letter in "abcdefghijklmnopqrst"], np.arange(len(texts)) // 3
    mix = rng.beta(1, 1, (48, len(words)))
    for at, word in enumerate(words):
        topics = rng.random((len(texts), 2)) < mix[texts["author"], at, None]
        texts["text"] += ["".join(" " + corpora.sentence(rng, int(topic), word) for topic in row) for row in topics]
    with driftgraph.Study(studies.build(tmp_path / "study", texts, analyze=False, dimensions=16)) as study:
        truth = study.axis("|".join(words), NEW, OLD, by="all")["value"][0]
        tables = [study.axis(word, NEW, OLD) for word in words]
    assert tables[0].attrs["notes"] == ["Each value of author counts as one source."]
    assert np.mean([(each["low"] <= truth) & (truth <= each["high"]) for each in tables]) >= 0.9
    assert np.mean([each["value"].between(each["control_low"], each["control_high"]) for each in tables]) >= 0.9


def test_words_without_a_vector_are_named(reference):
    assert "nowhere" in reference.axis("mouse", [*NEW, "nowhere"]).attrs["notes"][0]
    with pytest.raises(UnknownWordError, match="--away"):
        reference.axis("mouse", NEW, "nowhere")
    with pytest.raises(InputError):
        reference.axis("mouse", NEW, NEW)
