"""Charts as files."""

import io

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from lxml import etree
from matplotlib.font_manager import fontManager, get_font
from matplotlib.image import imread
from PIL import Image

from driftgraph.errors import OutputError
from driftgraph.present.figures import fonts
from driftgraph.present.figures.chart import Chart

WORDS = {"decay": [], "word-fits": [], "changes": [], "similarity": ["mouse", "river"]}
OF_A_WORD = ("tiss", "trajectory", "frequency", "neighbors", "network", "senses", "map")


def texts_in(svg):
    return {"".join(each.itertext()) for each in etree.fromstring(svg).iter("{*}text")}


@pytest.mark.parametrize("name", [*WORDS, *OF_A_WORD])
def test_every_figure_saves_in_every_format_and_shows_in_jupyter(marked_up, tmp_path, cli, name):
    words = WORDS.get(name, ["mouse"])
    flags = [part for pair in zip(("--word", "--other"), words, strict=False) for part in pair]
    for kind in ("svg", "pdf", "png"):
        cli("figure", marked_up.folder.path, name, tmp_path / f"a.{kind}", *flags)
    labels = texts_in((tmp_path / "a.svg").read_bytes())
    assert len(labels) >= 5 and all(any(word in label for label in labels) for word in words)
    assert texts_in(marked_up.figure(name, *words)._repr_svg_().encode()) & labels

    # The three formats hold the same picture, and it has colored marks, which bare axes lack.
    page, picture = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0], Image.open(tmp_path / "a.png").convert("RGB")
    assert all(word in page.get_textpage().get_text_bounded() for word in words)
    drawn = page.render(scale=picture.width / page.get_width()).to_pil().convert("RGB")
    coarse = [np.asarray(each.convert("L").resize((24, 16), Image.BOX)).ravel() for each in (picture, drawn)]
    assert np.corrcoef(*coarse)[0, 1] > 0.9
    assert (np.ptp(np.asarray(picture), axis=2) > 40).mean() > 0.001


def test_the_marks_of_a_figure_are_the_numbers_of_its_result(reference):
    trajectory = pd.DataFrame(reference.word("mouse")["trajectory"])
    (points,) = reference.figure("trajectory", "mouse").figure().axes[0].containers
    np.testing.assert_allclose(np.asarray(points.lines[0].get_ydata(), float), trajectory["position"], rtol=1e-5)
    bars = reference.figure("frequency", "mouse").figure().axes[0].patches
    np.testing.assert_allclose([bar.get_height() for bar in bars], trajectory["per_million"], rtol=1e-5)


def labelled(text):
    return Chart("", "", lambda axes, link: axes.set_xticks([0], [text]))


def test_hindi_is_drawn_in_a_font_that_was_installed_after_matplotlib_listed_them(monkeypatch):
    try:
        family = fonts.families_for("पानी")[-1]
    except OutputError:
        pytest.skip("needs a font for Devanagari")
    monkeypatch.setattr(fontManager, "ttflist", [each for each in fontManager.ttflist if "DejaVu" in each.name])
    fonts._take_up_new_fonts.cache_clear()
    drawn = labelled("पानी").render("pdf")
    assert get_font(fontManager.findfont(family)).postscript_name.encode() in drawn
    # As boxes, two words of one length would look the same.
    assert not np.array_equal(*(imread(io.BytesIO(labelled(word).render("png"))) for word in ("कमल", "नगर")))


def test_a_letter_that_no_font_has_is_an_error_and_not_a_box():
    chart = labelled("\U0010fffd")
    with pytest.raises(OutputError, match="Install a font"):
        chart.render("png")
    assert "\U0010fffd" in chart.render("svg").decode()
