"""The rest of the chain for a study of one period: one space, and each word's neighbors in it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from driftgraph.build import spaces
from driftgraph.build.design import Design
from driftgraph.build.layers import build_layers, studied_words
from driftgraph.ingest.corpus import Corpus
from driftgraph.parallel import Spread
from driftgraph.progress import note, task
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest, Outline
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


def build_one_period(folder: Folder, manifest: Manifest, wording: str, spread: Spread) -> Manifest:
    """Fill in a manifest that has its corpus and design."""
    stages = manifest.stages
    corpus, design = Corpus(folder.stage(stages["corpus"])), Design.load(folder.stage(stages["design"]))
    outline = Outline(
        periods=tuple(design.timeline.periods),
        words=len(design.words),
        core_words=len(design.words),
        warnings=tuple(corpus.report.warnings()),
        understood=tuple(f"Understood: {line}" for line in corpus.report.understood),
        period_reason=design.reason,
        fields=tuple(corpus.fields),
    )
    for line in outline.understood:
        note(line)
    pooled = spaces.Planner(corpus, manifest.settings, wording).pooled()
    spaces.train_all([pooled], folder, spread)
    layers = folder.build(OnePeriodLayers(stages["corpus"], stages["design"], pooled.name))
    return replace(manifest, outline=outline).with_stages(pooled=pooled.name, layers=layers)
