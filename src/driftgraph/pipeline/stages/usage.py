"""The `usage` stage: every word's change, trajectory and corrected links, and what it takes to measure more."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.constants import LEAST_USES
from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.estimates import ContextModel, PreparedPartition, prepare
from driftgraph.analytics.change.estimation.function_words import lexical_weights
from driftgraph.analytics.change.estimation.survey import Survey, survey
from driftgraph.analytics.change.respelling import Respelling, find_respellings, merge_contexts, unreadable_places
from driftgraph.analytics.change.turnover import turnover
from driftgraph.analytics.design.partition import Partition
from driftgraph.analytics.graphs.decay import decay
from driftgraph.arrays import release
from driftgraph.embeddings.space import Space
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.periods import Period
from driftgraph.jsontext import save_json
from driftgraph.parallel import Spread
from driftgraph.pipeline.stages import health
from driftgraph.pipeline.stages.design import Design, counts_by_period
from driftgraph.pipeline.stages.evidence import partition_of
from driftgraph.progress import task
from driftgraph.storage.folder import Folder
from driftgraph.storage.measuring import save_estimates
from driftgraph.storage.spaces import load_space
from driftgraph.storage.stage import Stage


@dataclass
class _Ready:
    """A corpus made ready for measuring, and what was found on the way. `counts` is [word id, period]."""

    prepared: PreparedPartition
    counts: np.ndarray
    respellings: list[Respelling]


def _make_ready(corpus: Corpus, pooled: Space, design: Design, partition: Partition) -> _Ready:
    units, tokens, counts = partition.units, corpus.tokens, counts_by_period(corpus, design.timeline)
    rules = find_respellings(counts, corpus.words["key"].tolist())
    space = merge_contexts(ContextSpace.from_pooled(pooled, len(corpus.words)), rules, counts.sum(axis=1))
    unreadable = unreadable_places(tokens, space, rules, counts, corpus.places_of, units.period_at)
    # Whoever lowers --min-count wants rarer words tested too.
    least_uses = min(LEAST_USES, int(counts[design.words["id"]][design.present].min()))
    contexts = ContextModel(tokens=tokens, space=space, least_uses=least_uses, unreadable=unreadable)
    return _Ready(prepare(partition, contexts), counts, rules)


def _turnover_table(ready: _Ready, design: Design, uses: list[np.ndarray]) -> pd.DataFrame:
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


def _warnings(ready: _Ready, found: Survey, periods: list[Period], corpus: Corpus) -> list[str]:
    texts, style = corpus.words["text"].tolist(), ready.prepared.styles.of_periods
    style_steps = (np.diff(style, axis=0) ** 2).sum(axis=1) / (2 * max(float(np.median(found.estimates.length)), 0.05))
    of_words = health.respellings(periods, ready.respellings, texts) or health.replaced_words(
        periods, ready.counts, texts
    )
    return [*of_words, *health.corpus_breaks(periods, found.links, style_steps)]


@dataclass(frozen=True)
class UsageStage(Stage):
    KIND: ClassVar = "usage"
    VERSION: ClassVar = 8

    corpus: str
    design: str
    evidence: str
    pooled: str
    seed: int
    spread: Spread = field(compare=False)

    def make(self, folder: Folder, into: Path) -> None:
        corpus, design = Corpus(folder.stage(self.corpus)), Design.load(folder.stage(self.design))
        with task("Measuring change", len(design.words)) as advance:

            def done(count: float) -> None:
                release(corpus.uses)  # each word's are read once
                advance(count)

            pooled, uses = load_space(folder.stage(self.pooled), corpus), corpus.places_of_each(design.words["id"])
            partition = partition_of(folder.stage(self.evidence), corpus, design.timeline, self.seed)
            ready = _make_ready(corpus, pooled, design, partition)
            found = survey(ready.prepared, uses, design.present, done, self.spread)
            _turnover_table(ready, design, uses).to_parquet(into / "turnover.parquet", index=False)
            save_estimates(ready.prepared, found.estimates, lexical_weights(pooled, design.words), into)
            found.links.to_parquet(into / "links.parquet", index=False)
            np.save(into / "counts.npy", found.estimates.counts)
            warnings = _warnings(ready, found, design.timeline.periods, corpus)
            save_json({"control": decay(found.control, "corrected"), "warnings": warnings}, into / "usage.json")
            release(corpus.tokens)
