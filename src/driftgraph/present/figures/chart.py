"""What every chart shares: its look, its caption, and the ways to save or show it."""

import io
import logging
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import urlencode

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from driftgraph.errors import OutputError
from driftgraph.present.figures.fonts import BASE_FONT, families_for
from driftgraph.storage.outputs import write_file

FORMATS = ("svg", "pdf", "png")
# Okabe and Ito's colors, which readers with any common color blindness can tell apart. Markers differ too.
BLUE, RED, ORANGE = "#0072B2", "#D55E00", "#E69F00"
COLORS = (BLUE, RED, "#009E73", "#CC79A7", ORANGE, "#56B4E9")
GRAY, MARKERS = "#666666", "osD^vP"
_PIXELS_AN_INCH = 104  # on a page, which makes the text 13 pixels high
_NARROW = 4.6  # inches
_LETTER_WIDTH, _GAP, _SLANTED_NAME_WIDTH = 0.076, 0.05, 0.3  # inches
_ONE_AT_A_TIME = Lock()  # matplotlib's settings are global
_STYLE: dict[Any, Any] = {
    **{"font.family": [BASE_FONT, "sans-serif"], "font.size": 9, "text.parse_math": False, "text.usetex": False},
    **{"axes.spines.top": False, "axes.spines.right": False, "axes.edgecolor": "#999999", "legend.frameon": False},
    **{"xtick.color": "#999999", "ytick.color": "#999999", "xtick.labelcolor": "#333333", "axes.linewidth": 0.6},
    **{"ytick.labelcolor": "#333333", "axes.labelcolor": "#333333", "axes.formatter.useoffset": False},
    **{"svg.fonttype": "none", "svg.hashsalt": "driftgraph", "pdf.fonttype": 42, "savefig.dpi": 300},
}

# (an artist, what its sentences are chosen by) -> makes the artist a link in the explorer.
# For the points of a scatter plot, a choice is a list with a value for each.
Link = Callable[..., None]


@contextmanager
def _styled() -> Iterator[None]:
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    with _ONE_AT_A_TIME, mpl.rc_context(_STYLE), warnings.catch_warnings():
        # An SVG's text is drawn by its viewer, and the fonts of the other formats are checked.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def _link(artist: Any, **choice: Any) -> None:
    if all(isinstance(values, list) for values in choice.values()):
        rows = zip(*choice.values(), strict=True)
        artist.set_urls([f"?{urlencode(dict(zip(choice, row, strict=True)))}" for row in rows])
    else:
        artist.set_url(f"?{urlencode(choice, doseq=True)}")


def _use_fonts(figure: Figure) -> None:
    texts = figure.findobj(Text)
    families = families_for("".join(text.get_text() for text in texts))
    for text in texts:
        text.set_fontfamily(families)


def period_axis(axes: Axes, names: Sequence[str], link: Link | None = None) -> None:
    """Periods along x, as many named as there is room for. With `link`, each leads to its sentences."""
    room = axes.bbox.width / axes.figure.dpi
    is_level = len(names) * (max(map(len, names), default=0) * _LETTER_WIDTH + _GAP) <= room
    shown = range(0, len(names), 1 if is_level else -(-len(names) // max(int(room / _SLANTED_NAME_WIDTH), 1)))
    slant: dict[str, Any] = {} if is_level else {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(shown, [names[at] for at in shown], **slant)
    axes.set_xlim(-0.5, len(names) - 0.5)
    if link:
        for at, label in zip(shown, axes.get_xticklabels(), strict=True):
            link(label, period=names[at])
        edges = [(at - 0.5, 1) for at in range(len(names))]
        bands = axes.broken_barh(edges, (0, 1), transform=axes.get_xaxis_transform(), alpha=0, lw=0, zorder=2.5)
        link(bands, period=list(names))


@dataclass
class Chart:
    """`margins` are inches to the left, below, to the right and above. Fixed ones keep drawing quick.

    `subject` names the word and the corpus above a figure that leaves the explorer.
    """

    title: str
    caption: str
    draw: Callable[[Axes, Link], None]
    size: tuple[float, float] = (5.6, 3.1)
    margins: tuple[float, float, float, float] = (0.75, 0.7, 0.15, 0.15)
    subject: str | None = None

    def _figure(self, linked: bool, width: float) -> Figure:
        height, (left, below, right, above) = self.size[1], self.margins
        figure = Figure((width, height))
        box = left / width, below / height, 1 - (left + right) / width, 1 - (below + above) / height
        axes = figure.add_axes(box)
        self.draw(axes, _link if linked else lambda artist, **choice: None)
        if width < _NARROW and isinstance(ticks := axes.xaxis.get_major_locator(), MaxNLocator):
            ticks.set_params(nbins=4)
        if self.subject and not linked:
            figure.text(0.01, 1.02, self.subject, va="bottom", weight="bold")
        return figure

    def figure(self) -> Figure:
        """A matplotlib figure, to change as you like."""
        with _styled():
            figure = self._figure(False, self.size[0])
            with suppress(OutputError):  # it may yet be given other texts, or be saved as SVG
                _use_fonts(figure)
            return figure

    def render(self, kind: str, linked: bool = False, width: int | None = None) -> bytes:
        """The bytes of an SVG, PDF or PNG file. A `linked` SVG is for the explorer, `width` pixels wide."""
        data, inches = io.BytesIO(), width / _PIXELS_AN_INCH if width else self.size[0]
        with _styled():
            figure = self._figure(linked, inches)
            if kind != "svg":
                _use_fonts(figure)
            undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
            fits_its_margins = linked and inches >= _NARROW
            figure.savefig(
                data, format=kind, metadata=undated, bbox_inches=None if fits_its_margins else "tight", pad_inches=0.04
            )
        return data.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write SVG, PDF or PNG, by the suffix of `path`."""
        suffixes = tuple(f".{kind}" for kind in FORMATS)
        write_file(Path(path), suffixes, lambda file: file.write_bytes(self.render(file.suffix.lower()[1:])))

    def _repr_svg_(self) -> str:
        svg = self.render("svg").decode()
        return svg[svg.index("<svg") :]
