"""Queries, and the concordance."""

import pandas as pd
import pytest
import recount
import studies

import driftgraph
from driftgraph.errors import InputError, UnknownWordError

LINES = [
    "Human rights matter. We are human. Rights are ours, being human, rights and all.",
    "All human\nrights abuses end. Disarm them, for Disarmament and arms control. A woman and two women.",
    "Read article 5 of it. Read the article of faith. Peace, security and co-operation.",
]


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "terms"])
def written(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    (folder / "terms.txt").write_text("arms control\nrights abuses")
    texts = pd.concat([studies.small_texts(), pd.DataFrame({"year": 1911, "text": LINES, "source": "x"})])
    path = studies.build(folder / "study", texts, analyze=False, terms=(request.param and folder / "terms.txt") or None)
    with driftgraph.Study(path) as study:
        yield study


@pytest.mark.parametrize(
    ("query", "targets"),
    [
        ("rights matter", ["rights matter"]),
        ("HUMAN   rights abuses", ["human rights abuses"]),
        ("human rights are|human rights and", []),
        ("disarm*", ["Disarm", "Disarmament"]),
        ("wom?n", ["woman", "women"]),
        ("disarm|disarm them|them|nowhere", ["Disarm them"]),
        ("and arms control", ["and arms control"]),
        ("a * and", ["A woman and"]),
        ("article of", ["article of"]),
        ("article 5 of it", ["article 5 of it"]),
        ("peace security", []),
        ("peace, security", ["Peace, security"]),
        ("co-op*", ["co-operation"]),
        ("(*a+[", []),
        ("", []),
        ("|", []),
    ],
)
def test_what_a_query_matches(written, query, targets):
    if targets:
        assert written.concordance(query)["target"].tolist() == targets
    else:
        with pytest.raises(UnknownWordError):
            written.concordance(query)


def test_a_phrase_is_quoted_in_its_sentence_and_fields_have_columns(written):
    (row,) = written.concordance("them, for").to_dict("records")
    assert (row["left"], row["right"]) == ("Disarm ", " Disarmament and arms control.")
    assert row["field_source"] == "x" and pd.isna(row["genre"])


def test_a_query_says_what_it_matched(written):
    assert written.matches("disarm*|wom?n", top=1).to_dict("records") == [{"form": "disarm", "count": 1}]
    assert written.concordance("wom?n|nowhere").attrs["notes"] == [
        "“wom?n|nowhere” matches woman (1), women (1). Not in the texts: nowhere."
    ]


@pytest.mark.parametrize("query", ["*", "* *", "a " * 13, "a" * 3000, None])
def test_a_query_past_the_limits_is_refused(written, query):
    with pytest.raises(InputError):
        written.concordance(query)


@pytest.mark.parametrize(("query", "pattern"), [("mouse|river", "mouse|river"), ("the ba*", r"the ba\w*")])
def test_matches_equal_a_recount(reference, texts, query, pattern):
    chosen = texts[(texts["genre"] == "news") & texts["year"].isin([1910, 1932])]
    expected = sum(len(recount.spans(words, pattern)) for _, words in recount.sentences(chosen))
    assert len(reference.places(query, where={"Genre": "NEWS", "year": [1910, 1932]})) == expected > 0


def test_near_takes_a_query(reference, texts):
    near = [words for _, words in recount.sentences(texts) if recount.spans(words, "of the|and")]
    assert len(reference.places("mouse", near="of the|and")) == sum(words.count("mouse") for words in near)


@pytest.mark.parametrize("side", ["left", "right"])
def test_lines_sort_by_the_nearest_words(reference, side):
    lines = reference.concordance("of mouse", top=None, sort=side)[side]
    words = [line.lower().replace(".", "").split()[:: -1 if side == "left" else 1][:4] for line in lines]
    assert len(words) > 10 and words == sorted(words)


def test_a_sample_repeats_with_its_seed(reference):
    one, same, other = (reference.concordance("mouse", sample=30, seed=seed)["place"].tolist() for seed in (1, 1, 2))
    assert one == same != other and len(set(one)) == 30
    assert len(reference.concordance("radar", sample=10_000)) == 60


@pytest.mark.parametrize(
    ("where", "message"),
    [("genre", "FIELD=VALUE"), ("genres=news", "They have: genre"), ("genre=new", "Did you mean: news")],
)
def test_a_wrong_condition_names_the_remedy(reference, where, message):
    with pytest.raises(InputError, match=message):
        reference.concordance("mouse", where=where)
