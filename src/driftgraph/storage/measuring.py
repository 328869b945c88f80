"""What a study keeps in order to measure more: its partition, its words' estimates, and their baseline."""

from functools import cached_property
from pathlib import Path

import numpy as np

from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.estimates import ContextModel, Estimates, PreparedPartition
from driftgraph.analytics.change.estimation.function_words import lexical_weights
from driftgraph.analytics.change.kinds.baseline import CorpusBaseline
from driftgraph.analytics.change.measure import Measurer
from driftgraph.ingest.corpus import Corpus
from driftgraph.parallel import single_threaded_blas
from driftgraph.storage.records import load_record, save_record
from driftgraph.storage.snapshot import Snapshot


def save_estimates(prepared: PreparedPartition, estimates: Estimates, lexical: np.ndarray, into: Path) -> None:
    save_record(prepared, into / "prepared.npz", without=("tokens",))
    save_record(estimates, into / "estimates.npz")
    np.save(into / "lexical.npy", lexical)


def load_partition(stage: Path, corpus: Corpus) -> PreparedPartition:
    return load_record(PreparedPartition, stage / "prepared.npz", tokens=corpus.tokens)


def load_estimates(stage: Path) -> Estimates:
    """With a row for each studied word, as `load_lexical` has."""
    return load_record(Estimates, stage / "estimates.npz")


def load_lexical(stage: Path) -> np.ndarray:
    return np.load(stage / "lexical.npy")


def save_baseline(baseline: CorpusBaseline, into: Path) -> None:
    save_record(baseline, into / "baseline.npz")


class StudyMeasurer(Measurer):
    """That of a finished study, with its own partition and baseline. A study of one period has neither."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, corpus = snapshot, snapshot.corpus
        if len(snapshot.periods) > 1:
            contexts: ContextModel = self.partition
            lexical = load_lexical(snapshot.stage("estimates"))
        else:
            with single_threaded_blas():
                space = ContextSpace.from_pooled(snapshot.pooled, len(corpus.words))
                contexts = ContextModel(tokens=corpus.tokens, space=space)
                lexical = lexical_weights(snapshot.pooled, snapshot.words)
        super().__init__(contexts, snapshot.use_filter, snapshot.words, lexical, snapshot.manifest.corrections.kinds)

    @cached_property
    def partition(self) -> PreparedPartition:
        return load_partition(self._snapshot.stage("estimates"), self._snapshot.corpus)

    @cached_property
    def baseline(self) -> CorpusBaseline:
        return load_record(CorpusBaseline, self._snapshot.stage("baseline") / "baseline.npz")
