"""The VAR model of a study (Eger & Mehler, Table 3), beside the same on shuffled dates."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from driftgraph.analytics.graphs import dynamics
from driftgraph.analytics.graphs.var_summary import OtherVectors, VarFit, VarSummary
from driftgraph.analytics.stats.permutation import calibrated_q
from driftgraph.columns import names_of
from driftgraph.settings import Analysis


@dataclass(frozen=True)
class VarResult:
    summary: VarSummary
    coefficients: pd.DataFrame
    adj_r2: pd.Series  # by word


def _errors(vectors: np.ndarray, lists: np.ndarray | None, analysis: Analysis, paper: bool) -> pd.DataFrame:
    if len(vectors) <= 2 * analysis.order + 1:
        return pd.DataFrame()
    lists = dynamics.neighbor_lists(vectors, analysis.neighbors) if lists is None else lists
    return dynamics.prediction_errors(vectors, lists if paper else lists[:-1], analysis.order)


def _means_and_sds(*tables: pd.DataFrame) -> VarFit:
    means = {name: table[name].mean() for table in tables for name in table}
    sds = {f"{name}_sd": table[name].std() for table in tables for name in table}
    return cast(VarFit, dict.fromkeys(names_of(VarFit)) | means | sds)


def fit_var(core: np.ndarray, vectors: np.ndarray, others: OtherVectors, analysis: Analysis, paper: bool) -> VarResult:
    """Fit the words `core`, whose `vectors` are [period, word, dimension]. Only a control gives q-values."""
    lists = dynamics.neighbor_lists(vectors, analysis.neighbors)
    fit, is_blind = dynamics.fit(vectors, lists, analysis.order), others.blind is None
    errors = (
        _errors(vectors, lists, analysis, paper)
        if others.blind is None
        else _errors(others.blind, None, analysis, paper)
    )
    edges, control, significant = fit.coefficients.assign(q=np.nan), None, None
    if others.control is not None:
        lists = dynamics.neighbor_lists(others.control, analysis.neighbors)
        shuffled = dynamics.fit(others.control, lists, analysis.order)
        # Vectors that started from the pooled space saw the last period, and can foresee nothing.
        control_errors = _errors(others.control, lists, analysis, paper) if is_blind else pd.DataFrame()
        control = _means_and_sds(shuffled.words, control_errors)
        edges["q"] = calibrated_q(edges["t"].to_numpy(), shuffled.coefficients["t"].to_numpy())
        significant = int((edges["q"] <= 0.05).sum())
    summary: VarSummary = {
        **_means_and_sds(fit.words, errors),
        "neighbors": analysis.neighbors,
        "order": analysis.order,
        "words": len(core),
        "control": control,
        "significant": significant,
    }
    names = pd.array(core, "str")
    edges = edges.assign(source=names[edges["source"].to_numpy()], target=names[edges["target"].to_numpy()])
    return VarResult(summary, edges.drop(columns="t"), pd.Series(fit.words["adj_r2"].to_numpy(), core))
