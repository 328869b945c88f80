"""What a word of one period was called in another."""

from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.graphs.counterparts import counterparts
from driftgraph.columns import About, as_table
from driftgraph.graphmodel.schema import IS_OCR_NOISE
from driftgraph.progress import note
from driftgraph.questions.arguments import When, row_limit
from driftgraph.questions.graphs.states import state
from driftgraph.storage.snapshot import Snapshot

_RAREST_SHARE, _COMMON_ENOUGH = 0.25, 50  # the rarest quarter of a period's words is left out, up to so many uses


class Counterpart(TypedDict):
    """What the word of period `source` was called in period `target`. Words that fit come first."""

    word: Annotated[str, About("A word of the other period.")]
    similarity: Annotated[float, About("How alike the two stand among the core words; 1 means the same.")]
    fits: Annotated[bool, About("Whether it is close, and the match holds both ways. If not, it is merely near.")]


def _counts(snapshot: Snapshot, period: int) -> np.ndarray:
    """Vectors come without counts, and are taken to be well trained."""
    return snapshot.trajectories.counts[:, period] if snapshot.is_corrected else np.full(len(snapshot.words), np.inf)


def _is_plausible(snapshot: Snapshot, own: int, rows: np.ndarray, period: int) -> np.ndarray:
    """No name unless the word is one, no OCR noise or stray letters, and none of the rarest words."""
    words, counts = snapshot.words, _counts(snapshot, period)[rows]
    names, noise = words.reindex(columns=["likely_name", IS_OCR_NOISE], fill_value=False).to_numpy(bool).T
    letters = ((words["text"].str.len() <= 2) & (words["text"] != words["text"].str.upper())).to_numpy()
    common = counts >= min(np.quantile(counts, _RAREST_SHARE, method="lower"), _COMMON_ENOUGH)
    return (rows == own) | (common & ~noise[rows] & (names[own] | ~names[rows]) & (letters[own] | ~letters[rows]))


def counterpart(snapshot: Snapshot, word: str, source: When, target: When, top: int | None = 10) -> pd.DataFrame:
    asked, other, own, limit = snapshot.period(source), snapshot.period(target), snapshot.row(word), row_limit(top)
    state(snapshot, word, asked)  # says so if the word has no vector there
    states, core = snapshot.state_of, snapshot.words["core"].to_numpy()
    here, there = np.flatnonzero(states[:, asked] >= 0), np.flatnonzero(states[:, other] >= 0)
    found = counterparts(
        own=int(np.searchsorted(here, own)),
        uses=_counts(snapshot, asked)[own],
        here=snapshot.vectors[states[here, asked]],
        core_here=np.flatnonzero(core[here]),
        there=snapshot.vectors[states[there, other]],
        core_there=np.flatnonzero(core[there]),
        eligible=np.flatnonzero(_is_plausible(snapshot, own, there, other)),
    )
    if not found.fits.any():
        names = snapshot.period_names
        note(f"No word of {names[other]} fits “{snapshot.text(word)}” of {names[asked]}. These are only the nearest.")
    texts = snapshot.words["text"].iloc[there[found.row]].array
    return as_table(Counterpart, {"word": texts, "similarity": found.similarity, "fits": found.fits}).iloc[:limit]
