"""Uses as dated, cited sentences."""

from dataclasses import dataclass
from itertools import permutations
from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.change.categories import LOOKALIKES
from driftgraph.analytics.change.showing import Driver, best_examples, typical_words, weighted_sample
from driftgraph.analytics.counts.matches import Matches
from driftgraph.columns import About, as_table, records
from driftgraph.storage.snapshot import Snapshot


class Sentence(TypedDict):
    """Dated sentences with a word."""

    period: Annotated[str, About("The period of the text.")]
    date: Annotated[str, About("The date of the text.")]
    left: Annotated[str, About("The sentence up to the word.")]
    target: Annotated[str, About("The word or the whole match, as it is written there.")]
    right: Annotated[str, About("The rest of the sentence.")]
    citation: Annotated[str, About("The text's author and title, or its file.")]
    source: Annotated[str, About("Where the text was read from.")]
    metadata: Annotated[dict[str, str], About("The text's fields.")]
    place: Annotated[int, About("Where the word stands among the study's tokens.")]


def sentences(snapshot: Snapshot, uses: Matches | np.ndarray) -> pd.DataFrame:
    """The sentences of some matches, or of the words at some places."""
    corpus = snapshot.corpus
    places, targets = (uses.places, uses.targets()) if isinstance(uses, Matches) else (uses, None)
    periods = np.array(snapshot.period_names)[snapshot.document_periods[corpus.document_at(places)]]
    table = corpus.sentences(places, snapshot.manifest.outline.unit, targets).assign(period=periods, place=places)
    return as_table(Sentence, without_paths(table) if snapshot.is_for_others else table)


def with_fields(snapshot: Snapshot, table: pd.DataFrame) -> pd.DataFrame:
    """Add a column for each field of the texts. One whose name is taken is called `field_NAME`."""
    columns = {
        f"field_{name}" if name in table else name: pd.array([each.get(name) for each in table["metadata"]], "str")
        for name in snapshot.corpus.fields
    }
    return table.join(pd.DataFrame(columns, table.index))


def without_paths(table: pd.DataFrame) -> pd.DataFrame:
    """For a file that is passed on: each `source` names its file, but no folder of this computer."""
    return (
        table.assign(source=table["source"].str.replace(r"(?s)^.*[/\\]", "", regex=True))
        if "source" in table
        else table
    )


@dataclass(frozen=True)
class SideBySide:
    """Each by the name of a side."""

    drivers: dict[str, list[Driver]]
    examples: dict[str, list[Sentence]]


def side_by_side(snapshot: Snapshot, sides: dict[str, Matches], examples: int, kind: str | None) -> SideBySide:
    """The context words and sentences that set two sides' uses apart. If that `kind` is a lookalike, they show it."""
    shown, use_filter = SideBySide({}, {}), snapshot.use_filter
    samples = {side: weighted_sample(use_filter, found, as_written=kind in LOOKALIKES) for side, found in sides.items()}
    for side, other in permutations(sides):
        shown.drivers[side] = typical_words(use_filter, samples[side], samples[other])
        typical = [each["word"] for each in shown.drivers[side]]
        best = best_examples(use_filter, samples[side], typical, examples)
        shown.examples[side] = records(sentences(snapshot, best))
    return shown
