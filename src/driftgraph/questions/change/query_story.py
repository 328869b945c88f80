"""The story of a word of the study, a rarer word or a query: in all texts, or in a subset."""

from itertools import permutations
from typing import Annotated, cast

import numpy as np

from driftgraph.analytics.change import drivers
from driftgraph.analytics.change.categories import LOOKALIKES
from driftgraph.analytics.change.showing import SAMPLED_USES, SENTENCE_REACH, as_drivers
from driftgraph.analytics.counts.queries import Matches
from driftgraph.analytics.design.thinning import spread_out
from driftgraph.columns import About, as_table, names_of, records
from driftgraph.errors import TooLittleDataError
from driftgraph.questions.change import word as of_word
from driftgraph.questions.change.changes import Change
from driftgraph.questions.change.word import Point, Shown, Story
from driftgraph.questions.measuring import as_rows, queries_in, vocabulary_in
from driftgraph.questions.queries import match, what_matched
from driftgraph.questions.sentences import sentences
from driftgraph.questions.subset import Where, conditions, documents_where
from driftgraph.storage.snapshot import Snapshot

_LISTS = ("tiss", "eras", "neighbors", "gained", "lost", "dependencies", "senses")  # of words with vectors alone


class QueryStory(Story):
    notes: Annotated[list[str], About("What a query matched, and which texts were used.")]


def _shown_for_phrases(snapshot: Snapshot, found: Matches, sides: dict[str, np.ndarray], examples: int) -> Shown:
    own = {side: found[np.searchsorted(found.places, spread_out(at, SAMPLED_USES))] for side, at in sides.items()}

    def group(side: str, reach: int) -> drivers.Group:
        return drivers.Group(
            own[side].around(reach), snapshot.corpus.document_at(own[side].places), np.ones(len(own[side]))
        )

    shown, corpus = Shown({}, {}), snapshot.corpus
    for side, other in permutations(sides):
        shown.drivers[side] = as_drivers(corpus, group(side, drivers.REACH), group(other, drivers.REACH))
        typical = [word for each in shown.drivers[side] if (word := corpus.word_id(each["word"])) is not None]
        rows = drivers.examples(group(side, SENTENCE_REACH), typical, np.zeros(len(own[side])), examples)
        best = own[side][np.array(rows, int)]
        shown.examples[side] = records(sentences(snapshot, best.places, best.lengths))
    return shown


def shown_for(
    snapshot: Snapshot, found: Matches, sides: dict[str, np.ndarray], examples: int, as_written: bool
) -> Shown:
    """The context words and sentences that set two lists of the matches' places apart."""
    if found.has_phrases:
        return _shown_for_phrases(snapshot, found, sides, examples)
    return of_word.evidence(snapshot, sides, examples, as_written)


def is_stored(snapshot: Snapshot, word: str, where: Where = None) -> bool:
    """Whether the study has the answer already. One without texts has no other."""
    return not conditions(where) and (not snapshot.has_texts or snapshot.find(word) is not None)


def _measured(snapshot: Snapshot, word: str, where: Where) -> tuple[Matches, Change, list[Point]]:
    chosen = documents_where(snapshot, where) if conditions(where) else None
    found, row = match(snapshot, word, chosen), snapshot.find(word)
    if not len(found):
        raise TooLittleDataError(f"“{found.text}” does not occur in the texts with {', '.join(conditions(where))}.")
    if row is None or chosen is None:
        measured, row = queries_in(snapshot, [found], chosen), 0
    else:
        measured = vocabulary_in(snapshot, chosen)
    ordinals = np.searchsorted([period.start for period in snapshot.periods], measured.partition.starts)
    counts, position, error = np.full((3, len(snapshot.periods)), [[0], [np.nan], [np.nan]])
    counts[ordinals], position[ordinals] = measured.counts[row], measured.trajectory.position[row]
    error[ordinals] = measured.trajectory.error[row]
    points = of_word.points(snapshot, counts, position, error)
    if chosen is not None:
        tokens = np.bincount(snapshot.document_periods, snapshot.corpus.documents["tokens"] * chosen).clip(1)
        for point, size in zip(points, tokens.tolist(), strict=True):
            point["per_million"] = 1e6 * point["count"] / size
    return found, records(as_table(Change, as_rows(snapshot, measured).iloc[[row]]))[0], points


def course(snapshot: Snapshot, word: str, where: Where = None) -> tuple[Matches, Change, list[Point]]:
    """The matches, verdict and trajectory of what is not `is_stored`."""
    return snapshot.remembered(("course", word, conditions(where)), lambda: _measured(snapshot, word, where))


def story(snapshot: Snapshot, word: str, examples: int = 3, where: Where = None) -> QueryStory:
    """Neighbors, links and senses come from a word's vectors in all texts, so a query or a subset has none."""
    if is_stored(snapshot, word, where):
        return {**of_word.story(snapshot, word, examples), "notes": []}
    found, change, points = course(snapshot, word, where)
    period, starts = found.of_documents(snapshot.document_periods), [each.start for each in snapshot.periods]
    used = np.unique(period)
    split = max(used[len(used) // 2], 1) if change["changed_at"] is None else starts.index(change["changed_at"])
    sides = {"before": found.places[period < split], "after": found.places[period >= split]}
    shown = shown_for(snapshot, found, sides, examples, as_written=change["kind"] in LOOKALIKES)
    notes = what_matched(found)
    if conditions(where):
        notes.append(f"Only the texts with {', '.join(conditions(where))} are used.")
    elif found.is_word:
        notes.append(f"“{found.text}” is left out of the ranking by --min-count or its class, so it is measured alone.")
    told = dict.fromkeys(names_of(Story)) | {name: [] for name in _LISTS} | change
    told |= {"weight": snapshot.default_weight, "unit": snapshot.manifest.outline.unit, "trajectory": points}
    told |= {"split": snapshot.period_names[split], "drivers": shown.drivers, "examples": shown.examples}
    return cast(QueryStory, told | {"notes": notes})
