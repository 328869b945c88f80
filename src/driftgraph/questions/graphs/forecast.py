"""How well the next period's neighbors can be foreseen, and what they will be."""

from typing import Annotated, NotRequired

import numpy as np
from typing_extensions import TypedDict

from driftgraph.analytics.graphs.forecast import METHODS, Evaluation, predict
from driftgraph.columns import About
from driftgraph.declare import check_choice
from driftgraph.errors import TooLittleDataError
from driftgraph.questions.study import summary
from driftgraph.storage.snapshot import Snapshot


class Forecast(TypedDict):
    scores: Annotated[list[dict[str, str | float]], About("The share of true neighbors foreseen, by period.")]
    mean: Annotated[dict[str, float], About("Each method's mean share.")]
    method: Annotated[str, About("The method that was asked for, or else the best.")]
    word: NotRequired[str]
    neighbors: NotRequired[list[str]]


def forecast(snapshot: Snapshot, word: str | None = None, method: str | None = None) -> Forecast:
    check_choice("method", method, METHODS)
    tried = Evaluation(**summary.stored(snapshot, "forecast"))
    answer: Forecast = {
        "scores": [{**score, "period": snapshot.period_names[int(score["period"])]} for score in tried.scores],
        "mean": tried.mean,
        "method": method or tried.best,
    }
    if word is None:
        return answer
    core = np.flatnonzero(snapshot.words["core"])
    if snapshot.row(word) not in core:
        raise TooLittleDataError(f"A forecast needs a core word, and {word!r} is too rare in some period.")
    at = int(np.searchsorted(core, snapshot.row(word)))
    found = predict(snapshot.vectors[snapshot.state_of[core].T], at, answer["method"], tried.weights)
    return {**answer, "word": snapshot.text(word), "neighbors": snapshot.words["text"].iloc[core[found]].tolist()}
