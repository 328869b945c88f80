"""The `senses` stage: for each word that is asked for, the sense of each use and the shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

import pandas as pd

from driftgraph.build.sense_finding import Finder, Found
from driftgraph.errors import TooLittleDataError
from driftgraph.graphmodel.schema import SENSE_COLUMNS, Senses
from driftgraph.jsontext import load_json, save_json
from driftgraph.parallel import thread_map
from driftgraph.progress import note, task
from driftgraph.storage import labels
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest, SenseRequest
from driftgraph.storage.snapshot import Snapshot
from driftgraph.storage.stage import Stage, digest

MOST_CHANGED = 20
_TABLES = ("senses", "shares", "uses")
_BASIS = ("corpus", "design", "evidence", "pooled")


def labels_by_word(finder: Finder) -> dict[str | None, pd.DataFrame]:
    """The stored labels of each word of the study. Those of words that it lacks are under None."""
    known = labels.stored(finder.snapshot.folder)
    word_of = {name: finder.word_of(own) or "" for name, own in known.groupby("word")}
    return {str(word) or None: own.reset_index(drop=True) for word, own in known.groupby(known["word"].map(word_of))}


@dataclass(frozen=True)
class _Job:
    """`key` is a digest of all that the word's senses depend on."""

    word: str
    kind: str
    key: str
    find: Callable[[], Found | None]


@dataclass(frozen=True)
class SensesStage(Stage):
    KIND: ClassVar = "senses"
    VERSION: ClassVar = 2

    keys: tuple[str, ...]
    jobs: Sequence[_Job] = field(compare=False)
    earlier: str | None = field(compare=False)  # a stage from which the words with the same key are copied

    def _copied(self, folder: Folder) -> tuple[list[_Job], list[Found]]:
        stage = folder.stage(self.earlier) if self.earlier and folder.is_whole(self.earlier) else None
        if stage is None or not (stage / "keys.json").exists():
            return [], []
        known = load_json(stage / "keys.json")
        jobs = [job for job in self.jobs if job.key in known]
        wanted = pd.DataFrame([(job.word, job.kind) for job in jobs], columns=["word", "kind"], dtype="str")
        return jobs, [Found(*(pd.read_parquet(stage / f"{name}.parquet").merge(wanted) for name in _TABLES))]

    def make(self, folder: Folder, into: Path) -> None:
        copied, found = self._copied(folder)
        with task("Finding senses"):
            found += filter(None, thread_map(lambda job: job.find(), [job for job in self.jobs if job not in copied]))
        _save(found, into)
        save_json(self.keys, into / "keys.json")


def _save(found: list[Found], into: Path) -> None:
    def joined(name: str) -> pd.DataFrame:
        table = pd.concat([getattr(each, name) for each in found])
        return table.sort_values(["word", "kind"], kind="stable", ignore_index=True)

    senses = joined("senses").reindex(columns=SENSE_COLUMNS).astype({"born": "str", "died": "str", "labels": "Int64"})
    senses["id"] = senses.index
    attested = joined("shares").merge(senses.rename(columns={"name": "sense"}), on=["word", "kind", "sense"])
    Senses(senses, attested.rename(columns={"id": "source", "period": "target"})).save(into)
    for name in ("shares", "uses"):
        joined(name).to_parquet(into / f"{name}.parquet", index=False, row_group_size=1 << 16)


def _job(finder: Finder, request: SenseRequest, labelled: pd.DataFrame | None) -> _Job:
    def find() -> Found | None:
        try:
            return finder.induce(word) if labelled is None else finder.tag(word, labelled, request.encoder)
        except TooLittleDataError as error:
            note(str(error))
            return None

    snapshot, word = finder.snapshot, request.word
    content = None if labelled is None else int(pd.util.hash_pandas_object(labelled[labels.KEPT]).sum())
    basis = [snapshot.stages.get(role) for role in _BASIS]
    return _Job(word, request.kind, digest(SensesStage.VERSION, basis, replace(request, asked=True), content), find)


def with_senses(folder: Folder, manifest: Manifest, of_most_changed: bool) -> Manifest:
    """The manifest with up-to-date senses for each of its requests that the study can meet."""
    if "corpus" not in manifest.stages or not manifest.senses:
        return manifest.with_stages(senses=None)
    finder = Finder(Snapshot(folder, manifest))
    labelled, jobs = labels_by_word(finder), []
    for request in sorted(manifest.senses, key=lambda each: (each.word, each.kind)):
        if finder.snapshot.find(request.word) is None or (request.kind == "tagged" and request.word not in labelled):
            note(f"The study no longer has {request.word!r}, so it has no senses. Any labels are kept.")
        else:
            jobs.append(_job(finder, request, labelled[request.word] if request.kind == "tagged" else None))
    stage = SensesStage(tuple(job.key for job in jobs), jobs, manifest.stages.get("senses"))
    return manifest.with_stages(senses=folder.build(stage) if jobs else None)


def asking(manifest: Manifest, requests: Sequence[SenseRequest]) -> Manifest:
    """The manifest with these requests in the place of any for the same word and kind."""
    by_word = {(each.word, each.kind): each for each in (*manifest.senses, *requests)}
    return replace(manifest, senses=tuple(by_word.values()))
