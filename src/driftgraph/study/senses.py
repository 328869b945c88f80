"""The senses of a study's words: `study.senses`."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from driftgraph.errors import InputError, StudyError
from driftgraph.graphmodel.schema import Senses
from driftgraph.progress import note, stage
from driftgraph.study import story
from driftgraph.study.snapshot import Snapshot

if TYPE_CHECKING:
    from driftgraph.study.api import Study
    from driftgraph.study.sense_finding import Finder, Found

_SENSE_COLUMNS = ["word", "kind", "name", "context", "born", "died", "labels", "accuracy"]
_SHARE_COLUMNS = ["word", "kind", "sense", "period", "count", "share", "low", "high"]


def _save(snapshot: Snapshot, found: list[Found], into: Path) -> None:
    """The study's senses, with those of the same word and kind replaced."""
    tables = {}
    for name in ("senses", "shares", "uses"):
        table = pd.concat([getattr(each, name) for each in found])
        if "senses" in snapshot.stages:
            old = pd.read_parquet(snapshot.stage("senses") / f"{name}.parquet")
            table = pd.concat([old[~(old["word"].isin(table["word"]) & old["kind"].isin(table["kind"]))], table])
        tables[name] = table.sort_values(["word", "kind"], kind="stable", ignore_index=True)
    senses = (
        tables.pop("senses").reindex(columns=_SENSE_COLUMNS).astype({"born": "str", "died": "str", "labels": "Int64"})
    )
    senses["id"] = senses.index
    attested = tables["shares"].merge(senses.rename(columns={"name": "sense"}), on=["word", "kind", "sense"])
    Senses(senses, attested.rename(columns={"id": "source", "period": "target"})).save(into)
    for name, table in tables.items():
        table.to_parquet(into / f"{name}.parquet", index=False, row_group_size=1 << 16)


class StudySenses:
    def __init__(self, study: Study) -> None:
        self._study = study

    def _change(self, find: Callable[[Finder], list[Found]]) -> pd.DataFrame:
        from driftgraph.study import databases
        from driftgraph.study.build import changing
        from driftgraph.study.folder import stage_name
        from driftgraph.study.sense_finding import Finder

        folder = self._study.folder
        with changing(folder) as manifest:
            snapshot = Snapshot(folder, manifest)
            found = find(Finder(snapshot))
            content = [int(pd.util.hash_pandas_object(table).sum()) for each in found for table in vars(each).values()]
            name = stage_name("senses", manifest["stages"].get("senses"), content)
            manifest["stages"]["senses"] = folder.build(name, lambda into: _save(snapshot, found, into)).name
            databases.publish(folder, manifest)
        self._study.reload()
        return self.shares().merge(pd.concat([each.senses[["word", "kind"]] for each in found]).drop_duplicates())

    def add_labels(self, *files: str | os.PathLike[str], columns: str | None = None) -> dict[str, int]:
        """Keep the labels of usage tables in the study. Counts the rows: new, changed, known and unlabelled."""
        from driftgraph.ingest.usages import read_usages
        from driftgraph.study import labels

        usages = read_usages(list(map(Path, files)), columns)
        with self._study.folder.writing():
            return labels.add(self._study.folder, usages)

    def tag(self, words: Sequence[str] | None = None, encoder: str | None = None) -> pd.DataFrame:
        """Label every use of the labelled words, write the senses to the graph, and return their shares."""
        from driftgraph.study import labels

        def find(finder: Finder) -> list[Found]:
            known = labels.stored(self._study.folder)
            word_of = {str(name): finder.word_of(own) for name, own in known.groupby("word")}
            if lacking := [name for name, word in word_of.items() if word is None]:
                note(f"Labelled words that the study lacks, kept but not tagged: {', '.join(lacking)}.")
            groups = dict(list(known.groupby(known["word"].map(word_of))))
            wanted = list(groups) if words is None else list(dict.fromkeys(map(finder.snapshot.text, words)))
            if not wanted or any(word not in groups for word in wanted):
                raise InputError(
                    f"There are no labels for {next((w for w in wanted if w not in groups), 'any word of the study')}. "
                    "Get uses to label with `driftgraph senses export`, and give the filled table to `senses tag`."
                )
            with stage("Tagging uses"):
                return [finder.tag(str(word), groups[word].reset_index(drop=True), encoder) for word in wanted]

        return self._change(find)

    def induce(self, words: Sequence[str] | None = None) -> pd.DataFrame:
        """Find the senses of `words`, by default the 20 most changed, write them to the graph, and return shares."""
        from driftgraph.parallel import thread_map

        wanted = self._study.changes()["word"] if not words else [words] if isinstance(words, str) else words

        def find(finder: Finder) -> list[Found]:
            with stage("Finding senses"):
                return list(thread_map(finder.induce, dict.fromkeys(map(finder.snapshot.text, wanted))))

        return self._change(find)

    def _table(self, name: str, word: str | None) -> pd.DataFrame:
        snapshot = self._study.snapshot
        if "senses" not in snapshot.stages:
            raise StudyError(
                f"{snapshot.folder.path} has no senses yet. Run `driftgraph senses induce` or `senses tag`."
            )
        filters = None if word is None else [("word", "==", snapshot.text(word))]
        return pd.read_parquet(snapshot.stage("senses") / f"{name}.parquet", filters=filters)

    def shares(self, word: str | None = None) -> pd.DataFrame:
        """Each sense's share in each period with a 95% interval, and when it was born or died."""
        table = self._table("attested", word)
        table["period"] = np.array(self._study.snapshot.period_names)[table["target"]]
        return table[[*_SHARE_COLUMNS, "born", "died"]]

    def uses(self, word: str, sense: str | None = None) -> pd.DataFrame:
        """The `place` of each use of the word, with its `sense`, the `certainty`, and whether it was `labelled`."""
        table = self._table("uses", word)
        if sense is None:
            return table
        fits = (table["sense"] == sense) | ((table["kind"] == "induced") & table["sense"].str.startswith(f"{sense}:"))
        if not fits.any():
            known = "; ".join(table["sense"].unique()) or "none yet"
            raise InputError(f"No use of {word!r} has the sense {sense!r}. Its senses: {known}.")
        return table[fits]

    def describe(self, word: str, examples: int = 3) -> list[dict]:
        """The word's senses, each with its context words, its shares, and sentences that show it."""
        snapshot = self._study.snapshot
        if snapshot.text(word) not in snapshot.words_with_senses:
            return []
        senses = self._table("senses", word)
        shares, uses, described = self.shares(word), self.uses(word), []
        for sense in senses[_SENSE_COLUMNS].astype(object).where(senses.notna(), None).to_dict("records"):
            own_shares, own = (t[(t["kind"] == sense["kind"]) & (t["sense"] == sense["name"])] for t in (shares, uses))
            sure = own["place"][own["certainty"] >= own["certainty"].median()].to_numpy()
            shown = story.showing(snapshot, sure, sense["context"].split(", "), examples)
            sense["shares"] = own_shares[_SHARE_COLUMNS[3:]].to_dict("records")
            described.append(sense | {"examples": story.sentences(snapshot, shown).to_dict("records")})
        return described

    def to_label(self, words: Sequence[str] | None = None, top: int | None = 30) -> pd.DataFrame:
        """For each word, the uses that a label would help most: the least certain, or at first a spread over time."""
        snapshot, tables = self._study.snapshot, []
        tagged = self._table("senses", None).query("kind == 'tagged'")["word"] if "senses" in snapshot.stages else ()
        if not words and not len(tagged):
            raise InputError("No word is tagged yet. Name the words whose uses you want to label.")
        for word in dict.fromkeys(map(snapshot.text, words or tagged)):
            if word in set(tagged):
                uses = (
                    self.uses(word)
                    .query("kind == 'tagged' and not labelled")
                    .nsmallest(4 * (top or 1 << 28), "certainty")
                )
            else:
                uses = pd.DataFrame({"place": story.spread_out(snapshot.places(word)[0], top or 1 << 31)})
            table = story.sentences(snapshot, uses["place"].to_numpy()).drop(columns=["metadata", "source", "period"])
            guess = uses.reindex(columns=["sense", "certainty"]).rename(columns={"sense": "suggested"})
            table = pd.DataFrame({"word": word, "sense": ""}, table.index).join([guess.reset_index(drop=True), table])
            tables.append(table.drop_duplicates(["left", "target", "right"])[:top])
        return pd.concat(tables, ignore_index=True)

    def export(self, out: str | os.PathLike[str], words: Sequence[str] | None = None, top: int | None = 30) -> int:
        """Write `to_label` as a CSV or xlsx file with an empty column `sense`, and return its number of rows."""
        from driftgraph.study.tables import write_table

        if Path(out).exists():
            raise InputError(f"{out} exists, and may hold labels. Name a new file.")
        if Path(out).suffix.lower() not in (".csv", ".xlsx"):
            raise InputError(f"{out} is no spreadsheet. End its name in .xlsx or .csv.")
        table = self.to_label(words, top)
        write_table(table, Path(out))
        return len(table)
