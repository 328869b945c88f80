"""Imported vectors, one set a period -> the layers of the graph."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from driftgraph.embeddings.space import Space
from driftgraph.errors import InputError
from driftgraph.ingest.periods import Period
from driftgraph.jsontext import load_json, save_json
from driftgraph.pipeline.stages import health
from driftgraph.pipeline.stages.layers import build_layers
from driftgraph.pipeline.stages.limits import check_size
from driftgraph.pipeline.stages.texts import held_report
from driftgraph.pipeline.stages.vectors import DatedVectors, held_vectors, periods_of
from driftgraph.progress import task
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest, Outline
from driftgraph.storage.stage import Stage

UNCORRECTED = "These vectors came without their texts, so every result is uncorrected for noise and has no q-value."


def _left_out(sets: list[DatedVectors]) -> list[str]:
    warnings = [
        f"{each.name} repeats words: {repeats:,}. The first is kept."
        for each in sets
        if (repeats := len(each.words) - len(set(each.words)))
    ]
    if cut := sum(each.left_out for each in sets):
        kept = max(len(each.words) for each in sets)
        warnings.append(f"Vectors past the first {kept:,} of a file (--max-words), left out: {cut:,}.")
    return warnings


@dataclass(frozen=True)
class ImportedLayersStage(Stage):
    KIND: ClassVar = "layers"
    VERSION: ClassVar = 2

    vectors: tuple[str, ...]

    def make(self, folder: Folder, into: Path) -> None:
        sets = held_vectors(folder, self.vectors)
        periods = periods_of([each.date for each in sets], [each.name for each in sets])
        if odd := [each.name for each in sets if each.vectors.shape[1] != sets[0].vectors.shape[1]]:
            raise InputError(
                f"{sets[0].name} and {odd[0]} have different numbers of dimensions. Give vectors of one size."
            )
        vocabulary = pd.Index(sorted({word for each in sets for word in each.words}), dtype="str")
        present, spaces = np.zeros((len(vocabulary), len(sets)), bool), []
        for ordinal, each in enumerate(sets):
            ids, firsts = np.unique(vocabulary.get_indexer(pd.Index(each.words)), return_index=True)
            present[ids, ordinal] = True
            spaces.append(Space(ids, np.zeros(len(ids)), each.vectors[firsts]))
        check_size(periods, present, None)
        with task("Finding neighbors"):
            words = pd.DataFrame({"text": vocabulary, "id": np.arange(len(vocabulary)), "likely_name": False})
            layers = build_layers(periods, words, present, None, spaces, None)
        layers.save(into)
        unread = [warning for name in self.vectors for warning in held_report(folder, name).warnings()]
        warnings = [UNCORRECTED, *unread, *_left_out(sets), *health.collapsed_vectors(periods, layers)]
        save_json(warnings, into / "warnings.json")


def build_from_vectors(folder: Folder, manifest: Manifest) -> Manifest:
    """Fill in a manifest that has its settings and sources."""
    settings = manifest.settings
    if settings.control or settings.period or settings.breaks:
        raise InputError("--control, --period and --breaks need texts. Each file of vectors is one period already.")
    name = ImportedLayersStage(tuple(source.stage for source in manifest.sources)).build(folder)
    periods, words = (pd.read_parquet(folder.stage(name) / f"{table}.parquet") for table in ("periods", "words"))
    outline = Outline(
        periods=tuple(Period(**{str(key): value for key, value in row.items()}) for row in periods.to_dict("records")),
        words=len(words),
        core_words=int(words["core"].sum()),
        warnings=tuple(load_json(folder.stage(name) / "warnings.json")),
    )
    return replace(manifest, outline=outline).with_stages(layers=name)
