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
from driftgraph.ingest.folders import files_of
from driftgraph.ingest.options import Parsing
from driftgraph.ingest.records import Document
from driftgraph.pipeline.stages.recovery import RecoveredTexts, RecoveredVectors, corpus_documents
from driftgraph.pipeline.stages.texts import TextsStage, held_documents, text_code
from driftgraph.pipeline.stages.vectors import VectorsStage, companions, held_vectors
from driftgraph.progress import note
from driftgraph.settings import Settings
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Holding, Manifest, Origin
from driftgraph.storage.stage import checksum, digest


@dataclass(frozen=True)
class Intake:
    """`unread` is the one holding of a new study, which is made while its corpus is."""

    holdings: tuple[Holding, ...]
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


def _unchanged_inputs(holding: Holding) -> list[str] | None:
    paths = [origin.path for origin in holding.origins if origin.path and Path(origin.path).exists()]
    is_complete = len(paths) == len(holding.origins)
    return paths if is_complete and _checksums(list(map(origin_of, paths))) == _checksums(holding.origins) else None


def _texts_stage(inputs: Sequence[Input], settings: Settings, known: Sequence[Holding]) -> TextsStage:
    table = origin_of(settings.metadata).checksum if settings.metadata else None
    earlier = tuple(holding.stage for holding in known)
    return TextsStage(tuple(map(origin_of, inputs)), settings.part(Parsing), table, settings.language, earlier, inputs)


def _read(folder: Folder, inputs: Sequence[Input], settings: Settings, known: Sequence[Holding]) -> Holding:
    files = vector_files(inputs)
    if known and bool(files) != known[0].has_vectors:
        held, given = ("texts", "vectors") if files else ("vectors", "texts")
        raise InputError(f"{folder.path} is a study of {held}, and cannot take {given}. Name a new study for them.")
    if files:
        origins, beside = tuple(map(origin_of, inputs)), tuple(map(checksum, companions(files)))
        name = folder.build(VectorsStage(origins, beside, settings.dates, settings.max_words, inputs))
        return Holding(name, origins, settings.part(Parsing), settings.max_words)
    stage = _texts_stage(inputs, settings, known)
    name = stage.build_by_content(folder) if None in _checksums(stage.origins) else folder.build(stage)
    return Holding(name, stage.origins, stage.parsing)


def _is_own_copy(folder: Folder, holding: Holding) -> bool:
    """In format 1 a holding is the corpus or the layers."""
    return holding.stage.startswith((TextsStage.KIND, VectorsStage.KIND)) and folder.is_whole(holding.stage)


def _recovered(folder: Folder, previous: Manifest, holding: Holding) -> Holding | None:
    others = [each.stage for each in previous.holdings if each != holding and _is_own_copy(folder, each)]
    made = previous.stages["layers" if holding.has_vectors else "corpus"]
    if not folder.is_whole(made):
        return None
    if holding.has_vectors:
        stage = RecoveredVectors(made, tuple(each.date.start for each in held_vectors(folder, others)))
        return replace(holding, stage=folder.build(stage))
    return replace(holding, stage=folder.build(RecoveredTexts(made, tuple(others))))


def _no_smaller(folder: Folder, old: Holding, new: Holding) -> Holding:
    if not old.has_vectors and _is_own_copy(folder, old):
        before, after = (sum(1 for _ in held_documents(folder, [each.stage])) for each in (old, new))
        if after < before:
            raise InputError(
                f"Read in this way the inputs have {after:,} texts and not {before:,}, and --add removes none. "
                "Give the inputs again, without --add."
            )
    return new


def _brought_up_to_date(
    folder: Folder, previous: Manifest, holding: Holding, settings: Settings, changes: Mapping[str, Any]
) -> Holding:
    """The holding as it is, or read again if its settings change, or mended."""
    as_read = replace(settings, **vars(holding.parsing), max_words=holding.max_words or settings.max_words)
    deciding = ("dates", "max_words") if holding.has_vectors else [each.name for each in fields(Parsing)]
    changed = {name: getattr(settings, name) for name in deciding if name in changes}
    # A table of metadata may have been edited under its old name.
    changed = {name: value for name, value in changed.items() if name == "metadata" or value != getattr(as_read, name)}
    if not changed and _is_own_copy(folder, holding):
        return holding
    # The corpus has the texts exactly as they were read, unless --where left some out.
    if not changed and not previous.settings.where and (recovered := _recovered(folder, previous, holding)):
        return recovered
    if inputs := _unchanged_inputs(holding):
        earlier = previous.holdings[: previous.holdings.index(holding)]
        return _no_smaller(folder, holding, _read(folder, inputs, replace(as_read, **changed), earlier))
    names = ", ".join(origin.path or "texts in memory" for origin in holding.origins[:3])
    if changed:
        raise InputError(
            f"--{min(changed).replace('_', '-')} changes how the inputs are read, and {names} is gone or has changed. "
            "Give the inputs again, without --add."
        )
    if recovered := _recovered(folder, previous, holding):
        return recovered
    raise StudyError(f"{folder.stage(holding.stage)} is damaged, and {names} is gone. Give the inputs again.")


def _documents(folder: Folder, previous: Manifest, holdings: Sequence[Holding]) -> Iterator[Document]:
    if all(_is_own_copy(folder, holding) for holding in holdings):
        yield from held_documents(folder, (holding.stage for holding in holdings))
    elif folder.is_whole(previous.stages["corpus"]):
        yield from corpus_documents(Corpus(folder.stage(previous.stages["corpus"])))


def _losses(folder: Folder, previous: Manifest, holdings: Sequence[Holding]) -> tuple[int, int]:
    """How many of the study's texts, or files of vectors, `holdings` lack, and how many it has."""
    # An input that was given again, unchanged, is a copy that the user still has.
    given_again = {origin.checksum for holding in holdings for origin in holding.origins} - {None}
    kept = {holding.stage for holding in holdings}
    gone = [h for h in previous.holdings if h.stage not in kept and not given_again >= set(_checksums(h.origins))]
    if not gone:
        return 0, 0
    if gone[0].has_vectors:
        origins = [origin for holding in previous.holdings for origin in holding.origins]
        return sum(origin.checksum not in given_again for origin in origins), len(origins)
    old = Counter(map(text_code, _documents(folder, previous, previous.holdings)))
    new = set() if holdings[0].has_vectors else set(map(text_code, held_documents(folder, kept)))
    return sum(count for code, count in old.items() if code not in new), old.total()


def replaced(
    folder: Folder, previous: Manifest | None, inputs: Sequence[Input], settings: Settings, may_replace: bool
) -> Intake:
    """The inputs alone, in the place of whatever the study held."""
    if previous is None and not vector_files(inputs):
        stage = _texts_stage(inputs, settings, ())
        if None not in _checksums(stage.origins) and not folder.is_whole(stage.name):
            return Intake((Holding(stage.name, stage.origins, stage.parsing),), stage)
    holdings = (_read(folder, inputs, settings, ()),)
    lost, held = _losses(folder, previous, holdings) if previous else (0, 0)
    if previous and lost:
        what = f"{lost:,} of the {held:,} {'inputs' if previous.holdings[0].has_vectors else 'texts'} of {folder.path}"
        if not may_replace:
            raise StudyError(
                f"This would remove {what}, which may be their last copy. "
                "Give --add to keep them, --replace to let them go, or name a new study."
            )
        note(f"Not in these inputs, and so removed: {what}. Until the next change, `undo` brings them back.")
    return Intake(holdings)


def added(
    folder: Folder, previous: Manifest, inputs: Sequence[Input], settings: Settings, changes: Mapping[str, Any]
) -> Intake:
    """What the study holds, and the inputs. Settings of reading apply to the inputs or, with none, to what is held."""
    sums = _checksums(list(map(origin_of, inputs)))
    again = [each for each in previous.holdings if None not in sums and _checksums(each.origins) == sums]
    holdings = [
        _brought_up_to_date(folder, previous, each, settings, changes if each in again or not inputs else {})
        for each in previous.holdings
    ]
    if again:
        note("The study has these inputs already.")
    elif inputs:
        new = _read(folder, inputs, settings, holdings)
        if new.has_vectors or next(held_documents(folder, [new.stage]), None):
            holdings.append(new)
    return Intake(tuple(holdings))
