"""Every word's trajectory, as one table."""

import numpy as np
import pandas as pd

from driftgraph.columns import OfWord, as_table
from driftgraph.questions.arguments import Words, word_list
from driftgraph.questions.change.course import Point, course, trajectory
from driftgraph.questions.word_rows import WordRows
from driftgraph.storage.snapshot import Snapshot


class TrajectoryPoint(OfWord, Point):
    """Each word's frequency, and its place between the old use and the new, in each period in which it occurs."""


def trajectories(snapshot: Snapshot, words: Words | None = None) -> pd.DataFrame:
    snapshot.stage("usage")
    asked, texts = WordRows.of(snapshot, word_list(words)), snapshot.words["text"]
    rows = np.arange(len(texts)) if asked.wanted is None else np.flatnonzero(texts.isin(asked.wanted))
    courses = {text: trajectory(snapshot, row) for row, text in zip(rows.tolist(), texts.iloc[rows], strict=True)}
    courses |= {each.text: course(snapshot, each.text).points for each in asked.queries}
    return as_table(
        TrajectoryPoint, [{"word": text, **p} for text, points in courses.items() for p in points if p["count"]]
    )
