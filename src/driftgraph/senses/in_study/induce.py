"""One word's senses in a study, without labels."""

import numpy as np
import pandas as pd

from driftgraph.analytics.design.thinning import spread_out
from driftgraph.ingest.corpus import Corpus
from driftgraph.parallel import slices
from driftgraph.senses import induction
from driftgraph.senses.encoder_sample import EncoderSample
from driftgraph.senses.history import life
from driftgraph.senses.in_study.finder import SenseFinder, SenseTables, even_sample, share_table, use_table
from driftgraph.senses.shares import induced_shares
from driftgraph.senses.uses import corpus_uses
from driftgraph.storage.records import load_record
from driftgraph.storage.second_look import ROLE, encoder_sample_file, summary_of
from driftgraph.storage.snapshot import Snapshot

ONE_SENSE = "one sense"
LEAST_USES = 10
_FITTED_USES, _USES_AT_ONCE = 3000, 20_000
_LEAST_KEPT = 0.25  # of a word's uses. With fewer, it is a name or a formula, and those are the uses that are meant
_COPIED_REACH = 5


def _distinct(corpus: Corpus, places: np.ndarray) -> np.ndarray:
    """The rows that are left when a passage that is copied again and again counts as one use."""
    return np.flatnonzero(~pd.DataFrame(corpus.contexts(places, _COPIED_REACH)).duplicated())


def has_enough_uses(finder: SenseFinder, word: str) -> bool:
    return len(_distinct(finder.corpus, spread_out(finder.places(word), 1000))) >= LEAST_USES


def _use_embeddings(finder: SenseFinder, places: np.ndarray) -> np.ndarray:
    return finder.use_embedder(corpus_uses(finder.corpus, places))


def _encoder_sample_of(snapshot: Snapshot, word: str) -> EncoderSample | None:
    """Only the words that were read at some length have one."""
    file = encoder_sample_file(snapshot.stage(ROLE), snapshot.row(word)) if ROLE in snapshot.stages else None
    return load_record(EncoderSample, file) if file and file.exists() else None


def _fit(finder: SenseFinder, places: np.ndarray, encoder_sample: EncoderSample | None) -> induction.Inventory:
    sample = places[even_sample(finder.period_at(places), _FITTED_USES)]
    places = np.union1d(sample, np.intersect1d(places, encoder_sample.at)) if encoder_sample else sample
    places = places[_distinct(finder.corpus, places)]
    period, unit = finder.period_at(places), finder.unit_at(places)
    encoded = encoder_sample and encoder_sample.among(places)
    return induction.induce(_use_embeddings(finder, places), period, unit, encoded)


def _oldest_first(probabilities: np.ndarray, period: np.ndarray) -> np.ndarray:
    return np.argsort(period @ probabilities / probabilities.sum(axis=0).clip(1e-9), kind="stable")


def induce(finder: SenseFinder, word: str) -> SenseTables:
    """Uses that are names, formulae or misreadings get no sense, and are counted in `set_aside`."""
    snapshot, filtered = finder.snapshot, finder.snapshot.use_filter.filter(finder.places(word))
    is_ordinary = filtered.kept.sum() >= max(_LEAST_KEPT * len(filtered.places), LEAST_USES)
    places = filtered.places[filtered.kept] if is_ordinary else filtered.places
    inventory = _fit(finder, places, encoder_sample := _encoder_sample_of(snapshot, word))
    period, unit, probabilities = finder.period_at(places), finder.unit_at(places), np.ones((len(places), 1))
    if inventory.splits:
        parts = (_use_embeddings(finder, places[part]) for part in slices(len(places), _USES_AT_ONCE))
        probabilities = np.vstack([inventory.probabilities(part) for part in parts])
    order = _oldest_first(probabilities, period)
    probabilities, held_out = probabilities[:, order], inventory.held_out[:, order]
    chosen, context = probabilities.argmax(axis=1), finder.context_words(places, probabilities)
    names = (
        [f"{at}: {', '.join(words[:3])}" for at, words in enumerate(context, 1)] if inventory.splits else [ONE_SENSE]
    )

    period_name = snapshot.period_names
    lives = [life(probabilities, at, period, unit) for at in range(len(names))]
    senses = pd.DataFrame(
        {
            "name": names,
            "context": [", ".join(words) for words in context],
            "born": [None if each.born is None else period_name[each.born] for each in lives],
            "died": [None if each.died is None else period_name[each.died] for each in lives],
            "trend": [each.trend for each in lives],
            "encoder": summary.model if encoder_sample and (summary := summary_of(snapshot)) else None,
            "set_aside": len(filtered.places) - len(places),
        }
    )
    shares = share_table(induced_shares(chosen, held_out, period, unit, len(snapshot.periods)), names, period)
    return SenseTables(senses, shares, use_table(places, probabilities, names, labelled=False)).named(word, "induced")
