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
from driftgraph.analytics.design.time_scale import TimeScale
from driftgraph.analytics.graphs.decay import decay
from driftgraph.arrays import release
from driftgraph.embeddings.space import Space
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.periods import Period
from driftgraph.jsontext import save_json
from driftgraph.parallel import Spread
from driftgraph.pipeline.stages import corpus_breaks
from driftgraph.pipeline.stages.design import Design, counts_by_part
from driftgraph.pipeline.stages.evidence import Partitions, partitions_of
from driftgraph.progress import task
from driftgraph.storage.folder import Folder
from driftgraph.storage.measuring import save_estimates
from driftgraph.storage.spaces import load_space
from driftgraph.storage.stage import Stage


@dataclass
class _Ready:
    """A corpus made ready for measuring, and what was found on the way. `counts` is [word id, period]."""

    searched: PreparedPartition
    periods: PreparedPartition
    counts: np.ndarray
    respellings: list[Respelling]  # among the parts of `searched`


def _make_ready(corpus: Corpus, pooled: Space, design: Design, partitions: Partitions) -> _Ready:
    units, tokens = partitions.searched.units, corpus.tokens
    counts = counts_by_part(corpus, units.period_at(corpus.document_firsts))
    rules = find_respellings(counts, corpus.words["key"].tolist())
    space = merge_contexts(ContextSpace.from_pooled(pooled, len(corpus.words)), rules, counts.sum(axis=1))
    unreadable = unreadable_places(tokens, space, rules, counts, corpus.places_of, units.period_at)

    counts = counts_by_part(corpus, design.timeline.of_document)
    # Whoever lowers --min-count wants rarer words tested too.
    least_uses = min(LEAST_USES, int(counts[design.words["id"]][design.present].min()))
    contexts = ContextModel(tokens=tokens, space=space, least_uses=least_uses, unreadable=unreadable)
    return _Ready(prepare(partitions.searched, contexts), prepare(partitions.periods, contexts), counts, rules)


def _turnover_table(ready: _Ready, design: Design, uses: list[np.ndarray]) -> pd.DataFrame:
    """A spelling that came or went with a rule is no new or vanished word."""
    ids, counts = design.words["id"].to_numpy(), ready.counts[design.words["id"]]
    found = turnover(uses, counts, ready.periods.units)
    respelled = [word for rule in ready.respellings for group in rule.groups for word in group]
    found = found[~np.isin(ids[found.row], respelled)]
    columns = {
        "word": design.words["text"].iloc[found.row].array,
        "kind": np.where(found.new, "new", "vanished"),
        "period": np.array([period.name for period in design.timeline.periods])[found.period],
    }
    return pd.DataFrame(columns, dtype="str").assign(count=counts.sum(axis=1)[found.row], q=found.q)


def _warnings(ready: _Ready, found: Survey, links: pd.DataFrame, periods: list[Period], corpus: Corpus) -> list[str]:
    style = ready.periods.styles.of_periods
    style_steps = (np.diff(style, axis=0) ** 2).sum(axis=1) / (2 * max(float(np.median(found.estimates.length)), 0.05))
    of_words = corpus_breaks.respellings(ready.searched.calendar, ready.respellings, corpus)
    of_words = of_words or corpus_breaks.replaced_words(periods, ready.counts, corpus, ready.periods.units)
    return [*of_words, *corpus_breaks.shifts_of_all_words(periods, links, style_steps)]


@dataclass(frozen=True)
class UsageStage(Stage):
    KIND: ClassVar = "usage"
    VERSION: ClassVar = 9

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
            partitions = partitions_of(folder.stage(self.evidence), corpus, design, self.seed)
            ready, periods = _make_ready(corpus, pooled, design, partitions), design.timeline.periods
            found, scale = (
                survey(ready.searched, ready.periods, uses, design.present, done, self.spread),
                TimeScale.of(periods),
            )
            _turnover_table(ready, design, uses).to_parquet(into / "turnover.parquet", index=False)
            save_estimates(ready.searched, found.estimates, lexical_weights(pooled, design.words), into)
            links, control = found.links.corrected(scale), decay(found.control.corrected(scale), "corrected", scale)
            links.to_parquet(into / "links.parquet", index=False)
            np.save(into / "counts.npy", ready.counts[design.words["id"]].astype(np.int64))
            warnings = _warnings(ready, found, links, periods, corpus)
            save_json({"control": control, "warnings": warnings}, into / "usage.json")
            release(corpus.tokens)
