"""The `senses` stage: for each word that is asked for, the sense of each use and the shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

import pandas as pd

from driftgraph.graphmodel.schema import Senses
from driftgraph.jsontext import load_json, save_json
from driftgraph.parallel import thread_map
from driftgraph.progress import note, task
from driftgraph.senses.encoding.models import for_tagging
from driftgraph.senses.in_study.finder import SenseFinder, SenseTables
from driftgraph.senses.in_study.induce import has_enough_uses, induce
from driftgraph.senses.in_study.tag import labels_by_word, tag
from driftgraph.storage import labels
from driftgraph.storage.digests import digest
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest, SenseRequest
from driftgraph.storage.snapshot import Snapshot
from driftgraph.storage.stage import Stage

MOST_CHANGED = 20
_SENSE_TYPES = {
    **dict.fromkeys(("word", "kind", "name", "context", "born", "died", "trend", "encoder"), "str"),
    **{"labels": "Int64", "set_aside": "Int64", "accuracy": "float64", "recall": "float64"},
}
_TABLES = ("senses", "shares", "uses")
_BASIS = ("corpus", "design", "evidence", "pooled")
_INDUCTION_BASIS = ("filter", "second_look")  # what the user excluded, and what an encoder read


@dataclass(frozen=True)
class _Job:
    """`key` is a digest of all that the word's senses depend on."""

    word: str
    kind: str
    key: str
    find: Callable[[], SenseTables]


@dataclass(frozen=True)
class SensesStage(Stage):
    KIND: ClassVar = "senses"
    VERSION: ClassVar = 5

    keys: tuple[str, ...]
    jobs: Sequence[_Job] = field(compare=False)
    earlier: str | None = field(compare=False)  # a stage from which the words with the same key are copied

    def _copied(self, folder: Folder) -> tuple[list[_Job], list[SenseTables]]:
        stage = folder.stage(self.earlier) if self.earlier and folder.is_whole(self.earlier) else None
        if stage is None or not (stage / "keys.json").exists():
            return [], []
        known = load_json(stage / "keys.json")
        jobs = [job for job in self.jobs if job.key in known]
        wanted = pd.DataFrame([(job.word, job.kind) for job in jobs], columns=["word", "kind"], dtype="str")
        return jobs, [SenseTables(*(pd.read_parquet(stage / f"{name}.parquet").merge(wanted) for name in _TABLES))]

    def make(self, folder: Folder, into: Path) -> None:
        copied, found = self._copied(folder)
        waiting = [job for job in self.jobs if job not in copied]
        # Tagging may run an encoder, which has threads and a progress bar of its own.
        found += [job.find() for job in waiting if job.kind == "tagged"]
        if induced := [job for job in waiting if job.kind == "induced"]:
            with task("Finding senses"):
                found.append(induced[0].find())  # alone, because it prepares what the others share
                found += thread_map(lambda job: job.find(), induced[1:])
        _save(found, into)
        save_json(self.keys, into / "keys.json")


def _save(found: list[SenseTables], into: Path) -> None:
    def joined(name: str) -> pd.DataFrame:
        table = pd.concat([getattr(each, name) for each in found])
        return table.sort_values(["word", "kind"], kind="stable", ignore_index=True)

    senses = joined("senses").reindex(columns=list(_SENSE_TYPES)).astype(_SENSE_TYPES)
    senses["id"] = senses.index
    attested = joined("shares").merge(senses.rename(columns={"name": "sense"}), on=["word", "kind", "sense"])
    Senses(senses, attested.rename(columns={"id": "source", "period": "target"})).save(into)
    for name in ("shares", "uses"):
        joined(name).to_parquet(into / f"{name}.parquet", index=False, row_group_size=1 << 16)


def _job(finder: SenseFinder, request: SenseRequest, labelled: pd.DataFrame | None) -> _Job:
    word, basis = request.word, [SensesStage.VERSION, *map(finder.snapshot.stages.get, _BASIS)]
    if labelled is None:
        basis += map(finder.snapshot.stages.get, _INDUCTION_BASIS)
        return _Job(word, request.kind, digest(basis, word), lambda: induce(finder, word))
    content = pd.util.hash_pandas_object(labelled[labels.KEPT]).sum()
    model = request.encoder and for_tagging(request.encoder, labelled, finder.corpus.language)
    key = digest(basis, word, int(content), model and finder.encoder(model).version)
    return _Job(word, request.kind, key, lambda: tag(finder, word, labelled, model))


def _with_most_changed(snapshot: Snapshot) -> Manifest:
    """Words that were among the most changed give way to those that are now. What the user asked for stays."""
    changes = pd.read_parquet(snapshot.stage("changes") / "changes.parquet", columns=["text", "score"]).dropna()
    top = changes.sort_values(["score", "text"], ascending=[False, True])["text"][:MOST_CHANGED]
    unasked = tuple(SenseRequest(word, "induced", asked=False) for word in top)
    return asking(replace(snapshot.manifest, senses=unasked), [each for each in snapshot.manifest.senses if each.asked])


def _obstacle(finder: SenseFinder, request: SenseRequest, is_labelled: bool) -> str | None:
    if finder.snapshot.find(request.word) is None:
        return f"The study no longer has {request.word!r}, so it has no senses. Any labels are kept."
    if request.kind == "tagged":
        return None if is_labelled else f"{request.word!r} has no labels any more, so it has no tagged senses."
    return None if has_enough_uses(finder, request.word) else too_few_uses(request.word)


def too_few_uses(word: str) -> str:
    return f"{word!r} has too few different uses to tell its senses. `concordance` shows them all."


def with_senses(folder: Folder, manifest: Manifest, of_most_changed: bool) -> Manifest:
    """The manifest with up-to-date senses for each of its requests that the study can meet."""
    if "corpus" not in manifest.stages:
        return manifest.with_stages(senses=None)
    finder = SenseFinder(Snapshot(folder, manifest))
    if of_most_changed and "changes" in manifest.stages:
        manifest = _with_most_changed(finder.snapshot)
    labelled, jobs = labels_by_word(finder) if any(each.kind == "tagged" for each in manifest.senses) else {}, []
    for request in sorted(manifest.senses, key=lambda each: (each.word, each.kind)):
        if not (obstacle := _obstacle(finder, request, request.word in labelled)):
            jobs.append(_job(finder, request, labelled[request.word] if request.kind == "tagged" else None))
        elif request.asked:
            note(obstacle)
    stage = SensesStage(tuple(job.key for job in jobs), jobs, manifest.stages.get("senses"))
    return manifest.with_stages(senses=stage.build(folder) if jobs else None)


def asking(manifest: Manifest, requests: Sequence[SenseRequest]) -> Manifest:
    """The manifest with these requests in the place of any for the same word and kind."""
    by_word = {(each.word, each.kind): each for each in (*manifest.senses, *requests)}
    return replace(manifest, senses=tuple(by_word.values()))
