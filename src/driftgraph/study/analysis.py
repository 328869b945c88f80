"""`analyze`: pull TISS graphs and vectors from the graph, compute, and hand back what is to be written."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from driftgraph.analytics import dynamics, forecast
from driftgraph.analytics.decay import decay, word_decay
from driftgraph.analytics.tiss import raw_links, weak_links
from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.graphmodel.schema import Findings
from driftgraph.graphmodel.store import Graph
from driftgraph.study.layers import vectors_of
from driftgraph.study.results import to_json
from driftgraph.study.snapshot import Snapshot
from driftgraph.study.spaces import load_space

_MOST_REGRESSORS = 400


def _or_reason(compute: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """An analysis that needs more periods says so, and does not stop the others."""
    try:
        return compute()
    except TooLittleDataError as error:
        return {"unavailable": str(error)}


def _other_vectors(snapshot: Snapshot, role: str, core: np.ndarray) -> np.ndarray | None:
    """The core words' vectors in the `blind` or `control` spaces, if the study has such spaces of its own."""
    names = snapshot.stages.get("spaces", {})
    if names.get(role) in (None, names.get("periods")):
        return None
    spaces = [load_space(snapshot.folder.stage(name), snapshot.corpus) for name in names[role]]
    ids = snapshot.words.set_index("text").loc[core, "id"].to_numpy()
    ids = ids[np.all([space.rows_of(ids) >= 0 for space in spaces], axis=0)]
    return np.stack([vectors_of(space, ids) for space in spaces])


def _mean_and_sd(table: pd.DataFrame) -> dict[str, float]:
    return {f"{name}{end}": table[name].agg(how) for name in table for end, how in (("", "mean"), ("_sd", "std"))}


def _var(
    units: np.ndarray, blind: np.ndarray | None, neighbors: int, order: int, paper: bool
) -> tuple[dynamics.Fit, dict[str, Any]]:
    lists = dynamics.neighbor_lists(units, neighbors)
    fit = dynamics.fit(units, lists, order)
    summary: dict[str, Any] = {**_mean_and_sd(fit.words), "error": None, "baseline_error": None}
    if len(units) > 2 * order + 1:
        if blind is not None:
            units, lists = blind, dynamics.neighbor_lists(blind, neighbors)
        summary |= _mean_and_sd(dynamics.prediction_errors(units, lists if paper else lists[:-1], order))
    return fit, summary


def fit_dynamics(
    snapshot: Snapshot, core: np.ndarray, units: np.ndarray, neighbors: int, order: int
) -> tuple[dict[str, Any], pd.DataFrame, pd.Series]:
    """The summary of Table 3, the coefficients, and each word's adjusted R². Only a control gives q-values."""
    if min(neighbors, order) < 1 or neighbors * order > _MOST_REGRESSORS:
        raise InputError(f"--neighbors and --order must be at least 1, and their product at most {_MOST_REGRESSORS}.")
    paper = snapshot.settings["paper"]
    fit, summary = _var(units, _other_vectors(snapshot, "blind", core), neighbors, order, paper)
    edges = fit.coefficients.assign(q=np.nan)
    summary |= {"neighbors": neighbors, "order": order, "words": len(core), "control": None, "significant": None}
    if (shuffled := _other_vectors(snapshot, "control", core)) is not None:
        control, summary["control"] = _var(shuffled, None, neighbors, order, paper)
        if snapshot.stages["spaces"]["blind"] != snapshot.stages["spaces"]["periods"]:
            summary["control"] |= {"error": None, "baseline_error": None}  # these vectors saw the last period
        edges["q"] = dynamics.calibrated_q(edges["t"].to_numpy(), control.coefficients["t"].to_numpy())
        summary["significant"] = int((edges["q"] <= 0.05).sum())
    names = pd.array(core, "str")
    edges = edges.assign(source=names[edges["source"].to_numpy()], target=names[edges["target"].to_numpy()])
    return summary, edges.drop(columns="t"), pd.Series(fit.words["adj_r2"].to_numpy(), core)


def _decays(snapshot: Snapshot, links: pd.DataFrame, core: np.ndarray) -> dict[str, Any]:
    if links["lag"].nunique() < 2:
        raise TooLittleDataError("Decay needs at least 3 periods, and the study has 2. Use a shorter --period.")
    found: dict[str, Any] = {"raw": {**decay(links, "raw"), "control": None}}
    if snapshot.has_texts:
        control = json.loads((snapshot.stage("usage") / "usage.json").read_text(encoding="utf-8"))["control"]
        found["corrected"] = {**decay(links, "corrected"), "control": control}
    if (shuffled := _other_vectors(snapshot, "control", core)) is not None:
        ids, steps = np.arange(shuffled.shape[1]), np.array([period["step"] for period in snapshot.periods])
        control_links = raw_links([ids] * len(shuffled), list(shuffled), ids)
        control_links["lag"] = steps[control_links["later"]] - steps[control_links["earlier"]]
        found["raw"]["control"] = decay(control_links, "raw")
    return found


def _uncorrected_changes(snapshot: Snapshot, links: pd.DataFrame) -> pd.DataFrame:
    """Without texts: the break across which a word's raw links are weakest, and how weak they are there."""
    starts = [period["start"] for period in snapshot.periods]
    across = {
        start: 1 - links[(links["earlier"] < at) & (links["later"] >= at)].groupby("word")["raw"].mean()
        for at, start in enumerate(starts[1:], 1)
    }
    table = pd.DataFrame(across)
    return pd.DataFrame({"score": table.max(axis=1), "changed_at": table.idxmax(axis=1), "verdict": "uncorrected"})


def analyze(snapshot: Snapshot, graph: Graph, neighbors: int, order: int, into: Path) -> None:
    """Compute everything from `graph`, and save the findings and their summary in `into`."""
    links = graph.links()
    core, units = graph.core_vectors(len(snapshot.periods))
    weight, names = snapshot.default_weight, np.array(snapshot.period_names)

    if snapshot.has_texts:
        changes = pd.read_parquet(snapshot.stage("usage") / "changes.parquet").set_index("text")
    else:
        changes = _uncorrected_changes(snapshot, links)
    weakest = weak_links(links, weight)
    weakest = weakest.assign(weakest_from=names[weakest.pop("earlier")], weakest_to=names[weakest.pop("later")])
    words = pd.DataFrame(index=snapshot.words["text"]).join([changes, weakest, word_decay(links, weight)])
    dependencies = pd.DataFrame({"source": pd.array([], "str"), "target": pd.array([], "str")})

    def var() -> dict[str, Any]:
        nonlocal dependencies
        summary, dependencies, words["var_adj_r2"] = fit_dynamics(snapshot, core, units, neighbors, order)
        return summary

    blind = _other_vectors(snapshot, "blind", core)
    past = units if blind is None else blind
    summary = {
        "decay": _or_reason(lambda: _decays(snapshot, links[links["core"]], core)),
        "dynamics": _or_reason(var),
        "forecast": _or_reason(lambda: forecast.evaluate(past)),
        "verdicts": words["verdict"].value_counts().to_dict(),
    }
    Findings(words.rename_axis("text").reset_index(), dependencies).save(into)
    (into / "summary.json").write_text(to_json(summary), encoding="utf-8")
