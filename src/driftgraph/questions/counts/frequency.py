"""How often queries occur, year by year or in any other parts of the texts."""

from typing import Annotated

import numpy as np
import pandas as pd

from driftgraph.analytics.counts.rates import clustered_rates
from driftgraph.columns import About, as_table
from driftgraph.errors import InputError
from driftgraph.questions.arguments import Words, word_list
from driftgraph.questions.counts.units import units_for
from driftgraph.questions.queries import match, unit_note, what_matched, with_notes
from driftgraph.questions.subset import InPart, Where, cut, documents_where
from driftgraph.storage.snapshot import Snapshot

_MOST_QUERIES = 50


class Frequency(InPart):
    """How often each query occurs."""

    query: Annotated[str, About("The query.")]
    start: Annotated[float | None, About("When the period or year starts.", year=True)]
    count: Annotated[int, About("Its matches.")]
    tokens: Annotated[int, About("The words in these texts.")]
    per_million: Annotated[float, About("Its matches a million words.")]
    low: Annotated[float, About("The lower end of that rate's 95% interval, which allows for words coming in clumps.")]
    high: Annotated[float, About("The upper end.")]


def frequency(snapshot: Snapshot, queries: Words, by: Words = "year", where: Where = None) -> pd.DataFrame:
    wanted = list(dict.fromkeys(word_list(queries) or ()))
    if not 1 <= len(wanted) <= _MOST_QUERIES:
        raise InputError(f"Give from 1 to {_MOST_QUERIES} queries, such as: poverty 'human rights'")
    chosen = documents_where(snapshot, where)
    parts, found = cut(snapshot, by, chosen), [match(snapshot, query, chosen) for query in wanted]
    units = units_for(snapshot, parts.of_document)
    cell, part = units.cells(parts.of_document)
    sizes, tables = np.bincount(cell + 1, units.tokens(snapshot.corpus.documents["tokens"].to_numpy()))[1:], []
    for each in found:
        counts = units.count(each.places, cell)
        rate = clustered_rates(counts, sizes, part, len(parts))
        table = parts.labels.assign(query=each.text, count=np.bincount(part, counts), tokens=parts.tokens)
        tables.append(table.assign(per_million=1e6 * rate.value, low=1e6 * rate.low, high=1e6 * rate.high))
    return with_notes(as_table(Frequency, pd.concat(tables)), *what_matched(*found), unit_note(units.unit))
