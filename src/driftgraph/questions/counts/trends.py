"""The words that rise, fall or burst in frequency."""

from functools import cache
from typing import Annotated, Literal

import numpy as np
import pandas as pd

from driftgraph.analytics.counts.rates import bursts, slopes
from driftgraph.analytics.design.unit_choice import Segments
from driftgraph.analytics.stats.significance import LEVEL, q_values
from driftgraph.columns import About, OfWord, as_table
from driftgraph.declare import check_choice
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.dates import month_name
from driftgraph.parallel import Background
from driftgraph.questions.arguments import Words, row_limit, word_list
from driftgraph.questions.counts.rate_tables import cells_of, counts_of, prominence
from driftgraph.questions.counts.units import units_for
from driftgraph.questions.queries import unit_note, with_notes
from driftgraph.questions.subset import Where, conditions, documents_where
from driftgraph.questions.word_rows import WordRows
from driftgraph.storage.snapshot import Snapshot

Kind = Literal["rising", "falling", "burst", "unclear"]
KINDS = ("rising", "falling", "burst", "unclear")
_WIDTHS = (1, 3, 6, 12, 24, 36, 48, 60, 120, 240, 600, 1200, 2400, 6000, 12_000)  # of a step in time, in months
_MOST_STEPS, _LEAST_STEPS, _MOST_CELLS = 60, 10, 900
_BURST_RATIO = 3


class Trend(OfWord):
    """Words by how their frequency moves. Rising, falling and bursting words take turns, the clearest of each first."""

    kind: Annotated[str, About("`rising`, `falling`, a `burst` that passes, or `unclear` if none of those is sure.")]
    slope: Annotated[float, About("The change in the natural logarithm of its rate a year: 0.01 is 1% more a year.")]
    low: Annotated[float | None, About("The lower end of the slope's 95% interval.")]
    high: Annotated[float | None, About("The upper end.")]
    q: Annotated[float | None, About("The false discovery rate of the slope or, for a burst, of the burst.")]
    count: Annotated[int, About("The word's uses.")]
    per_million: Annotated[float, About("The same, a million words.")]
    peak: Annotated[str | None, About("When a burst lasts.")]
    peak_ratio: Annotated[float | None, About("The word's rate then, over its rate at other times.")]


class _Steps:
    """Time in even steps: the finest that make a table of a modest size. Each lies at the mean date of its text."""

    def __init__(self, snapshot: Snapshot, chosen: np.ndarray, units: Segments, stratum: np.ndarray) -> None:
        dates, tokens = snapshot.corpus.dates, snapshot.corpus.documents["tokens"].to_numpy() + 1e-9
        months = np.floor(12 * dates).astype(int)
        self._whole_years = np.ptp(months[chosen] % 12) == 0
        for width in (width for width in _WIDTHS if width >= 12 or not self._whole_years):
            _, step = np.unique(months[chosen] // width, return_inverse=True)
            means = np.bincount(step, (dates * tokens)[chosen]) / np.bincount(step, tokens[chosen])
            self.of_document = np.full(len(dates), np.nan)
            self.of_document[chosen] = means[step]
            if len(means) <= _MOST_STEPS and (
                len(means) <= 2 * _LEAST_STEPS
                or len(cells_of(snapshot, units, self.of_document, stratum)[0]) <= _MOST_CELLS
            ):
                break
        self._whole_years |= width >= 12
        self.values, self._months = means, pd.Series(months[chosen]).groupby(step).agg(["min", "max"]).to_numpy()

    def name(self, first: float, last: float) -> str:
        begin, end = self._months[np.searchsorted(self.values, [first, last]), [0, 1]]
        return " to ".join(dict.fromkeys(month_name(int(month), self._whole_years) for month in (begin, end)))


def _measured(snapshot: Snapshot, where: Where, rows: WordRows) -> pd.DataFrame:
    chosen = documents_where(snapshot, where)
    stratum = snapshot.grouping.stratum
    within = " and ".join(snapshot.grouping.within)
    units = units_for(snapshot, np.where(chosen, 0, -1), least=8)
    steps = _Steps(snapshot, chosen, units, stratum)
    if len(steps.values) < 2:
        raise TooLittleDataError("These texts are all of one date, and a trend needs more. `keywords` compares groups.")
    table = counts_of(snapshot, units, steps.of_document, stratum, rows)
    if not table.centered(table.x).any():
        raise TooLittleDataError(f"No value of {within} has texts of two dates. Use --within none.")
    with Background() as background:
        find_bursts = background.add(lambda: bursts(table, _BURST_RATIO))
        line, burst, count = slopes(table), find_bursts(), table.by_stratum.sum(axis=0)
    q, burst_q = (q_values(np.where(count > 0, p, np.nan)) for p in (line.p, burst.p))

    passes = (burst.first > steps.values[0]) & (burst.last < steps.values[-1])
    is_burst, slope = (burst_q <= LEVEL) & passes & (burst.gain > line.gain), line.slope
    kind = np.select(
        [is_burst, (q <= LEVEL) & (slope.value > 0), q <= LEVEL], ["burst", "rising", "falling"], "unclear"
    )
    found = pd.DataFrame({"word": rows.texts, "kind": kind, "slope": slope.value, "low": slope.low, "high": slope.high})
    found = found.assign(q=np.where(is_burst, burst_q, q), count=count, per_million=1e6 * count / table.size.sum())
    peaks = list(map(cache(steps.name), burst.first[is_burst].tolist(), burst.last[is_burst].tolist()))
    found = found.assign(
        peak=pd.Series(peaks, found.index[is_burst], "str"), peak_ratio=np.where(is_burst, burst.ratio, np.nan)
    )
    strength = prominence(rows.texts, np.where(is_burst, burst.gain, line.gain), count, line.p, found["q"].to_numpy())
    found = found.assign(unclear=kind == "unclear", strength=strength)[count > 0]
    turn = found.groupby("kind")["strength"].rank(method="first", ascending=False, na_option="bottom")
    found = found.assign(turn=turn * len(KINDS) + found["kind"].map(KINDS.index)).sort_values(["unclear", "turn"])
    compared = f" Texts are compared within each {within}." if within else ""
    return with_notes(as_table(Trend, found), unit_note(units.unit) + compared)


def trends(
    snapshot: Snapshot, kind: Kind | None = None, words: Words | None = None, where: Where = None, top: int | None = 20
) -> pd.DataFrame:
    """`words` may be any queries."""
    check_choice("trend", kind, KINDS)
    rows = WordRows.of(snapshot, word_list(words))
    key = "trends", conditions(where), tuple(each.text for each in rows.queries)
    table = snapshot.remembered(key, lambda: _measured(snapshot, where, rows))
    return rows.chosen(table[table["kind"] == kind] if kind else table, row_limit(top))
