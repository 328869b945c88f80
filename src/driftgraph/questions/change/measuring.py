"""What it takes to measure more in a finished study. One that an earlier release stored works it out again."""

from dataclasses import replace

import numpy as np

from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.estimates import PreparedPartition, estimate, prepare
from driftgraph.analytics.change.estimation.function_words import lexical_weights
from driftgraph.analytics.change.estimation.verdict import Reference
from driftgraph.analytics.design.calendar import Calendar
from driftgraph.analytics.design.grouping import Grouping
from driftgraph.analytics.design.units import Units
from driftgraph.parallel import single_threaded_blas
from driftgraph.pipeline.stages import usage
from driftgraph.pipeline.stages.evidence import choose_units, group_documents, load_grouping
from driftgraph.settings import Evidence
from driftgraph.storage.chosen import Chosen
from driftgraph.storage.snapshot import Snapshot


def _is_stored(snapshot: Snapshot) -> bool:
    return "usage" in snapshot.stages and (snapshot.stage("usage") / "prepared.npz").exists()


def grouping_of(snapshot: Snapshot) -> Grouping:
    """The study's near-copies, clusters and strata, by document."""

    def compute() -> Grouping:
        if _is_stored(snapshot):
            return load_grouping(snapshot.stage("evidence"))
        return group_documents(snapshot.corpus, np.array(snapshot.document_periods), snapshot.settings.part(Evidence))

    return snapshot.remembered("grouping", compute)


def units_for(
    snapshot: Snapshot, period: np.ndarray, stratum: np.ndarray | None = None, seed: int | None = None
) -> Chosen:
    """The study's rules, applied to other periods or to groups. Each document has a `period` from 0 on, or -1.

    `stratum` is a number for each document, and divides the study's own strata further.
    """
    grouping = grouping_of(snapshot)
    if stratum is not None:
        grouping = replace(grouping, stratum=grouping.stratum * (np.ptp(stratum) + 1) + stratum - stratum.min())
    return choose_units(snapshot.corpus, period, grouping, snapshot.settings.seed if seed is None else seed)


def prepared_of(snapshot: Snapshot) -> PreparedPartition:
    """For measuring any places over the study's own periods."""

    def compute() -> PreparedPartition:
        corpus, seed = snapshot.corpus, snapshot.settings.seed
        if _is_stored(snapshot):
            return usage.load_prepared(snapshot.stage("usage"), snapshot.stage("evidence"), corpus)
        units = units_for(snapshot, np.array(snapshot.document_periods)).units
        with single_threaded_blas():
            return usage.make_ready(corpus, snapshot.pooled, snapshot.periods, units, seed).prepared

    return snapshot.remembered("prepared", compute)


def prepared_for(snapshot: Snapshot, units: Units, ordered: bool = True, seed: int | None = None) -> PreparedPartition:
    """For measuring with other `units`, such as those of `units_for`. Groups are not `ordered`."""
    calendar = Calendar.of_periods(units, np.arange(units.periods))
    seed = snapshot.settings.seed if seed is None else seed
    if len(snapshot.periods) == 1:  # so no spelling can have changed
        with single_threaded_blas():
            space = ContextSpace.from_pooled(snapshot.pooled, len(snapshot.corpus.words))
        return replace(prepare(snapshot.corpus.tokens, space, units, calendar, seed), ordered=ordered)
    study = prepared_of(snapshot)
    fresh = prepare(study.tokens, study.space, units, calendar, seed, study.least_uses)
    return replace(fresh, ordered=ordered, unreadable=study.unreadable)


def lexical_of(snapshot: Snapshot) -> np.ndarray:
    """For each row of `snapshot.words`."""
    if _is_stored(snapshot):
        return usage.load_lexical(snapshot.stage("usage"))
    return lexical_weights(snapshot.pooled, snapshot.words)


def reference_of(snapshot: Snapshot) -> Reference:
    """For judging a few lists of places, measured with `prepared_of`, against all the study's words."""

    def compute() -> Reference:
        if _is_stored(snapshot):
            return usage.load_reference(snapshot.stage("usage"))
        with single_threaded_blas():
            estimates = estimate(prepared_of(snapshot), usage.uses_of(snapshot.corpus, snapshot.words["id"]))
        return Reference.of(estimates, lexical_of(snapshot))

    return snapshot.remembered("reference", compute)
