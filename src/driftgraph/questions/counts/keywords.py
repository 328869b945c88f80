"""The words that are more frequent in one period or group than elsewhere."""

from typing import Annotated

import numpy as np
import pandas as pd

from driftgraph.analytics.counts.association import log_likelihood
from driftgraph.analytics.counts.rates import slopes
from driftgraph.analytics.stats.significance import q_values
from driftgraph.columns import About, OfWord, as_table
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.formats.table import plain_name
from driftgraph.questions.arguments import When, Words, row_limit, word_list
from driftgraph.questions.counts.rate_tables import counts_of, prominence
from driftgraph.questions.counts.units import units_for
from driftgraph.questions.queries import unit_note, with_notes
from driftgraph.questions.subset import Where, conditions, two_sides
from driftgraph.questions.word_rows import WordRows
from driftgraph.storage.snapshot import Snapshot

_TIMES = ("period", "year", "date")


class Keyword(OfWord):
    """The words typical of one period or group, the sure ones first."""

    log_ratio: Annotated[float, About("log2 of its rate there over its rate in comparable other texts: 1 is twice.")]
    low: Annotated[float | None, About("The lower end of its 95% interval.")]
    high: Annotated[float | None, About("The upper end.")]
    q: Annotated[float | None, About("The false discovery rate, which respects the units of evidence.")]
    count: Annotated[int, About("Its uses there.")]
    other_count: Annotated[int, About("Its uses in the other texts.")]
    per_million: Annotated[float, About("Its uses there, a million words.")]
    other_per_million: Annotated[float, About("The same in the other texts.")]
    log_likelihood: Annotated[
        float, About("G² of those counts, as other tools give it. It counts every use as independent.")
    ]


def _measured(
    snapshot: Snapshot, field: str, value: When, other: When | None, where: Where, rows: WordRows
) -> pd.DataFrame:
    side = two_sides(snapshot, field, value, other, where)
    if len(np.unique(side[side >= 0])) < 2:
        raise TooLittleDataError(f"One side has no texts: {field}={value} or {other or 'the rest'}. Choose more.")

    # A group is compared within periods, and a period within the study's strata, as far as any holds both sides.
    is_time = plain_name(field) in _TIMES
    stratum = snapshot.grouping.stratum if is_time else snapshot.document_periods
    notes = [] if is_time or len(snapshot.periods) == 1 else ["Rates are compared within periods."]
    if not len(np.intersect1d(stratum[side == 0], stratum[side == 1])):
        stratum = np.zeros(len(side), int)
        notes = [f"The two sides share no {'stratum' if is_time else 'period'}, which may be all that sets them apart."]
    units = units_for(snapshot, side, in_every_part=True)
    table = counts_of(snapshot, units, np.where(side < 0, np.nan, 1 - side), stratum, rows)

    fit, (count, other_count) = slopes(table), np.array([table.x, 1 - table.x]) @ table.counts
    size, other_size = table.size @ table.x, table.size @ (1 - table.x)
    used, ratio = count + other_count > 0, fit.slope
    found = pd.DataFrame({"word": rows.texts, "log_ratio": ratio.value, "low": ratio.low, "high": ratio.high})
    found[["log_ratio", "low", "high"]] /= np.log(2)
    found = found.assign(q=q_values(np.where(used, fit.p, np.nan)), count=count, other_count=other_count)
    found = found.assign(per_million=1e6 * count / size, other_per_million=1e6 * other_count / other_size)
    found["log_likelihood"] = log_likelihood(count, size, other_count, other_size)
    # The words that are surely rarer there come last.
    strength = np.sign(ratio.value) * prominence(
        rows.texts, fit.gain, count + other_count, fit.p, found["q"].to_numpy()
    )
    found = found.assign(strength=strength)[used].sort_values("strength", ascending=False, kind="stable")
    return with_notes(as_table(Keyword, found), " ".join([unit_note(units.unit), *notes]))


def keywords(
    snapshot: Snapshot,
    field: str,
    value: When,
    other: When | None = None,
    words: Words | None = None,
    where: Where = None,
    top: int | None = 20,
) -> pd.DataFrame:
    """The texts whose `field` (or `period`) has `value`, against those with the `other` value or all the rest."""
    rows = WordRows.of(snapshot, word_list(words))
    key = "keywords", field, value, other, conditions(where), tuple(each.text for each in rows.queries)
    table = snapshot.remembered(key, lambda: _measured(snapshot, field, value, other, where, rows))
    return rows.chosen(table, row_limit(top))
