"""The rest of the chain for a study of one period: one space, and each word's neighbors in it."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from driftgraph.ingest.corpus import Corpus
from driftgraph.parallel import Spread
from driftgraph.pipeline.stages import spaces
from driftgraph.pipeline.stages.design import Design
from driftgraph.pipeline.stages.layers import build_layers, studied_words
from driftgraph.progress import note, task
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.spaces import load_space
from driftgraph.storage.stage import Stage


@dataclass(frozen=True)
class OnePeriodLayers(Stage):
    KIND: ClassVar = "layers"
    VERSION: ClassVar = 2

    corpus: str
    design: str
    pooled: str

    def make(self, folder: Folder, into: Path) -> None:
        corpus, design = Corpus(folder.stage(self.corpus)), Design.load(folder.stage(self.design))
        space, counts = load_space(folder.stage(self.pooled), corpus), design.words[["count"]].to_numpy()
        with task("Finding neighbors"):
            words = studied_words(corpus, design)
            build_layers(design.timeline.periods, words, design.present, counts, [space], None).save(into)


def build_one_period(folder: Folder, manifest: Manifest, planner: spaces.Planner, spread: Spread) -> Manifest:
    """Fill in a manifest that has its corpus, design and outline."""
    for line in manifest.outline.understood:
        note(line)
    pooled = planner.pooled()
    spaces.train_all([pooled], folder, spread)
    layers = folder.build(OnePeriodLayers(manifest.stages["corpus"], manifest.stages["design"], pooled.name))
    return manifest.with_stages(pooled=pooled.name, layers=layers)
