"""What an encoder's grades add to the ranking: its order, `kind`, `verdict` and `degree`.

Whether a word moved at all stays with the test on its units of evidence, so p and q are never touched, and a word
that did not move keeps its place. The constants were chosen on model-labelled words of one corpus.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from driftgraph.analytics.change.categories import OVERRULED

_SHIFT_POWER, _SCORE_POWER = 0.1, 0.3
_LEAST_EXCESS = 0.02  # as a share of the usual distance. Below it the encoder leaves the order as it was
_TIMES_ORDINARY, _LEAST_SENSE = 2.0, 0.05  # a sense has twice an ordinary word's excess, and this share of its distance
_ENCODER_WEIGHT = 0.5  # in `degree`


@dataclass(frozen=True)
class Ordinary:
    """The mean grade of words drawn at random. Their excess is what the times do to any word."""

    excess: float
    distance: float

    @classmethod
    def of(cls, controls: pd.DataFrame) -> Self:
        return cls(max(float(controls["excess"].mean()), 0), float(controls["distance"].mean()))

    @property
    def topical(self) -> float:
        """As much excess as a change of subject gives."""
        return _TIMES_ORDINARY * self.excess

    @property
    def sense(self) -> float:
        return max(self.topical, _LEAST_SENSE * self.distance)


def is_open(changes: pd.DataFrame) -> pd.Series:
    """Whether a word moved, as no lookalike, and has no kind from the user."""
    return changes["kind"].isin(("sense", "topic")) & (changes["because"] != OVERRULED) & changes["score"].notna()


def prefilter_score(changes: pd.DataFrame) -> pd.Series:
    """For each open word, highest first: its score, or the score of its rank by degree × shift^0.1 if that is more.

    The score is wary of a word with few uses. Those are the ones on which an encoder has most to add.
    """
    moved = changes[is_open(changes)]
    far = (moved["degree"] * moved["shift"].clip(lower=0) ** _SHIFT_POWER).fillna(0) * (moved["shape"] != "episode")
    return np.maximum(moved["score"], _reassigned(moved["score"], far)).sort_values(ascending=False, kind="stable")


def _reassigned(scores: pd.Series, order: pd.Series) -> pd.Series:
    """The same scores, the highest to the word that is highest in `order`."""
    ranked = order.sort_values(ascending=False, kind="stable").index
    return pd.Series(np.sort(scores.to_numpy())[::-1], ranked).reindex(scores.index)


def strength(grades: pd.DataFrame, prefilter_scores: pd.Series, ordinary: Ordinary, caution: float) -> pd.Series:
    """(excess - caution × its error) × distance² × prefilter score^0.3, with a floor under the excess."""
    excess = (grades["excess"] - caution * grades["excess_error"]).clip(lower=0) + _LEAST_EXCESS * ordinary.distance
    return excess * grades["distance"] ** 2 * prefilter_scores[grades.index].clip(lower=1e-3) ** _SCORE_POWER


def _with_kinds(changes: pd.DataFrame, grades: pd.DataFrame, ordinary: Ordinary) -> pd.DataFrame:
    """A kind is changed only where the encoder is clear. An episode is no new sense, however far it goes."""
    own, excess, error = changes.loc[grades.index], grades["excess"], grades["excess_error"]
    raised = (own["kind"] == "topic") & (own["shape"] != "episode") & (excess - error / 2 > ordinary.sense)
    lowered = (own["kind"] == "sense") & (excess + error < ordinary.topical)
    found = changes.copy()
    for rows, kind, opening in ((raised, "sense", "another use"), (lowered, "topic", "the same use")):
        for row in rows.index[rows]:
            beside = "".join(own["because"][row].partition("; also ")[1:])
            apart = f"old and new uses {excess[row]:.2f} apart, and those of ordinary words {ordinary.excess:.2f}"
            found.loc[row, ["kind", "because"]] = kind, f"{opening}: the encoder puts {apart}{beside}"
    # Only a word whose q allowed it, which is what `drifting` says, can become `changed`.
    clear = (
        (found.loc[own.index, "kind"] == "sense") & (excess - 2 * error > ordinary.topical) & (excess > ordinary.sense)
    )
    found.loc[own.index[clear & (own["verdict"] == "drifting")], "verdict"] = "changed"
    found.loc[own.index[lowered & (own["verdict"] == "changed")], "verdict"] = "drifting"
    return found


def _with_degrees(changes: pd.DataFrame, grades: pd.DataFrame) -> pd.DataFrame:
    """The weighted mean of the two degrees, once the encoder's has the mean and spread of the other, so that words
    with and without a second look can be ranked together.
    """
    columns = ["degree", "degree_low", "degree_high"]
    counted = changes.loc[grades.index, columns].dropna()
    encoded = grades.loc[counted.index, ["degree", "low", "high"]].set_axis(columns, axis=1)
    if not encoded["degree"].std() > 0:
        return changes
    center, spread = counted["degree"].mean(), counted["degree"].std()
    encoded = center + (encoded - encoded["degree"].mean()) * spread / encoded["degree"].std()
    found = changes.copy()
    found.loc[counted.index, columns] = (_ENCODER_WEIGHT * encoded + (1 - _ENCODER_WEIGHT) * counted).clip(0, 1)
    return found


def refined(changes: pd.DataFrame, grades: pd.DataFrame, ordinary: Ordinary) -> pd.DataFrame:
    """`grades` has the fields of a Grade for some rows of `changes`. Their scores are reassigned in the new order."""
    judged = grades[is_open(changes)[grades.index]]
    found = _with_degrees(_with_kinds(changes, judged, ordinary), grades)
    order = strength(judged, prefilter_score(changes), ordinary, caution=0.5)
    found.loc[judged.index, "score"] = _reassigned(changes.loc[judged.index, "score"], order)
    return found
