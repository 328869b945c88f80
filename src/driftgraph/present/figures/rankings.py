"""Charts of ranked words, and of the gap between two groups."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from driftgraph.analytics.stats.significance import LEVEL
from driftgraph.columns import records
from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.present.figures.chart import BLUE, GRAY, RED, Chart, Link, period_axis
from driftgraph.present.phrases import since
from driftgraph.questions.arguments import Words
from driftgraph.questions.change.changes import changes as changes_of
from driftgraph.questions.counts.keywords import keywords as keywords_of
from driftgraph.questions.counts.trends import trends as trends_of
from driftgraph.questions.groups.differences import groups as groups_of
from driftgraph.questions.groups.gap import gap as gap_of
from driftgraph.questions.subset import Where
from driftgraph.storage.snapshot import Snapshot

_USUAL_ROWS, _MOST_ROWS = 20, 100
_MARGINS = (1.3, 0.5, 0.15, 0.1)


def _top(words: Words | None) -> int | None:
    return _USUAL_ROWS if words is None else None


def _drawable(table: pd.DataFrame, column: str) -> tuple[pd.DataFrame, str]:
    """The rows with a value, last first, and a sentence on the others."""
    known = table[column].notna()
    if not known.any():
        raise TooLittleDataError("There is too little data on these words to draw them. Choose commoner ones.")
    if known.sum() > _MOST_ROWS:
        raise InputError(f"That is {known.sum():,} words, and a figure holds {_MOST_ROWS}. Give fewer --words.")
    lacking = f" Too little data to show: {', '.join(table['word'][~known])}." * (not known.all())
    return table[known][::-1], lacking


def _scores(table: pd.DataFrame, notes: list[str], label: str, title: str, caption: str) -> Chart:
    def draw(axes: Axes, _: Link) -> None:
        colors = [BLUE if verdict == "changed" else GRAY for verdict in table["verdict"]]
        bars = axes.barh(range(len(table)), table["score"].clip(lower=0), color=colors, tick_label=table["word"])
        axes.bar_label(bars, notes, padding=3, color=GRAY)
        axes.set(xlabel=label)
        axes.margins(x=0.35, y=0.01)

    return Chart(title, caption, draw, (5.6, 0.8 + 0.2 * len(table)), _MARGINS)


def _note(*parts: str | None) -> str:
    """What a full bar of a change of sense would not say by itself."""
    return ", ".join(part for part in parts if part and part not in ("changed", "sense"))


def changes(snapshot: Snapshot, words: Words | None = None, where: Where = None) -> Chart:
    table, lacking = _drawable(changes_of(snapshot, _top(words), words=words, where=where), "score")
    notes = [_note(since(row), row["verdict"], row["kind"]) for row in records(table)]
    caption = (
        f"The {'scores' if words else 'highest scores'}, each with the start of the first period after its change."
    )
    title = "How much these words changed" if words else "The words that changed most"
    return _scores(table, notes, "change score", title, caption + lacking)


def groups(
    snapshot: Snapshot,
    field: str,
    first: str | None = None,
    second: str | None = None,
    within: Words | None = None,
    where: Where = None,
    words: Words | None = None,
) -> Chart:
    found = groups_of(snapshot, field, first, second, within, where, words, top=_top(words))
    (table, lacking), several = _drawable(found, "score"), found["group"].nunique() > 1
    notes = [_note(row["group"] * several, row["verdict"], row["kind"]) for row in records(table)]
    sides = f"each {field} and the rest" if several else f"{found['group'][0]} and {found['other'][0]}"
    caption = f"How differently {sides} use each word. A blue bar is a clear difference of sense.{lacking}"
    return _scores(table, notes, "difference score", f"Differences between {sides}", caption)


def _intervals(table: pd.DataFrame, axes: Axes, values: pd.DataFrame) -> None:
    """`values` has the estimate, its low end and its high end."""
    middle, low, high = values.to_numpy().T
    colors = np.where(table["q"] <= LEVEL, np.where(middle > 0, BLUE, RED), GRAY).tolist()
    axes.axvline(0, color=GRAY, lw=0.6)
    axes.hlines(range(len(table)), low, high, colors=colors, lw=1)
    axes.scatter(middle, range(len(table)), 16, colors)
    axes.set_yticks(range(len(table)), table["word"])
    axes.set_ylim(-0.6, len(table) - 0.4)


def trends(snapshot: Snapshot, words: Words | None = None, where: Where = None) -> Chart:
    found = trends_of(snapshot, words=words, where=where, top=None)
    found = found if words else found[found["kind"] != "burst"][:_USUAL_ROWS]
    table, _ = _drawable(found.sort_values("slope", ascending=False), "slope")

    def draw(axes: Axes, _: Link) -> None:
        _intervals(table, axes, np.expm1(table[["slope", "low", "high"]].clip(upper=5)))
        axes.set(xlabel="change in frequency a year")
        axes.xaxis.set_major_formatter(PercentFormatter(1))

    caption = "How fast each word's frequency grows or falls, with 95% intervals. Gray may be chance."
    return Chart("Rising and falling words", caption, draw, (5.6, 0.8 + 0.2 * len(table)), _MARGINS)


def keywords(
    snapshot: Snapshot,
    field: str,
    first: str,
    second: str | None = None,
    words: Words | None = None,
    where: Where = None,
) -> Chart:
    found = keywords_of(snapshot, field, first, second, words, where, _top(words))
    table, _ = _drawable(found.sort_values("log_ratio", ascending=False), "log_ratio")

    def draw(axes: Axes, _: Link) -> None:
        _intervals(table, axes, table[["log_ratio", "low", "high"]])
        axes.set(xlabel=f"times as often as in {second or 'the rest'}")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.xaxis.set_major_formatter(lambda power, _: f"{2**power:,g}")

    caption = f"How much more often each word occurs in {first}, with 95% intervals. Gray may be chance."
    return Chart(f"Keywords of {first}", caption, draw, (5.6, 0.8 + 0.2 * len(table)), _MARGINS)


def gap(
    snapshot: Snapshot,
    field: str,
    first: str | None = None,
    second: str | None = None,
    word: str | None = None,
    within: Words | None = None,
    where: Where = None,
) -> Chart:
    found = gap_of(snapshot, field, first, second, word, within, where, examples=0)
    points = pd.DataFrame(found["periods"]).set_index("period").astype(float)
    if points["gap"].isna().all():
        raise TooLittleDataError(found["summary"])

    def draw(axes: Axes, link: Link) -> None:
        axes.axhline(0, color=GRAY, lw=0.6)
        errors = points["high"] - points["gap"]
        axes.errorbar(range(len(points)), points["gap"], errors, fmt="o-", color=BLUE, ms=4, capsize=2)
        axes.set(ylabel="gap")
        axes.yaxis.set_major_locator(MaxNLocator(4))
        period_axis(axes, snapshot.period_names, link if word else None)

    empty = ", ".join(points.index[points["gap"].isna()])
    caption = f"About one minus the cosine of the groups' mean contexts, with 95% intervals. {found['summary']}"
    caption += f" Fewer than three sources in a group: {empty}." * bool(empty)
    return Chart(
        f"The gap between {found['group']} and {found['other']}", caption, draw, margins=(0.85, 0.7, 0.15, 0.15)
    )
