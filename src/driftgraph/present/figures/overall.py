"""Charts of a whole study."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from driftgraph.present.figures.chart import BLUE, RED, Chart, Link
from driftgraph.questions.graphs.decay import decay as decay_of
from driftgraph.storage.snapshot import Snapshot

_NO_CONTROL = " Raw weights fall even on shuffled dates, so without a control this is no evidence of change."


def decay(snapshot: Snapshot, weight: str | None = None) -> Chart:
    """Figure 1 of Eger & Mehler, with the control."""
    found = decay_of(snapshot, weight)
    curve, control = pd.DataFrame(found["curve"]), found["control"]
    unit, units = found["unit"], f"{found['unit']}s".replace("ys", "ies")

    def draw(axes: Axes, _: Link) -> None:
        lag, fitted = curve["apart"], found["intercept"] + found["slope"] * curve["apart"]
        axes.errorbar(lag, curve["similarity"], curve["sd"], fmt="none", color=BLUE, alpha=0.35, capsize=2)
        axes.plot(lag, curve["similarity"], "o", color=BLUE, ms=4, label=f"real dates: {found['slope']:+.2%} a {unit}")
        axes.plot(lag, fitted, color=BLUE, lw=1)
        if control:
            shuffled, label = pd.DataFrame(control["curve"]), f"shuffled dates: {control['slope']:+.2%} a {unit}"
            axes.plot(shuffled["apart"], shuffled["similarity"], "s--", color=RED, ms=3, lw=1, label=label)
        axes.set(xlabel=f"{units} apart", ylabel=f"self-similarity ({found['weight']})")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(loc="lower left")

    caption = (
        f"How like itself a word is, so many {units} apart, on average over {found['words']:,} core words. "
        "1 means the same. The bars show one standard deviation among the words."
    )
    caption += " With shuffled dates nothing can change, so a fall there is noise." if control else _NO_CONTROL
    return Chart("Self-similarity over time", caption, draw, margins=(0.75, 0.5, 0.15, 0.15))


def word_fits(snapshot: Snapshot, weight: str | None = None) -> Chart:
    """Figure 2 of Eger & Mehler."""
    found = decay_of(snapshot, weight)

    def draw(frame: Axes, _: Link) -> None:
        frame.set_axis_off()
        for left, (name, label) in zip(
            (0, 0.56), {"slope": f"slope a {found['unit']}", "adj_r2": "adjusted R²"}.items(), strict=True
        ):
            axes, bins = frame.inset_axes((left, 0, 0.44, 1)), found["histograms"][name]
            axes.stairs(bins["counts"], bins["edges"], fill=True, color=BLUE)
            axes.set(xlabel=label, ylabel=None if left else "words")
            axes.xaxis.set_major_formatter(PercentFormatter(1))
            axes.locator_params(nbins=4)

    caption = "Each core word's own line: how fast its self-similarity falls, and how much of that a line explains."
    return Chart(
        "Decay, word by word", caption + ("" if found["control"] else _NO_CONTROL), draw, margins=(0.75, 0.5, 0.2, 0.15)
    )
