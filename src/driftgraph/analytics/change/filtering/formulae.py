"""Uses of a word in a formula: a speaker's label, a letterhead, a heading, a citation with slots to fill."""

import numpy as np

from driftgraph.analytics.change.filtering.names import Capitals
from driftgraph.analytics.change.filtering.use_batch import UseBatch
from driftgraph.analytics.stats.grouped import group_of, total_in
from driftgraph.ingest.surface import Case, Mark

_LAYOUT = Mark.LINE | Mark.DIGIT | Mark.COLON | Mark.BRACKET
_LEAST_USES, _LEAST_SHARE = 4, 0.02  # in one frame; running text falls into a given frame far more seldom
_NEARLY_ALWAYS = 0.85


def _marks_of_layout(uses: UseBatch) -> np.ndarray:
    """How many signs there are that the use stands outside running text. Any one of them is common inside it."""
    before, after = uses.gap(-1) & _LAYOUT, uses.gap(1) & _LAYOUT
    # A line may end anywhere in a wrapped text, and numbers stand on both sides of "5 million in 1990".
    signs = np.bitwise_count(before | after).astype(int) + (before & after & (Mark.BRACKET | Mark.LINE) > 0)
    wrapped = ((before | after) & ~Mark.DIGIT == Mark.LINE) & (uses.neighbor(-1) >= 0) & (uses.neighbor(1) >= 0)
    # "Neil Mitchell:" at the start of a line, and "Act One" on a line of its own.
    opens_line = uses.gap(-2) & Mark.LINE > 0
    label = opens_line & uses.touches(-1) & (after & Mark.COLON > 0)
    label |= (before & Mark.LINE > 0) & uses.touches(1) & (uses.gap(2) & Mark.COLON > 0)
    return np.where(wrapped, 0, signs) + 2 * label


def _is_on_own_line(uses: UseBatch) -> np.ndarray:
    """Whether the use and a neighbor nearly always stand at the same distance from a break inside a sentence.

    A running head does. The lines of a wrapped text break anywhere, and those of a paragraph after a stop.
    """
    breaks = uses.surface.gaps & (Mark.LINE | Mark.STOP | Mark.PAUSE) == Mark.LINE
    found, least = np.zeros(len(breaks), bool), np.maximum(_LEAST_USES, _LEAST_SHARE * total_in(uses.owner))
    for offset in (-1, 1):
        pair, touches = uses.with_neighbor(offset), uses.touches(offset) & (uses.gap(offset) == 0)
        enough = np.maximum(least, _NEARLY_ALWAYS * total_in(pair))
        for column in breaks.T:
            found |= touches & column & (total_in(pair, column) >= enough)
    return found


def is_formula(uses: UseBatch, capitals: Capitals) -> np.ndarray:
    """Whether each use stands in a run of upper case, or in a frame of layout that recurs with this word."""
    upper = (uses.case(0) == Case.UPPER) & ~capitals.mark_nothing(uses)
    beside_upper = (uses.case(-1) == Case.UPPER) & uses.touches(-1) | (uses.case(1) == Case.UPPER) & uses.touches(1)
    heading = upper & (beside_upper | (uses.gap(1) & Mark.COLON > 0))
    framed = _marks_of_layout(uses) + upper >= 2
    frame = group_of(uses.owner, uses.gap(-1) & _LAYOUT, uses.gap(1) & _LAYOUT)
    recurs = total_in(frame, framed) >= np.maximum(_LEAST_USES, _LEAST_SHARE * total_in(uses.owner))
    return heading | (framed & recurs) | _is_on_own_line(uses)
