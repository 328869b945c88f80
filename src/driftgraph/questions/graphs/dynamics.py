"""The VAR model of a word's neighbors (Eger & Mehler, section 4.2)."""

from typing import Annotated

import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.graphs.var_summary import VarSummary
from driftgraph.columns import About, OfWord, as_table
from driftgraph.parallel import single_threaded_blas
from driftgraph.questions.arguments import row_limit
from driftgraph.questions.study import summary
from driftgraph.settings import Analysis
from driftgraph.storage.snapshot import Snapshot
from driftgraph.storage.spaces import other_vectors


class Dependency(TypedDict):
    neighbor: Annotated[str, About("The neighbor whose past is a regressor.")]
    lag: Annotated[int, About("How many periods back.")]
    coefficient: Annotated[float, About("Its coefficient.")]
    p_nominal: Annotated[float | None, About("The p of ordinary least squares, which overstates the evidence.")]
    q: Annotated[float | None, About("The false discovery rate against shuffled dates, with --control.")]


class Negative(OfWord, Dependency):
    """Pairs of words that move apart: the negative coefficients of the VAR model."""


class Dynamics(VarSummary):
    negative: pd.DataFrame


def _refitted(snapshot: Snapshot, analysis: Analysis) -> tuple[VarSummary, pd.DataFrame]:
    from driftgraph.analytics.graphs.var import fit_var  # it loads Numba, which a stored model need not wait for

    core, vectors = snapshot.graph.core_vectors(len(snapshot.periods))
    with single_threaded_blas():
        others = other_vectors(
            snapshot.folder, snapshot.stages.get("corpus"), snapshot.stages["layers"], snapshot.manifest.spaces, core
        )
        found = fit_var(core, vectors, others, analysis, snapshot.settings.paper)
    negative = found.coefficients.query("coefficient < 0").rename(columns={"source": "word", "target": "neighbor"})
    return found.summary, negative.sort_values(["p_nominal", "word", "neighbor", "lag"])


def dynamics(
    snapshot: Snapshot, neighbors: int | None = None, order: int | None = None, top: int | None = 20
) -> Dynamics:
    snapshot.require_periods()
    analysis, limit = snapshot.manifest.analysis.updated(neighbors=neighbors, order=order), row_limit(top)
    if analysis == snapshot.manifest.analysis and "findings" in snapshot.stages:
        fit: VarSummary = summary.stored(snapshot, "dynamics")
        rows = snapshot.remembered(
            ("negative", limit), lambda: pd.DataFrame(snapshot.graph.shipped("negative_relationships", top=limit))
        )
    else:
        fit, rows = snapshot.remembered(analysis, lambda: _refitted(snapshot, analysis))
    return {**fit, "negative": as_table(Negative, rows[:limit])}


def negative_relationships(snapshot: Snapshot) -> pd.DataFrame:
    return dynamics(snapshot, top=None)["negative"]
