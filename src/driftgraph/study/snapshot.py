"""One version of a study, open for reading. Each part is loaded when first asked for."""

import json
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from driftgraph.arrays import mapped
from driftgraph.errors import InputError, StudyError, TooLittleDataError, UnknownWordError
from driftgraph.ingest.spelling import key_of
from driftgraph.study.folder import Folder, Manifest

if TYPE_CHECKING:
    from driftgraph.graphmodel.store import Graph
    from driftgraph.ingest.corpus import Corpus


class Snapshot:
    def __init__(self, folder: Folder, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.stages: dict[str, Any] = manifest["stages"]
        self.settings: dict[str, Any] = manifest["settings"]
        self.periods: list[dict[str, Any]] = manifest["periods"]
        self.period_names: list[str] = [period["name"] for period in self.periods]
        self.has_texts = "corpus" in self.stages
        self.default_weight = "corrected" if self.has_texts and not self.settings["paper"] else "raw"
        self._graph: Graph | None = None
        self._opening = Lock()

    def stage(self, role: str) -> Path:
        if role == "findings" and role not in self.stages:
            raise StudyError(f"{self.folder.path} is not analyzed yet. Run: driftgraph analyze {self.folder.path}")
        if role not in self.stages:
            raise StudyError(f"This needs the texts, and {self.folder.path} was made from vectors alone.")
        path = self.folder.stage(self.stages[role])
        if not path.exists():
            raise StudyError(f"{path} is missing. Run `driftgraph run` with the study's inputs to make it again.")
        return path

    @property
    def graph(self) -> "Graph":
        from driftgraph.study.databases import open_graph

        with self._opening:
            self._graph = self._graph or open_graph(self.folder, self.manifest)
            return self._graph

    def close(self) -> None:
        if self._graph:
            self._graph.close()
            self._graph = None

    @cached_property
    def corpus(self) -> "Corpus":
        from driftgraph.ingest.corpus import Corpus

        return Corpus(self.stage("corpus"))

    @cached_property
    def document_periods(self) -> np.ndarray:
        return mapped(self.stage("usage") / "document_periods.npy")

    @cached_property
    def trajectories(self) -> list[np.ndarray]:
        """Counts, positions and their errors, each as [word, period]."""
        return [mapped(self.stage("usage") / f"{name}.npy") for name in ("counts", "position", "position_error")]

    @cached_property
    def frequency(self) -> np.ndarray:
        """Each corpus word's share of all tokens."""
        return self.corpus.words["count"].to_numpy() / len(self.corpus.uses)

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

    @cached_property
    def summary(self) -> dict[str, Any]:
        return json.loads((self.stage("findings") / "summary.json").read_text(encoding="utf-8"))

    @cached_property
    def words_with_senses(self) -> set[str]:
        return set(pd.read_parquet(self.stage("senses") / "senses.parquet")["word"] if "senses" in self.stages else ())

    def result(self, name: str) -> dict[str, Any]:
        if "unavailable" in self.summary[name]:
            raise TooLittleDataError(self.summary[name]["unavailable"])
        return self.summary[name]

    def weight(self, given: str | None) -> str:
        if given not in (None, "raw", "corrected"):
            raise InputError(f"There is no weight {given!r}. Choose raw or corrected.")
        if given == "corrected" and not self.has_texts:
            raise InputError("Corrected weights need the texts, and this study has only vectors. Use --weight raw.")
        return given or self.default_weight

    def period(self, given: str | float) -> int:
        """The ordinal of the period with this name, or of the one that holds this date."""
        from driftgraph.ingest.dates import parse_date

        if given in self.period_names:
            return self.period_names.index(str(given))
        if (parsed := parse_date(given)) and (date := parsed.day_first):
            for period in self.periods:
                if period["start"] < date.end and date.start < period["end"]:
                    return int(period["ordinal"])
        raise InputError(f"No period is or holds {given!r}. The periods are: {', '.join(self.period_names)}.")

    def find(self, spelling: str) -> int | None:
        """The word's row in `words`."""
        if spelling not in self._rows:
            word = self.corpus.word_id(spelling) if self.has_texts else None
            spelling = spelling.lower() if word is None else self.corpus.words["text"].iloc[word]
        return self._rows.get(spelling)

    def unknown(self, spelling: str) -> UnknownWordError:
        from difflib import get_close_matches

        near = get_close_matches(key_of(spelling[:100]), self._texts, 5, 0.7)
        hint = f" Did you mean: {', '.join(near)}?" if near else " Check its spelling."
        if self.has_texts and (word := self.corpus.word_id(spelling)) is not None:
            return UnknownWordError(
                f"{spelling!r} occurs {self.corpus.words['count'].iloc[word]:,} times, but is left out by --min-count "
                f"{self.settings['min_count']} or its word class. `concordance` shows its uses."
            )
        return UnknownWordError(f"{spelling!r} is not in the study.{hint}")

    def row(self, spelling: str) -> int:
        row = self.find(spelling)
        if row is None:
            raise self.unknown(spelling)
        return row

    def text(self, spelling: str) -> str:
        """The word as the graph spells it."""
        return self._texts[self.row(spelling)]

    def places(self, spelling: str) -> tuple[np.ndarray, np.ndarray]:
        """Where any word of the corpus stands, in order of date, and the period of each place."""
        word = self.corpus.word_id(spelling)
        if word is None:
            raise self.unknown(spelling)
        places = self.corpus.places_of(word)
        per_document = np.diff(np.searchsorted(places, self.corpus.document_firsts), append=len(places))
        return places, np.repeat(self.document_periods, per_document)
