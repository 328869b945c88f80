"""The `findings` stage: pull TISS graphs and vectors from the graph, and compute what is written back to it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from driftgraph.analytics.design.time_scale import TimeScale
from driftgraph.analytics.graphs import forecast
from driftgraph.analytics.graphs.decay import DecayFit, decay, word_decay
from driftgraph.analytics.graphs.tiss import raw_links, weak_links
from driftgraph.analytics.graphs.var import VarResult, fit_var
from driftgraph.columns import records
from driftgraph.errors import TooLittleDataError
from driftgraph.graphmodel.schema import Findings
from driftgraph.graphmodel.store import Graph
from driftgraph.ingest.periods import Period
from driftgraph.jsontext import load_json, save_json
from driftgraph.parallel import Background
from driftgraph.progress import task
from driftgraph.settings import Analysis
from driftgraph.storage.filling import Analyze
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.spaces import other_vectors
from driftgraph.storage.stage import Stage


def _or_reason(compute: Callable[[], object]) -> object:
    """An analysis that needs more periods says so, and does not stop the others."""
    try:
        return compute()
    except TooLittleDataError as error:
        return {"unavailable": str(error)}


def _uncorrected_changes(starts: np.ndarray, links: pd.DataFrame) -> pd.DataFrame:
    """Without texts: the break across which a word's raw links are weakest, and how weak they are there."""
    across = {
        start: 1 - links[(links["earlier"] < at) & (links["later"] >= at)].groupby("word")["raw"].mean()
        for at, start in enumerate(starts[1:], 1)
    }
    table = pd.DataFrame(across)
    return pd.DataFrame({"score": table.max(axis=1), "changed_at": table.idxmax(axis=1), "verdict": "uncorrected"})


def _raw_control(shuffled: np.ndarray, scale: TimeScale) -> DecayFit:
    ids = np.arange(shuffled.shape[1])
    return decay(raw_links([ids] * len(shuffled), list(shuffled), ids), "raw", scale)


@dataclass(frozen=True)
class FindingsStage(Stage):
    """A study of vectors alone has no corpus, usage, changes or spaces."""

    KIND: ClassVar = "findings"
    VERSION: ClassVar = 3

    layers: str
    corpus: str | None
    usage: str | None
    changes: str | None
    spaces: dict[str, tuple[str, ...]]
    paper: bool
    analysis: Analysis
    graph: Graph | None = field(compare=False)  # it holds the layers

    def _decays(
        self, folder: Folder, links: pd.DataFrame, scale: TimeScale, raw_control: DecayFit | None
    ) -> dict[str, object]:
        if links["lag"].nunique() < 2:
            raise TooLittleDataError("Decay needs at least 3 periods, and the study has 2. Use a shorter --period.")
        found: dict[str, object] = {"raw": {**decay(links, "raw", scale), "control": raw_control}}
        if self.usage:
            control = load_json(folder.stage(self.usage) / "usage.json")["control"]
            found["corrected"] = {**decay(links, "corrected", scale), "control": control}
        return found

    def _words(self, folder: Folder, links: pd.DataFrame, periods: pd.DataFrame, scale: TimeScale) -> pd.DataFrame:
        """Each word's change, weakest link and decay."""
        weight, names = "corrected" if self.usage and not self.paper else "raw", periods["name"].to_numpy()
        if self.changes:
            changes = pd.read_parquet(folder.stage(self.changes) / "changes.parquet").set_index("text")
        else:
            changes = _uncorrected_changes(periods["start"].to_numpy(), links)
        weakest = weak_links(links, weight)
        weakest = weakest.assign(weakest_from=names[weakest.pop("earlier")], weakest_to=names[weakest.pop("later")])
        texts = pd.read_parquet(folder.stage(self.layers) / "words.parquet")["text"]
        return pd.DataFrame(index=texts).join([changes, weakest, word_decay(links, weight, scale)])

    def _analyze(self, folder: Folder, graph: Graph, into: Path) -> None:
        periods = pd.read_parquet(folder.stage(self.layers) / "periods.parquet")
        core, vectors = graph.core_vectors(len(periods))
        others = other_vectors(folder, self.corpus, self.layers, self.spaces, core)
        scale = TimeScale.of([Period(**row) for row in records(periods)])
        raw_control = None if others.control is None else _raw_control(others.control, scale)
        blind = vectors if others.blind is None else others.blind
        with Background() as background:  # the vectors are worked on while the links are pulled
            fitting = background.add(
                lambda: _or_reason(lambda: fit_var(core, vectors, others, self.analysis, self.paper))
            )
            links = graph.links()
            words = self._words(folder, links, periods, scale)
            decays = _or_reason(lambda: self._decays(folder, links[links["core"]], scale, raw_control))
            forecasts = _or_reason(lambda: forecast.evaluate(blind))

        var = fitting()
        dependencies = pd.DataFrame({"source": pd.array([], "str"), "target": pd.array([], "str")})
        if isinstance(var, VarResult):
            dependencies, words["var_adj_r2"] = var.coefficients, var.adj_r2
        summary = {
            "decay": decays,
            "dynamics": var.summary if isinstance(var, VarResult) else var,
            "forecast": forecasts,
            "verdicts": words["verdict"].value_counts().to_dict(),
        }
        Findings(words.rename_axis("text").reset_index(), dependencies).save(into)
        save_json(summary, into / "summary.json")

    def make(self, folder: Folder, into: Path) -> None:
        assert self.graph is not None
        with task("Analyzing"):
            self._analyze(folder, self.graph, into)


def with_findings(folder: Folder, manifest: Manifest) -> tuple[Manifest, Analyze]:
    """The manifest with its findings named, and the step that makes them once its layers are in a graph."""
    stage = FindingsStage.of(manifest, spaces=manifest.spaces, analysis=manifest.analysis, graph=None)

    def analyze(graph: Graph) -> None:
        replace(stage, graph=graph).build(folder)

    return manifest.with_stages(findings=stage.name), analyze
