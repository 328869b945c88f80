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
    "Mr. Speaker, anti-war, anticipate re-opening or re-\nform in 1776. Mr Speaker, why not? I do NOT vote #climate.",
    "Why note 9/11 and/or the “big deal”? A big deal, no no no no no. data_frame, a data frame, the * of the son of.",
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
        pytest.param("'" * 2000, [], id="only quotes"),
        ("article 6", []),
        ("anti-*", ["anti-war"]),
        ("re-*", ["re-opening"]),
        ("or re- form", ["or re- form"]),
        ("17??", ["1776"]),
        ("in 17?? | #climate", ["in 1776", "#climate"]),
        ("177", []),
        ("#climate", ["#climate"]),
        ("#vote", []),
        ("vote.", []),
        ("Mr. Speaker", ["Mr. Speaker"]),
        ("peace; security", ["Peace, security"]),
        ("why not?", ["why not?"]),
        ("why no??", ["Why note"]),
        ("and or the", []),
        ("do NOT vote", ["do NOT vote"]),
        ("-war", ["-war"]),
        ("no no", ["no no", "no no"]),
        ("data frame", ["data frame"]),
        ("data\nframe", ["data frame"]),
        ('"big deal"', ["“big deal”"]),
        ('"rights matter"', ["rights matter"]),
        ("'disarm*'", ["Disarm", "Disarmament"]),
        ('"* of the"', ["* of the"]),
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


@pytest.mark.parametrize("query", ["**", "* *", "a" * 3000, "a\udcff", None])
def test_a_query_past_the_limits_is_refused(written, query):
    with pytest.raises(InputError):
        written.concordance(query)


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("Mr. Speaker", "Not counted: 1 with other punctuation, such as “Mr Speaker”"),
        ("peace; security", "so any is allowed"),
        ('"big deal"', "The quotation marks were looked for too"),
        ("frame, the * of", "matches frame, the * of (1)"),
        ("the * of", "That includes the texts' own “the * of” (1)"),
        ("article 5|9/11", "matches 9/11 (1), article 5 (1)."),
    ],
)
def test_a_query_says_how_it_was_read(written, query, note):
    assert note in " ".join(written.concordance(query).attrs["notes"])


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("disarm.*", "regular expression"),
        (r"\bdisarm\b", "regular expression"),
        ("wom[ae]n", "regular expression"),
        ("^disarm", "regular expression"),
        ("human (rights|abuses)", "group in brackets"),
        ('[word="human"] [lemma="right"]', "CQL"),
        ("woman AND two", "operator AND"),
        ("woman OR women", "operator OR"),
        ("human NOT rights", "operator NOT"),
        ("human NEAR/3 rights", "by distance"),
        ("-human", "minus"),
        ("woman|human -rights", "minus"),
        ("disarm%", "wildcard %"),
        ("rights_NN", "by tag"),
        ("article 5*", r"\* in a number"),
    ],
)
def test_the_syntax_of_other_tools_is_refused_by_name(written, query, name):
    for ask in (written.concordance, lambda query: written.trends(words=["woman", query])):
        with pytest.raises(InputError, match=name):
            ask(query)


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
