"""Where a query lies between two lists of words, in each period or group."""

from typing import Annotated

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.constants import REACH
from driftgraph.analytics.counts.axes import Ruler, WordDirections
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.counts.queries import find
from driftgraph.analytics.design.thinning import evenly_by_part
from driftgraph.analytics.stats.intervals import clustered_means
from driftgraph.analytics.stats.permutation import shuffled_means
from driftgraph.columns import About, as_table
from driftgraph.errors import InputError, TooLittleDataError, UnknownWordError
from driftgraph.ingest.corpus import END
from driftgraph.questions.arguments import When, Words, word_list
from driftgraph.questions.counts.units import units_for
from driftgraph.questions.queries import match, unit_note, what_matched, with_notes
from driftgraph.questions.subset import InPart, Parts, Where, cut, documents_where
from driftgraph.storage.snapshot import Snapshot

_MOST_USES, _LEAST_A_PART = 50_000, 500  # more are thinned evenly
_BASELINE_PLACES = 60_000


class AxisPoint(InPart):
    """Where a query's contexts lie between two lists of words."""

    start: Annotated[float | None, About("When the period or year starts.", year=True)]
    count: Annotated[int, About("The query's matches.")]
    value: Annotated[
        float | None,
        About("How far its context words lean toward the first list, in standard deviations from the average word."),
    ]
    low: Annotated[float | None, About("The lower end of its 95% interval.")]
    high: Annotated[float | None, About("The upper end.")]
    baseline: Annotated[float, About("The same for all words of these texts. If it moves too, the language did.")]
    control: Annotated[float | None, About("The value with the texts' dates or groups shuffled.")]
    control_low: Annotated[float | None, About("The lower end of the middle 95% of such shuffles.")]
    control_high: Annotated[float | None, About("The upper end.")]


def _pole(snapshot: Snapshot, given: Words | None, option: str) -> tuple[np.ndarray, list[str]]:
    """The rows of a list's words in the pooled space, and notes on how they were read and which have none."""
    terms = [term.strip() for each in word_list(given) or () for term in each.replace("|", ",").split(",")]
    found = {term: find(snapshot.corpus, term) for term in terms if term}
    words = {term: np.unique(each.words()) for term, each in found.items() if not each.has_phrases}
    rows = {term: snapshot.pooled.rows_of(ids) for term, ids in words.items()}
    lacking = ", ".join(term for term, own in rows.items() if (own < 0).all())
    known = np.unique(np.concatenate([[-1], *rows.values()]))[1:]
    phrases = ", ".join(term for term in found if term not in words)
    if found and not len(known):
        named = ", ".join(found)
        raise UnknownWordError(f"{option} needs single words that are frequent in the texts, and has none: {named}.")
    reasons = {"absent from the texts or too rare": lacking, "only single words have vectors": phrases}
    notes = [f"Left out of {option}, as {reason}: {terms}." for reason, terms in reasons.items() if terms]
    return known, [*(note for each in found.values() for note in each.notes), *notes]


def _thinned(found: Matches, parts: Parts) -> tuple[Matches, np.ndarray]:
    """Enough matches from each part, and how many each part has in all."""
    part = found.of_documents(parts.of_document)
    counts = np.bincount(part + 1, minlength=len(parts) + 1)[1:]
    return found[evenly_by_part(part, max(_MOST_USES // len(parts), _LEAST_A_PART))], counts


def _baseline(snapshot: Snapshot, ruler: Ruler, parts: Parts) -> np.ndarray:
    """The mean leaning of words drawn evenly from each part."""
    documents = np.flatnonzero(parts.of_document >= 0)
    part, sizes = parts.of_document[documents], snapshot.corpus.documents["size"].to_numpy()[documents]
    rng = np.random.default_rng([snapshot.settings.seed, 8])
    wanted = max(_BASELINE_PLACES // len(parts), _LEAST_A_PART) * sizes / np.bincount(part, sizes)[part]
    drawn = np.repeat(np.arange(len(documents)), (wanted + rng.random(len(wanted))).astype(int))
    words = snapshot.corpus.tokens[snapshot.corpus.document_firsts[documents][drawn] + rng.integers(sizes[drawn])]
    weight = ruler.weight[words]
    total = np.bincount(part[drawn], weight, len(parts)).clip(1e-9)
    return np.bincount(part[drawn], weight * ruler.leaning[words], len(parts)) / total


def axis(
    snapshot: Snapshot,
    query: str,
    toward: Words,
    away: Words | None = None,
    by: Words = "period",
    where: Where = None,
    period: When | None = None,
) -> pd.DataFrame:
    """Without `away`, the value is nearness to the one list."""
    chosen = documents_where(snapshot, where, period)
    parts, found = cut(snapshot, by, chosen), match(snapshot, query, chosen)
    (first, first_notes), (second, second_notes) = _pole(snapshot, toward, "--toward"), _pole(snapshot, away, "--away")
    if not len(first) or np.array_equal(first, second):
        raise InputError("An axis needs words to lean toward, and other ones or none to lean away from.")
    space = snapshot.remembered("word directions", lambda: WordDirections.of(snapshot.pooled))
    ruler = Ruler.between(space, first, second, len(snapshot.corpus.words))

    sample, counts = _thinned(found, parts)
    around = sample.around(REACH)
    around[around == around[:, [REACH]]] = END  # a word says nothing about itself
    leaning, weight = ruler.read(np.delete(around, REACH, axis=1))
    if not (weight > 0).any():
        raise TooLittleDataError(f"“{found.text}” has no use with a context in these texts. Choose more of them.")

    # One value for each cluster in each part. It weighs as the root of its context, so that no long text decides.
    units = units_for(snapshot, parts.of_document)
    cell_of_segment, part = units.cells(parts.of_document)
    cell = cell_of_segment[units.segment_at(sample.places)]
    sums, weights = (np.bincount(cell, each, len(part)) for each in (leaning, weight))
    used = weights > 0
    rows = sums[used] / weights[used], np.sqrt(weights[used]), part[used], len(parts)
    real, control = clustered_means(*rows), shuffled_means(*rows, snapshot.settings.seed)
    table = parts.labels.assign(count=counts, value=real.value, low=real.low, high=real.high)
    table = table.assign(control=control.value, control_low=control.low, control_high=control.high)
    table = as_table(AxisPoint, table.assign(baseline=_baseline(snapshot, ruler, parts)))
    return with_notes(table, *what_matched(found), *first_notes, *second_notes, unit_note(units.unit))
