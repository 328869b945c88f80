"""The `vectors` stage: what one command read of vectors that were trained elsewhere, one set a period."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from driftgraph.embeddings.imported import ODD_WORDS, read_vectors, vector_files
from driftgraph.errors import InputError
from driftgraph.ingest.dates import Date, date_in_name, parse_date
from driftgraph.ingest.documents import Input
from driftgraph.ingest.periods import Period
from driftgraph.ingest.records import Report
from driftgraph.jsontext import load_json, save_json
from driftgraph.pipeline.stages.texts import REPORT
from driftgraph.progress import task
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Origin
from driftgraph.storage.stage import Stage


@dataclass(frozen=True)
class DatedFile:
    file: Path
    date: Date


@dataclass(frozen=True)
class DatedVectors:
    name: str
    date: Date
    words: list[str]
    vectors: np.ndarray
    left_out: int  # past --max-words


def dated_files(files: Sequence[Path], given: tuple[str, ...]) -> list[DatedFile]:
    """The files in order of time, dated by --date, their names or their folders' names."""
    if given and len(given) != len(files):
        raise InputError(f"Give --date once for each of the {len(files)} vector files, in their order.")
    dated = []
    for index, file in enumerate(files):
        parsed = parse_date(given[index]) if given else None
        date = parsed and parsed.day_first if given else date_in_name(file.name) or date_in_name(file.parent.name)
        if not date:
            raise InputError(f"{file} has no date. Put its year in its name, or give --date once for each file.")
        dated.append(DatedFile(file, date))
    return sorted(dated, key=lambda each: each.date)


def periods_of(dates: Sequence[Date], names: Sequence[str]) -> list[Period]:
    """A period for each of the sorted dates of the files with these names."""
    for (date, name), (later, other) in pairwise(zip(dates, names, strict=True)):
        if date == later:
            raise InputError(f"{name} and {other} both have the date {date.label}. Give one file a period.")
    if len(dates) < 2:
        raise InputError(f"{names[0]} is one period, and change needs two. Give one file of vectors a period.")
    gap = min(later.start - earlier.start for earlier, later in pairwise(dates)) or 1
    steps = [round((date.start - dates[0].start) / gap) for date in dates]
    steps = steps if len(set(steps)) == len(steps) else list(range(len(steps)))
    return [Period(date.label, at, steps[at], date.start, date.end, 0, 0) for at, date in enumerate(dates)]


def save_vectors(sets: Iterable[DatedVectors], report: Report, into: Path) -> None:
    about = []
    for number, each in enumerate(sets):
        np.save(into / f"{number}.npy", each.vectors)
        pd.DataFrame({"word": each.words}, dtype="str").to_parquet(into / f"{number}.parquet", index=False)
        about.append({"name": each.name, "date": list(each.date), "left_out": each.left_out})
    save_json(about, into / "sets.json")
    save_json(report, into / REPORT)


def held_vectors(folder: Folder, stages: Iterable[str]) -> list[DatedVectors]:
    """In order of time."""
    sets = [
        DatedVectors(
            about["name"],
            Date(*about["date"]),
            pd.read_parquet(stage / f"{number}.parquet")["word"].tolist(),
            np.load(stage / f"{number}.npy"),
            about["left_out"],
        )
        for stage in map(folder.whole_stage, stages)
        for number, about in enumerate(load_json(stage / "sets.json"))
    ]
    return sorted(sets, key=lambda each: each.date)


@dataclass(frozen=True)
class VectorsStage(Stage):
    KIND: ClassVar = "vectors"
    VERSION: ClassVar = 1

    origins: tuple[Origin, ...]
    companions: tuple[str, ...]  # checksums of the vocabularies and arrays that lie beside the files
    dates: tuple[str, ...]
    max_words: int
    inputs: Sequence[Input] = field(compare=False)

    def _read(self, dated: DatedFile, report: Report) -> DatedVectors:
        found = read_vectors(dated.file, self.max_words)
        if found.odd:
            report.count(ODD_WORDS, f"{dated.file.name}, row {found.odd[0]}", len(found.odd))
        left_out = max(found.size - len(found.words) - len(found.odd), 0)
        return DatedVectors(dated.file.name, dated.date, found.words, found.vectors, left_out)

    def make(self, folder: Folder, into: Path) -> None:
        report = Report()
        with task("Reading vectors"):
            files = dated_files(vector_files(self.inputs, report), self.dates)
            save_vectors((self._read(each, report) for each in files), report, into)


def companions(files: Sequence[Path]) -> list[Path]:
    """The vocabularies and arrays that belong to these files of vectors."""
    return [
        other
        for file in files
        for other in sorted(file.parent.iterdir())
        if other.suffix in (".pkl", ".npy") and other.name.startswith(file.name.removesuffix("w.npy"))
    ]
