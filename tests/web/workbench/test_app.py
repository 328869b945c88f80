"""The app in a real browser, with real builds."""

import shutil

import psutil
import pytest
import studies
from browsing import PHONE, until
from selenium.webdriver import Keys
from serving import app_on, finished, sense_of

import driftgraph
from driftgraph.storage.tables import write_table
from driftgraph.web.workbench.drafts import UPLOADS

SETTINGS = "&set.dimensions=16&set.pooled_start=false"
_DROP = """
    const files = new DataTransfer();
    files.items.add(new File([arguments[1]], arguments[0]));
    document.querySelector(".drop").dispatchEvent(new DragEvent("drop", { dataTransfer: files, bubbles: true }));"""


def label_by_keyboard(page, uses):
    """Give each use that is shown its true sense."""
    for _ in range(uses):
        sense, known = sense_of(page.texts(".use > blockquote")[0]), page.texts(".choices button")
        labels = int(page.texts(".facts dd")[0])
        key = next((button[0] for button in known if sense in button), None)
        page.press(*([key] if key else ["n", sense, Keys.ENTER]))
        until(lambda before=labels: page.texts(".facts dd")[0] == str(before + 1))


def test_from_an_empty_folder_and_a_spreadsheet_to_a_finding_labels_and_a_saved_figure(page, texts, tmp_path):
    write_table(texts.rename(columns={"text": "what was said"}), sheet := tmp_path / "Letters.xlsx")
    with app_on(shelf := tmp_path / "shelf") as app:
        assert page.open(app.entrance).violations() == []
        page.browser.find_element("css selector", "input[multiple]").send_keys(str(sheet))
        page.click(".error button", "Text column")
        assert page.run("return document.activeElement.id") == "setting-text_column"
        page.choose("Text column", "what was said").one(".facts", "texts180")
        page.field("Period").send_keys("decade", Keys.TAB)
        until(lambda: len(page.all(".histogram div")) == 6 and "decade" in page.address)
        page.open(app.site + page.address + SETTINGS)
        assert (page.violations(), page.field("Name of the study").get_property("value")) == ([], "Letters")

        page.click("button", "Build the study").one(".steps li")
        page.browser.refresh()
        page.one(".steps .done", "Training")
        page.click("a", "Open the study").one(".ranking tbody tr", "mouse.*sense.*→.*1930")
        assert [path.name for path in shelf.iterdir()] == ["Letters"]

        page.click(".ranking a", "^mouse$").click("a", "Label its senses").one(".use mark")
        label_by_keyboard(page, 14)
        last = page.texts(".labelled li > div")[0]
        page.press("u")
        until(lambda: page.texts(".use > blockquote") == [last])
        page.reload().one(".facts", r"labels13accuracy\d+%")
        assert (len(page.all(".stacked")), page.violations()) == (6, [])
        page.click("button", "Tag every use").one("#notices", "Done. Tagging")
        page.settle().click("h1 a").one("section.card", "^Tagged from labels.*from 13 labels")

        figure = page.settle().saved(".hero a", "^PDF$")
        assert (figure.name, figure.read_bytes()[:4]) == ("Letters-trajectory-mouse.pdf", b"%PDF")
        page.resize(PHONE)
        assert page.open(app.site).violations() == []
    with driftgraph.Study(shelf / "Letters") as study:
        shares = study.senses.shares("mouse").query("kind == 'tagged' and sense == 'device'")["share"].tolist()
        assert (shares[0], shares[-1]) == (pytest.approx(0, abs=0.15), pytest.approx(0.6, abs=0.2))
        assert study.concordance("mouse", top=1)["source"][0].startswith("Letters.xlsx")


def test_a_build_can_be_cancelled_and_leaves_its_files_to_try_again(page, tmp_path):
    with app_on(tmp_path) as app:
        page.open(app.entrance).run(_DROP, "texts.csv", studies.small_texts().to_csv(index=False))
        page.one(".facts", "texts64")
        page.click("button", "Build the study").one(".steps li")
        page.click("button", "^Cancel$").one("main", "It was cancelled")
        assert [path.name for path in tmp_path.iterdir()] == [UPLOADS]
        page.click("a", "Back to the files").one(".files", "texts.csv")


@pytest.fixture
def shelf(reference, tmp_path):
    shutil.copytree(reference.folder.path, tmp_path / "toy")
    return tmp_path


def test_a_kind_is_overruled_and_a_phrase_excluded_on_the_spot(page, shelf):
    with app_on(shelf) as app:
        page.open(app.entrance).open(f"{app.site}/studies/toy/").click("button", "Correct mouse").one(
            "dialog", "Its kind"
        )
        assert page.violations() == []
        page.field("Phrase or pattern").send_keys("no such words", Keys.ENTER)
        page.one("dialog .error", "does not occur in the texts")
        if page.browser.name == "firefox":  # each browser makes one of the two, since each takes seconds
            page.field("Phrase or pattern").clear()
            page.field("Phrase or pattern").send_keys("the mouse", Keys.ENTER)
            page.one("#notices", "Done. Excluding")
            reported = "excluded the uses in “the mouse”"
        else:
            page.click("dialog button", "^name$").click(".tabs button", "^Names 1$").one(".ranking tbody tr", "mouse")
            assert page.address == "/studies/toy/?kind=name"
            reported = "classed “mouse” as name"
        page.click("nav a", "The study").one(".prose", reported)
        page.one("td button", "Undo")
        page.one("main", "The last change: (excluding “the mouse”|overruling the kind of “mouse”)")
        page.click("button", "Undo the last change").one("main", "None yet")
        page.one("main", "The last change: taking back the correction")


def test_a_failed_build_says_what_to_change_and_texts_can_be_added_later(shelf):
    with app_on(shelf) as app:
        draft = app.post("/api/drafts").json()["draft"]
        later = studies.small_texts(1, [1960]).rename(columns={"text": "said"})
        app.put(f"/api/drafts/{draft}/files/later.csv", content=later.to_csv(index=False))
        order = {"study": "toy", "add": True, "draft": draft}
        failed = finished(app, app.post("/api/builds", json=order))
        assert (failed["state"], "later.csv" in failed["error"], "--text-column" in failed["error"]) == ("failed", 1, 1)
        done = finished(app, app.post("/api/builds", json=order | {"settings": {"text_column": "said"}}))
        assert (done["state"], all(step["seconds"] is not None for step in done["steps"])) == ("done", True)
        assert app.get("/studies/toy/api/info").json()["documents"] == 180 + 16


def test_a_condition_on_the_texts_can_be_taken_back(small):
    studies.build(small, add=True, where="genre=news", min_count=5)
    with app_on(small.parent) as app:
        order = {"study": small.name, "add": True, "settings": {"where": ["none"]}}
        assert finished(app, app.post("/api/builds", json=order))["state"] == "done"
    assert studies.documents(small) == 64


def test_no_label_is_lost_and_no_worker_stays_when_the_app_is_killed(shelf):
    route = "/studies/toy/api/labels?word=mouse"
    with app_on(shelf) as app:
        state = app.get(route).json()
        label = {"place": state["next"][0]["place"], "sense": "animal", "corpus": state["corpus"]}
        assert app.post(route, json=label | {"corpus": "an earlier one"}).status_code == 400
        app.post("/api/demo")
        workers = until(psutil.Process(app.process.pid).children)
        app.post(route, json=label).raise_for_status()
        app.process.kill()
    until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers))
    with app_on(shelf) as app:
        assert [(row["place"], row["sense"]) for row in app.get(route).json()["labelled"]] == [
            (label["place"], "animal")
        ]
        assert [study["name"] for study in app.get("/api/studies").json()["studies"]] == ["toy"]
