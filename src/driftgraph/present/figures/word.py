"""Charts of one word, or of two."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from driftgraph.errors import TooLittleDataError
from driftgraph.present.figures import queries
from driftgraph.present.figures.chart import BLUE, COLORS, GRAY, MARKERS, ORANGE, RED, Chart, Link, period_axis
from driftgraph.questions.arguments import Words
from driftgraph.questions.change.course import course, is_stored
from driftgraph.questions.change.course import trajectory as trajectory_of
from driftgraph.questions.counts.frequency import frequency as frequency_of
from driftgraph.questions.graphs import networks, states
from driftgraph.questions.graphs.similarity import similarity as similarity_of
from driftgraph.questions.senses.inventory import shares as shares_of
from driftgraph.questions.subset import Where
from driftgraph.storage.snapshot import Snapshot

_ROWS_OF_NEIGHBORS = 22
_MOST_NAMED = 4  # periods
_MOST_LABELLED_PERIODS = 12


def tiss(snapshot: Snapshot, word: str, weight: str | None = None) -> Chart:
    graph = networks.tiss(snapshot, word, weight)
    names, at = list(graph), {name: index for index, name in enumerate(graph)}
    if len(names) < 2:
        raise TooLittleDataError(f"“{word}” is frequent enough in only one period, so there is nothing to compare.")
    links = np.full((len(names), len(names)), np.nan)
    for earlier, later, value in graph.edges(data="weight"):
        links[at[later], at[earlier]] = value
    row, column = divmod(int(np.nanargmin(links)), len(names))
    lowest = min(links[row, column], 0.5)

    def draw(axes: Axes, link: Link) -> None:
        edges = np.arange(len(names) + 1) - 0.5
        cells = axes.pcolormesh(edges, edges, links, cmap="Blues_r", vmin=lowest, vmax=1.08)
        axes.add_patch(
            Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, ec=ORANGE, lw=2.5, clip_on=False, zorder=3)
        )
        if len(names) <= _MOST_LABELLED_PERIODS:
            for y, x in np.argwhere(np.isfinite(links)):
                color = "white" if links[y, x] < (lowest + 1) / 2 - 0.03 else "black"
                axes.text(x, y, f"{links[y, x]:.2f}", ha="center", va="center", size=7.5, color=color)
        else:
            axes.figure.colorbar(cells, cax=axes.inset_axes((0.88, 0.55, 0.03, 0.4)))
        period_axis(axes, names[:-1], link)
        shown = range(1, len(names), -(-len(names) // 13))
        axes.set_yticks(shown, [names[index] for index in shown])
        axes.set_ylim(len(names) - 0.5, 0.5)
        for index, label in zip(shown, axes.get_yticklabels(), strict=True):
            link(label, period=names[index])

    caption = (
        f"How like itself the word is between each two periods ({snapshot.weight(weight)} weights). "
        "1 means the same, and darker is less alike. "
        f"The frame marks the weakest link: {links[row, column]:.2f}, between {names[column]} and {names[row]}."
    )
    return Chart(
        "Self-similarity (TISS graph)", caption + _missing(snapshot, names), draw, margins=(1.0, 0.7, 0.15, 0.1)
    )


def _missing(snapshot: Snapshot, shown: Iterable[str], uses: int | None = None) -> str:
    """A sentence on the periods that a chart lacks."""
    names = [name for name in snapshot.period_names if name not in set(shown)]
    listed = ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} periods"
    return f" Too rare to show in {listed}: under {uses or snapshot.settings.min_count} uses." * bool(names)


def trajectory(snapshot: Snapshot, word: str, where: Where = None) -> Chart:
    snapshot.stage("usage")
    told = course(snapshot, word, where)
    found, points = told.change, pd.DataFrame(told.points).astype({"position": float, "error": float})
    placed = points["period"][points["position"].notna()].tolist()
    if len(placed) < 2:
        raise TooLittleDataError(f"“{word}” is used enough in one period at most, so there is nothing to compare.")

    def draw(axes: Axes, link: Link) -> None:
        if found["changed_at"] is not None and found["q"] is not None and found["q"] <= 0.05:
            dates = {"changed_at": found["changed_at"], "earliest": found["earliest"], "latest": found["latest"]}
            years = [*points["start"], snapshot.periods[-1].end]
            edge = {name: np.interp(date or 0, years, np.arange(len(years))) - 0.5 for name, date in dates.items()}
            axes.axvspan(edge["earliest"] - 0.06, edge["latest"] + 0.06, color=RED, alpha=0.12, lw=0)
            axes.axvline(edge["changed_at"], color=RED, ls="--", lw=1.2)
        axes.errorbar(points.index, points["position"], 1.96 * points["error"], fmt="o-", color=BLUE, ms=4, capsize=2)
        axes.set(ylabel="old use  →  new use")
        axes.yaxis.set_major_locator(MaxNLocator(4))
        period_axis(axes, points["period"].tolist(), link)

    caption = (
        "Where each period's contexts lie between the old use and the new, with 95% intervals; 0 is its average. "
        "A dashed line marks a significant change, and the band where else it could lie."
    )
    return Chart("Trajectory", caption + _missing(snapshot, placed, 3), draw)


def frequency(
    snapshot: Snapshot,
    word: str | None = None,
    words: Words | None = None,
    by: Words | None = None,
    where: Where = None,
) -> Chart:
    """One word's bars by period, or lines for anything more."""
    if word is None or words or by:
        return queries.frequency(snapshot, word, words, by or "year", where)
    if snapshot.is_corrected and is_stored(snapshot, word, where):
        points = pd.DataFrame(trajectory_of(snapshot, snapshot.row(word)))
    else:
        points = frequency_of(snapshot, word, "period", where)

    def draw(axes: Axes, link: Link) -> None:
        axes.bar(points.index, points["per_million"], color=BLUE, width=0.7)
        axes.set(ylabel="uses a million tokens")
        axes.yaxis.set_major_locator(MaxNLocator(4))
        period_axis(axes, points["period"].tolist(), link)

    caption = f"Uses in all: {points['count'].sum():,}. A change in frequency alone is no change of meaning."
    return Chart("Frequency", caption, draw)


def neighbors(snapshot: Snapshot, word: str) -> Chart:
    states.require_vectors(snapshot, word)
    table = pd.DataFrame(snapshot.graph.shipped("word_neighbors", word=snapshot.text(word)))
    table["size"] = table["rank"] ** -0.5
    # Every period's nearest come first, so that a short-lived use is not crowded out.
    ranks = table.groupby("neighbor").agg(best=("rank", "min"), weight=("size", "sum"))
    chosen = ranks.sort_values(["best", "weight"], ascending=[True, False]).index[:_ROWS_OF_NEIGHBORS]
    table = table[table["neighbor"].isin(chosen)]
    middle = (table["period"] * table["size"]).groupby(table["neighbor"]).sum() / ranks["weight"][chosen]
    nearest_in = table.sort_values("rank").groupby("neighbor")["period"].first()
    order = middle.sort_values(kind="stable").index

    def draw(axes: Axes, link: Link) -> None:
        rows = order.get_indexer(table["neighbor"])
        axes.hlines(range(len(order)), -0.5, len(snapshot.periods), color="#e4e4e4", lw=0.6, zorder=0)
        axes.scatter(table["period"], rows, 75 * table["size"] ** 1.5, BLUE, lw=0)
        axes.set(yticks=[], ylim=(len(order) - 0.4, -0.6))
        for row, name in enumerate(order):
            label = axes.text(-0.015, row, name, ha="right", va="center", transform=axes.get_yaxis_transform())
            link(label, neighbor=name, period=snapshot.period_names[nearest_in[name]])
        period_axis(axes, snapshot.period_names, link)

    caption = (
        "Words that were used most like this one. A dot means among its 20 nearest in that period; larger is nearer."
    )
    caption += _missing(snapshot, states.periods_with(snapshot, word))
    return Chart("Neighbors as they come and go", caption, draw, (5.6, 4.4), (1.45, 0.7, 0.15, 0.05))


def network(snapshot: Snapshot, word: str, period: str | float | None = None) -> Chart:
    states.require_vectors(snapshot, word)
    text = snapshot.text(word)
    name = states.periods_with(snapshot, word)[-1] if period is None else snapshot.period_names[snapshot.period(period)]
    graph = networks.neighborhood(snapshot, word, name)
    ring = sorted((node for node in graph if node != text), key=lambda node: graph.nodes[node]["cluster"])
    angles = np.pi / 2 - 2 * np.pi * (np.arange(len(ring)) + 0.5) / len(ring)
    # Even steps in height keep the labels apart.
    heights = 2 / np.pi * np.arcsin(np.sin(angles))
    widths = np.sign(np.cos(angles)) * (0.25 + 0.75 * np.sqrt(1 - heights**2))
    place = dict(zip(ring, zip(widths, heights, strict=True), strict=True))

    def draw(axes: Axes, link: Link) -> None:
        spokes = [((0, 0), place[node]) for node in ring]
        axes.add_collection(
            LineCollection(
                spokes, colors="#e0e0e0", linewidths=[3 * max(graph[text][n]["weight"], 0.3) ** 2 for n in ring]
            )
        )
        axes.add_collection(
            LineCollection([(place[a], place[b]) for a, b in graph.subgraph(ring).edges], colors=GRAY, lw=0.5)
        )
        for node, (x, y) in place.items():
            community = graph.nodes[node]["cluster"] % len(COLORS)
            axes.plot(x, y, MARKERS[community], color=COLORS[community], ms=7)
            link(
                axes.text(x + np.copysign(0.08, x), y, node, ha="left" if x > 0 else "right", va="center"),
                neighbor=node,
                period=name,
            )
        link(
            axes.text(0, 0, text, ha="center", va="center", weight="bold", bbox={"fc": "white", "ec": GRAY}),
            period=name,
        )
        axes.set(xlim=(-2.15, 2.15), ylim=(-1.02, 1.02))
        axes.set_axis_off()

    caption = f"The nearest words in {name}. A line joins neighbors that are near each other; a shape marks a group."
    return Chart("Neighbor network", caption, draw, (5.6, 4.0), (0.05, 0.1, 0.05, 0.1))


def senses(snapshot: Snapshot, word: str) -> Chart:
    shares, names = shares_of(snapshot, word), snapshot.period_names
    if shares.empty:
        raise TooLittleDataError(f"“{word}” has no senses yet. Run `driftgraph senses induce` or `senses tag` for it.")
    shares = shares[shares["kind"] == shares["kind"].max()]  # tagged rather than induced

    def draw(axes: Axes, link: Link) -> None:
        for at, (_, own) in enumerate(shares.groupby("sense")):
            x, style = [names.index(name) for name in own["period"]], at % len(COLORS)
            axes.fill_between(x, own["low"], own["high"], color=COLORS[style], alpha=0.15, lw=0)
            marker = MARKERS[(at + at // len(COLORS)) % len(MARKERS)]
            axes.plot(x, own["share"], marker=marker, color=COLORS[style], ms=4, clip_on=False)
        axes.set(ylabel="share of uses", ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        legend = axes.legend(axes.lines, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, fontsize=8)
        for label in legend.get_texts():
            link(label, sense=label.get_text())
        period_axis(axes, names, link)

    labels = sorted(shares["sense"].unique())
    above = 0.2 + 0.17 * -(-len(labels) // 2)
    caption = f"Each {shares['kind'].iloc[0]} sense's share of the word's uses, with 95% intervals."
    if lacking := [name for name in names if name not in set(shares["period"])]:
        caption += f" No use has a sense in {', '.join(lacking)}."
    return Chart("Senses", caption, draw, (5.6, 2.9 + above), (0.75, 0.7, 0.15, above))


def similarity(snapshot: Snapshot, word: str, other: str) -> Chart:
    table = similarity_of(snapshot, word, other)
    if table["similarity"].isna().all():
        raise TooLittleDataError(f"There is no period in which both “{word}” and “{other}” are frequent enough.")

    def draw(axes: Axes, link: Link) -> None:
        axes.plot(table.index, table["similarity"], "o-", color=BLUE, ms=4)
        axes.set(ylabel="cosine", ylim=(min(0, table["similarity"].min() - 0.05), 1.03))
        period_axis(axes, table["period"].tolist(), link)

    caption = "How alike the two words are used in each period; 1 means the same. "
    caption += " ".join(table.attrs.get("notes", ["Thin periods have higher values."]))
    caption += _missing(snapshot, table["period"][table["similarity"].notna()].tolist())
    return Chart(f"“{word}” and “{other}”", caption, draw)
