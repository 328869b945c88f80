"""The rows of a table about all words: the study's own, and after them any other queries that were asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from driftgraph.analytics.counts.queries import Matches, find
from driftgraph.questions.queries import what_matched, with_notes
from driftgraph.storage.snapshot import Snapshot


@dataclass(frozen=True)
class WordRows:
    texts: pd.Series
    queries: list[Matches]  # those that are no word of the study, but occur in its texts
    wanted: list[str] | None  # all that were asked for, as `texts` spells them
    notes: list[str]

    @classmethod
    def of(cls, snapshot: Snapshot, asked: Sequence[str] | None) -> Self:
        known = [snapshot.text(text) for text in asked or () if snapshot.find(text) is not None]
        unknown = [text for text in asked or () if snapshot.find(text) is None]
        others = [find(snapshot.corpus, text) for text in unknown if snapshot.has_texts]
        queries = list({each.text: each for each in others if len(each)}.values())
        lacking = ", ".join([each.text for each in others if not len(each)] if others else unknown)
        added = [each.text for each in queries]
        notes = what_matched(*queries) + [f"Not in the {'texts' if others else 'study'}: {lacking}."] * bool(lacking)
        texts = pd.concat([snapshot.words["text"], pd.Series(added, dtype="str")], ignore_index=True)
        return cls(texts, queries, None if asked is None else known + added, notes)

    def chosen(self, table: pd.DataFrame, limit: int) -> pd.DataFrame:
        """The first of a table's rows that were asked for, with all notes."""
        rows = table if self.wanted is None else table[table["word"].isin(self.wanted)]
        return with_notes(rows[:limit].reset_index(drop=True), *self.notes, *table.attrs["notes"])
