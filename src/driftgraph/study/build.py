"""The commands that change a study. Each holds its lock, and ends in one commit."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

from driftgraph.embeddings.imported import vector_files
from driftgraph.errors import InputError, StudyError, TooLittleDataError
from driftgraph.graphmodel.store import Graph
from driftgraph.ingest.documents import Input, is_path
from driftgraph.ingest.sources import files_of
from driftgraph.parallel import single_threaded_blas
from driftgraph.progress import note, stage
from driftgraph.study import databases
from driftgraph.study.folder import Folder, Manifest, checksum, stage_name
from driftgraph.study.settings import FILE_SETTINGS, Settings
from driftgraph.study.snapshot import Snapshot

DEFAULT_ANALYSIS = {"neighbors": 10, "order": 1}


@contextmanager
def changing(folder: Folder, must_exist: bool = True) -> Iterator[Manifest]:
    """Lock the study, finish a commit that was cut off, and yield a copy of its manifest (empty if it is new)."""
    if must_exist and databases.current_manifest(folder) is None:
        folder.require_manifest()
    with folder.writing(), single_threaded_blas():
        manifest = databases.current_manifest(folder)
        if manifest != folder.manifest():
            folder.commit()
        yield deepcopy(manifest or {})


def _analyzer(folder: Folder, manifest: Manifest, analysis: dict[str, int]) -> databases.Analyze:
    stages = manifest["stages"]
    manifest["analysis"] = analysis
    name = stages["findings"] = stage_name("findings", stages["layers"], stages.get("spaces"), analysis)

    def make(graph: Graph, into: Path) -> None:
        with stage("Analyzing"):
            from driftgraph.study.analysis import analyze

            analyze(Snapshot(folder, manifest), graph, analysis["neighbors"], analysis["order"], into)

    def run(graph: Graph) -> None:
        folder.build(name, lambda into: make(graph, into))

    return run


def _checksums(inputs: Sequence[Input]) -> list[dict[str, str | None]]:
    """For each input, its place and one checksum over its files and their names."""
    described: list[dict[str, str | None]] = []
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            path = Path(given)
            try:
                sums = [(file.relative_to(path).as_posix(), checksum(file)) for file in files_of(path)]
            except OSError as error:
                raise InputError(
                    f"{error.filename} cannot be read ({error.strerror}). Check its permissions."
                ) from error
            sum_of_all = sums[0][1] if path.is_file() else stage_name("files", sums)
            described.append({"path": str(path.resolve()), "checksum": sum_of_all})
        else:
            described.append({"path": None, "checksum": None})
    return described


def _with_earlier(
    previous: Manifest, inputs: Sequence[Input], given: dict[str, Any]
) -> tuple[list[Input], dict[str, Any]]:
    """The study's own inputs and settings, followed by the new ones."""
    paths = [each["path"] for each in previous["inputs"]]
    if None in paths:
        raise InputError("This study was made from texts in memory. To add to it, give the old texts with the new.")
    if given.get("period") or given.get("breaks"):
        given = {"period": None, "breaks": (), **{name: value for name, value in given.items() if value}}
    else:
        given = {"period": previous.get("chosen_period") or previous["settings"]["period"], **given}
    fresh = [each for each in inputs if not (is_path(each) and str(Path(str(each)).resolve()) in paths)]
    dates = [*previous["settings"]["dates"], *given.get("dates", ())]
    return [*paths, *fresh], previous["settings"] | given | {"dates": dates}


def ingest(
    folder: Folder,
    inputs: Sequence[Input],
    given: dict[str, Any],
    neo4j: str | None,
    embedded: bool,
    scheduler: str | None,
    add: bool,
    analyzed: bool,
) -> None:
    if not inputs and not add:
        raise InputError("There is nothing to read. Give files, folders or a data frame of dated texts.")
    given = {name: value for name, value in given.items() if value is not None and value != ()}
    try:
        with changing(folder, must_exist=add) as previous:
            if add:
                inputs, given = _with_earlier(previous, inputs, given)
            settings, described = Settings.of(**given), _checksums(inputs)
            _checksums([path for name in FILE_SETTINGS if (path := getattr(settings, name))])  # fail early
            database = {"study": previous.get("database", {}).get("study", folder.path.resolve().name)}
            if uri := neo4j or (not embedded and previous.get("database", {}).get("uri")):
                database["uri"] = uri
                databases.connect(folder, uri).close()  # fail before the long work

            if files := vector_files(inputs):
                from driftgraph.study.from_vectors import build_from_vectors

                beside = [
                    checksum(other)
                    for file in files
                    for other in sorted(file.parent.iterdir())
                    if _goes_with(other, file)
                ]
                manifest = build_from_vectors(folder, files, settings, [described, beside])
            else:
                from driftgraph.study.cluster import spreading
                from driftgraph.study.from_texts import build_from_texts

                with spreading(scheduler) as spread:
                    manifest = build_from_texts(folder, inputs, settings, described, spread)
            manifest |= {"settings": settings.as_dict(), "inputs": described, "database": database}
            stages, before = manifest["stages"], previous.get("stages", {})
            same_layers = before.get("layers") == stages["layers"]
            if same_layers and "senses" in before:
                stages["senses"] = before["senses"]
            elif "senses" in before:
                note("The senses were found in the earlier texts. Your labels are kept: run `senses tag` again.")
            # Results that a graph already holds are brought up to date, never left stale.
            analyzed = analyzed or (same_layers and "findings" in before)
            analysis = previous.get("analysis", DEFAULT_ANALYSIS)
            databases.publish(folder, manifest, _analyzer(folder, manifest, analysis) if analyzed else None)
    except (InputError, TooLittleDataError):
        folder.remove_if_unused()
        raise


def _goes_with(other: Path, file: Path) -> bool:
    """Whether `other` is the vocabulary or the array that belongs to a file of vectors."""
    return other.suffix in (".pkl", ".npy") and other.name.startswith(file.name.removesuffix("w.npy"))


def analyze(folder: Folder, neighbors: int | None, order: int | None) -> None:
    with changing(folder) as manifest:
        chosen = {name: value for name, value in (("neighbors", neighbors), ("order", order)) if value is not None}
        databases.publish(
            folder, manifest, _analyzer(folder, manifest, manifest.get("analysis", DEFAULT_ANALYSIS) | chosen)
        )


def push(folder: Folder, uri: str | None, name: str | None, move: bool) -> str:
    with changing(folder) as manifest:
        database = manifest["database"]
        uri, name = uri or database.get("uri"), name or database["study"]
        if not uri:
            raise StudyError("Say where to push the study, as in: --neo4j bolt://localhost:7687")
        lives_there = move or (uri, name) == (database.get("uri"), database["study"])
        if lives_there:
            manifest["stages"].pop("graph", None)
        return databases.load_into_neo4j(folder, manifest, uri, name, lives_there=lives_there)
