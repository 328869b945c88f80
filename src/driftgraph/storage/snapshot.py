"""One version of a study, open for reading. Each part is loaded when first asked for."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TypeVar

import numpy as np
import pandas as pd

from driftgraph.analytics.change.filtering.use_filter import UseFilter
from driftgraph.analytics.counts.left_aside import left_aside_note
from driftgraph.analytics.counts.query_words import lemma_notes
from driftgraph.analytics.design.grouping import Grouping
from driftgraph.arrays import mapped
from driftgraph.declare import check_choice
from driftgraph.embeddings.space import Space
from driftgraph.errors import DatabaseError, InputError, LackingError, StudyError, UnknownWordError
from driftgraph.graphmodel.store import Graph
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.dates import Date, parse_date
from driftgraph.ingest.spelling import key_of
from driftgraph.progress import note
from driftgraph.storage import databases
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.memo import Memo
from driftgraph.storage.privacy import for_others
from driftgraph.storage.records import load_record
from driftgraph.storage.spaces import load_space
from driftgraph.storage.use_filter import load_use_filter

Result = TypeVar("Result")


@dataclass(frozen=True)
class Trajectories:
    """Each as [word, period]."""

    counts: np.ndarray
    position: np.ndarray
    position_error: np.ndarray


class Snapshot:
    def __init__(self, folder: Folder, manifest: Manifest, is_for_others: bool = False) -> None:
        """One that `is_for_others` names no folder of this computer in its answers."""
        manifest = for_others(manifest) if is_for_others else manifest
        self.folder, self.manifest, self.is_for_others = folder, manifest, is_for_others
        self.stages, self.settings, self.periods = manifest.stages, manifest.settings, manifest.outline.periods
        self.period_names = [period.name for period in self.periods]
        self.has_texts = "corpus" in self.stages
        self.is_corrected = "usage" in self.stages  # also true of a copy that was shared without its texts
        self.default_weight = "corrected" if self.is_corrected and not self.settings.paper else "raw"
        # Why the study's Neo4j cannot answer, if an embedded graph stands in for it.
        self.database_problem: str | None = None
        self._graph: Graph | None = None
        self._whole: dict[str, Path] = {}
        self._explained: set[str] = set()  # the forms whose lemma the user has been told
        self._memo, self._opening = Memo(uncounted=(Snapshot, Corpus)), Lock()

    def _lacking(self, role: str) -> StudyError:
        path, typed = self.folder.path, self.folder.quoted
        if len(self.periods) == 1 and role not in ("corpus", "pooled", "filter", "evidence"):
            return LackingError(
                f"This compares periods, and {path} has only one. Compare groups with: driftgraph groups {typed} FIELD"
            )
        if role == "findings":
            return StudyError(f"{path} is not analyzed yet. Run: driftgraph analyze {typed}")
        cause = "made from vectors alone" if self.manifest.sources else "shared without them"
        return LackingError(f"This needs the texts, and {path} was {cause}.")

    def stage(self, role: str) -> Path:
        if role not in self.stages:
            raise self._lacking(role)
        if role not in self._whole:
            self._whole[role] = self.folder.whole_stage(self.stages[role])
        return self._whole[role]

    def require_periods(self) -> None:
        if len(self.periods) == 1:
            raise self._lacking("findings")

    def require_kinds(self) -> None:
        self.stage("meaning")
        if not self.manifest.has_kinds:
            renew = f"driftgraph run {self.folder.quoted} --add"
            raise LackingError(f"{self.folder.path} was built without kinds of change. Renew it with: {renew}")

    def remembered(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """For work that takes long. A `key` that is a plain text names the one such part of this version."""
        return self._memo.get(key, compute)

    @property
    def graph(self) -> Graph:
        with self._opening:
            self._graph = self._graph or self._open_graph()
            return self._graph

    def _open_graph(self) -> Graph:
        try:
            return databases.open_graph(self.folder, self.manifest)
        except DatabaseError as error:
            if not self.manifest.database.uri:
                raise
            self.database_problem = str(error)
            note(f"Warning: {error}\nUntil then, an embedded graph made from the study's folder answers.")
            return databases.open_embedded(self.folder, self.manifest)

    def close(self) -> None:
        if self._graph:
            self._graph.close()
            self._graph = self.database_problem = None

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(self.stage("corpus"))

    @cached_property
    def pooled(self) -> Space:
        return load_space(self.stage("pooled"), self.corpus)

    @cached_property
    def document_periods(self) -> np.ndarray:
        return mapped(self.stage("design") / "document_periods.npy")

    @cached_property
    def trajectories(self) -> Trajectories:
        placed = self.stage("meaning")
        files = self.stage("usage") / "counts.npy", placed / "position.npy", placed / "position_error.npy"
        return Trajectories(*map(mapped, files))

    @cached_property
    def grouping(self) -> Grouping:
        return load_record(Grouping, self.stage("evidence") / "grouping.npz")

    @cached_property
    def use_filter(self) -> UseFilter:
        return load_use_filter(self.stage("filter"), self.corpus)

    @cached_property
    def words(self) -> pd.DataFrame:
        return pd.read_parquet(self.stage("layers") / "words.parquet")

    @cached_property
    def _texts(self) -> list[str]:
        return self.words["text"].tolist()

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {text: row for row, text in enumerate(self._texts)}

    @cached_property
    def vectors(self) -> np.ndarray:
        return mapped(self.stage("layers") / "vectors.npy")

    @cached_property
    def state_of(self) -> np.ndarray:
        """[word, period]: the row in `vectors`, or -1."""
        states = pd.read_parquet(self.stage("layers") / "states.parquet", columns=["row", "period"])
        state_of = np.full((len(self.words), len(self.periods)), -1)
        state_of[states["row"], states["period"]] = states.index
        return state_of

    def weight(self, given: str | None) -> str:
        check_choice("weight", given, ("raw", "corrected"))
        if given == "corrected" and not self.is_corrected:
            raise InputError("Corrected weights need the texts, and this study has only vectors. Use --weight raw.")
        return given or self.default_weight

    def _span(self, given: str | float) -> tuple[Date, list[int]]:
        """The time that a period's name or a date stands for, and the periods that it overlaps."""
        if given in self.period_names:
            period = self.periods[self.period_names.index(str(given))]
            return Date(period.start, period.end, period.name), [period.ordinal]
        if (parsed := parse_date(given)) and (date := parsed.day_first):
            overlapped = [each.ordinal for each in self.periods if each.start < date.end and date.start < each.end]
            if overlapped:
                return date, overlapped
        raise InputError(f"No period is or holds {given!r}. The periods are: {', '.join(self.period_names)}.")

    def period(self, given: str | float) -> int:
        """The ordinal of the period with this name, or of the one that holds this date."""
        _, overlapped = self._span(given)
        if len(overlapped) > 1:
            names = ", ".join(self.period_names[ordinal] for ordinal in overlapped)
            raise InputError(f"{given} spans {len(overlapped)} periods, and this needs one. Choose from: {names}.")
        return overlapped[0]

    def documents_in(self, given: str | float) -> np.ndarray:
        """Whether each document lies in the period that is named or, if several are spanned, in that span of time."""
        date, overlapped = self._span(given)
        if len(overlapped) == 1:
            return self.document_periods == overlapped[0]
        return (date.start <= self.corpus.dates) & (self.corpus.dates < date.end)

    def find(self, spelling: str) -> int | None:
        """The word's row in `words`."""
        if spelling not in self._rows:
            word = self.corpus.word_id(spelling) if self.has_texts else None
            spelling = spelling.lower() if word is None else self.corpus.words["text"].iloc[word]
        return self._rows.get(spelling)

    def unknown(self, spelling: str) -> UnknownWordError:
        near = get_close_matches(key_of(spelling[:100]), self._texts, 5, 0.7)
        hint = f" Did you mean: {', '.join(near)}?" if near else " Check its spelling."
        if self.has_texts and (word := self.corpus.word_id(spelling)) is not None:
            return UnknownWordError(
                f"{spelling!r} occurs {self.corpus.words['count'].iloc[word]:,} times, but is left out by --min-count "
                f"{self.settings.min_count} or its word class. `concordance` shows its uses."
            )
        if self.has_texts and (lemmas := self.corpus.lemmas_of(spelling)):
            named = " and ".join(self.corpus.words["text"].iloc[lemmas])
            return UnknownWordError(f"{spelling!r} is a form of {named}, and this needs one word. Choose a lemma.")
        aside = left_aside_note(self.corpus, spelling) if self.has_texts else None
        return UnknownWordError(aside or f"{spelling!r} is not in the study.{hint}")

    def row(self, spelling: str) -> int:
        row = self.find(spelling)
        if row is None:
            raise self.unknown(spelling)
        if spelling not in self._rows and spelling not in self._explained and self.has_texts:
            self._explained.add(spelling)
            for message in lemma_notes(self.corpus, spelling):
                note(message)
        return row

    def text(self, spelling: str) -> str:
        """The word as the graph spells it."""
        return self._texts[self.row(spelling)]
