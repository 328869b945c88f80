"""The map of a word's uses."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba_array

from driftgraph.declare import check_choice
from driftgraph.errors import LackingError
from driftgraph.present.figures.chart import COLORS, GRAY, MARKERS, ORANGE, Chart, Link
from driftgraph.questions.change.use_map import use_map
from driftgraph.storage.snapshot import Snapshot

_OLD_TO_NEW = LinearSegmentedColormap.from_list("time", ["#0b3d63", "#3f97cc", "#a39c92", ORANGE, "#b03a00"])
_MOST_IN_LEGEND = 8
_NO_SENSE = "set aside"


def _by_period(axes: Axes, link: Link, uses: pd.DataFrame, names: list[str]) -> None:
    colors = to_rgba_array(_OLD_TO_NEW(np.linspace(0, 1, len(names))))
    mixed = uses.sample(frac=1, random_state=0)  # so that no period lies on top of the others
    points = axes.scatter(mixed["x"], mixed["y"], 26, colors[pd.Index(names).get_indexer(mixed["period"])])
    points.set(edgecolor="white", linewidth=0.4, alpha=0.9)
    link(points, place=mixed["place"].tolist())
    for at in np.unique(np.linspace(0, len(names) - 1, _MOST_IN_LEGEND).round().astype(int)):
        axes.plot([], [], "o", color=colors[at], ms=6, label=names[at])


def _by_sense(axes: Axes, link: Link, uses: pd.DataFrame) -> None:
    senses = sorted(uses["sense"].dropna().unique())
    for name, own in uses.groupby(uses["sense"].fillna(_NO_SENSE)):
        at = senses.index(name) if name in senses else None
        color, marker = (GRAY, ".") if at is None else (COLORS[at % len(COLORS)], MARKERS[at % len(MARKERS)])
        points = axes.scatter(own["x"], own["y"], 24, color, marker=marker, label=name)
        points.set(edgecolor="white", linewidth=0.4, alpha=0.85)
        link(points, place=own["place"].tolist())


def map_of_uses(snapshot: Snapshot, word: str, by: str = "period") -> Chart:
    check_choice("coloring", by, ("period", "sense"))
    uses = use_map(snapshot, word)
    if by == "sense" and uses["sense"].isna().all():
        raise LackingError(f"“{word}” has no senses yet. Find them first, or color the map by period.")

    def draw(axes: Axes, link: Link) -> None:
        if by == "period":
            _by_period(axes, link, uses, [name for name in snapshot.period_names if (uses["period"] == name).any()])
        else:
            _by_sense(axes, link, uses)
        axes.set_axis_off()
        axes.margins(0.03)
        columns = int(axes.figure.bbox.width / axes.figure.dpi / (1.15 if by == "period" else 2.6))
        legend = axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=max(columns, 1), handletextpad=0)
        for label in legend.get_texts():
            if label.get_text() != _NO_SENSE:
                link(label, **{by: label.get_text()})

    caption = (
        f"Each point is one of {len(uses):,} uses of “{word}”, drawn evenly from the periods. Uses in like contexts "
        "lie together. The layout sees no dates or senses, and its axes have no meaning of their own."
    )
    return Chart("Map of uses", caption, draw, (5.6, 4.3), (0.05, 0.7, 0.05, 0.05))
