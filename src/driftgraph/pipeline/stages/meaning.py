"""The `meaning` stage: the final table of changes, in which lookalikes are set aside and named."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from driftgraph.analytics.change.change_table import change_table
from driftgraph.analytics.change.context_summary import context_summaries
from driftgraph.analytics.change.filtering.census import census, written_apart
from driftgraph.analytics.change.filtering.condition import condition
from driftgraph.analytics.change.filtering.use_filter import UseFilter
from driftgraph.analytics.change.kinds.constants import DESCRIBED, LOOKALIKES
from driftgraph.analytics.change.kinds.inspection import Inspector
from driftgraph.analytics.change.kinds.review import CorpusBaseline, Review, review
from driftgraph.analytics.change.kinds.scoring import Scale
from driftgraph.analytics.counts.queries import find
from driftgraph.arrays import ranges
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.periods import Period
from driftgraph.jsontext import load_json, save_json
from driftgraph.pipeline.stages import usage
from driftgraph.pipeline.stages.design import Design
from driftgraph.progress import note, task
from driftgraph.storage.contrast import EXCLUDED, HABITS
from driftgraph.storage.corrections import Corrections
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.records import save_record
from driftgraph.storage.stage import Stage

_WRITTEN_APART = 0.2  # of a compound's rate, where it seems to be missing


def meaning_table(meanings: Review, texts: Sequence[str] | pd.Series, periods: Sequence[Period]) -> pd.DataFrame:
    """The columns of the ranking, but for those of `with_context_summaries`.

    A word that is stable without its lookalikes has no date of change. `moved_at` dates the lookalike.
    """
    judgement, starts = meanings.judgement, np.array([period.start for period in periods], float)
    judgement = replace(judgement, dated=judgement.dated & (judgement.verdict != "stable"))
    return change_table(meanings.estimates, judgement, texts, periods).assign(
        moved_at=np.where(np.isin(meanings.kind, LOOKALIKES), starts[meanings.estimates.change.split], np.nan),
        kind=pd.array(meanings.kind, "str"),
        because=pd.array(meanings.because, "str"),
        degree=meanings.degree.value,
        degree_low=meanings.degree.low,
        degree_high=meanings.degree.high,
        shift=meanings.shift,
    )


def with_context_summaries(
    table: pd.DataFrame, inspector: Inspector, uses: Sequence[np.ndarray], meanings: Review
) -> pd.DataFrame:
    """Add `old_use`, `new_use` and `first_use` for the top words, and for all that are called changed."""
    told = table[table["changed_at"].notna() & ~table["kind"].isin(LOOKALIKES)]
    rows = np.union1d(told["score"].nlargest(DESCRIBED).index, told.index[told["verdict"] == "changed"]).astype(int)
    found = context_summaries(
        inspector.use_filter, inspector.prepared, [uses[row] for row in rows], meanings.estimates[rows]
    )
    columns = {"old_use": "str", "new_use": "str", "first_use": "Int64"}
    return table.join(pd.DataFrame(map(vars, found), rows, list(columns), dtype=object).astype(columns))


def load_scale(meaning: Path) -> Scale:
    return Scale(**load_json(meaning / "scale.json"))


def _excluded_places(corpus: Corpus, queries: Sequence[str]) -> np.ndarray:
    matches = [find(corpus, query) for query in queries]
    if unmatched := [query for query, found in zip(queries, matches, strict=True) if not len(found)]:
        note(f"Excluded phrases that the texts lack, kept for later: {', '.join(unmatched)}.")
    return np.unique(
        np.concatenate(
            [np.empty(0, np.int64), *(ranges(each.places, each.lengths.astype(np.int64)) for each in matches)]
        )
    )


def imposed_kinds(corpus: Corpus, ids: pd.Series, kinds: dict[str, str]) -> np.ndarray:
    """For each word id, the kind that the user gave it, or an empty text."""
    by_id = {corpus.word_id(word): kind for word, kind in kinds.items()}
    return np.array([by_id.get(word, "") for word in ids.tolist()], object)


def _real_turnover(table: pd.DataFrame, inspector: Inspector, design: Design, changes: pd.DataFrame) -> pd.DataFrame:
    """Without debris, misspellings, and compounds that were only written another way."""
    corpus, periods = inspector.use_filter.corpus, design.timeline.periods
    rows = pd.Index(design.words["text"]).get_indexer(table["word"])
    ids, tokens = design.words["id"].to_numpy()[rows], np.array([period.tokens for period in periods])
    splits = pd.Index([period.name for period in periods]).get_indexer(table["period"])

    def is_respelled(places: np.ndarray, split: int, new: bool, count: int) -> bool:
        lacks = (np.arange(len(periods)) < split) == new
        period = design.timeline.of_document[corpus.document_at(places)]
        return bool(lacks[period].sum() / tokens[lacks].sum() >= _WRITTEN_APART * count / tokens[~lacks].sum())

    found = census(inspector.use_filter, ids)
    apart = written_apart(corpus, ids)
    respelled = np.fromiter(map(is_respelled, apart, splits, table["kind"] == "new", table["count"]), bool)
    plain = np.flatnonzero(~(found.is_name | found.is_debris))
    respelled[plain] |= inspector.passages.is_among_letters(ids[plain], inspector.use_filter.ocr_noise.is_letter)
    respelled[plain] |= np.fromiter(map(inspector.confusions.is_variant, ids[plain].tolist()), bool)
    misread = changes["kind"].iloc[rows].isin(("formula", "misreading")).to_numpy()
    return table.assign(likely_name=found.is_name)[~(found.is_debris | respelled | misread)]


@dataclass(frozen=True)
class MeaningStage(Stage):
    KIND: ClassVar = "meaning"
    VERSION: ClassVar = 10

    corpus: str
    design: str
    evidence: str
    usage: str
    corrections: Corrections

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        corpus, design, evidence, measured = (
            manifest.stages[role] for role in ("corpus", "design", "evidence", "usage")
        )
        return cls(corpus, design, evidence, measured, manifest.corrections)

    def _imposed(self, corpus: Corpus, ids: pd.Series) -> np.ndarray:
        if lacking := [word for word in self.corrections.kinds if corpus.word_id(word) not in ids.array]:
            note(f"Overruled words that the study lacks, kept for later: {', '.join(lacking)}.")
        return imposed_kinds(corpus, ids, self.corrections.kinds)

    def make(self, folder: Folder, into: Path) -> None:
        corpus, design = Corpus(folder.stage(self.corpus)), Design.load(folder.stage(self.design))
        measured, words, timeline = folder.stage(self.usage), design.words, design.timeline
        with task("Telling meaning from lookalikes", len(words)) as advance:
            use_filter = UseFilter(corpus, _excluded_places(corpus, self.corrections.excluded))
            inspector = Inspector(use_filter, usage.load_prepared(measured, folder.stage(self.evidence), corpus))
            uses, imposed = usage.uses_of(corpus, words["id"]), self._imposed(corpus, words["id"])
            estimates, lexical = usage.load_estimates(measured), usage.load_lexical(measured)
            baseline = CorpusBaseline.of(estimates, usage.load_reference(measured))
            meanings = review(inspector, uses, estimates, lexical, baseline, imposed=imposed, advance=advance)
            table = with_context_summaries(
                meaning_table(meanings, words["text"], timeline.periods), inspector, uses, meanings
            )
            turnover = _real_turnover(pd.read_parquet(measured / "turnover.parquet"), inspector, design, table)
            save_json(condition(use_filter, timeline.of_document), into / "condition.json")
        table.to_parquet(into / "changes.parquet", index=False)
        turnover.to_parquet(into / "turnover.parquet", index=False)
        np.save(into / "position.npy", meanings.estimates.trajectory.position)
        np.save(into / "position_error.npy", meanings.estimates.trajectory.error)
        np.save(into / EXCLUDED, use_filter.excluded)
        save_record(use_filter.capitals.casing, into / HABITS)
        save_json(baseline.scale, into / "scale.json")


def with_meaning(folder: Folder, manifest: Manifest) -> Manifest:
    name = folder.build(MeaningStage.of(manifest))
    return manifest.with_stages(meaning=name, changes=name)
