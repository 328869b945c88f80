"""What every chart shares: its look, its caption, and the ways to save or show it."""

import io
import logging
import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import urlencode

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from driftgraph.storage.outputs import write_file

FORMATS = ("svg", "pdf", "png")
# Okabe and Ito's colors, which readers with any common color blindness can tell apart. Markers differ too.
BLUE, RED, ORANGE = "#0072B2", "#D55E00", "#E69F00"
COLORS = (BLUE, RED, "#009E73", "#CC79A7", ORANGE, "#56B4E9")
GRAY, MARKERS = "#666666", "osD^vP"
_CJK_FONTS = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "Arial Unicode MS")
_MOST_TICKS = 13
_ONE_AT_A_TIME = Lock()  # matplotlib's settings are global

# (an artist, what its sentences are chosen by) -> makes the artist a link in the explorer
Link = Callable[..., None]


@cache
def _style() -> dict[Any, Any]:
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    fonts = ["DejaVu Sans", *(name for name in _CJK_FONTS if name in get_font_names()), "sans-serif"]
    return {
        **{"font.family": fonts, "font.size": 9, "text.parse_math": False, "text.usetex": False},
        **{"axes.spines.top": False, "axes.spines.right": False, "axes.edgecolor": GRAY, "legend.frameon": False},
        **{"svg.fonttype": "none", "svg.hashsalt": "driftgraph", "pdf.fonttype": 42, "savefig.dpi": 300},
    }


def period_axis(axes: Axes, names: Sequence[str], link: Link | None = None) -> None:
    """Periods along x. With `link`, each leads to its sentences."""
    shown = range(0, len(names), -(-len(names) // _MOST_TICKS))
    axes.set_xticks(shown, [names[at] for at in shown], rotation=35, ha="right", rotation_mode="anchor")
    axes.set_xlim(-0.5, len(names) - 0.5)
    for at, name in enumerate(names if link else ()):
        link and link(axes.axvspan(at - 0.5, at + 0.5, color="white", alpha=0, lw=0, zorder=2.5), period=name)


@dataclass
class Chart:
    """`margins` are inches to the left, below, to the right and above. Fixed ones keep drawing quick."""

    title: str
    caption: str
    draw: Callable[[Axes, Link], None]
    size: tuple[float, float] = (5.6, 3.1)
    margins: tuple[float, float, float, float] = (0.75, 0.7, 0.15, 0.15)

    def _figure(self, linked: bool) -> Figure:
        figure, (width, height), (left, below, right, above) = Figure(self.size), self.size, self.margins
        box = left / width, below / height, 1 - (left + right) / width, 1 - (below + above) / height

        def link(artist: Any, **choice: str) -> None:
            artist.set_url(f"?{urlencode(choice)}" if linked else None)

        self.draw(figure.add_axes(box), link)
        return figure

    def figure(self) -> Figure:
        """A matplotlib figure, to change as you like."""
        with _ONE_AT_A_TIME, mpl.rc_context(_style()):
            return self._figure(linked=False)

    def render(self, kind: str, linked: bool = False) -> bytes:
        """The bytes of an SVG, PDF or PNG file. A `linked` SVG is for the explorer."""
        data = io.BytesIO()
        with _ONE_AT_A_TIME, mpl.rc_context(_style()), warnings.catch_warnings():
            if kind == "svg":  # the viewer's fonts draw its text
                warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
            self._figure(linked).savefig(data, format=kind, metadata=undated, bbox_inches=None if linked else "tight")
        return data.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write SVG, PDF or PNG, by the suffix of `path`."""
        suffixes = tuple(f".{kind}" for kind in FORMATS)
        write_file(Path(path), suffixes, lambda file: file.write_bytes(self.render(file.suffix.lower()[1:])))

    def _repr_svg_(self) -> str:
        svg = self.render("svg").decode()
        return svg[svg.index("<svg") :]
