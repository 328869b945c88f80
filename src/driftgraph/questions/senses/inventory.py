"""The senses of a study's words: their shares, their uses, and the uses that most need a label."""

from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.change.showing import best_examples, weighted_sample
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.design.thinning import spread_out
from driftgraph.columns import About, OfWord, as_table, names_of, records
from driftgraph.errors import InputError, LackingError
from driftgraph.questions.arguments import Words, row_limit, word_list
from driftgraph.questions.queries import match
from driftgraph.questions.sentences import Sentence, sentences
from driftgraph.storage.snapshot import Snapshot


class _OfInventory(OfWord):
    kind: Annotated[str, About("`induced` from contexts alone, or `tagged` from labels.")]


class _OfSense(_OfInventory):
    sense: Annotated[str, About("The sense.")]


class PeriodShare(TypedDict):
    period: Annotated[str, About("The period.")]
    count: Annotated[int, About("The uses with this sense.")]
    share: Annotated[float, About("Their share of the word's uses.")]
    low: Annotated[float, About("The lower end of its 95% interval.")]
    high: Annotated[float, About("The upper end.")]


class _Life(TypedDict):
    born: Annotated[str | None, About("The period in which the sense arose, if within the study.")]
    died: Annotated[str | None, About("The period by which it was gone.")]
    trend: Annotated[str | None, About("Whether an induced sense `rises` or `falls` by more than chance.")]


class Share(_OfSense, PeriodShare, _Life):
    """Each sense's share in each period."""

    recall: Annotated[float | None, About("The share of a tagged sense's labels that are recognized when left out.")]


class _Chosen(_OfSense):
    certainty: Annotated[float, About("The chance that it has this sense.")]
    labelled: Annotated[bool, About("Whether the sense is your own label.")]


class Use(_Chosen, Sentence):
    """The uses of a word, each with its sense."""


class Sense(_OfInventory, _Life):
    name: Annotated[str, About("The sense's name.")]
    context: Annotated[str, About("The words that it typically stands near.")]
    labels: Annotated[int | None, About("The labels that it was learnt from.")]
    accuracy: Annotated[float | None, About("The share of the word's labels that are got right when left out.")]
    recall: Annotated[float | None, About("The same among this sense's labels: how much of it is recognized.")]
    set_aside: Annotated[int | None, About("The word's uses that got no sense: names, formulae and misreadings.")]
    encoder: Annotated[str | None, About("The language model that helped, if one did.")]
    shares: Annotated[list[PeriodShare], About("Its share in each period.")]
    examples: Annotated[list[Sentence], About("Sentences that show it.")]


def _table(snapshot: Snapshot, name: str, word: str | None) -> pd.DataFrame:
    if "senses" not in snapshot.stages:
        raise LackingError(f"{snapshot.folder.path} has no senses yet. Run `driftgraph senses induce` or `senses tag`.")
    filters = None if word is None else [("word", "==", snapshot.text(word))]
    return pd.read_parquet(snapshot.stage("senses") / f"{name}.parquet", filters=filters)


def words_with_senses(snapshot: Snapshot, *kinds: str) -> list[str]:
    """The words that have senses of one of these kinds, or of any."""
    if "senses" not in snapshot.stages:
        return []
    table = snapshot.remembered("senses", lambda: _table(snapshot, "senses", None))
    return list(table["word"][table["kind"].isin(kinds or ("induced", "tagged"))].unique())


def shares(snapshot: Snapshot, word: str | None = None) -> pd.DataFrame:
    table = _table(snapshot, "attested", word)
    return as_table(Share, table.assign(period=np.array(snapshot.period_names)[table["target"]]))


def uses(snapshot: Snapshot, word: str, sense: str | None = None) -> pd.DataFrame:
    """Each use's `place`, `kind`, `sense`, `certainty` and `labelled`, without its sentence."""
    table = _table(snapshot, "uses", word)
    if sense is None:
        return table
    fits = (table["sense"] == sense) | ((table["kind"] == "induced") & table["sense"].str.startswith(f"{sense}:"))
    if not fits.any():
        known = "; ".join(table["sense"].unique()) or "none yet"
        raise InputError(f"No use of {word!r} has the sense {sense!r}. Its senses: {known}.")
    return table[fits]


def quoted_uses(snapshot: Snapshot, word: str, sense: str | None = None, top: int | None = None) -> pd.DataFrame:
    table = uses(snapshot, word, sense)
    table = table.iloc[spread_out(np.arange(len(table)), row_limit(top))].reset_index(drop=True)
    return as_table(Use, sentences(snapshot, table["place"].to_numpy()).join(table.drop(columns="place")))


def _examples(snapshot: Snapshot, own: pd.DataFrame, context: str, count: int) -> list[Sentence]:
    """From the surer half of a sense's uses."""
    if not snapshot.has_texts:
        return []
    sure = Matches.at(snapshot.corpus, own["place"][own["certainty"] >= own["certainty"].median()].to_numpy())
    best = best_examples(snapshot.use_filter, weighted_sample(snapshot.use_filter, sure), context.split(", "), count)
    return records(sentences(snapshot, best.places))


def describe(snapshot: Snapshot, word: str, examples: int = 3) -> list[Sense]:
    if snapshot.text(word) not in words_with_senses(snapshot):
        return []
    tables, described = (shares(snapshot, word), uses(snapshot, word)), []
    for sense in records(_table(snapshot, "senses", word).reindex(columns=names_of(Sense))):
        own_shares, own = (t[(t["kind"] == sense["kind"]) & (t["sense"] == sense["name"])] for t in tables)
        sense["shares"] = records(own_shares[names_of(PeriodShare)])
        described.append(sense | {"examples": _examples(snapshot, own, sense["context"], examples)})
    return described


def to_label(snapshot: Snapshot, words: Words | None = None, top: int | None = 30) -> pd.DataFrame:
    tagged, limit, tables = words_with_senses(snapshot, "tagged"), row_limit(top), []
    if not (wanted := word_list(words) or tagged):
        raise InputError("No word is tagged yet. Name the words whose uses you want to label.")
    for word in dict.fromkeys(map(snapshot.text, wanted)):
        if word in tagged:
            chosen = uses(snapshot, word).query("kind == 'tagged' and not labelled").nsmallest(4 * limit, "certainty")
        else:
            chosen = pd.DataFrame({"place": spread_out(match(snapshot, word).places, limit)})
        table = sentences(snapshot, chosen["place"].to_numpy()).drop(columns=["metadata", "source", "period"])
        guess = chosen.reindex(columns=["sense", "certainty"]).rename(columns={"sense": "suggested"})
        table = pd.DataFrame({"word": word, "sense": ""}, table.index).join([guess.reset_index(drop=True), table])
        tables.append(table.drop_duplicates(["left", "target", "right"])[:limit])
    return pd.concat(tables, ignore_index=True)
