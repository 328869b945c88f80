"""The `design` stage: the periods, and the words that are studied in each."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from driftgraph.embeddings.space import Sentences
from driftgraph.errors import InputError
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.dates import NO_DATE
from driftgraph.ingest.periods import Period, Timeline, choose_period, divide, is_under_a_year
from driftgraph.ingest.records import Report
from driftgraph.jsontext import load_json, save_json
from driftgraph.pipeline.stages.limits import MAX_PERIODS, check_size
from driftgraph.pipeline.stages.undated import ONE_PERIOD, has_groups, one_period
from driftgraph.settings import Dating, Selection
from driftgraph.storage.folder import Folder
from driftgraph.storage.stage import Stage

_PAPER_CLASSES = ("noun", "verb", "adjective", "name")


@dataclass(frozen=True)
class Design:
    """`words` has each studied word's `text`, `count`, `word_class` and `id`. `present` is [word, period]."""

    timeline: Timeline
    reason: str | None
    words: pd.DataFrame
    present: np.ndarray

    def save(self, into: Path) -> None:
        timeline = self.timeline
        about = {"periods": timeline.periods, "warnings": timeline.warnings, "length": timeline.length}
        save_json(about | {"reason": self.reason}, into / "design.json")
        np.save(into / "document_periods.npy", timeline.of_document)
        np.save(into / "present.npy", self.present)
        self.words.to_parquet(into / "words.parquet", index=False)

    @classmethod
    def load(cls, stage: Path) -> Self:
        about = load_json(stage / "design.json")
        periods = [Period(**period) for period in about["periods"]]
        timeline = Timeline(periods, np.load(stage / "document_periods.npy"), about["warnings"], about["length"])
        return cls(timeline, about["reason"], pd.read_parquet(stage / "words.parquet"), np.load(stage / "present.npy"))


def timeline_of(documents: pd.DataFrame, report: Report, dating: Dating) -> tuple[Timeline, str | None]:
    """The periods, and the reason for their length if the user chose none."""
    starts, ends, tokens = (documents[name].to_numpy() for name in ("start", "end", "tokens"))
    period, reason = dating.period, None
    undated = documents["date"] == NO_DATE.label
    if undated.any() and not undated.all() and period != ONE_PERIOD:
        raise InputError("Some texts have dates and some have none. Date them all, or give --period none.")
    if period == ONE_PERIOD or undated.all():
        return one_period(documents), None
    if not period and not dating.breaks:
        if documents["date"].nunique() == 1 and has_groups(documents):
            return one_period(documents), "All texts have one date, so groups can be compared and periods cannot."
        period, why = choose_period(starts, ends, tokens, monthly=not report.unsettled_order)
        reason = f"Chose --period {period}: {why}."
    timeline = divide(starts, ends, tokens, period, dating.breaks)
    if report.unsettled_order and (is_under_a_year(period) or any(each.start % 1 for each in timeline.periods)):
        raise InputError(
            f"{report.unsettled_order} can be read day first or month first, and no other date settles it. "
            "Give --date-order dmy or --date-order mdy."
        )
    if len(timeline.periods) > MAX_PERIODS:
        raise InputError(f"{len(timeline.periods)} periods are over the limit of {MAX_PERIODS}. Use a longer --period.")
    return timeline, reason


def counts_by_period(corpus: Corpus, timeline: Timeline) -> np.ndarray:
    """[word id, period]"""
    firsts, sizes = corpus.document_firsts, corpus.documents["size"].to_numpy()
    inside = (timeline.of_document == period.ordinal for period in timeline.periods)
    texts = (Sentences(corpus.tokens, firsts[own], sizes[own], len(corpus.words)) for own in inside)
    return np.column_stack([each.counts for each in texts])


def _of_wanted_class(corpus: Corpus, selection: Selection) -> np.ndarray:
    tagged = (corpus.words["word_class"] != "").any()
    if selection.classes and not tagged:
        raise InputError("--classes needs word classes, and the texts have no tags. Add --pos and --language.")
    classes = selection.classes or (_PAPER_CLASSES if selection.paper and tagged else ())
    return corpus.words["word_class"].isin(classes).to_numpy() | (not classes)


@dataclass(frozen=True)
class DesignStage(Stage):
    KIND: ClassVar = "design"
    VERSION: ClassVar = 1

    corpus: str
    dating: Dating
    selection: Selection

    def make(self, folder: Folder, into: Path) -> None:
        corpus, selection = Corpus(folder.stage(self.corpus)), self.selection
        timeline, reason = timeline_of(corpus.documents, corpus.report, self.dating)
        present = counts_by_period(corpus, timeline) >= selection.min_count
        wanted = (present.all(axis=1) if selection.paper else present.any(axis=1)) & _of_wanted_class(corpus, selection)
        check_size(timeline.periods, present[wanted] if wanted.any() else present & False, selection.min_count)
        ids = np.flatnonzero(wanted)
        words = corpus.words.iloc[ids][["text", "count", "word_class"]].assign(id=ids).reset_index(drop=True)
        Design(timeline, reason, words, present[wanted]).save(into)
