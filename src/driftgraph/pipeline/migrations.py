"""Making the converted stages that storage/migrations.py names for a study of an earlier format."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from driftgraph.errors import DriftgraphError, StudyError
from driftgraph.graphmodel.schema import Layers
from driftgraph.ingest.periods import Timeline
from driftgraph.parallel import single_threaded_blas, thread_map
from driftgraph.pipeline import sources
from driftgraph.pipeline.stages.design import Design
from driftgraph.pipeline.stages.evidence import EvidenceStage
from driftgraph.pipeline.stages.meaning import MeaningStage
from driftgraph.pipeline.stages.usage import UsageStage
from driftgraph.pipeline.stages.use_filter import FilterStage
from driftgraph.storage.folder import Folder
from driftgraph.storage.integrity import CONTENTS, damage
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.migrations import is_converted
from driftgraph.storage.reading_folder import cached_stage

_MADE_FROM = ("corpus", "design", "evidence", "pooled", "layers")


def _design_from_layers(folder: Folder, manifest: Manifest, into: Path) -> None:
    """The periods and words that the study has, which today's rules might not choose."""
    layers, outline = Layers.load(folder.stage(manifest.stages["layers"])), manifest.outline
    present = np.zeros((len(layers.words), len(outline.periods)), bool)
    present[layers.states["row"], layers.states["period"]] = True
    of_document = np.load(folder.whole_stage(manifest.stages["usage"]) / "document_periods.npy")
    timeline = Timeline(list(outline.periods), of_document, [], outline.chosen_period)
    words = layers.words[["text", "count", "word_class", "id"]].fillna({"word_class": ""})
    Design(timeline, outline.period_reason, words, present).save(into)


# Each needs only those before it.
_MAKERS: dict[str, Callable[[Folder, Manifest, Path], None]] = {
    "design": _design_from_layers,
    "filter": lambda folder, manifest, into: FilterStage.of(manifest).make(folder, into),
    "evidence": lambda folder, manifest, into: EvidenceStage.of(manifest).make(folder, into),
    "estimates": lambda folder, manifest, into: UsageStage.of(manifest, spread=thread_map).make(folder, into),
    "baseline": lambda folder, manifest, into: MeaningStage.of(manifest).make(folder, into),
}


def _converted_stages(folder: Folder, manifest: Manifest) -> dict[str, Callable[[Path], None]]:
    """How to make each, by its name. It is an error if what they are made from is damaged."""
    names = {role: name for role in _MAKERS if is_converted(name := manifest.stages.get(role, ""))}
    for role in manifest.stages.keys() & set(_MADE_FROM) - names.keys() if names else ():
        folder.whole_stage(manifest.stages[role])
    return {name: partial(_MAKERS[role], folder, manifest) for role, name in names.items()}


def convert_for_reading(folder: Folder, wanted: str) -> None:
    with single_threaded_blas():
        for name, make in _converted_stages(folder, folder.require_manifest()).items():
            if folder.build(name, make) == wanted:
                return


def convert_in_place(folder: Folder, manifest: Manifest) -> None:
    """In a locked study. What cannot be made is left missing, and is then mended or named as any damage is."""
    for source in manifest.sources:
        if is_converted(source.stage) and not folder.is_whole(source.stage):
            with suppress(DriftgraphError):
                mended = sources.brought_up_to_date(folder, manifest, source, manifest.settings, {})
                folder.build(source.stage, partial(_copy, folder.stage(mended.stage)))
    with suppress(StudyError):
        for name, make in _converted_stages(folder, manifest).items():
            folder.build(name, make if damage(cached_stage(name)) else partial(_copy, cached_stage(name)))


def _copy(stage: Path, into: Path) -> None:
    shutil.copytree(stage, into, ignore=shutil.ignore_patterns(CONTENTS), dirs_exist_ok=True)
