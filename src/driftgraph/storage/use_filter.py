"""A study's use filter as files: the places that the user excluded, and how the corpus uses capitals."""

from pathlib import Path

import numpy as np

from driftgraph.analytics.change.filtering.names import CasingProfile
from driftgraph.analytics.change.filtering.use_filter import UseFilter
from driftgraph.ingest.corpus import Corpus
from driftgraph.storage.records import load_record, save_record


def save_use_filter(use_filter: UseFilter, into: Path) -> None:
    np.save(into / "excluded.npy", use_filter.excluded)
    save_record(use_filter.capitals.casing, into / "casing.npz")


def load_use_filter(stage: Path, corpus: Corpus) -> UseFilter:
    return UseFilter(corpus, np.load(stage / "excluded.npy"), load_record(CasingProfile, stage / "casing.npz"))
