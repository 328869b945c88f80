"""The `filter` stage: what it takes to tell a corpus's lookalike uses, those that the user excluded among them."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from driftgraph.analytics.change.filtering.use_filter import UseFilter
from driftgraph.analytics.counts.queries import find
from driftgraph.arrays import ranges
from driftgraph.errors import InputError
from driftgraph.ingest.corpus import Corpus
from driftgraph.progress import note
from driftgraph.storage.folder import Folder
from driftgraph.storage.stage import Stage
from driftgraph.storage.use_filter import save_use_filter


@dataclass(frozen=True)
class FilterStage(Stage):
    KIND: ClassVar = "filter"
    VERSION: ClassVar = 2

    corpus: str
    excluded: tuple[str, ...]  # queries

    def make(self, folder: Folder, into: Path) -> None:
        corpus = Corpus(folder.stage(self.corpus))
        matches = {}
        for query in self.excluded:
            with suppress(InputError):  # text that looks like another tool's syntax is refused once the texts lack it
                matches[query] = find(corpus, query)
        if unmatched := [query for query in self.excluded if not matches.get(query)]:
            note(f"Excluded phrases that the texts lack, kept for later: {', '.join(unmatched)}.")
        places = (ranges(found.places, found.lengths.astype(np.int64)) for found in matches.values())
        save_use_filter(UseFilter(corpus, np.unique(np.concatenate([np.empty(0, np.int64), *places]))), into)
