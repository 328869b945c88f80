"""The same measurement as for the whole study, by the same rules, on the texts of two periods."""

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.estimates import estimate
from driftgraph.analytics.change.estimation.verdict import Reference
from driftgraph.analytics.change.kinds.inspection import Inspector
from driftgraph.analytics.change.kinds.review import CorpusBaseline, review
from driftgraph.parallel import single_threaded_blas
from driftgraph.pipeline.stages.meaning import imposed_kinds, meaning_table, with_context_summaries
from driftgraph.questions.change.measuring import lexical_of, prepared_for, units_for
from driftgraph.questions.study.correction_table import corrections_of
from driftgraph.storage.contrast import use_filter_of
from driftgraph.storage.snapshot import Snapshot


def measure_between(snapshot: Snapshot, earlier: int, later: int) -> pd.DataFrame:
    side = np.select([snapshot.document_periods == earlier, snapshot.document_periods == later], [0, 1], -1)
    units, chosen = units_for(snapshot, side).units, (snapshot.state_of[:, [earlier, later]] >= 0).any(axis=1)
    words, lexical = snapshot.words[chosen].reset_index(drop=True), lexical_of(snapshot)[chosen]
    uses = [places[units.cell_at(places) >= 0] for places in map(snapshot.corpus.places_of, words["id"])]
    with single_threaded_blas():
        prepared = prepared_for(snapshot, units)
        estimates, inspector = estimate(prepared, uses), Inspector(use_filter_of(snapshot), prepared)
        baseline = CorpusBaseline.of(estimates, Reference.of(estimates, lexical))
        imposed = imposed_kinds(snapshot.corpus, words["id"], corrections_of(snapshot).kinds)
        meanings = review(inspector, uses, estimates, lexical, baseline, imposed=imposed)
        table = meaning_table(meanings, words["text"], [snapshot.periods[earlier], snapshot.periods[later]])
        table = with_context_summaries(table, inspector, uses, meanings)
    table = table.join(words[["core", "likely_name"]]).assign(count=estimates.counts.sum(axis=1))
    return table.rename(columns={"text": "word"})
