"""The gap between two groups over time: in their common vocabulary, or in one word or query."""

from typing import Annotated

import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.change.showing import Driver
from driftgraph.columns import About, as_table, records
from driftgraph.questions.arguments import Words
from driftgraph.questions.groups import differences
from driftgraph.questions.groups.comparing import comparer
from driftgraph.questions.groups.differences import Difference
from driftgraph.questions.queries import match
from driftgraph.questions.sentences import Sentence, side_by_side
from driftgraph.questions.subset import Where
from driftgraph.storage.comparisons import Contrast, GapSeries, Interval
from driftgraph.storage.snapshot import Snapshot


class GapPoint(TypedDict):
    period: Annotated[str, About("The period.")]
    gap: Annotated[
        float | None,
        About(
            "About one minus the cosine of the two groups' mean contexts. It is corrected for noise, so can be under 0."
        ),
    ]
    low: Annotated[float | None, About("The lower end of its 95% interval. A gap needs three sources in each group.")]
    high: Annotated[float | None, About("The upper end.")]


class _Groups(TypedDict):
    field: Annotated[str, About("The field whose values are compared.")]
    group: Annotated[str, About("The first group.")]
    other: Annotated[str, About("The group that it is set against, or the rest.")]


class GapRow(_Groups, GapPoint):
    """How far apart two groups use their common vocabulary, in each period."""


class Gap(_Groups):
    word: Annotated[str | None, About("The query, or nothing for the vocabulary as a whole.")]
    summary: Annotated[str, About("The finding in sentences.")]
    periods: Annotated[list[GapPoint], About("The gap in each period.")]
    trend: Annotated[str | None, About("`grew`, `shrank` or `unclear`. Nothing without two periods.")]
    slope: Annotated[float | None, About("How much the gap grows a year.")]
    slope_low: Annotated[float | None, About("The lower end of the slope's 95% interval.")]
    slope_high: Annotated[float | None, About("The upper end.")]
    moved_first: Annotated[str | None, About("The group that is surely ahead, or that moved away by itself.")]
    lead: Annotated[float | None, About("How far the first group is ahead in the direction in which the two move.")]
    lead_low: Annotated[float | None, About("The lower end of the lead's 95% interval.")]
    lead_high: Annotated[float | None, About("The upper end.")]
    difference: Annotated[Difference | None, About("The query's row in the ranking of differences.")]
    drivers: Annotated[dict[str, list[Driver]] | None, About("The context words typical of each group, by its name.")]
    examples: Annotated[dict[str, list[Sentence]] | None, About("Each group's sentences, from like dates.")]
    notes: Annotated[list[str], About("How the texts were compared.")]


def _sign(interval: Interval) -> int | None:
    """1 or -1 if it is surely above or below zero, 0 if that is unclear, and None if it is unknown."""
    if interval.low is None or interval.high is None:
        return None
    return (interval.low > 0) - (interval.high < 0)


def _points(snapshot: Snapshot, series: GapSeries) -> list[GapPoint]:
    pairs = zip(snapshot.period_names, series.by_period, strict=True)
    return [{"period": name, "gap": each.value, "low": each.low, "high": each.high} for name, each in pairs]


def gap_sentence(contrast: Contrast, series: GapSeries, word: str | None = None) -> str:
    subject = f"In “{word}”" if word else f"Over {series.words} common words"
    signs = [sign for sign in map(_sign, series.by_period) if sign is not None]
    if not signs:
        return f"{subject}, no period has the three sources in each group that a gap needs."
    surely = f"in {signs.count(1)} of {len(signs)} periods" if len(series.by_period) > 1 else ""
    apart = (
        f"are surely apart {surely}".strip() if 1 in signs else "are not surely apart" + " in any period" * bool(surely)
    )
    trend = {1: "The gap grew.", -1: "The gap shrank.", 0: "The gap has not clearly grown or shrunk."}
    first = {1: f"{contrast.first} moved first.", -1: f"{contrast.other[0].upper()}{contrast.other[1:]} moved first."}
    first[0] = "Neither clearly moved first."
    told = [
        texts[sign] for texts, sign in ((trend, _sign(series.slope)), (first, _sign(series.lead))) if sign is not None
    ]
    return " ".join([f"{subject}, {contrast.first} and {contrast.other} {apart}.", *told])


def gap(
    snapshot: Snapshot,
    field: str,
    first: str | None = None,
    second: str | None = None,
    word: str | None = None,
    within: Words | None = None,
    where: Where = None,
    examples: int = 3,
) -> Gap:
    found = None if word is None else match(snapshot, word)
    compared = differences.compare(snapshot, field, first, second, within, where, just_one=True)
    (comparison,) = compared.comparisons
    contrast, series, notes = comparison.summary.contrast, comparison.summary.gaps, list(comparison.summary.notes)
    difference = shown = None
    if found is not None:
        row, measuring = differences.differences(snapshot, [comparison], word), comparer(snapshot, contrast)
        difference, notes, series = next(iter(records(row)), None), row.attrs["notes"], measuring.gaps_of(found)
        sides = dict(zip((contrast.first, contrast.other), measuring.matched_in_time(found), strict=True))
        shown = side_by_side(snapshot, sides, examples, difference["kind"] if difference else None)
    slope, lead, text = series.slope, series.lead, None if found is None else found.text
    return {
        "field": contrast.field,
        "group": contrast.first,
        "other": contrast.other,
        "word": text,
        "summary": gap_sentence(contrast, series, text),
        "periods": _points(snapshot, series),
        "trend": {1: "grew", -1: "shrank", 0: "unclear", None: None}[_sign(slope)],
        "slope": slope.value,
        "slope_low": slope.low,
        "slope_high": slope.high,
        "moved_first": {1: contrast.first, -1: contrast.other}.get(_sign(lead) or 0),
        "lead": lead.value,
        "lead_low": lead.low,
        "lead_high": lead.high,
        "difference": difference,
        "drivers": shown.drivers if shown else None,
        "examples": shown.examples if shown else None,
        "notes": notes,
    }


def kept_gaps(snapshot: Snapshot) -> pd.DataFrame:
    rows = [
        {"field": each.contrast.field, "group": each.contrast.first, "other": each.contrast.other, **point}
        for each in differences.require_stored(snapshot)
        for point in _points(snapshot, each.gaps)
    ]
    return as_table(GapRow, rows)
