"""The `design` stage: the periods, and the words that are studied in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from driftgraph.embeddings.space import Sentences
from driftgraph.errors import InputError
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.dates import NO_DATE
from driftgraph.ingest.periods import (
    DatedTexts,
    Period,
    Timeline,
    by_breaks,
    by_length,
    by_text,
    choose_length,
    is_under_a_year,
)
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
    searches_dates: bool = False  # for a change; or else it is looked for only between the periods

    def save(self, into: Path) -> None:
        timeline = self.timeline
        about = {"periods": timeline.periods, "warnings": timeline.warnings, "length": timeline.length}
        save_json(about | {"reason": self.reason, "searches_dates": self.searches_dates}, into / "design.json")
        np.save(into / "document_periods.npy", timeline.of_document)
        np.save(into / "present.npy", self.present)
        self.words.to_parquet(into / "words.parquet", index=False)

    @classmethod
    def load(cls, stage: Path) -> Self:
        about = load_json(stage / "design.json")
        periods = [Period(**period) for period in about["periods"]]
        timeline = Timeline(periods, np.load(stage / "document_periods.npy"), about["warnings"], about["length"])
        words, present = pd.read_parquet(stage / "words.parquet"), np.load(stage / "present.npy")
        return cls(timeline, about["reason"], words, present, about.get("searches_dates", False))


def _chosen(texts: DatedTexts, monthly: bool, paper: bool, kept: Sequence[float]) -> tuple[Timeline, str]:
    if paper:
        length, why = choose_length(texts, monthly)
        return by_length(texts, length, kept), f"Chose --period {length}: {why}."
    timeline = by_text(texts, monthly, kept)
    sizes = [period.tokens for period in timeline.periods]
    how = "Kept the study's breaks, in" if kept else "Chose round breaks that share out the text evenly, in"
    return timeline, (
        f"{how} {len(sizes)} periods of {min(sizes):,} to {max(sizes):,} tokens. --period or --breaks sets others."
    )


def timeline_of(
    corpus: Corpus, dating: Dating, paper: bool = False, kept: Sequence[float] = ()
) -> tuple[Timeline, str | None]:
    """The periods, and the reason for them if the user chose none. `kept` are breaks that added texts leave alone."""
    documents, report, period, reason = corpus.documents, corpus.report, dating.period, None
    texts = DatedTexts(*(documents[name].to_numpy() for name in ("start", "end", "tokens")))
    undated = documents["date"] == NO_DATE.label
    if undated.any() and not undated.all() and period != ONE_PERIOD:
        raise InputError("Some texts have dates and some have none. Date them all, or give --period none.")
    if period == ONE_PERIOD or undated.all():
        return one_period(documents), None
    if dating.breaks:
        timeline = by_breaks(texts, dating.breaks)
    elif period:
        timeline = by_length(texts, period, kept)
    elif documents["date"].nunique() == 1 and has_groups(documents):
        return one_period(documents), "All texts have one date, so groups can be compared and periods cannot."
    else:
        timeline, reason = _chosen(texts, not report.unsettled_order, paper, kept)
    if report.unsettled_order and (is_under_a_year(period) or any(each.start % 1 for each in timeline.periods)):
        raise InputError(
            f"{report.unsettled_order} can be read day first or month first, and no other date settles it. "
            "Give --date-order dmy or --date-order mdy."
        )
    if len(timeline.periods) > MAX_PERIODS:
        raise InputError(f"{len(timeline.periods)} periods are over the limit of {MAX_PERIODS}. Use a longer --period.")
    return timeline, reason


def counts_by_part(corpus: Corpus, part_of_document: np.ndarray) -> np.ndarray:
    """[word id, part]"""
    firsts, sizes = corpus.document_firsts, corpus.documents["size"].to_numpy()
    inside = (part_of_document == part for part in range(part_of_document.max() + 1))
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
    VERSION: ClassVar = 2

    corpus: str
    dating: Dating
    selection: Selection
    kept_breaks: tuple[float, ...]

    def make(self, folder: Folder, into: Path) -> None:
        corpus, selection = Corpus(folder.stage(self.corpus)), self.selection
        timeline, reason = timeline_of(corpus, self.dating, selection.paper, self.kept_breaks)
        searches_dates = len(timeline.periods) > 1 and len(self.dating.breaks) != 1  # one break asks about that date
        present = counts_by_part(corpus, timeline.of_document) >= selection.min_count
        # A word with enough uses for two sides of a date can be tested, however the periods spread them out.
        testable = (corpus.words["count"].to_numpy() >= 2 * selection.min_count) & searches_dates
        wanted = present.all(axis=1) if selection.paper else present.any(axis=1) | testable
        wanted &= _of_wanted_class(corpus, selection)
        check_size(timeline.periods, present[wanted] if wanted.any() else present & False, selection.min_count)
        ids = np.flatnonzero(wanted)
        words = corpus.words.iloc[ids][["text", "count", "word_class"]].assign(id=ids).reset_index(drop=True)
        Design(timeline, reason, words, present[wanted], searches_dates).save(into)
