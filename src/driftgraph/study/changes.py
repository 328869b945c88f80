"""The ranked changes: from the graph, or measured afresh for two chosen periods."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from driftgraph.errors import InputError
from driftgraph.study.snapshot import Snapshot

VERDICTS = ("changed", "drifting", "stable", "too-little-data", "uncorrected")
COLUMNS = [
    *("word", "score", "q", "verdict", "changed_at", "earliest", "latest", "shape", "effect", "p"),
    *("count", "count_before", "count_after", "core", "likely_name"),
]


def _between(snapshot: Snapshot, earlier: int, later: int) -> pd.DataFrame:
    """The same measurement as for the whole study, on the texts of two periods."""
    from driftgraph.analytics.usage.contexts import ContextSpace
    from driftgraph.analytics.usage.grammar import lexical_weights
    from driftgraph.analytics.usage.survey import survey
    from driftgraph.ingest.periods import Period
    from driftgraph.parallel import single_threaded_blas
    from driftgraph.study.evidence import choose_units
    from driftgraph.study.from_texts import change_table
    from driftgraph.study.settings import Settings
    from driftgraph.study.spaces import load_space

    corpus, settings = snapshot.corpus, Settings.of(**snapshot.settings)
    side = np.select([snapshot.document_periods == earlier, snapshot.document_periods == later], [0, 1], -1)
    units, *_ = choose_units(corpus, side, settings)
    words = snapshot.words[(snapshot.state_of[:, [earlier, later]] >= 0).any(axis=1)].reset_index(drop=True)
    uses = [places[units.cell_at(places) >= 0] for places in map(corpus.places_of, words["id"])]
    with single_threaded_blas():
        pooled, present = load_space(snapshot.stage("pooled"), corpus), np.ones((len(uses), 2), bool)
        space, lexical = ContextSpace.from_pooled(pooled, len(corpus.words)), lexical_weights(pooled, words)
        found = survey(corpus.tokens, uses, present, lexical, space, units, np.arange(2), settings.seed)
    table = change_table(found, words["text"], [Period(**snapshot.periods[at]) for at in (earlier, later)])
    table = table.join(words[["core", "likely_name"]]).assign(count=found.counts.sum(axis=1))
    return table.rename(columns={"text": "word"})[COLUMNS]


def _raw_between(snapshot: Snapshot, earlier: int, later: int) -> pd.DataFrame:
    links = snapshot.graph.links().query("earlier == @earlier and later == @later")
    table = links.assign(score=1 - links["raw"], verdict="uncorrected", changed_at=snapshot.periods[later]["start"])
    return table.assign(likely_name=False).reindex(columns=COLUMNS)


def _stored(snapshot: Snapshot) -> pd.DataFrame:
    snapshot.stage("findings")
    returned = ", ".join(f"w.{name} AS {name}" for name in COLUMNS[1:])
    return _ranked(snapshot.graph.table(f"MATCH (w:Word {{study: $study}}) RETURN w.text AS word, {returned}"))


def _ranked(table: pd.DataFrame) -> pd.DataFrame:
    table = table.astype(dict.fromkeys(("score", "q", "p", "effect"), float))
    table = table.astype(dict.fromkeys(("count", "count_before", "count_after"), "Int64"))
    table = table.astype(dict.fromkeys(("verdict", "shape"), "str"))
    for name in ("changed_at", "earliest", "latest"):
        years = table[name].astype(float)
        table[name] = years if (years.dropna() % 1).any() else years.astype("Int64")
    return table.sort_values(["score", "word"], ascending=[False, True], ignore_index=True)


def ranking(snapshot: Snapshot, ordinals: tuple[int, ...]) -> pd.DataFrame:
    """Over the whole study, or between two periods."""
    if not ordinals:
        return _stored(snapshot)
    if len(set(ordinals)) != 2 or len(ordinals) != 2:
        raise InputError(f"--between needs two different periods. The periods are: {', '.join(snapshot.period_names)}.")
    return _ranked((_between if snapshot.has_texts else _raw_between)(snapshot, *ordinals))


def only_words(snapshot: Snapshot, table: pd.DataFrame, words: Sequence[str]) -> pd.DataFrame:
    """The rows of a user's words. One that the study lacks is listed last, as having too little data."""
    rows = {word: snapshot.find(word) for word in words}
    texts = {word: word if row is None else snapshot.words["text"].iloc[row] for word, row in rows.items()}
    found = table[table["word"].isin(texts.values())]
    lacking = []
    for text in dict.fromkeys(text for text in texts.values() if text not in set(found["word"])):
        word = snapshot.corpus.word_id(text) if snapshot.has_texts else None
        count = 0 if word is None else snapshot.corpus.words["count"].iloc[word]
        lacking.append(
            {"word": text, "verdict": "too-little-data", "count": count, "core": False, "likely_name": False}
        )
    return _ranked(pd.concat([found, pd.DataFrame(lacking)])) if lacking else found
