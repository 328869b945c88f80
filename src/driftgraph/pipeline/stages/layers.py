"""The `layers` stage: vectors and corrected links -> the tables of the graph."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from driftgraph.analytics.change.filtering.census import census
from driftgraph.analytics.change.filtering.use_filter import UseFilter
from driftgraph.analytics.graphs.neighbors import nearest
from driftgraph.analytics.graphs.tiss import raw_links
from driftgraph.embeddings.space import Space
from driftgraph.graphmodel.schema import IS_OCR_NOISE, Layers
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.periods import Period
from driftgraph.jsontext import save_json
from driftgraph.pipeline.stages import health
from driftgraph.pipeline.stages.design import Design
from driftgraph.pipeline.stages.limits import NEIGHBORS
from driftgraph.progress import task
from driftgraph.storage.folder import Folder
from driftgraph.storage.spaces import load_space, vectors_of
from driftgraph.storage.stage import Stage


def studied_words(corpus: Corpus, design: Design) -> pd.DataFrame:
    found = census(UseFilter(corpus), design.words["id"].to_numpy())
    classes = design.words["word_class"].replace("", None)
    return design.words.assign(likely_name=found.is_name, word_class=classes, **{IS_OCR_NOISE: found.is_ocr_noise})


def build_layers(
    periods: list[Period],
    words: pd.DataFrame,
    present: np.ndarray,
    counts: np.ndarray | None,
    spaces: Iterable[Space],
    corrected: pd.DataFrame | None,
) -> Layers:
    """`words` has each word's `id` in the spaces; `present` and `counts` are [word, period]."""
    ids, texts = words["id"].to_numpy(), words["text"]
    rows = [np.flatnonzero(column).astype(np.int32) for column in present.T]
    directions = [vectors_of(space, ids[chosen]) for space, chosen in zip(spaces, rows, strict=True)]
    period, word = np.nonzero(present.T)
    states = pd.DataFrame({"id": np.arange(len(word)), "word": texts.iloc[word].array, "row": word, "period": period})
    if counts is not None:
        states["count"] = counts[word, period]
    state_of = np.zeros(present.shape, np.int32)
    state_of[word, period] = states["id"]

    links = raw_links(rows, directions, np.flatnonzero(present.all(axis=1)))
    links = links.iloc[np.lexsort([links[name] for name in ("later", "earlier", "word")])]
    steps = np.array([each.step for each in periods], np.int32)
    self_similar = pd.DataFrame(
        {
            "source": state_of[links["word"], links["earlier"]],
            "target": state_of[links["word"], links["later"]],
            "lag": steps[links["later"]] - steps[links["earlier"]],
            "raw": links["raw"].to_numpy(),
        }
    )
    if corrected is not None:  # in the same order: by word, then periods
        self_similar = self_similar.join(corrected[["corrected", "corrected_high"]])

    # Stray letters and the words of letterheads are nobody's neighbors.
    neighbors, is_noise = [], np.asarray(words.get(IS_OCR_NOISE, np.zeros(len(words), bool)))
    for ordinal, chosen in enumerate(rows):
        found, cosines = nearest(directions[ordinal], NEIGHBORS, is_noise[chosen])
        own = state_of[chosen, ordinal]
        ranks = np.tile(np.arange(1, found.shape[1] + 1, dtype=np.int8), len(own))
        edges = {"source": own.repeat(found.shape[1]), "target": own[found].ravel(), "rank": ranks}
        neighbors.append(pd.DataFrame({**edges, "similarity": cosines.ravel().clip(-1, 1)}))
    return Layers(
        periods=pd.DataFrame(map(asdict, periods)),
        words=words.assign(core=present.all(axis=1)),
        states=states,
        vectors=np.concatenate(directions),
        self_similar=self_similar,
        neighbors=pd.concat(neighbors, ignore_index=True),
    )


@dataclass(frozen=True)
class LayersStage(Stage):
    KIND: ClassVar = "layers"
    VERSION: ClassVar = 3

    corpus: str
    design: str
    usage: str | None  # a study of one period has none
    spaces: tuple[str, ...]

    def make(self, folder: Folder, into: Path) -> None:
        corpus, design = Corpus(folder.stage(self.corpus)), Design.load(folder.stage(self.design))
        periods, counts, links = design.timeline.periods, design.words[["count"]].to_numpy(), None
        if usage := self.usage and folder.stage(self.usage):
            counts, links = np.load(usage / "counts.npy"), pd.read_parquet(usage / "links.parquet")
        with task("Finding neighbors"):
            # One at a time, since each holds files open and macOS allows only 256.
            spaces = (load_space(folder.stage(name), corpus) for name in self.spaces)
            layers = build_layers(periods, studied_words(corpus, design), design.present, counts, spaces, links)
            layers.save(into)
            save_json(health.collapsed_vectors(periods, layers), into / "warnings.json")
