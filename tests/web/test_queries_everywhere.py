"""A query with numbers or punctuation, in each command, route and page that takes one."""

import io
import shutil
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest
import studies
from reading import encode
from selenium.webdriver import Keys
from serving import serving

import driftgraph
from driftgraph.analytics.counts.queries import find
from driftgraph.errors import InputError, UnknownWordError
from driftgraph.questions.queries import absence, match

LONG = " ".join(["so it went on"] * 40)
ADDED = f" Ships sank in 1776 near home. We tag #climate, 9/11 and 50% here. Why not? Read section 28 now. {LONG}."
QUERIES = ["1776", "#climate, 9/11", "50%", "here. Why not?", "section 28", pytest.param(LONG, id="long")]
USES = 64  # one in each text


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    texts = studies.small_texts()
    texts["text"] += ADDED + " Section 75 is left."
    with driftgraph.Study(studies.build(tmp_path_factory.mktemp("marked") / "s", texts)) as study:
        yield study


@pytest.fixture(scope="module")
def served(marked):
    with serving(marked.folder.path) as client:
        yield client


@pytest.mark.parametrize("query", QUERIES)
def test_every_question_counts_the_same_matches(marked, query):
    told, compared = marked.word(query), marked.groups("genre", "news", words=[query])
    counts = [
        len(marked.concordance(query, top=None)),
        marked.matches(query)["count"].sum(),
        marked.frequency(query)["count"].sum(),
        marked.trends(words=[query])["count"].sum(),
        marked.keywords("genre", "news", words=[query])[["count", "other_count"]].to_numpy().sum(),
        marked.changes(words=[query])["count"].sum(),
        compared[["count", "other_count"]].to_numpy().sum(),
        told["count"],
    ]
    assert counts == [USES] * len(counts)
    examples = [*told["examples"]["before"], *marked.gap("genre", "news", word=query)["examples"]["news"]]
    assert {each["target"].lower() for each in examples} == {query.lower()} == set(marked.matches(query)["form"])


def test_a_number_has_the_words_around_it(marked):
    near = marked.collocates("1776", by="all", window=1)
    assert dict(zip(near["word"], near["count"], strict=True)) == {"in": USES, "near": USES}
    assert marked.axis("1776", "ships")["count"].sum() == USES
    assert len(marked.places("1776", near="home")) == len(marked.places("home", near="1776")) == USES
    assert not len(marked.places("1776", near="50%"))


def test_a_list_takes_slashes_commas_and_hashtags(marked, cli, tmp_path):
    (tmp_path / "list.txt").write_text("# my queries\n#climate\n9/11\n")
    for given, wanted in {
        "9/11": {"9/11"},
        '"#climate, 9/11", 1776': {"#climate, 9/11", "1776"},
        tmp_path / "list.txt": {"#climate", "9/11"},
    }.items():
        rows = cli("trends", marked.folder.path, "--words", given, "--format", "json")
        assert {row["word"]: row["count"] for row in rows} == dict.fromkeys(wanted, USES)


def test_an_exclusion_takes_only_the_uses_with_its_number(marked, tmp_path):
    with driftgraph.Study(shutil.copytree(marked.folder.path, tmp_path / "s")) as study:
        study.corrections.exclude("section 28")
        assert np.array_equal(study.snapshot.use_filter.excluded, study.places("section 28"))
        assert len(study.places("section")) == 2 * USES
        with pytest.raises(InputError, match="holds no word"):
            study.corrections.exclude("1776")


@pytest.mark.parametrize("query", [*QUERIES, "near\nhome"])
def test_the_service_takes_any_query(served, query):
    typed = " ".join(query.split())
    assert served.get(f"/api/words/{quote(query, safe='')}").json()["count"] == USES
    row = served.get("/api/concordance", params={"word": query}).json()["items"][0]
    passage = served.get("/api/passage", params={"place": row["place"], "target": row["target"], "reach": 2}).json()
    assert row["target"] == passage["target"] == passage["after"][: len(typed)] == typed
    saved = served.get("/api/concordance", params={"word": query, "format": "csv"})
    assert set(pd.read_csv(io.BytesIO(saved.content), dtype=str)["target"]) == {typed}
    assert served.get("/api/figures/frequency", params={"words": query}).status_code == 200


@pytest.mark.parametrize("query", ["1776", "#climate, 9/11", "here. Why not?"])
def test_the_pages_mark_the_whole_match(page, served, query):
    page.open(served.site).one("input[name=word]").send_keys(query, Keys.ENTER)
    assert page.one(".quotes mark").text == page.settle().one("h1").text == query
    page.open(f"{served.site}/concordance").field("Query").send_keys(query, Keys.ENTER)
    page.click(".kwic .keyword button")
    assert page.one(".passage mark").text == query
    page.open(f"{served.site}/trends").field("Words, phrases or patterns, with commas between").send_keys(
        f'"{query}"' if "," in query else query, Keys.ENTER
    )
    page.one("figure", rf"matches .* \({USES}\)")
    assert page.all(".error") == []


def test_a_page_names_the_syntax_that_it_refuses(page, served):
    page.open(f"{served.site}/word/ship.*").one("[role=alert]", "regular expression")


@pytest.fixture
def with_latin(tmp_path):
    """The Latin has no tokens, as if a build had left it aside."""
    latin = "Anno 1666 ignis urbem delevit. "
    text = f"It burned in 1667 {'#' * len(latin)}Then 1668 came."
    corpus = encode(tmp_path, [(1900, text)])
    start = text.index("#")
    np.save(tmp_path / "left_aside.npy", np.array([[start, start + len(latin)]]))
    np.save(tmp_path / "text.npy", np.frombuffer(text.replace("#" * len(latin), latin).encode(), np.uint8))
    for file in corpus.folder.iterdir():
        if not (tmp_path / file.name).exists():
            shutil.copy(file, tmp_path)
    return type(corpus)(tmp_path)


def test_what_is_left_aside_is_neither_found_nor_quoted(with_latin):
    found = find(with_latin, "166?")
    quoted = with_latin.sentences(found.places, targets=found.targets())
    assert (quoted["left"] + quoted["target"] + quoted["right"]).tolist() == ["It burned in 1667", "Then 1668 came."]


@pytest.mark.parametrize("query", ["1666", "ignis", "urbem delevit.", "urb* del*"])
def test_a_query_that_is_only_there_is_told_so(with_latin, marked, monkeypatch, query):
    assert "another language" in absence(with_latin, [query])[0]
    monkeypatch.setattr(marked.snapshot, "corpus", with_latin)
    with pytest.raises(UnknownWordError, match=r"only in text of another language .* --language all"):
        match(marked.snapshot, query)
