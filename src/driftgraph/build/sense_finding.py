"""One word's senses in a study, from labels or without: the sense of each use, and the shares."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from driftgraph.arrays import spread_out
from driftgraph.build.contrast import contrast
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.dates import middle
from driftgraph.ingest.vocabulary import Normalizer
from driftgraph.parallel import slices
from driftgraph.senses import encoder, induction, tagging
from driftgraph.senses.features import Lexicon
from driftgraph.senses.shares import shares
from driftgraph.senses.uses import corpus_uses, table_uses
from driftgraph.storage import labels as stored_labels
from driftgraph.storage.lists import with_own_lists
from driftgraph.storage.snapshot import Snapshot

ONE_SENSE = "one sense"
_INDUCED_USES, _ENCODED_USES = 6600, 1000


@dataclass
class Found:
    """Each table also has `word` and `kind`. `uses` has `place`, `sense`, `certainty` and `labelled`."""

    senses: pd.DataFrame
    shares: pd.DataFrame
    uses: pd.DataFrame


class Finder:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.corpus = snapshot, snapshot.corpus

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.of(self.snapshot.pooled, self.corpus.words["key"])

    def _sample(self, period: np.ndarray, size: int) -> np.ndarray:
        """Rows from every period alike."""
        each = max(size // len(self.snapshot.periods), 50)
        return np.sort(np.concatenate([spread_out(np.flatnonzero(period == at), each) for at in np.unique(period)]))

    def _found(
        self,
        word: str,
        kind: str,
        senses: pd.DataFrame,
        uses: pd.DataFrame,
        chances: np.ndarray,
        doubt: np.ndarray | None,
    ) -> Found:
        places, chosen = uses["place"].to_numpy(), chances.argmax(axis=1)
        documents, context = self.corpus.document_at(places), []
        for sense in range(len(senses)):
            typical = contrast(self.snapshot, places[chosen == sense], places[chosen != sense])
            context.append([each["word"] for each in typical])
        if kind == "induced":
            names = [f"{at}: {', '.join(words[:3])}" for at, words in enumerate(context, 1)]
            senses["name"] = names if len(names) > 1 else [ONE_SENSE]
        names = senses["name"].to_numpy()
        by_period = shares(chances, self.snapshot.document_periods[documents], documents, doubt)
        tables = (
            senses.assign(context=[", ".join(words) for words in context]),
            by_period.assign(sense=names[by_period["sense"]]),
            uses.assign(sense=names[chosen], certainty=chances.max(axis=1).astype(np.float32)),
        )
        return Found(*(table.assign(word=word, kind=kind) for table in tables))

    def word_of(self, labels: pd.DataFrame) -> str | None:
        """The study's word for these labels: the one they name, or else their commonest form that it has."""
        named = labels["word"].iloc[0]
        spellings = [named, named.rpartition("_")[0], *labels["target"].value_counts().index]
        return next((self.snapshot.text(each) for each in spellings if self.snapshot.find(each) is not None), None)

    def tag(self, word: str, labels: pd.DataFrame, model: str | None) -> Found:
        """Tag the uses of the word and of every form of it that the labels show."""
        snapshot, corpus = self.snapshot, self.corpus
        settings = with_own_lists(snapshot.settings, snapshot.folder, snapshot.manifest.lists)
        forms = {corpus.word_id(each) for each in (word, *labels["target"].unique())}
        places = np.sort(np.concatenate([corpus.places_of(form) for form in forms if form is not None]))
        documents = corpus.document_at(places)
        uses, period = corpus_uses(corpus, places), snapshot.document_periods[documents]
        labelled = table_uses(labels, corpus, Normalizer(settings))
        years = middle(corpus.documents["start"], corpus.documents["end"]).to_numpy()
        label_of = stored_labels.find(labelled, labels["year"], uses, years[documents])
        labelled.around[label_of[label_of >= 0]] = uses.around[label_of >= 0]  # the corpus has the wider context
        if model:  # encoding is slow, so the shares come from a sample
            rows = np.union1d(self._sample(period, _ENCODED_USES), np.flatnonzero(label_of >= 0))
            places, uses, period, label_of = places[rows], uses[rows], period[rows], label_of[rows]
            encoded = encoder.encode(pd.concat([labels, corpus.sentences(places)]), model, corpus.language)
            labelled, uses = (
                replace(labelled, encoded=encoded[: len(labels)]),
                replace(uses, encoded=encoded[len(labels) :]),
            )

        sense, names = pd.factorize(labels["sense"], sort=True)
        starts = [each.start for each in snapshot.periods]
        label_period = (np.searchsorted(starts, labels["year"], side="right") - 1).clip(0)
        tagger = tagging.fit(labelled, sense, label_period, len(starts), self.lexicon)
        chances, doubt = tagging.tag(tagger, labelled, uses, period, self.lexicon, settings.seed)
        chances[label_of >= 0] = np.eye(len(names))[sense[label_of[label_of >= 0]]]
        senses = pd.DataFrame({"name": names, "labels": np.bincount(sense), "accuracy": tagger.accuracy})
        return self._found(
            word, "tagged", senses, pd.DataFrame({"place": places, "labelled": label_of >= 0}), chances, doubt
        )

    def induce(self, word: str) -> Found:
        snapshot, corpus = self.snapshot, self.corpus
        places, period = snapshot.places(word)
        rows = self._sample(period, _INDUCED_USES)
        sample = corpus_uses(corpus, places[rows])
        # A passage that is copied again and again is one use, not a sense.
        distinct = np.sort(np.unique(sample.in_sentence(5), axis=0, return_index=True)[1])
        rows, x = rows[distinct], self.lexicon.outline(sample[distinct])
        if len(rows) < 10:
            raise TooLittleDataError(f"{word!r} has only {len(rows)} different uses, too few to tell its senses.")
        found = induction.induce(x, period[rows], corpus.document_at(places[rows]), len(snapshot.periods))
        mixture = induction.Mixture(x, period[rows], found, len(snapshot.periods))
        chances = np.vstack(
            [
                mixture.probabilities(self.lexicon.outline(corpus_uses(corpus, places[part])), period[part])
                for part in slices(len(places), 50_000)
            ]
        )
        names = dict(enumerate(snapshot.period_names))
        senses = pd.DataFrame(
            {end: [names.get(getattr(sense, end)) for sense in found] for end in ("born", "died")}, dtype="str"
        )
        return self._found(word, "induced", senses, pd.DataFrame({"place": places, "labelled": False}), chances, None)
