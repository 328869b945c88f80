"""Charts of queries: their frequency, their collocates and their place on an axis."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.present.figures.chart import BLUE, COLORS, GRAY, MARKERS, Chart, Link, period_axis
from driftgraph.questions.arguments import Words, word_list
from driftgraph.questions.counts.axis import axis as axis_of
from driftgraph.questions.counts.collocates import collocates as collocates_of
from driftgraph.questions.counts.frequency import frequency as frequency_of
from driftgraph.questions.subset import Where
from driftgraph.storage.snapshot import Snapshot

_MOST_LINES, _MOST_MARKED = 12, 30
_ROWS_OF_COLLOCATES = 22
_DEPTH = 6  # in logDice. Far below the best are the function words of thin periods


def _series(table: pd.DataFrame, named_by: list[str]) -> tuple[list[str], dict[str, pd.DataFrame]]:
    """The names along x, and each line's rows with their `x`. Without time, the groups lie along x."""
    along = "period" if table["period"].notna().all() else "group"
    table = table.assign(name=table[along].fillna("all texts"))
    names = list(dict.fromkeys(table.sort_values("start", kind="stable")["name"]))
    table["x"] = pd.Index(names).get_indexer(table["name"])
    columns = [name for name in named_by if name != along and table[name].nunique() > 1]
    labels = table[columns].agg(", ".join, axis=1) if columns else pd.Series("", table.index)
    lines = {str(label): own for label, own in table.groupby(labels, sort=False)}
    if len(lines) > _MOST_LINES:
        raise InputError(f"That is {len(lines)} lines, and a figure holds {_MOST_LINES}. Choose some with --where.")
    return names, lines


def _draw_line(axes: Axes, at: int, x: pd.Series, own: pd.DataFrame, column: str, label: str) -> None:
    color, marker = COLORS[at % len(COLORS)], MARKERS[(at + at // len(COLORS)) % len(MARKERS)]
    if own["period"].isna().all() or len(own) == 1:  # nothing lies between two groups
        errors = np.array([own[column] - own["low"], own["high"] - own[column]]).clip(0)
        axes.errorbar(x + 0.08 * at, own[column], errors, fmt=marker, color=color, ms=4, capsize=2, label=label)
        return
    axes.fill_between(x, own["low"], own["high"], color=color, alpha=0.15, lw=0)
    every = -(-len(own) // _MOST_MARKED) * (1 + 2 * (len(own) > _MOST_MARKED))
    axes.plot(x, own[column], marker=marker, markevery=every, color=color, ms=3.5, lw=1.2, label=label)


def _legend(axes: Axes, labels: list[str]) -> None:
    handles = axes.get_legend_handles_labels()
    by_label = dict(zip(handles[1], handles[0], strict=True))
    shown = [by_label[f"line {at}"] for at in range(len(labels))]  # a user's label may start with "_"
    axes.legend(shown, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=3, fontsize=8)


def _room(labels: int) -> float:
    return 0.15 + 0.2 * -(-labels // 3)


def frequency(
    snapshot: Snapshot, word: str | None = None, words: Words | None = None, by: Words = "year", where: Where = None
) -> Chart:
    table = frequency_of(snapshot, [*([word] if word else []), *(word_list(words) or ())], by, where)
    names, lines = _series(table, ["query", "group"])
    by_date = table["start"].notna().all() and len(names) > _MOST_LINES and not (table["start"] % 1).any()
    above = _room(len(lines) * (len(lines) > 1))

    def draw(axes: Axes, _: Link) -> None:
        for at, own in enumerate(lines.values()):
            _draw_line(axes, at, own["start"].astype(float) if by_date else own["x"], own, "per_million", f"line {at}")
        axes.set(ylabel="uses a million tokens", ylim=(0, 1.25 * table["per_million"].max() or 1))
        axes.yaxis.set_major_locator(MaxNLocator(4))
        if by_date:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        else:
            period_axis(axes, names)
        if len(lines) > 1:
            _legend(axes, list(lines))

    caption = " ".join(["Uses a million tokens, with 95% intervals.", *table.attrs["notes"]])
    return Chart("Frequency", caption, draw, (5.6, 2.95 + above), (0.75, 0.7, 0.15, above))


def axis(
    snapshot: Snapshot, word: str, toward: Words, away: Words | None = None, by: Words = "period", where: Where = None
) -> Chart:
    table = axis_of(snapshot, word, toward, away, by, where)
    names, lines = _series(table, ["group"])
    alone, over_time = len(lines) == 1, table["period"].notna().all()
    labels = [word, "all words", "shuffled"] if alone else list(lines)
    high, low = (", ".join((word_list(words) or [])[:2]) for words in (toward, away))

    def draw(axes: Axes, link: Link) -> None:
        for at, own in enumerate(lines.values()):
            _draw_line(axes, at, own["x"], own, "value", f"line {at}")
            if alone:
                axes.plot(
                    own["x"],
                    own["baseline"],
                    "--" if over_time and len(own) > 1 else "x",
                    color=GRAY,
                    lw=1,
                    label="line 1",
                )
                spread = own["control_high"] - own["control_low"]
                axes.bar(own["x"], spread, 1, own["control_low"], color=GRAY, alpha=0.15, lw=0, label="line 2")
        axes.use_sticky_edges = False
        axes.set(ylabel=f"{low}  ←  →  {high}" if low else f"nearer to {high}  →")
        axes.yaxis.set_major_locator(MaxNLocator(5))
        period_axis(axes, names, link if names == snapshot.period_names else None)
        _legend(axes, labels)

    poles = (
        f"toward {', '.join(word_list(toward) or ())}"
        + f" and away from {', '.join(word_list(away) or ())}" * bool(low)
    )
    caption = f"How far the contexts lean {poles}, in standard deviations from the average word, with 95% intervals."
    caption += " The gray band holds 95% of the values that shuffled texts give." * alone
    above = _room(len(labels))
    return Chart("Place on an axis", caption, draw, (5.6, 3.1 + above), (0.85, 0.7, 0.15, above))


def collocates(snapshot: Snapshot, word: str, by: Words = "period", where: Where = None) -> Chart:
    table = collocates_of(snapshot, word, by=by, where=where, most=100)
    table = table[table["log_dice"] >= table["log_dice"].max() - _DEPTH].copy()
    if table.empty:
        raise TooLittleDataError(f"No word stands near “{word}” often enough. Try --by all.")
    table["name"] = (table["group"].fillna("") + " " + table["period"].fillna("")).str.strip().replace("", "all texts")
    table["x"], names = pd.factorize(table["name"])
    # Every part's first come first, so that a short-lived use is not crowded out.
    chosen = table.iloc[np.argsort(table.groupby("x").cumcount(), kind="stable")]["word"].unique()[:_ROWS_OF_COLLOCATES]
    table = table[table["word"].isin(chosen)]
    size = 2 ** ((table["log_dice"] - table["log_dice"].max()) / 2)
    order = ((table["x"] * size).groupby(table["word"]).sum() / size.groupby(table["word"]).sum()).sort_values().index
    peak = table.sort_values("log_dice").groupby("word")["period"].last().dropna()

    def draw(axes: Axes, link: Link) -> None:
        axes.hlines(range(len(order)), -0.5, len(names), color="#e4e4e4", lw=0.6, zorder=0)
        axes.scatter(table["x"], order.get_indexer(table["word"]), 110 * size, BLUE, lw=0)
        axes.set(yticks=[], ylim=(len(order) - 0.4, -0.6))
        for row, name in enumerate(order):
            label = axes.text(-0.015, row, name, ha="right", va="center", transform=axes.get_yaxis_transform())
            link(label, near=name, **({"period": peak[name]} if name in peak else {}))
        period_axis(axes, list(names), link if set(names) <= set(snapshot.period_names) else None)

    caption = (
        "The words most typical of the five on each side. A dot is half as large for every 2 points of logDice, "
        f"and the largest has {table['log_dice'].max():.1f}."
    )
    return Chart("Collocates", caption, draw, (5.6, 1.1 + 0.15 * len(order)), (1.45, 0.7, 0.15, 0.05))
