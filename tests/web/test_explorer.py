"""Reading a study in a real browser."""

import re

import pandas as pd
import pytest
import studies
from browsing import DESKTOP, PHONE, until
from selenium.webdriver import Keys
from serving import MARKUP, serving

PAGES = (
    "/",
    "/word/mouse",
    "/word/mouse?s.word=mouse&s.period=1940-1949",
    "/concordance?word=mouse",
    "/collocates?word=mouse",
    "/trends",
    "/groups?run=1&word=mouse",
    "/axes?word=mouse&toward=river",
    "/compare?word=mouse&other=river",
    "/cypher?query=RETURN+1&run=1",
    "/about",
)


def panel_says(page, text):
    page.one("#panel", text)
    page.settle()


@pytest.fixture(scope="session")
def on_each_database(study):
    with serving(study.folder.path) as client:
        yield client


def test_from_the_findings_to_a_word_to_its_sentences_on_each_database(page, on_each_database):
    page.open(on_each_database.site).click(".ranking a", "^mouse$").one("h1", "^mouse$")
    assert {"Trajectory", "Map of uses", "Neighbor network"} <= {
        title.split(":")[0] for title in page.settle().texts("h3")
    }
    page.click("svg a", "“mouse” in 1940-1949")
    panel_says(page, "1 to 15 of 90")
    page.open(f"{on_each_database.site}/compare?word=mouse").field("Other word").send_keys("river", Keys.ENTER)
    page.one("figure svg", "cosine")
    page.click("nav a", "Cypher").one("h1", "Cypher")
    page.choose("Example", "word_tiss").click("button", "^Run$").one(".answer", "Rows: 15")
    assert page.all(".error") == []


@pytest.mark.parametrize("address", PAGES)
def test_every_page_is_accessible_and_fits_a_phone(page, client, address):
    # Each browser takes one size, to halve the time.
    page.resize(PHONE if page.browser.name == "firefox" else DESKTOP)
    page.open(client.site + address)
    assert (page.violations(), page.texts(".error")) == ([], [])


def test_an_open_page_moves_on_to_a_rebuilt_study_and_says_so(page, tmp_path):
    path = studies.build(tmp_path / "toy", studies.small_texts())
    with serving(path) as client:
        page.open(f"{client.site}/word/mouse")
        studies.build(path, add=True, period="20")
        page.click("svg a", "“mouse” in 1930-1939").one("#notices", "now shows its new version")
        periods = [period["name"] for period in client.get("/api/info").json()["periods"]]
        until(lambda: set(periods) <= set(page.texts("svg text")))
        assert "1930-1939" not in "".join(page.settle().texts("main"))
        assert (page.all("#panel"), page.address) == ([], "/word/mouse")


def test_the_rankings_state_and_the_readers_place_survive_a_reload_and_back(page, client):
    page.open(client.site).click("th button", "^word$").settle().field("Search").send_keys("n")
    until(lambda: "search=n" in page.address)
    page.settle().click("button", "^Next$").one(".pager", "26 to 50")
    shown = page.settle().texts(".ranking a")
    assert (page.reload().texts(".ranking a"), page.field("Search").get_property("value")) == (shown, "n")
    page.run("scrollTo(0, 700); arguments[0].click()", page.one(".ranking a"))
    page.one("h1", f"^{shown[0]}$")
    assert page.back().texts(".ranking a") == shown
    until(lambda: page.run("return scrollY") == 700)


def test_a_typed_query_survives_back_and_its_numbers_are_short(page, client):
    page.open(f"{client.site}/cypher").field("Query").clear()
    page.field("Query").send_keys("RETURN 2.0 / 3 AS share")
    page.click("nav a", "Compare").one("h1", "Two words")
    assert page.back().field("Query").get_property("value") == "RETURN 2.0 / 3 AS share"
    cell = page.click("button", "^Run$").one(".answer td")
    assert (cell.text, cell.value_of_css_property("white-space")) == ("0.6667", "nowrap")
    assert pd.read_csv(page.saved("a", "^CSV$"))["share"].tolist() == [pytest.approx(2 / 3, abs=1e-12)]


def test_shipped_queries_take_any_letter_case_and_mistakes_are_named(page, client):
    page.open(f"{client.site}/cypher").choose("Example", "word_tiss").field("$word").clear()
    page.field("$word").send_keys("Mouse", Keys.ENTER)
    page.one(".answer", "Rows: 15")
    page.open(f"{client.site}/cypher?query=RETURN+$nothing&run=1").one(".answer .lacking", "nothing")
    page.open(f"{client.site}/cypher?query=MTCH+(n)+RETURN+n&run=1")
    assert "not allowed" not in page.one(".answer .lacking", "MTCH").text


def test_evidence_for_a_new_use_comes_from_its_time_with_both_words_marked(page, client):
    page.open(f"{client.site}/word/mouse")
    near = page.one(".side-new .near a").text
    panel_says(page.click(".side-new .near a"), f"with “{near}” from 1930")
    assert min(page.texts("#panel time")) >= "1930"
    for sentence in page.all("#panel .quotes li"):
        assert {mark.text.lower() for mark in sentence.find_elements("css selector", "mark")} == {"mouse", near}
    assert MARKUP in page.texts("#panel cite")[0]
    page.click("#panel .quotes button").one("#panel .passage", r"mouse <> &.*genre")


def test_back_after_the_skip_link_shows_the_page_that_it_names(page, client):
    page.open(f"{client.site}/word/river").press(Keys.TAB, Keys.ENTER)
    assert page.run("return document.activeElement.id") == "page"
    page.one("[role=search] input").send_keys("mouse", Keys.ENTER)
    page.one("h1", "^mouse$")
    assert page.back().texts("h1") == ["river"]
    panel_says(page.click("a", "^All sentences from"), "“river”")


def test_rare_words_phrases_and_misspellings_lead_somewhere(page, client):
    for query in ("gay", "United States"):
        page.open(f"{client.site}/word/{query}").one(".quotes mark", f"^{query}$")
        assert not re.search("--|spelling", page.texts("main")[0])
    page.open(f"{client.site}/word/mousse").click("main a", "^mouse$").one("h1", "^mouse$")
    page.open(f"{client.site}/?search=co-operation").one(".ranking a", "^cooperation$")


def test_the_panel_turns_to_the_top_and_period_names_open_it(page, client):
    page.resize((1280, 500))
    page.open(f"{client.site}/word/mouse?utm_source=x")
    assert page.all("#panel") == []
    panel_says(page.click("svg text", "^1940-1949$"), "1 to 15 of 90")
    panel_says(page.click("#panel button", "^Next$"), "16 to 30 of 90")
    assert page.run("return document.querySelector('.panel-body').scrollTop") == 0
    panel_says(page.reload(), "16 to 30 of 90")
    page.press(Keys.ESCAPE)
    until(lambda: page.address == "/word/mouse?utm_source=x" and not page.all("#panel"))


def test_charts_explain_what_they_lack_and_senses_say_where_they_come_from(page, client):
    page.open(f"{client.site}/word/radar").one("figcaption", "1900-1909")
    assert "old use" not in "".join(page.open(f"{client.site}/word/jazz").texts("svg"))
    page.open(f"{client.site}/word/mouse")
    assert "device" in page.one("section.card", "^Tagged from labels").text
    assert "device" not in page.one("section.card", "^Induced from contexts").text
    page.open(f"{client.site}/word/50%").one("[role=alert]", "“50%” does not occur")


def test_on_a_phone_charts_can_be_read_and_back_only_closes_the_sentences(page, client):
    page.resize(PHONE)
    page.open(f"{client.site}/word/mouse")
    sizes = "[...document.querySelectorAll('svg text')].map((t) => t.getScreenCTM()).map((m) => Math.hypot(m.a, m.b))"
    assert 9 * min(page.run(f"return {sizes}")) >= 11
    panel_says(page.click("a", "^All sentences from"), "1 to 15 of 270")
    assert (page.back().address, page.all("#panel"), page.texts("h1")) == ("/word/mouse", [], ["mouse"])


def test_a_point_of_the_map_shows_its_sentence(page, client):
    page.open(f"{client.site}/word/mouse").click("button", "Color by sense").one(".map svg", "device")
    page.settle().one(".map svg").send_keys(Keys.ARROW_RIGHT)
    place = page.one(".map .chosen").get_attribute("data-place")
    use = client.get("/api/passage", params={"place": place}).json()
    until(lambda: page.texts(".map-reader blockquote") == [use["left"] + use["target"] + use["right"]])


def test_the_concordance_aligns_sorts_filters_and_widens(page, client):
    page.open(f"{client.site}/concordance").field("Query").send_keys("mou*|radar", Keys.ENTER)
    page.one("h2", "600 uses")
    page.choose("Period", "1940-1949").choose("Only where", "genre").choose("is", "news").one("h2", "60 uses")
    page.click("th button", "^after$").one("th[aria-sort]", "after")
    following = [re.findall("[a-z]+", text.lower())[:1] for text in page.reload().texts("td.right")]
    assert (len(following), following) == (50, sorted(following))
    assert len({round(cell.rect["x"]) for cell in page.all("td.keyword")}) == 1
    page.click("td.keyword button").one(".passage", "genrenews")
    assert len(pd.read_csv(page.saved("a", "^CSV$"))) == 60


@pytest.mark.parametrize(
    ("address", "link", "sentences"),
    [
        ("/collocates?word=radar&by=genre", ".company a", "“radar” with “.*” where genre is letter"),
        ("/trends?words=radar&period=1950-1959", ".chips a", "in 1950-1959"),
        ("/axes?word=mouse&toward=river", "td a", "“mouse” in 1900-1909"),
    ],
)
def test_a_number_on_a_questions_page_leads_to_its_sentences(page, client, address, link, sentences):
    page.open(client.site + address).click(link).one("#panel h2", sentences)
    page.one("#panel .quotes mark")


def test_groups_are_compared_when_asked_for(page, client):
    page.open(f"{client.site}/groups").choose("Field", "genre").click("button", "^Compare$")
    page.one(".lead", "letter and news|news and letter")
    word = page.one(".differences a").text
    page.click(".differences a").one("h2", f"“{word}” in each group")
    assert {"letter", "news"} <= set(page.settle().texts(".card:has(.quotes) h3"))


def test_the_report_is_saved_stands_alone_and_keeps_markup_as_text(page, client, marked_up):
    report = page.open(f"{client.site}/word/mouse").saved("a", "^Report$")
    assert (report.name, page.faults()) == ("toy-report-mouse.html", None)
    page.open(report.as_uri()).one("main", "“mouse” changed")
    assert MARKUP in page.texts("cite")[0]
    assert (len(page.all("svg")) > 3, page.texts("script, img")) == (True, [])
    assert str(marked_up.folder.path.parent) not in report.read_text(encoding="utf-8")
