"""Which texts or vectors a study holds after a command. Adding never removes one, and replacing any needs leave."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from driftgraph.embeddings.imported import vector_files
from driftgraph.errors import InputError, StudyError
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.documents import Input
from driftgraph.ingest.folders import checksum, files_of
from driftgraph.ingest.options import Parsing
from driftgraph.ingest.records import Document
from driftgraph.pipeline.stages.recovery import RecoveredTexts, RecoveredVectors, corpus_documents
from driftgraph.pipeline.stages.texts import TextsStage, held_documents, text_code
from driftgraph.pipeline.stages.vectors import VectorsStage, companions, held_vectors
from driftgraph.progress import note
from driftgraph.settings import Settings
from driftgraph.storage.digests import digest
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest, Origin, StoredSource


@dataclass(frozen=True)
class Intake:
    """`unread` is the one source of a new study, which is made while its corpus is."""

    sources: tuple[StoredSource, ...]
    unread: TextsStage | None = None


def origin_of(given: Input) -> Origin:
    """An input's place, and one checksum over its files and their names."""
    if not isinstance(given, str | os.PathLike):
        return Origin(None, None)
    path = Path(given)
    try:
        sums = [(file.relative_to(path).as_posix(), checksum(file)) for file in files_of(path)]
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read ({error.strerror}). Check its permissions.") from error
    return Origin(str(path.resolve()), sums[0][1] if path.is_file() else f"files-{digest(sums)}")


def _checksums(origins: Sequence[Origin]) -> list[str | None]:
    return [origin.checksum for origin in origins]


def _unchanged_inputs(source: StoredSource) -> list[str] | None:
    paths = [origin.path for origin in source.origins if origin.path and Path(origin.path).exists()]
    is_complete = len(paths) == len(source.origins)
    return paths if is_complete and _checksums(list(map(origin_of, paths))) == _checksums(source.origins) else None


def _texts_stage(
    inputs: Sequence[Input], origins: tuple[Origin, ...], settings: Settings, known: Sequence[StoredSource]
) -> TextsStage:
    table = origin_of(settings.metadata).checksum if settings.metadata else None
    earlier = tuple(source.stage for source in known)
    return TextsStage(origins, settings.part(Parsing), table, settings.language, earlier, inputs)


def _read(
    folder: Folder,
    inputs: Sequence[Input],
    origins: tuple[Origin, ...],
    settings: Settings,
    known: Sequence[StoredSource],
) -> StoredSource:
    files = vector_files(inputs)
    if known and bool(files) != known[0].has_vectors:
        held, given = ("texts", "vectors") if files else ("vectors", "texts")
        raise InputError(f"{folder.path} is a study of {held}, and cannot take {given}. Name a new study for them.")
    if files:
        beside = tuple(map(checksum, companions(files)))
        name = VectorsStage(origins, beside, settings.dates, settings.max_words, inputs).build(folder)
        return StoredSource(name, origins, settings.part(Parsing), settings.max_words)
    stage = _texts_stage(inputs, origins, settings, known)
    name = stage.build_by_content(folder) if None in _checksums(stage.origins) else stage.build(folder)
    return StoredSource(name, stage.origins, stage.parsing)


def _recovered(folder: Folder, previous: Manifest, source: StoredSource) -> StoredSource | None:
    others = [each.stage for each in previous.sources if each != source and folder.is_whole(each.stage)]
    made = previous.stages["layers" if source.has_vectors else "corpus"]
    if not folder.is_whole(made):
        return None
    if source.has_vectors:
        stage = RecoveredVectors(made, tuple(each.date.start for each in held_vectors(folder, others)))
        return replace(source, stage=stage.build(folder))
    return replace(source, stage=RecoveredTexts(made, tuple(others)).build(folder))


def _corpus_has_all(folder: Folder, manifest: Manifest) -> bool:
    """The corpus has the texts exactly as they were read, unless --where or their language left some out."""
    name = manifest.stages.get("corpus")
    left_aside = name and folder.is_whole(name) and Corpus(folder.stage(name)).report.left_aside
    return not manifest.settings.where and not left_aside


def _no_smaller(folder: Folder, old: StoredSource, new: StoredSource) -> StoredSource:
    if not old.has_vectors and folder.is_whole(old.stage):
        before, after = (sum(1 for _ in held_documents(folder, [each.stage])) for each in (old, new))
        if after < before:
            raise InputError(
                f"Read in this way the inputs have {after:,} texts and not {before:,}, and --add removes none. "
                "Give the inputs again, without --add."
            )
    return new


def brought_up_to_date(
    folder: Folder, previous: Manifest, source: StoredSource, settings: Settings, changes: Mapping[str, Any]
) -> StoredSource:
    """The source as it is, or read again if its settings change, or mended."""
    as_read = replace(settings, **vars(source.parsing), max_words=source.max_words or settings.max_words)
    deciding = ("dates", "max_words") if source.has_vectors else [each.name for each in fields(Parsing)]
    changed = {name: getattr(settings, name) for name in deciding if name in changes}
    # A table of metadata may have been edited under its old name.
    changed = {name: value for name, value in changed.items() if name == "metadata" or value != getattr(as_read, name)}
    if not changed and folder.is_whole(source.stage):
        return source
    if not changed and _corpus_has_all(folder, previous) and (recovered := _recovered(folder, previous, source)):
        return recovered
    if inputs := _unchanged_inputs(source):
        earlier = previous.sources[: previous.sources.index(source)]
        return _no_smaller(folder, source, _read(folder, inputs, source.origins, replace(as_read, **changed), earlier))
    names = ", ".join(origin.path or "texts in memory" for origin in source.origins[:3])
    if changed:
        raise InputError(
            f"--{min(changed).replace('_', '-')} changes how the inputs are read, and {names} is gone or has changed. "
            "Give the inputs again, without --add."
        )
    if recovered := _recovered(folder, previous, source):
        return recovered
    raise StudyError(f"{folder.stage(source.stage)} is damaged, and {names} is gone. Give the inputs again.")


def _documents(folder: Folder, previous: Manifest, sources: Sequence[StoredSource]) -> Iterator[Document]:
    if all(folder.is_whole(source.stage) for source in sources):
        yield from held_documents(folder, (source.stage for source in sources))
    elif folder.is_whole(previous.stages["corpus"]):
        yield from corpus_documents(Corpus(folder.stage(previous.stages["corpus"])))


def _losses(folder: Folder, previous: Manifest, sources: Sequence[StoredSource]) -> tuple[int, int]:
    """How many of the study's texts, or files of vectors, `sources` lack, and how many it has."""
    # An input that was given again, unchanged, is a copy that the user still has.
    given_again = {origin.checksum for source in sources for origin in source.origins} - {None}
    kept = {source.stage for source in sources}
    gone = [s for s in previous.sources if s.stage not in kept and not given_again >= set(_checksums(s.origins))]
    if not gone:
        return 0, 0
    if gone[0].has_vectors:
        origins = [origin for source in previous.sources for origin in source.origins]
        return sum(origin.checksum not in given_again for origin in origins), len(origins)
    old = Counter(map(text_code, _documents(folder, previous, previous.sources)))
    new = set() if sources[0].has_vectors else set(map(text_code, held_documents(folder, kept)))
    return sum(count for code, count in old.items() if code not in new), old.total()


def replaced(
    folder: Folder, previous: Manifest | None, inputs: Sequence[Input], settings: Settings, may_replace: bool
) -> Intake:
    """The inputs alone, in the place of whatever the study held."""
    origins = tuple(map(origin_of, inputs))
    if previous is None and not vector_files(inputs):
        stage = _texts_stage(inputs, origins, settings, ())
        if None not in _checksums(stage.origins) and not folder.is_whole(stage.name):
            return Intake((StoredSource(stage.name, stage.origins, stage.parsing),), stage)
    sources = (_read(folder, inputs, origins, settings, ()),)
    lost, held = _losses(folder, previous, sources) if previous else (0, 0)
    if previous and lost:
        what = f"{lost:,} of the {held:,} {'inputs' if previous.sources[0].has_vectors else 'texts'} of {folder.path}"
        if not may_replace:
            raise StudyError(
                f"This would remove {what}, which may be their last copy. "
                "Give --add to keep them, --replace to let them go, or name a new study."
            )
        note(f"Not in these inputs, and so removed: {what}. Until the next change, `undo` brings them back.")
    return Intake(sources)


def added(
    folder: Folder, previous: Manifest, inputs: Sequence[Input], settings: Settings, changes: Mapping[str, Any]
) -> Intake:
    """What the study holds, and the inputs. Settings of reading apply to the inputs or, with none, to what is held."""
    origins = tuple(map(origin_of, inputs))
    sums = _checksums(origins)
    again = [each for each in previous.sources if None not in sums and _checksums(each.origins) == sums]
    sources = [
        brought_up_to_date(folder, previous, each, settings, changes if each in again or not inputs else {})
        for each in previous.sources
    ]
    if again:
        note("The study has these inputs already.")
    elif inputs:
        new = _read(folder, inputs, origins, settings, sources)
        if new.has_vectors or next(held_documents(folder, [new.stage]), None):
            sources.append(new)
    return Intake(tuple(sources))
