"""Charts as files."""

import io

import numpy as np
import pytest
from matplotlib.font_manager import fontManager
from matplotlib.image import imread

from driftgraph.errors import OutputError
from driftgraph.present.figures import fonts
from driftgraph.present.figures.chart import Chart

WORDS = {"decay": [], "word-fits": [], "changes": [], "similarity": ["mouse", "river"]}
OF_A_WORD = ("tiss", "trajectory", "frequency", "neighbors", "network", "senses", "map")


@pytest.mark.parametrize("name", [*WORDS, *OF_A_WORD])
def test_every_figure_saves_in_every_format_and_shows_in_jupyter(marked_up, tmp_path, cli, name):
    words = WORDS.get(name, ["mouse"])
    flags = [part for pair in zip(("--word", "--other"), words, strict=False) for part in pair]
    for kind, magic in (("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")):
        cli("figure", marked_up.folder.path, name, tmp_path / f"a.{kind}", *flags)
        assert (tmp_path / f"a.{kind}").read_bytes().startswith(magic)
    assert marked_up.figure(name, *words)._repr_svg_().startswith("<svg")


def labelled(text):
    return Chart("", "", lambda axes, link: axes.set_xticks([0], [text]))


def test_hindi_is_drawn_in_a_font_that_was_installed_after_matplotlib_listed_them(monkeypatch):
    try:
        family = fonts.families_for("पानी")[-1]
    except OutputError:
        pytest.skip("needs a font for Devanagari")
    monkeypatch.setattr(fontManager, "ttflist", [each for each in fontManager.ttflist if "DejaVu" in each.name])
    fonts._take_up_new_fonts.cache_clear()
    assert family.replace(" ", "").encode() in labelled("पानी").render("pdf")
    # As boxes, two words of one length would look the same.
    assert not np.array_equal(*(imread(io.BytesIO(labelled(word).render("png"))) for word in ("कमल", "नगर")))


def test_a_letter_that_no_font_has_is_an_error_and_not_a_box():
    chart = labelled("\U0010fffd")
    with pytest.raises(OutputError, match="Install a font"):
        chart.render("png")
    assert "\U0010fffd" in chart.render("svg").decode()
