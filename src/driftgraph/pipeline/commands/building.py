"""The commands that change a study. Each holds its lock, and ends in one commit."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from driftgraph.declare import declared
from driftgraph.errors import DriftgraphError, InputError, StudyError, TooLittleDataError
from driftgraph.ingest.documents import Input
from driftgraph.parallel import Background, single_threaded_blas
from driftgraph.pipeline import sources
from driftgraph.pipeline.from_texts import build_from_texts
from driftgraph.pipeline.from_vectors import build_from_vectors
from driftgraph.pipeline.migrations import convert_in_place
from driftgraph.pipeline.publishing import publish, with_results
from driftgraph.pipeline.scheduler import spreading
from driftgraph.pipeline.stages.recovery import with_lists_recovered
from driftgraph.pipeline.stages.second_look import encoder_for
from driftgraph.progress import note
from driftgraph.settings import Dating, SecondLook, Settings, checked
from driftgraph.storage import databases
from driftgraph.storage.folder import Folder
from driftgraph.storage.history import this_release
from driftgraph.storage.lists import ListStage, list_file
from driftgraph.storage.manifest import Database, Manifest


@dataclass(frozen=True)
class Request:
    """What `run` or `ingest` is asked to do. `given` holds only the settings that the user named."""

    inputs: Sequence[Input] = ()
    given: Mapping[str, Any] = field(default_factory=dict)
    add: bool = False
    replace: bool = False
    neo4j: str | None = None
    embedded: bool = False
    scheduler: str | None = None
    analyze: bool = True


@contextmanager
def _locked(folder: Folder) -> Iterator[Manifest | None]:
    """Lock the study, finish a commit that was cut off, and yield its manifest."""
    with folder.writing(), single_threaded_blas():
        manifest = databases.current_manifest(folder)
        if manifest != folder.manifest():
            folder.commit()
        yield manifest and with_lists_recovered(folder, manifest)


def _require_study(folder: Folder) -> None:
    _ = databases.current_manifest(folder) or folder.require_manifest()


@contextmanager
def changing(folder: Folder) -> Iterator[Manifest]:
    """For a command that works on from a study's stages. It ends with `publish`."""
    _require_study(folder)
    with _locked(folder) as manifest:
        manifest = manifest or folder.require_manifest()
        convert_in_place(folder, manifest)
        yield manifest


def _inherited(previous: Manifest, changes: Mapping[str, Any], adds_inputs: bool) -> dict[str, Any]:
    """The study's own choices, and the new ones over them."""
    given = dict(previous.given)
    if adds_inputs:
        given.pop("dates", None)  # they belong to the earlier inputs
        if previous.outline.chosen_period:  # or else more text could ask for another length
            given["period"] = previous.outline.chosen_period
    if "period" in changes or "breaks" in changes:
        given = {name: value for name, value in given.items() if name not in ("period", "breaks")}
    return given | dict(changes)


def _kept_breaks(previous: Manifest, changes: Mapping[str, Any], request: Request) -> tuple[float, ...]:
    """Added texts move no break. A new choice of periods, or of the texts to study, starts afresh."""
    if not request.add or changes.keys() & {"period", "breaks", "paper", "where", "language"}:
        return ()
    return tuple(period.start for period in previous.outline.periods[1:]) if request.inputs else previous.kept_breaks


def _note_moved_breaks(previous: Manifest, manifest: Manifest) -> None:
    old, new = (version.outline.periods for version in (previous, manifest))
    is_same_choice = previous.settings.part(Dating) == manifest.settings.part(Dating)
    if is_same_choice and {period.start for period in old[1:]} - {period.start for period in new}:
        before, after = (", ".join(period.name for period in periods) for periods in (old, new))
        note(f"The periods have moved. They were {before}, and are now {after}. --breaks sets them for good.")


def _own_lists(folder: Folder, settings: Settings, kept: Mapping[str, str]) -> dict[str, str]:
    """A stage with a copy of each file among the settings. Those in `kept` are in the study already."""
    lists = {}
    for name in (each.name for each in declared(Settings) if each.form == "file" and getattr(settings, each.name)):
        if name in kept and folder.is_whole(kept[name]):
            lists[name] = kept[name]
            continue
        file = Path(getattr(settings, name))
        lists[name] = ListStage(str(sources.origin_of(file).checksum), "".join(file.suffixes[-2:]), file).build(folder)
    return lists


def _with_settings(folder: Folder, previous: Manifest | None, request: Request) -> Manifest:
    """A manifest with the new settings and database, and as yet no stages."""
    changes, base = checked(request.given), previous or Manifest.new(folder.path.resolve().name)
    given = _inherited(base, changes, bool(request.inputs)) if request.add else changes
    kept = {name: stage for name, stage in base.lists.items() if request.add and name not in changes}
    table = given.get("metadata")
    if table and "metadata" not in changes:
        if Path(table).exists():  # it may have gained rows for the new texts
            kept.pop("metadata", None)
        elif "metadata" not in kept:
            del given["metadata"]
    settings = Settings.of(**given)
    database = Database(base.database.study, request.neo4j or (None if request.embedded else base.database.uri))
    return Manifest(
        database,
        base.id,
        given={name: value for name, value in given.items() if value != ""},
        settings=settings,
        analysis=base.analysis,
        lists=_own_lists(folder, settings, kept),
        kept_breaks=_kept_breaks(base, changes, request),
        senses=base.senses,
        corrections=base.corrections,
        label_files=base.label_files,
        release=this_release(),
    )


def _intake(folder: Folder, previous: Manifest | None, manifest: Manifest, request: Request) -> sources.Intake:
    settings = manifest.settings
    if settings.metadata and not Path(settings.metadata).exists():
        settings = replace(settings, metadata=list_file(folder, manifest.lists["metadata"]))
    if previous and request.add:
        return sources.added(folder, previous, request.inputs, settings, checked(request.given))
    return sources.replaced(folder, previous, request.inputs, settings, request.replace)


def still_valid_groups(folder: Folder, before: Mapping[str, str], manifest: Manifest) -> str | None:
    if "groups" not in before:
        return None
    same = all(before.get(role) == manifest.stages.get(role) for role in ("layers", "evidence", "changes"))
    if same and folder.is_whole(before["groups"]):
        return before["groups"]
    note("The stored comparisons of groups are out of date. `groups` makes them again when asked.")
    return None


def _require_sources(folder: Folder, manifest: Manifest | None) -> None:
    if manifest and not manifest.sources:
        raise StudyError(f"{folder.path} was shared without its texts, so it cannot be changed. Name a new study.")


def _build(folder: Folder, previous: Manifest | None, request: Request) -> None:
    _require_sources(folder, previous)
    manifest = _with_settings(folder, previous, request)
    databases.check(folder, manifest)
    encoder_for(manifest.settings.part(SecondLook))
    intake = _intake(folder, previous, manifest, request)
    manifest = replace(manifest, sources=intake.sources)
    before, grown = previous.stages if previous else {}, previous if request.add else None
    with spreading(request.scheduler) as spread, Background() as background:
        if intake.sources[0].has_vectors:
            manifest = replace(build_from_vectors(folder, manifest), senses=())
        else:
            manifest = build_from_texts(folder, manifest, intake.unread, grown, spread, background)
            if previous:
                _note_moved_breaks(previous, manifest)
        # A graph that is kept holds its results too, so they are kept up to date even by `ingest`.
        had_results = before.get("layers") == manifest.stages["layers"] and "findings" in before
        wants_results = (request.analyze or had_results) and len(manifest.outline.periods) > 1
        manifest, analyze = with_results(folder, manifest.with_stages(senses=before.get("senses")), wants_results)
    databases.publish(folder, manifest.with_stages(groups=still_valid_groups(folder, before, manifest)), analyze)


def _build_first(folder: Folder, request: Request) -> None:
    """A second look takes long and rests on a model from elsewhere, so a new study is saved before it starts."""
    second_look = Settings.of(**checked(request.given)).part(SecondLook)
    if not (request.analyze and encoder_for(second_look)):
        _build(folder, None, request)
        return
    first_look = {name: value for name, value in request.given.items() if name not in vars(second_look)}
    _build(folder, None, replace(request, given=first_look))
    note("The study is saved, and can be read without its second look until that is done.")
    try:
        _analyze(folder, folder.require_manifest(), {}, {name: request.given.get(name) for name in vars(second_look)})
    except (DriftgraphError, OSError) as error:
        raise StudyError(
            f"{error} The study has its first look, and can be read. "
            f"Give it a second with: driftgraph analyze {folder.quoted} --encoder MODEL"
        ) from error


def run(folder: Folder, request: Request) -> None:
    if not request.inputs and not request.add:
        raise InputError("There is nothing to read. Give files, folders or a data frame of dated texts.")
    if request.add and request.replace:
        raise InputError("--add keeps the study's texts, and --replace lets them go. Give one of them.")
    if request.add:
        _require_study(folder)
    was_there = folder.is_ours
    try:
        with _locked(folder) as previous:
            if previous:
                _build(folder, previous, request)
            else:
                _build_first(folder, request)
    except (InputError, TooLittleDataError):
        if not was_there:
            folder.remove_if_unfilled()
        raise


def _analyze(folder: Folder, manifest: Manifest, analysis: Mapping[str, Any], second_look: Mapping[str, Any]) -> None:
    given = manifest.given | checked(second_look)
    settings = replace(manifest.settings, **vars(Settings.of(**given).part(SecondLook)))
    manifest = replace(manifest, given=given, settings=settings, analysis=manifest.analysis.updated(**analysis))
    made_by_publish = {manifest.stages.get(role) for role in ("second_look", "findings", "senses", "graph")}
    if not all(map(folder.is_whole, manifest.stage_names - made_by_publish)):
        note(f"Some files of {folder.path} are missing or damaged. They are made again.")
        _build(folder, manifest, Request(add=True))
    elif settings.encoder and "usage" in manifest.stages and not manifest.has_kinds:
        note(f"{folder.path} has no kinds of change yet, which a second look needs. It is built again first.")
        _build(folder, manifest, Request(add=True))
    else:
        publish(folder, manifest, analyze=len(manifest.outline.periods) > 1)


def analyze(folder: Folder, analysis: Mapping[str, Any], second_look: Mapping[str, Any]) -> None:
    """Also make again whatever is missing or damaged."""
    with changing(folder) as manifest:
        _require_sources(folder, manifest)
        _analyze(folder, manifest, analysis, second_look)


def push(folder: Folder, uri: str | None, name: str | None, move: bool) -> str:
    with changing(folder) as manifest:
        target = Database(name or manifest.database.study, uri or manifest.database.uri)
        if not target.uri:
            raise StudyError("Say where to push the study, as in: --neo4j bolt://localhost:7687")
        return databases.push(folder, replace(manifest, database=target), None, move or target == manifest.database)
