"""What goes into a VAR model and what is reported of it. Kept apart from its fitting, which is slow to load."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from typing_extensions import TypedDict

from driftgraph.columns import About


@dataclass(frozen=True)
class OtherVectors:
    """[period, word, dimension] from spaces that never saw another period, and from shuffled dates."""

    blind: np.ndarray | None
    control: np.ndarray | None


class VarFit(TypedDict):
    adj_r2: Annotated[float | None, About("The words' mean adjusted R², uncentered as in the paper.")]
    adj_r2_sd: Annotated[float | None, About("Its standard deviation among the words.")]
    centered_adj_r2: Annotated[float | None, About("The usual, centered adjusted R².")]
    centered_adj_r2_sd: Annotated[float | None, About("Its standard deviation.")]
    error: Annotated[float | None, About("The mean error in foreseeing the last period.")]
    error_sd: Annotated[float | None, About("Its standard deviation.")]
    baseline_error: Annotated[float | None, About("The same error if nothing is taken to change.")]
    baseline_error_sd: Annotated[float | None, About("Its standard deviation.")]


class VarSummary(VarFit):
    neighbors: Annotated[int, About("Neighbors a period, the paper's n.")]
    order: Annotated[int, About("Lags, the paper's p.")]
    words: Annotated[int, About("The core words that were fitted.")]
    control: Annotated[VarFit | None, About("The same on shuffled dates, if the study has --control.")]
    significant: Annotated[int | None, About("The coefficients with q at most 0.05 against that control.")]
