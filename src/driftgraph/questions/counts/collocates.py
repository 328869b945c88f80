"""The words that stand near a query: in each period or group, those gained and lost, and beside another query's."""

from dataclasses import dataclass
from numbers import Integral
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.counts.association import log_dice, log_likelihood
from driftgraph.analytics.counts.counting import count_by_index
from driftgraph.analytics.counts.matches import Matches
from driftgraph.columns import About, as_table
from driftgraph.declare import check_choice
from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.parallel import slices, thread_map
from driftgraph.questions.arguments import When, Words, row_limit
from driftgraph.questions.queries import match, what_matched, with_notes
from driftgraph.questions.subset import InPart, Parts, Where, cut, documents_where
from driftgraph.storage.snapshot import Snapshot

Side = Literal["both", "left", "right"]
_WIDEST = 25
_SLOTS_AT_ONCE = 1 << 19
_LEAST_GAIN = 1.0  # in logDice: twice as typical
_LEAST_EVIDENCE = 10.83  # the G² of p = 0.001, if uses were independent
_LEAST_DOCUMENTS = 3
_LEADING = 30


class Collocate(InPart):
    """The words that stand near a query, most typical first."""

    query: Annotated[str, About("The query.")]
    word: Annotated[str, About("A word near it, in the same sentence.")]
    count: Annotated[int, About("How often it stands in the window of a match.")]
    log_dice: Annotated[float, About("14 + log2(2 count / (the query's frequency + the word's)), in these texts.")]
    log_likelihood: Annotated[float, About("G² of the word in the windows against elsewhere. Negative if it is rarer.")]
    documents: Annotated[int, About("The texts in which the two meet.")]
    frequency: Annotated[int, About("How often the word occurs in these texts.")]
    query_frequency: Annotated[int, About("How often the query does.")]
    other_count: Annotated[int | None, About("With two queries: the word's count near the other one.")]
    other_log_dice: Annotated[float | None, About("And its logDice with that one.")]


class CollocateShift(TypedDict):
    """The collocates that a query gained and lost, clearest first."""

    word: Annotated[str, About("A word near the query.")]
    shift: Annotated[str, About("`gained` or `lost`.")]
    before: Annotated[str, About("The earlier periods.")]
    after: Annotated[str, About("The later periods.")]
    count_before: Annotated[int, About("How often it stands near the query in the earlier ones.")]
    count_after: Annotated[int, About("The same in the later ones.")]
    log_dice_before: Annotated[float | None, About("Its logDice in the earlier ones.")]
    log_dice_after: Annotated[float | None, About("The same in the later ones.")]
    log_likelihood: Annotated[float, About("G² of its share of the later windows against the earlier.")]
    sure: Annotated[bool, About("Whether G² is past 10.83. If not, one side may only have too few uses to show it.")]


@dataclass(frozen=True)
class Window:
    size: int = 5
    side: Side = "both"

    def __post_init__(self) -> None:
        if not isinstance(self.size, Integral) or not 1 <= self.size <= _WIDEST:
            raise InputError(f"--window must be a whole number from 1 to {_WIDEST}.")
        check_choice("side", self.side, ("both", "left", "right"))

    def words(self, found: Matches) -> np.ndarray:
        offsets = np.arange(-self.size, self.size + 1)
        wanted = {"both": offsets != 0, "left": offsets < 0, "right": offsets > 0}[self.side]
        return found.around(self.size)[:, wanted]


@dataclass(frozen=True)
class _Cooccurrences:
    """`pairs` has the `count` and `documents` of each word in each part, under the key `part * vocabulary + word`."""

    pairs: pd.DataFrame
    matches: np.ndarray  # [part]
    slots: np.ndarray  # [part]: the tokens in all windows

    def counts(self, keys: np.ndarray, column: str = "count") -> np.ndarray:
        return self.pairs[column].reindex(keys, fill_value=0).to_numpy()


def _cooccurrences(found: Matches, part_of_document: np.ndarray, parts: int, window: Window) -> _Cooccurrences:
    found = found[found.of_documents(part_of_document) >= 0]
    vocabulary, document = len(found.corpus.words), found.of_documents(np.arange(len(part_of_document)))
    # A block ends where a document does, so that none is counted twice.
    steps = [block.start for block in slices(len(found), _SLOTS_AT_ONCE // window.size)]
    edges = np.unique([0, *np.searchsorted(document, document[steps]), len(found)])

    def counted(block: slice) -> pd.DataFrame:
        words = window.words(found[block])
        met, count = np.unique((document[block, None] * vocabulary + words)[words >= 0], return_counts=True)
        in_document, word = np.divmod(met, vocabulary)
        row, keys = pd.factorize(part_of_document[in_document].astype(np.int64) * vocabulary + word, sort=True)
        return pd.DataFrame({"count": np.bincount(row, count).astype(np.int64), "documents": np.bincount(row)}, keys)

    tables = list(thread_map(counted, map(slice, edges[:-1], edges[1:]) if len(found) else [slice(0)]))
    pairs = tables[0] if len(tables) == 1 else pd.concat(tables).groupby(level=0).sum()
    slots = np.bincount(pairs.index.to_numpy() // vocabulary, pairs["count"], parts)
    return _Cooccurrences(pairs, np.bincount(part_of_document[document], minlength=parts), slots)


def _frequencies(snapshot: Snapshot, keys: np.ndarray, part_of_document: np.ndarray, parts: int) -> np.ndarray:
    part, word = np.divmod(keys, len(snapshot.corpus.words))
    words, row = np.unique(word, return_inverse=True)
    return count_by_index(snapshot.corpus, words, part_of_document, parts)[row, part]


def _scored(
    snapshot: Snapshot, own: _Cooccurrences, other: _Cooccurrences | None, parts: Parts, least: int
) -> pd.DataFrame:
    table = own.pairs[own.pairs["count"] >= least]
    keys, count = table.index.to_numpy(), table["count"].to_numpy()
    part, word = np.divmod(keys, len(snapshot.corpus.words))
    frequency, slots = _frequencies(snapshot, keys, parts.of_document, len(parts)), own.slots[part]
    table = table.assign(part=part, word=word, frequency=frequency, query_frequency=own.matches[part])
    table["log_dice"] = log_dice(count, own.matches[part], frequency)
    elsewhere = (frequency - count).clip(0), (parts.tokens[part] - slots).clip(0)
    table["log_likelihood"] = log_likelihood(count, slots, *elsewhere)
    if other:
        table["other_count"] = other.counts(keys)
        table["other_log_dice"] = log_dice(other.counts(keys), other.matches[part], frequency)
    return table


def _texts(snapshot: Snapshot, words: np.ndarray) -> pd.api.extensions.ExtensionArray:
    return snapshot.corpus.words["text"].array.take(words)


def collocates(
    snapshot: Snapshot,
    query: str,
    other: str | None = None,
    by: Words = "period",
    window: int = 5,
    side: Side = "both",
    min_count: int = 3,
    sort: Literal["log_dice", "log_likelihood", "count"] = "log_dice",
    period: When | None = None,
    where: Where = None,
    most: int | None = 20,
) -> pd.DataFrame:
    """At `most` so many in each part, for the query and then for the `other`."""
    check_choice("order", sort, ("log_dice", "log_likelihood", "count"))
    chosen, reach = documents_where(snapshot, where, period), Window(window, side)
    parts = cut(snapshot, by, chosen)
    found = [match(snapshot, each, chosen) for each in ([query] if other is None else [query, other])]
    counted, tables = [_cooccurrences(each, parts.of_document, len(parts), reach) for each in found], []
    for at, own in enumerate(counted):
        table = _scored(snapshot, own, None if other is None else counted[1 - at], parts, min_count)
        table = table.sort_values(sort, ascending=False, kind="stable").groupby("part").head(row_limit(most))
        tables.append(table.assign(query=found[at].text))
    table = pd.concat(tables).sort_values("part", kind="stable", ignore_index=True)
    table = table.join(parts.named(table["part"].to_numpy())).assign(word=_texts(snapshot, table["word"].to_numpy()))
    return with_notes(as_table(Collocate, table), *what_matched(*found))


def _split(snapshot: Snapshot, found: Matches, split: When | None) -> int:
    """The first of the later periods: the one given, or the middle one of those in which the query is used."""
    used = np.unique(found.of_documents(snapshot.document_periods))
    first_later = snapshot.period(split) if split is not None else used[len(used) // 2] if len(used) else 0
    if not len(used) or not used[0] < first_later <= used[-1]:
        names = ", ".join(snapshot.period_names[at] for at in used) or "none"
        raise TooLittleDataError(f"“{found.text}” needs uses before --split and from it on. Its periods are: {names}.")
    return int(first_later)


def _span(snapshot: Snapshot, first: int, last: int) -> str:
    return " to ".join(dict.fromkeys(snapshot.period_names[at] for at in (first, last)))


def collocate_shifts(
    snapshot: Snapshot,
    query: str,
    split: When | None = None,
    window: int = 5,
    side: Side = "both",
    where: Where = None,
    most: int | None = 20,
) -> pd.DataFrame:
    """At `most` so many gained and lost: at least twice as typical on one side, in three texts or more."""
    chosen = documents_where(snapshot, where)
    found, vocabulary = match(snapshot, query, chosen), len(snapshot.corpus.words)
    first_later = _split(snapshot, found, split)
    half = np.where(chosen, snapshot.document_periods >= first_later, -1)
    near = _cooccurrences(found, half, 2, Window(window, side))
    words = np.unique(near.pairs.index[near.pairs["documents"] >= _LEAST_DOCUMENTS].to_numpy() % vocabulary)
    keys = np.r_[words, words + vocabulary]
    count, documents = (near.counts(keys, column).reshape(2, -1) for column in ("count", "documents"))
    frequency = _frequencies(snapshot, keys, half, 2).reshape(2, -1)
    dice = log_dice(count, near.matches[:, None], frequency)
    evidence = log_likelihood(count[1], near.slots[1], count[0], near.slots[0])

    typical, every = (evidence > 0).astype(int), np.arange(len(words))
    gain = dice[typical, every] - np.nan_to_num(dice[1 - typical, every], nan=-np.inf)
    table = pd.DataFrame({"word": _texts(snapshot, words), "shift": np.where(typical, "gained", "lost")})
    table = table.assign(count_before=count[0], count_after=count[1], log_likelihood=evidence, strength=abs(evidence))
    table = table.assign(log_dice_before=dice[0], log_dice_after=dice[1])
    # Against a thin side nothing is sure, yet a reader wants to see the leading collocates that it lacks.
    leading = pd.DataFrame(dice.T).rank(ascending=False).to_numpy()[every, typical] <= _LEADING
    table["sure"] = abs(evidence) >= _LEAST_EVIDENCE
    shown = (gain >= _LEAST_GAIN) & (documents[typical, every] >= _LEAST_DOCUMENTS)
    table = table[shown & (table["sure"] | (leading & np.isinf(gain)))]
    table = table.sort_values(["shift", "strength"], ascending=[True, False]).groupby("shift").head(row_limit(most))
    spans = {"before": _span(snapshot, 0, first_later - 1), "after": _span(snapshot, first_later, -1)}
    return with_notes(as_table(CollocateShift, table.assign(**spans)), *what_matched(found))
