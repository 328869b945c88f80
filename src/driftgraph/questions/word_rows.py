"""The rows of a table about all words: the study's own, and after them any other queries that were asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.counts.queries import find
from driftgraph.analytics.counts.query_words import lemma_notes
from driftgraph.questions.queries import absence, as_shown, what_matched, with_notes
from driftgraph.storage.snapshot import Snapshot


@dataclass(frozen=True)
class WordRows:
    texts: pd.Series
    queries: list[Matches]  # those that are no word of the study, but occur in its texts
    wanted: list[str] | None  # all that were asked for, as `texts` spells them
    notes: list[str]

    @classmethod
    def of(cls, snapshot: Snapshot, asked: Sequence[str] | None) -> Self:
        known = [as_shown(snapshot, text) for text in asked or () if snapshot.find(text) is not None]
        unknown = [text for text in asked or () if snapshot.find(text) is None]
        others = [find(snapshot.corpus, text) for text in unknown if snapshot.has_texts]
        queries = list({each.text: each for each in others if len(each)}.values())
        added, notes = [each.text for each in queries], what_matched(*queries)
        if snapshot.has_texts:
            words = (text for text in asked or () if text not in unknown)
            notes += [note for text in words for note in lemma_notes(snapshot.corpus, text)]
            notes += absence(snapshot.corpus, [each.text for each in others if not len(each)])
        elif unknown:
            notes.append(f"Not in the study: {', '.join(unknown)}.")
        texts = pd.concat([snapshot.words["text"], pd.Series(added, dtype="str")], ignore_index=True)
        return cls(texts, queries, None if asked is None else known + added, notes)

    def chosen(self, table: pd.DataFrame, limit: int) -> pd.DataFrame:
        """The first of a table's rows that were asked for, with all notes."""
        rows = table if self.wanted is None else table[table["word"].isin(self.wanted)]
        return with_notes(rows[:limit].reset_index(drop=True), *self.notes, *table.attrs["notes"])
