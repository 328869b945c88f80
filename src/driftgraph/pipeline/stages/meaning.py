"""The `meaning` stage: the final table of changes, in which lookalikes are set aside and named."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from driftgraph.analytics.change.filtering.census import census, written_apart
from driftgraph.analytics.change.filtering.condition import condition
from driftgraph.analytics.change.measure import Measurer
from driftgraph.ingest.corpus import Corpus
from driftgraph.jsontext import save_json
from driftgraph.pipeline.stages.design import Design
from driftgraph.pipeline.stages.use_filter import FilterStage
from driftgraph.progress import note, task
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.measuring import load_estimates, load_lexical, load_partition, save_baseline
from driftgraph.storage.stage import Stage
from driftgraph.storage.use_filter import load_use_filter

_WRITTEN_APART = 0.2  # of a compound's rate, where it seems to be missing


def _real_turnover(table: pd.DataFrame, measurer: Measurer, design: Design, changes: pd.DataFrame) -> pd.DataFrame:
    """Without OCR noise, misspellings, and compounds that were only written another way."""
    corpus, periods = measurer.use_filter.corpus, design.timeline.periods
    rows = pd.Index(design.words["text"]).get_indexer(table["word"])
    ids, tokens = design.words["id"].to_numpy()[rows], np.array([period.tokens for period in periods])
    splits = pd.Index([period.name for period in periods]).get_indexer(table["period"])

    def is_respelled(places: np.ndarray, split: int, new: bool, count: int) -> bool:
        lacks = (np.arange(len(periods)) < split) == new
        period = design.timeline.of_document[corpus.document_at(places)]
        return bool(lacks[period].sum() / tokens[lacks].sum() >= _WRITTEN_APART * count / tokens[~lacks].sum())

    found = census(measurer.use_filter, ids)
    apart = written_apart(corpus, ids)
    respelled = np.fromiter(map(is_respelled, apart, splits, table["kind"] == "new", table["count"]), bool)
    plain = np.flatnonzero(~(found.is_name | found.is_ocr_noise))
    respelled[plain] |= measurer.inspector.is_misspelling(ids[plain])
    misread = changes["kind"].iloc[rows].isin(("formula", "misreading")).to_numpy()
    return table.assign(likely_name=found.is_name)[~(found.is_ocr_noise | respelled | misread)]


@dataclass(frozen=True)
class MeaningStage(Stage):
    KIND: ClassVar = "meaning"
    VERSION: ClassVar = 12

    corpus: str
    design: str
    estimates: str
    filter: str
    kinds: dict[str, str]

    def make(self, folder: Folder, into: Path) -> None:
        corpus, design = Corpus(folder.stage(self.corpus)), Design.load(folder.stage(self.design))
        stored, use_filter = folder.stage(self.estimates), load_use_filter(folder.stage(self.filter), corpus)
        if lacking := [word for word in self.kinds if corpus.word_id(word) not in design.words["id"].array]:
            note(f"Overruled words that the study lacks, kept for later: {', '.join(lacking)}.")
        with task("Telling meaning from lookalikes", len(design.words)) as advance:
            partition = load_partition(stored, corpus)
            measurer = Measurer(partition, use_filter, design.words, load_lexical(stored), self.kinds)
            estimates = load_estimates(stored)
            found = measurer.measure(partition, measurer.vocabulary(), estimates=estimates, advance=advance)
            turnover = _real_turnover(pd.read_parquet(stored / "turnover.parquet"), measurer, design, found.table)
            save_json(condition(use_filter, design.timeline.of_document), into / "condition.json")
        found.table.to_parquet(into / "changes.parquet", index=False)
        turnover.to_parquet(into / "turnover.parquet", index=False)
        np.save(into / "position.npy", found.trajectory.position)
        np.save(into / "position_error.npy", found.trajectory.error)
        save_baseline(found.baseline, into)


def with_meaning(folder: Folder, manifest: Manifest) -> Manifest:
    manifest = manifest.with_stages(filter=FilterStage.of(manifest).build(folder))
    name = MeaningStage.of(manifest).build(folder)
    return manifest.with_stages(meaning=name, changes=name, baseline=name)
