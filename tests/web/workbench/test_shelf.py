"""Studies of every shape can be opened from the folder."""

import shutil

import pytest
import studies
from serving import app_on

import driftgraph

# The study, and what its first page says.
SHAPES = {
    "shared": "mouse.*sense",
    "vectors": "Imported vectors",
    "undated": "Compare their groups",
    "50% unanalyzed #1": "Analyze it",
}


@pytest.fixture(scope="module")
def app(reference, tmp_path_factory):
    shelf, texts = tmp_path_factory.mktemp("shelf"), studies.small_texts()
    reference.share(shelf / "shared")
    driftgraph.run(shelf / "vectors", reference.export(tmp_path_factory.mktemp("vectors"), "vectors")).close()
    studies.build(shelf / "undated", texts, period="none")
    studies.build(shelf / "50% unanalyzed #1", texts, analyze=False)
    shutil.copytree(shelf / "shared", shelf / "damaged")
    (shelf / "damaged" / "driftgraph.json").write_text("{")
    with app_on(shelf) as client:
        yield client


@pytest.mark.parametrize("page", ["chromium"], indirect=True)
@pytest.mark.parametrize("name", SHAPES)
def test_a_study_shows_what_it_has_and_no_error(page, app, name):
    page.open(app.entrance).one(".shelved .error", "is damaged")
    page.click(".shelved a", f"^{name}$").one("h1", f"^{name}$")
    page.one("main", SHAPES[name])
    study = app.site + page.address
    for address in ("", "word/mouse", "compare?word=mouse&other=river", "about"):
        assert (address, page.open(study + address).texts(".error")) == (address, [])
        assert "driftgraph " not in "".join(page.texts(".lacking")).replace("Let driftgraph find", "")
