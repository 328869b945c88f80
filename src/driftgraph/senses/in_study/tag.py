"""One word's senses in a study, from its labels."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from driftgraph.parallel import slices
from driftgraph.senses import tagging
from driftgraph.senses.classifier import Tagger
from driftgraph.senses.encoding.scaling import directions
from driftgraph.senses.features import Block
from driftgraph.senses.in_study.finder import SenseFinder, SenseTables, even_sample, share_table, use_table
from driftgraph.senses.uses import UseWindows, corpus_uses, forms_at
from driftgraph.storage import labels as stored_labels

_ENCODED_USES, _USES_AT_ONCE = 1000, 20_000
_MATCHED_REACH = 6


def labels_by_word(finder: SenseFinder) -> dict[str | None, pd.DataFrame]:
    """The stored labels of each word of the study. Those of words that it lacks are under None."""
    known = stored_labels.stored(finder.snapshot.folder, finder.snapshot.manifest)
    word_of = {name: finder.word_of(own) or "" for name, own in known.groupby("word")}
    return {str(word) or None: own.reset_index(drop=True) for word, own in known.groupby(known["word"].map(word_of))}


def _use_codes(uses: UseWindows, years: np.ndarray) -> np.ndarray:
    """Uses of one year, spelled alike and with the same words around them, have the same code."""
    table = pd.DataFrame(uses.in_sentence(_MATCHED_REACH)).assign(form=uses.forms, year=years // 1)
    return pd.util.hash_pandas_object(table.astype({"form": object, "year": float}), index=False).to_numpy()


def forms_of(finder: SenseFinder, word: str, labels: pd.DataFrame) -> frozenset[int]:
    """The ids of the word, and of every form of it that the labels show."""
    ids = map(finder.corpus.word_id, (word, *labels["target"].unique()))
    return frozenset(each for each in ids if each is not None)


@dataclass(frozen=True)
class TrainingLabels:
    """A word's labels. `sense` indexes `names`, and `row` is the label's own use, or -1 if the corpus lacks it."""

    names: list[str]
    sense: np.ndarray
    period: np.ndarray
    uses: UseWindows
    row: np.ndarray
    label_of: np.ndarray  # [use]: the last label that is of this use or of a copy of it, or -1


class WordUses:
    """All the uses of some forms of a word, in order of date."""

    def __init__(self, finder: SenseFinder, forms: frozenset[int]) -> None:
        self.finder, self.corpus = finder, finder.corpus
        self.places = np.sort(np.concatenate([self.corpus.places_of(form) for form in forms]))
        self.period, self.unit = finder.period_at(self.places), finder.unit_at(self.places)

    @cached_property
    def _spellings(self) -> np.ndarray:
        return np.concatenate([forms_at(self.corpus, self.places[part]) for part in self._parts])

    @property
    def _parts(self) -> list[slice]:
        return slices(len(self.places), _USES_AT_ONCE)

    @cached_property
    def _distinct_spellings(self) -> pd.Index:
        return pd.Index(pd.unique(self._spellings))

    @cached_property
    def _codes(self) -> np.ndarray:
        years = self.corpus.dates[self.corpus.document_at(self.places)]
        return np.concatenate([_use_codes(self.at(part), years[part]) for part in self._parts])

    def at(self, rows: np.ndarray | slice) -> UseWindows:
        return replace(corpus_uses(self.corpus, self.places[rows]), forms=self._spellings[rows])

    def blocks(self, uses: UseWindows) -> list[Block]:
        return self.finder.lexicon.blocks(uses, self._distinct_spellings)

    def taught(self, labels: pd.DataFrame) -> TrainingLabels:
        """A label is found by its place if that was noted in this very corpus, and otherwise by its words and year."""
        uses, snapshot = self.finder.reader.read(labels), self.finder.snapshot
        codes = _use_codes(uses, labels["year"].to_numpy(float))
        noted = np.searchsorted(self.places, labels["place"]).clip(max=len(self.places) - 1)
        is_noted = (labels["corpus"] == snapshot.stages["corpus"]).to_numpy() & (
            self.places[noted] == labels["place"].to_numpy()
        )
        codes = np.where(is_noted, self._codes[noted], codes)
        label_of, row = _last_match(self._codes, codes), np.where(is_noted, noted, _last_match(codes, self._codes))
        own = self.at(row[row >= 0])  # the corpus has the wider context
        uses.around[row >= 0], uses.forms[row >= 0] = own.around, own.forms
        sense, names = pd.factorize(labels["sense"], sort=True)
        period = np.searchsorted([each.start for each in snapshot.periods], labels["year"], side="right") - 1
        return TrainingLabels(list(names), sense, period.clip(0), uses, row, label_of)

    def fit(self, taught: TrainingLabels) -> Tagger:
        return tagging.fit(self.blocks(taught.uses), taught.sense, taught.period, len(self.finder.snapshot.periods))

    def batches(self, rows: np.ndarray) -> Iterable[np.ndarray]:
        """Positions in `rows`, a few thousand of one period at a time."""
        for at in np.unique(self.period[rows]):
            own = np.flatnonzero(self.period[rows] == at)
            yield from (own[part] for part in slices(len(own), _USES_AT_ONCE))

    def tag(
        self, taught: TrainingLabels, rows: np.ndarray, batches: Iterable[tuple[np.ndarray, list[Block]]]
    ) -> tagging.Tagged:
        """The senses of the uses at `rows`, whose features come in `batches`."""
        tagger, period, scores = self.fit(taught), self.period[rows], np.zeros((len(rows), len(taught.names)))
        for batch, blocks in batches:
            scores[batch] = tagger.scores(blocks, period[batch[0]])
        return tagging.tag(
            tagger, scores, period, self.unit[rows], taught.label_of[rows], self.finder.snapshot.settings.seed
        )


def _last_match(wanted: np.ndarray, among: np.ndarray) -> np.ndarray:
    """For each of `wanted`, the last position in `among` with that value, or -1."""
    positions = np.flatnonzero(pd.Index(among).isin(wanted))
    last = pd.Series(positions, among[positions])
    return last[~last.index.duplicated(keep="last")].reindex(wanted, fill_value=-1).to_numpy()


def recall(taught: TrainingLabels, tagged: tagging.Tagged) -> np.ndarray:
    """For each sense, the share of its labels that are recognized when left out."""
    return np.bincount(taught.sense, tagged.right) / np.bincount(taught.sense)


def tag(finder: SenseFinder, word: str, labels: pd.DataFrame, model: str | None) -> SenseTables:
    """Encoding is slow, so with a `model` only a sample of the uses is tagged, and gives the shares."""
    every = WordUses(finder, forms_of(finder, word, labels))
    taught, rows, encoded = every.taught(labels), np.arange(len(every.places)), None
    if model:
        rows = even_sample(every.period, _ENCODED_USES)
        usages = pd.concat([finder.corpus.sentences(every.places[rows]), labels]).assign(word=word)
        encoded, of_labels = np.split(directions(finder.encoder(model), usages), [len(rows)])
        taught = replace(taught, uses=replace(taught.uses, encoded=of_labels))

    def features(batch: np.ndarray) -> list[Block]:
        return every.blocks(replace(every.at(rows[batch]), encoded=None if encoded is None else encoded[batch]))

    tagged = every.tag(taught, rows, ((batch, features(batch)) for batch in every.batches(rows)))
    unsampled = np.setdiff1d(np.flatnonzero(taught.label_of >= 0), rows)
    of_unsampled = np.eye(len(taught.names))[taught.sense[taught.label_of[unsampled]]]
    probabilities = np.vstack([tagged.probabilities, of_unsampled])
    order = np.argsort(rows := np.r_[rows, unsampled])
    places, probabilities = every.places[rows[order]], probabilities[order]
    senses = pd.DataFrame(
        {
            "name": taught.names,
            "context": [", ".join(words) for words in finder.context_words(places, probabilities)],
            "labels": np.bincount(taught.sense),
            "accuracy": tagged.right.mean(),
            "recall": recall(taught, tagged),
            "encoder": model and finder.encoder(model).model.title,
        }
    )
    uses = use_table(places, probabilities, taught.names, taught.label_of[rows[order]] >= 0)
    return SenseTables(senses, share_table(tagged.shares, taught.names, every.period), uses).named(word, "tagged")
