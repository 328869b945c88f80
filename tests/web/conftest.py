import browsing
import pytest
from serving import MARKUP, sense_of, serving

import driftgraph


@pytest.fixture(scope="session")
def marked_up(texts, options, tmp_path_factory):
    """A study with induced and tagged senses, whose sentences and titles hold markup.

    It has a word with two spellings, one too rare to rank, a phrase, a word of one period, and one in Devanagari.
    """
    text = texts["text"].str.replace(r"(?i)mouse", "mouse <> &", regex=True)
    text += " The cooperation of the riverside with the United States. The पानी of the river."
    text = text.where(texts.index % 5 > 0, text + " In co-operation with the riverside of the riverside.")
    text = text.where(texts.index % 30 > 0, text + " The gay river.")
    text = text.where(texts["year"] // 10 != 192, text + " The jazz of the river.")
    texts = texts.assign(title=texts["title"] + MARKUP, text=text)
    folder = tmp_path_factory.mktemp("served")
    with driftgraph.run(folder / "toy", texts, **options) as study:
        study.senses.induce(["mouse"])
        uses = study.senses.to_label("mouse", 40)
        study.senses.add_labels(_labelled(uses, folder / "labels.csv"))
        study.senses.tag(["mouse"])
        yield study


def _labelled(uses, path):
    senses = [sense_of(row.left + row.right) for row in uses.itertuples()]
    uses.assign(sense=senses).to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def client(marked_up):
    with serving(marked_up.folder.path) as client:
        yield client


@pytest.fixture(scope="session")
def browsers(tmp_path_factory):
    """Each is started when it is first asked for."""
    pages = {}

    def page_in(name):
        if name not in pages:
            downloads = tmp_path_factory.mktemp("downloads")
            pages[name] = browsing.Page(browsing.launch(name, downloads), downloads)
        return pages[name]

    yield page_in
    for page in pages.values():
        page.browser.quit()


@pytest.fixture(params=browsing.PROGRAMS)
def page(request, browsers):
    page = browsers(request.param)
    page.resize(browsing.DESKTOP)
    yield page
    faults, title = page.faults(), page.browser.title
    page.browser.get("about:blank")
    for file in page.downloads.iterdir():
        file.unlink()
    assert (faults, title == "ran") == (None, False)
