"""Imported vectors, one set a period -> the layers stage."""

from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from driftgraph.embeddings.imported import read_vectors
from driftgraph.embeddings.space import Space
from driftgraph.errors import InputError
from driftgraph.ingest.dates import Date, date_in_name, parse_date
from driftgraph.ingest.periods import Period
from driftgraph.progress import stage
from driftgraph.study import health
from driftgraph.study.folder import Folder, Manifest, stage_name
from driftgraph.study.layers import build_layers, check_size
from driftgraph.study.settings import Settings

UNCORRECTED = "These vectors came without their texts, so every result is uncorrected for noise and has no q-value."


def dated_files(files: list[Path], given: tuple[str, ...]) -> tuple[list[Path], list[Period]]:
    """The files in order of time, dated by --date, their names or their folders' names, and their periods."""
    if given and len(given) != len(files):
        raise InputError(f"Give --date once for each of the {len(files)} vector files, in their order.")
    dated: dict[Date, Path] = {}
    for index, file in enumerate(files):
        parsed = parse_date(given[index]) if given else None
        date = parsed and parsed.day_first if given else date_in_name(file.name) or date_in_name(file.parent.name)
        if not date:
            raise InputError(f"{file} has no date. Put its year in its name, or give --date once for each file.")
        if date in dated:
            raise InputError(f"{dated[date]} and {file} both have the date {date.label}. Give one file a period.")
        dated[date] = file
    if len(dated) < 2:
        raise InputError(f"{files[0]} is one period, and change needs two. Give one file of vectors a period.")
    dates = sorted(dated)
    gap = min(later.start - earlier.start for earlier, later in pairwise(dates)) or 1
    steps = [round((date.start - dates[0].start) / gap) for date in dates]
    steps = steps if len(set(steps)) == len(steps) else list(range(len(steps)))
    periods = [Period(date.label, at, steps[at], date.start, date.end, 0, 0) for at, date in enumerate(dates)]
    return [dated[date] for date in dates], periods


def build_from_vectors(folder: Folder, files: list[Path], settings: Settings, sums: Any) -> Manifest:
    if settings.control or settings.period or settings.breaks:
        raise InputError("--control, --period and --breaks need texts. Each file of vectors is one period already.")
    files, periods = dated_files(files, settings.dates)
    with stage("Reading vectors"):
        sets = [read_vectors(file, settings.max_words) for file in files]
    if odd := [
        file for file, each in zip(files, sets, strict=True) if each.vectors.shape[1] != sets[0].vectors.shape[1]
    ]:
        raise InputError(f"{files[0]} and {odd[0]} have different numbers of dimensions. Give vectors of one size.")
    vocabulary = pd.Index(sorted({word for each in sets for word in each.words}), dtype="str")
    present, spaces, warnings = np.zeros((len(vocabulary), len(sets)), bool), [], [UNCORRECTED]
    for ordinal, each in enumerate(sets):
        ids, firsts = np.unique(vocabulary.get_indexer(pd.Index(each.words)), return_index=True)
        present[ids, ordinal] = True
        spaces.append(Space(ids, np.zeros(len(ids)), each.vectors[firsts]))
        if len(ids) < len(each.words):
            warnings.append(f"{files[ordinal]} repeats words: {len(each.words) - len(ids):,}. The first is kept.")
    if cut := sum(each.size - len(each.words) for each in sets):
        warnings.append(f"Vectors past the first {settings.max_words:,} of a file (--max-words), left out: {cut:,}.")
    check_size(periods, present, None)
    with stage("Finding neighbors"):
        words = pd.DataFrame({"text": vocabulary, "id": np.arange(len(vocabulary)), "likely_name": False})
        layers = build_layers(periods, words, present, None, spaces, None)
    name = folder.build(stage_name("layers", sums, settings.dates, settings.max_words), layers.save).name
    return {
        "stages": {"layers": name},
        "periods": list(map(asdict, periods)),
        "words": len(words),
        "core_words": int(present.all(axis=1).sum()),
        "warnings": warnings + health.collapsed_vectors(periods, layers),
    }
