"""The same measurement as for the whole study, on the texts of two periods."""

import numpy as np
import pandas as pd

from driftgraph.analytics.usage.contexts import ContextSpace
from driftgraph.analytics.usage.grammar import lexical_weights
from driftgraph.analytics.usage.survey import survey
from driftgraph.build.evidence import choose_units
from driftgraph.build.usage import change_table
from driftgraph.parallel import single_threaded_blas
from driftgraph.settings import Evidence
from driftgraph.storage.snapshot import Snapshot


def measure_between(snapshot: Snapshot, earlier: int, later: int) -> pd.DataFrame:
    corpus, settings, pooled = snapshot.corpus, snapshot.settings, snapshot.pooled
    side = np.select([snapshot.document_periods == earlier, snapshot.document_periods == later], [0, 1], -1)
    units = choose_units(corpus, side, settings.part(Evidence)).units
    words = snapshot.words[(snapshot.state_of[:, [earlier, later]] >= 0).any(axis=1)].reset_index(drop=True)
    uses = [places[units.cell_at(places) >= 0] for places in map(corpus.places_of, words["id"])]
    with single_threaded_blas():
        space, lexical = ContextSpace.from_pooled(pooled, len(corpus.words)), lexical_weights(pooled, words)
        present = np.ones((len(uses), 2), bool)
        found = survey(corpus.tokens, uses, present, lexical, space, units, np.arange(2), settings.seed)
    table = change_table(found, words["text"], [snapshot.periods[earlier], snapshot.periods[later]])
    table = table.join(words[["core", "likely_name"]]).assign(count=found.counts.sum(axis=1))
    return table.rename(columns={"text": "word"})
