from collections import Counter
from math import log2

import corpora
import pytest
import recount
from scipy.stats import chi2_contingency

from driftgraph.errors import InputError, TooLittleDataError


@pytest.mark.parametrize(
    ("query", "pattern", "window", "side"),
    [("mouse", "mouse", 5, "both"), ("mouse|river", "mouse|river", 2, "left"), ("of the", "of the", 3, "right")],
)
def test_counts_and_scores_equal_a_recount(reference, texts, query, pattern, window, side, monkeypatch):
    monkeypatch.setattr("driftgraph.questions.counts.collocates._SLOTS_AT_ONCE", 200)
    near, documents, frequency, matches = Counter(), {}, Counter(), 0
    for row, words in recount.sentences(texts[(texts["genre"] == "letter") & (texts["year"] // 10 == 194)]):
        frequency.update(words)
        for first, end in recount.spans(words, pattern):
            left, right = words[max(first - window, 0) : first], words[end : end + window]
            for word in {"left": left, "right": right, "both": left + right}[side]:
                near[word] += 1
                documents.setdefault(word, set()).add(row.title)
            matches += 1
    found = reference.collocates(query, by="period,genre", window=window, side=side, min_count=1, top=None)
    found = found[(found["period"] == "1940-1949") & (found["group"] == "letter")]
    assert dict(zip(found["word"], found["count"], strict=True)) == near
    assert found["log_dice"].is_monotonic_decreasing
    for row in found.to_dict("records"):
        count, own = row["count"], frequency[row["word"]]
        assert (row["frequency"], row["documents"]) == (own, len(documents[row["word"]]))
        assert row["log_dice"] == pytest.approx(14 + log2(2 * count / (matches + own)))
        cells = [[count, near.total() - count], [own - count, frequency.total() - near.total() - own + count]]
        test = chi2_contingency(cells, correction=False, lambda_="log-likelihood")
        assert abs(row["log_likelihood"]) == pytest.approx(test.statistic, abs=1e-6)


def test_two_queries_stand_side_by_side(reference):
    both = reference.collocates("mouse", "river", by="all", min_count=1, top=None).set_index(["query", "word"])
    assert both.loc[("mouse", "the"), "other_log_dice"] == both.loc[("river", "the"), "log_dice"]
    assert both.loc[("mouse", corpora.TOPICS[0][0]), "other_count"] == 0


def test_gained_and_lost_are_the_planted_topics(reference):
    found = reference.collocate_shifts("mouse", 1930, top=None)
    assert set(found.loc[found["shift"] == "gained", "word"]) == set(corpora.TOPICS[1])
    assert set() < set(found.loc[found["shift"] == "lost", "word"]) <= set(corpora.TOPICS[0])
    assert reference.collocate_shifts("river").empty
    with pytest.raises(TooLittleDataError, match="1940-1949, 1950-1959"):
        reference.collocate_shifts("radar", 1920)


def test_a_query_absent_from_the_chosen_texts_has_no_collocates(reference):
    assert reference.collocates("radar", period=1900).empty


@pytest.mark.parametrize("wrong", [{"window": 0}, {"side": "up"}, {"sort": "x"}, {"by": "period,year"}, {"by": "x"}])
def test_wrong_options_are_refused(reference, wrong):
    with pytest.raises(InputError):
        reference.collocates("mouse", **wrong)
