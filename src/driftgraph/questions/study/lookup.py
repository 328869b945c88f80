"""From what somebody types to the words that they may mean."""

from difflib import get_close_matches
from typing import Annotated

import numpy as np
import pandas as pd

from driftgraph.columns import About, OfWord
from driftgraph.ingest.spelling import key_of
from driftgraph.storage.snapshot import Snapshot

_SUGGESTED = 8
_COMPARED = 20_000  # the commonest words, among which a misspelling is looked for
_RESEMBLANCE = 0.75


class Suggestion(OfWord):
    count: Annotated[int | None, About("How often it occurs, if the study has texts.")]


def _bare(texts: pd.Series) -> pd.Series:
    """Spellings that differ only in letter case or hyphens are found alike."""
    return texts.str.lower().str.replace("-", "", regex=False)


def fitting(snapshot: Snapshot, table: pd.DataFrame, typed: str) -> pd.DataFrame:
    """The rows whose `word` holds what was typed: the word itself, then those that begin so, then the rest."""
    if not (typed := typed.strip()):
        return table
    wanted, words = _bare(pd.Series([key_of(typed)]))[0], _bare(table["word"])
    is_itself = words == wanted
    if (row := snapshot.find(typed)) is not None:
        is_itself |= table["word"] == snapshot.words["text"].iloc[row]
    closeness = np.select([is_itself, words.str.startswith(wanted), words.str.contains(wanted, regex=False)], [3, 2, 1])
    return table.iloc[np.argsort(-closeness, kind="stable")[: np.count_nonzero(closeness)]]


def _vocabulary(snapshot: Snapshot) -> pd.DataFrame:
    """Every word, also one too rare to be ranked. The commonest comes first."""
    if not snapshot.has_texts:
        return pd.DataFrame({"word": snapshot.words["text"], "count": None})
    words = snapshot.corpus.words[["text", "count"]].rename(columns={"text": "word"})
    return words[words["count"] > 0].sort_values("count", ascending=False, kind="stable", ignore_index=True)


def suggestions(snapshot: Snapshot, typed: str) -> pd.DataFrame:
    words = snapshot.remembered("vocabulary", lambda: _vocabulary(snapshot))
    found = fitting(snapshot, words, typed)[:_SUGGESTED]
    if len(found):
        return found
    alike = get_close_matches(key_of(typed[:50]), words["word"][:_COMPARED].tolist(), _SUGGESTED, _RESEMBLANCE)
    return pd.DataFrame({"word": alike}, dtype="str").merge(words)
