"""The `usage` stage: every word's change, trajectory and corrected links, and what it takes to measure more."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.constants import LEAST_USES
from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.estimates import Estimates, PreparedPartition, prepare
from driftgraph.analytics.change.estimation.function_words import lexical_weights
from driftgraph.analytics.change.estimation.survey import Survey, survey
from driftgraph.analytics.change.estimation.verdict import Reference
from driftgraph.analytics.change.respelling import Respelling, find_respellings, merge_contexts, unreadable_places
from driftgraph.analytics.change.turnover import turnover
from driftgraph.analytics.design.calendar import Calendar
from driftgraph.analytics.design.units import Units
from driftgraph.analytics.graphs.decay import decay
from driftgraph.arrays import release
from driftgraph.embeddings.space import Sentences, Space
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.periods import Period
from driftgraph.jsontext import save_json
from driftgraph.parallel import Spread
from driftgraph.pipeline.stages import health
from driftgraph.pipeline.stages.design import Design
from driftgraph.pipeline.stages.evidence import documents_of
from driftgraph.progress import task
from driftgraph.storage.chosen import Chosen
from driftgraph.storage.folder import Folder
from driftgraph.storage.records import load_record, save_record
from driftgraph.storage.spaces import load_space
from driftgraph.storage.stage import Stage


@dataclass
class Ready:
    """A corpus made ready for measuring, and what was found on the way. `counts` is [word id, period]."""

    prepared: PreparedPartition
    counts: np.ndarray
    respellings: list[Respelling]


def uses_of(corpus: Corpus, ids: Sequence[int] | pd.Series) -> list[np.ndarray]:
    """Each word's places, as views that are read only when used."""
    return [corpus.uses[corpus.use_bounds[word] : corpus.use_bounds[word + 1]] for word in ids]


def make_ready(corpus: Corpus, pooled: Space, periods: Sequence[Period], units: Units, seed: int) -> Ready:
    def counts_in(period: Period) -> np.ndarray:
        inside = units.period_of_segment == period.ordinal
        return Sentences(corpus.tokens, units.firsts[inside], units.sizes[inside], len(corpus.words)).counts

    def period_at(places: np.ndarray) -> np.ndarray:
        return units.period_of_segment[units.segment_at(places)]

    counts = np.column_stack([counts_in(period) for period in periods])
    rules = find_respellings(counts, corpus.words["key"].tolist())
    space = merge_contexts(ContextSpace.from_pooled(pooled, len(corpus.words)), rules, counts.sum(axis=1))
    dates = documents_of(corpus, period_at(corpus.document_firsts)).dates[corpus.document_at(units.firsts)]
    starts, steps = np.array([period.start for period in periods]), np.array([period.step for period in periods])
    prepared = prepare(corpus.tokens, space, units, Calendar.of_dates(units, dates, starts, steps), seed)
    prepared.unreadable = unreadable_places(corpus.tokens, space, rules, counts, corpus.places_of, period_at)
    return Ready(prepared, counts, rules)


def load_prepared(usage: Path, evidence: Path, corpus: Corpus) -> PreparedPartition:
    return load_record(
        PreparedPartition, usage / "prepared.npz", tokens=corpus.tokens, units=Chosen.load(evidence).units
    )


def load_estimates(usage: Path) -> Estimates:
    """With a row for each word of the design, as `load_lexical` has."""
    return load_record(Estimates, usage / "estimates.npz")


def load_lexical(usage: Path) -> np.ndarray:
    return np.load(usage / "lexical.npy")


def load_reference(usage: Path) -> Reference:
    return load_record(Reference, usage / "reference.npz")


def _turnover_table(ready: Ready, design: Design, uses: list[np.ndarray]) -> pd.DataFrame:
    """A spelling that came or went with a rule is no new or vanished word."""
    ids, counts = design.words["id"].to_numpy(), ready.counts[design.words["id"]]
    found = turnover(uses, counts, ready.prepared.units)
    respelled = [word for rule in ready.respellings for group in rule.groups for word in group]
    found = found[~np.isin(ids[found.row], respelled)]
    columns = {
        "word": design.words["text"].iloc[found.row].array,
        "kind": np.where(found.new, "new", "vanished"),
        "period": np.array([period.name for period in design.timeline.periods])[found.period],
    }
    return pd.DataFrame(columns, dtype="str").assign(count=counts.sum(axis=1)[found.row], q=found.q)


def _warnings(ready: Ready, found: Survey, periods: list[Period], corpus: Corpus) -> list[str]:
    texts, style = corpus.words["text"].tolist(), ready.prepared.styles.of_periods
    style_steps = (np.diff(style, axis=0) ** 2).sum(axis=1) / (2 * max(float(np.median(found.estimates.length)), 0.05))
    of_words = health.respellings(periods, ready.respellings, texts) or health.replaced_words(
        periods, ready.counts, texts
    )
    return [*of_words, *health.corpus_breaks(periods, found.links, style_steps)]


def _save_measured(prepared: PreparedPartition, found: Survey, lexical: np.ndarray, into: Path) -> None:
    estimates = found.estimates
    save_record(prepared, into / "prepared.npz", without=("tokens", "units"))
    save_record(estimates, into / "estimates.npz")
    save_record(Reference.of(estimates, lexical), into / "reference.npz")
    found.links.to_parquet(into / "links.parquet", index=False)
    np.save(into / "lexical.npy", lexical)
    np.save(into / "counts.npy", estimates.counts)
    np.save(into / "position.npy", estimates.trajectory.position)
    np.save(into / "position_error.npy", estimates.trajectory.error)


@dataclass(frozen=True)
class UsageStage(Stage):
    KIND: ClassVar = "usage"
    VERSION: ClassVar = 7

    corpus: str
    design: str
    evidence: str
    pooled: str
    seed: int
    spread: Spread = field(compare=False)

    def make(self, folder: Folder, into: Path) -> None:
        corpus, design = Corpus(folder.stage(self.corpus)), Design.load(folder.stage(self.design))
        units, words, periods = Chosen.load(folder.stage(self.evidence)).units, design.words, design.timeline.periods
        with task("Measuring change", len(words)) as advance:

            def done(count: float) -> None:
                release(corpus.uses)  # each word's are read once
                advance(count)

            pooled, uses = load_space(folder.stage(self.pooled), corpus), uses_of(corpus, words["id"])
            ready, lexical = make_ready(corpus, pooled, periods, units, self.seed), lexical_weights(pooled, words)
            # Whoever lowers --min-count wants rarer words tested too.
            least_uses = min(LEAST_USES, int(ready.counts[words["id"]][design.present].min()))
            prepared = replace(ready.prepared, least_uses=least_uses)
            found = survey(prepared, uses, design.present, done, self.spread)

            _turnover_table(ready, design, uses).to_parquet(into / "turnover.parquet", index=False)
            _save_measured(prepared, found, lexical, into)
            warnings = _warnings(ready, found, periods, corpus)
            save_json({"control": decay(found.control, "corrected"), "warnings": warnings}, into / "usage.json")
            release(corpus.tokens)
