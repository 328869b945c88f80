"""The uses of a query, narrowed by period, field, another query or sense."""

from numbers import Integral
from typing import Literal, get_args

import numpy as np
import pandas as pd

from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.design.thinning import spread_out
from driftgraph.declare import check_choice
from driftgraph.errors import InputError
from driftgraph.ingest.corpus import QUOTED_REACH
from driftgraph.ingest.dates import parse_date
from driftgraph.parallel import slices
from driftgraph.questions.arguments import When, row_limit
from driftgraph.questions.queries import match, what_matched, with_notes
from driftgraph.questions.senses import inventory
from driftgraph.questions.sentences import sentences, with_fields
from driftgraph.questions.subset import Where, documents_where
from driftgraph.storage.snapshot import Snapshot

Order = Literal["date", "left", "right", "random"]
_SORTED_BY = 4  # words


def _near(found: Matches, others: np.ndarray) -> Matches:
    """The matches whose sentence, as far as it is quoted, also holds one of the places `others`."""

    def holds(firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        return np.searchsorted(others, firsts) < np.searchsorted(others, lasts, "right")

    close = found[holds(found.places - QUOTED_REACH - 1, found.lasts + QUOTED_REACH + 1)]
    kept = np.zeros(len(close), bool)
    for part in slices(len(close), 20_000):
        _, befores, afters, words_before, words_after = close[part].targets()
        kept[part] = holds(befores + 1 - words_before, afters - 1 + words_after)
    return close[kept]


def _start_of(given: When) -> float:
    if (parsed := parse_date(given)) and parsed.day_first:
        return parsed.day_first.start
    raise InputError(f"{given!r} is not a date. Write, for example, 1934 or 2014-09.")


def narrowed(
    snapshot: Snapshot,
    word: str,
    period: When | None = None,
    near: str | None = None,
    sense: str | None = None,
    where: Where = None,
    since: When | None = None,
    until: When | None = None,
    starting: When | None = None,
    before: When | None = None,
) -> Matches:
    """The matches in order of date.

    `since` and `until` are the first and the last period that is wanted. `starting` and `before` are dates.
    """
    chosen = documents_where(snapshot, where, period)
    if since is not None:
        chosen &= snapshot.document_periods >= snapshot.period(since)
    if until is not None:
        chosen &= snapshot.document_periods <= snapshot.period(until)
    if starting is not None:
        chosen &= snapshot.corpus.dates >= _start_of(starting)
    if before is not None:
        chosen &= snapshot.corpus.dates < _start_of(before)
    found = match(snapshot, word, chosen)
    if sense is not None:
        found = found[np.isin(found.places, inventory.uses(snapshot, word, sense)["place"])]
    return found if near is None else _near(found, match(snapshot, near).places)


def arranged(found: Matches, sort: Order = "date", sample: int | None = None, seed: int = 0) -> Matches:
    """All the matches or a random `sample`, by date, at random, or by the words on one side, nearest first."""
    check_choice("order", sort, get_args(Order))
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed={seed!r} is no seed. Give a whole number from 0.")
    rng = np.random.default_rng(seed)
    if row_limit(sample) < len(found):
        found = found[np.sort(rng.choice(len(found), sample, replace=False))]
    if sort == "random":
        return found[rng.permutation(len(found))]
    if sort == "date":
        return found
    around = found.around(_SORTED_BY)  # word ids are in alphabetical order
    farthest_first = around[:, :_SORTED_BY] if sort == "left" else around[:, :_SORTED_BY:-1]
    return found[np.lexsort(farthest_first.T)]


def lines(snapshot: Snapshot, found: Matches) -> pd.DataFrame:
    return with_fields(snapshot, sentences(snapshot, found))


def concordance(
    snapshot: Snapshot,
    word: str,
    period: When | None = None,
    near: str | None = None,
    sense: str | None = None,
    top: int | None = 20,
    where: Where = None,
    sort: Order = "date",
    sample: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """`top` matches spread evenly over time or, in their place, a random `sample`."""
    found = narrowed(snapshot, word, period, near, sense, where)
    shown = found if sample is not None else spread_out(found, row_limit(top))
    return with_notes(lines(snapshot, arranged(shown, sort, sample, seed)), *what_matched(found))
