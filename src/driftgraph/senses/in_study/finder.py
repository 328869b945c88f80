"""What finding senses needs of a study, with labels or without, and the tables in which they are kept."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd

from driftgraph.analytics.change.showing import typical_words, weighted_sample
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.counts.queries import find
from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.partition import by_period
from driftgraph.analytics.design.thinning import evenly_by_part
from driftgraph.analytics.design.units import Units
from driftgraph.ingest.corpus import END
from driftgraph.ingest.vocabulary import Normalizer
from driftgraph.senses.encoding.encoder import Encoder
from driftgraph.senses.features import Lexicon
from driftgraph.senses.shares import Shares
from driftgraph.senses.use_embeddings import UseEmbedder
from driftgraph.senses.uses import UsageReader, corpus_uses
from driftgraph.storage.lists import with_own_lists
from driftgraph.storage.snapshot import Snapshot

_BACKGROUND_USES, _LEAST_A_PERIOD = 8000, 50


@dataclass
class SenseTables:
    """Each table also has `word` and `kind`. `uses` has `place`, `sense`, `certainty` and `labelled`."""

    senses: pd.DataFrame
    shares: pd.DataFrame
    uses: pd.DataFrame

    def named(self, word: str, kind: str) -> "SenseTables":
        return SenseTables(*(table.assign(word=word, kind=kind) for table in (self.senses, self.shares, self.uses)))


def share_table(shares: Shares, names: list[str], period: np.ndarray) -> pd.DataFrame:
    """A row for each sense in each period that has uses. `period` is that of every use."""
    uses = np.bincount(period, minlength=len(shares.share))
    at, sense = np.nonzero(np.isfinite(shares.share))
    table = pd.DataFrame({"sense": np.array(names)[sense], "period": at})
    table["count"] = (shares.share[at, sense] * uses[at]).round().astype(int)
    return table.assign(share=shares.share[at, sense], low=shares.low[at, sense], high=shares.high[at, sense])


def use_table(
    places: np.ndarray, probabilities: np.ndarray, names: list[str], labelled: np.ndarray | bool
) -> pd.DataFrame:
    sense, certainty = np.array(names)[probabilities.argmax(axis=1)], probabilities.max(axis=1).astype(np.float32)
    return pd.DataFrame({"place": places, "labelled": labelled, "sense": sense, "certainty": certainty})


def even_sample(period: np.ndarray, size: int) -> np.ndarray:
    """About `size` rows or fewer, from every period alike."""
    return evenly_by_part(period, max(size // len(np.unique(period)), _LEAST_A_PERIOD))


class SenseFinder:
    """Each part is made when it is first asked for, and serves all words."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.corpus = snapshot, snapshot.corpus
        self.encoder = cache(Encoder)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.of(self.snapshot.pooled, self.corpus.words["key"])

    @cached_property
    def use_embedder(self) -> UseEmbedder:
        sizes, rng, by_period = self.corpus.documents["size"].to_numpy(), np.random.default_rng(0), []
        for at in np.unique(self.snapshot.document_periods):
            own = np.flatnonzero(self.snapshot.document_periods == at)
            count = _BACKGROUND_USES // len(self.snapshot.periods)
            documents = rng.choice(own, max(count, 300), p=sizes[own] / sizes[own].sum())
            places = np.sort(self.corpus.document_firsts[documents] + rng.integers(sizes[documents]))
            by_period.append(corpus_uses(self.corpus, places[self.corpus.tokens[places] != END]))
        return UseEmbedder.of(self.lexicon, by_period)

    @cached_property
    def reader(self) -> UsageReader:
        snapshot = self.snapshot
        settings = with_own_lists(snapshot.settings, snapshot.folder, snapshot.manifest.lists)
        return UsageReader(self.corpus, Normalizer(replace(settings, language=self.corpus.language)))

    @cached_property
    def _units(self) -> Units:
        snapshot = self.snapshot
        documents = Documents.of(self.corpus, snapshot.document_periods)
        return by_period(documents, snapshot.grouping, snapshot.periods, snapshot.settings.seed).units

    def places(self, word: str) -> np.ndarray:
        return find(self.corpus, word).places

    def period_at(self, places: np.ndarray) -> np.ndarray:
        return self.snapshot.document_periods[self.corpus.document_at(places)].astype(np.int64)

    def unit_at(self, places: np.ndarray) -> np.ndarray:
        """The unit of evidence of each place. In a study of one period, it is the document."""
        if len(self.snapshot.periods) == 1:
            return self.corpus.document_at(places)
        return self._units.cluster[self._units.cell_at(places)]

    def context_words(self, places: np.ndarray, probabilities: np.ndarray) -> list[list[str]]:
        """For each sense, the words that set its uses apart from the others."""
        found, chosen = Matches.at(self.corpus, places), probabilities.argmax(axis=1)
        of_senses = (chosen == sense for sense in range(probabilities.shape[1]))
        use_filter = self.snapshot.use_filter
        typical = (
            typical_words(use_filter, weighted_sample(use_filter, found[own]), weighted_sample(use_filter, found[~own]))
            for own in of_senses
        )
        return [[each["word"] for each in words] for words in typical]

    def word_of(self, labels: pd.DataFrame) -> str | None:
        """The study's word for these labels: the one they name, or else their commonest form that it has."""
        named = labels["word"].iloc[0]
        if self.snapshot.find(named) is not None:
            return self.snapshot.text(named)
        spellings = [named.rpartition("_")[0], *labels["target"].value_counts().index]
        return next((self.snapshot.text(each) for each in spellings if self.snapshot.find(each) is not None), None)
