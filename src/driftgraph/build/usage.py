"""The `usage` stage: every word's change, trajectory and corrected links."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from driftgraph.analytics.decay import decay
from driftgraph.analytics.turnover import turnover
from driftgraph.analytics.usage.contexts import ContextSpace
from driftgraph.analytics.usage.grammar import lexical_weights
from driftgraph.analytics.usage.survey import Survey, survey
from driftgraph.arrays import release
from driftgraph.build import health
from driftgraph.build.design import Design
from driftgraph.build.evidence import Chosen
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.periods import Period
from driftgraph.jsontext import save_json
from driftgraph.parallel import Spread
from driftgraph.progress import task
from driftgraph.storage.folder import Folder
from driftgraph.storage.spaces import load_space
from driftgraph.storage.stage import Stage


def change_table(found: Survey, texts: pd.Series, periods: list[Period]) -> pd.DataFrame:
    """The survey in the terms that a user reads: years for ordinals, and nothing where there was no test."""
    words, starts = found.words, np.array([period.start for period in periods], float)
    before = found.counts.cumsum(axis=1)[np.arange(len(words)), words["split"] - 1]
    table = pd.DataFrame({"text": texts.array}).join(words[["score", "effect", "p", "q", "verdict"]])
    dating = {
        "changed_at": starts[words["split"]],
        "earliest": starts[words["earliest"]],
        "latest": starts[words["latest"]],
    }
    dating |= {"shape": words["shape"].replace("", None), "count_before": before}
    dating |= {"count_after": found.counts.sum(axis=1) - before}
    table = table.join(pd.DataFrame(dating)[words["testable"]])
    return table.astype({"count_before": "Int64", "count_after": "Int64"})


def _save_usage(found: Survey, texts: pd.Series, periods: list[Period], into: Path) -> None:
    change_table(found, texts, periods).to_parquet(into / "changes.parquet", index=False)
    found.links.to_parquet(into / "links.parquet", index=False)
    for name in ("counts", "position", "position_error"):
        np.save(into / f"{name}.npy", getattr(found, name))
    moved = turnover(found.counts, found.clusters, np.array([period.tokens for period in periods]))
    moved.insert(0, "word", texts.iloc[moved.pop("row")].array)
    moved["period"] = [periods[ordinal].name for ordinal in moved["period"]]
    moved.to_parquet(into / "turnover.parquet", index=False)
    style_steps = (np.diff(found.style, axis=0) ** 2).sum(axis=1) / (2 * max(found.words["length"].median(), 0.05))
    about = {
        "control": decay(found.control, "corrected"),
        "warnings": health.corpus_breaks(periods, found.links, style_steps),
    }
    save_json(about, into / "usage.json")


@dataclass(frozen=True)
class UsageStage(Stage):
    KIND: ClassVar = "usage"
    VERSION: ClassVar = 2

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
            pooled = load_space(folder.stage(self.pooled), corpus)
            space, lexical = ContextSpace.from_pooled(pooled, len(corpus.words)), lexical_weights(pooled, words)
            uses = [corpus.uses[corpus.use_bounds[word] : corpus.use_bounds[word + 1]] for word in words["id"]]
            steps = np.array([period.step for period in periods])

            def done(count: float) -> None:
                release(corpus.uses)  # each word's are read once
                advance(count)

            found = survey(
                corpus.tokens, uses, design.present, lexical, space, units, steps, self.seed, done, self.spread
            )
            release(corpus.tokens)
            _save_usage(found, words["text"], periods, into)
