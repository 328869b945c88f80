"""`ingest --dry-run`: what would be read, without building anything."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile, tee
from typing import NotRequired

import pandas as pd
from typing_extensions import TypedDict

from driftgraph.embeddings.imported import vector_files
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.corpus import FIELD_PREFIX
from driftgraph.ingest.documents import Input
from driftgraph.ingest.languages import segmented_documents
from driftgraph.ingest.peek import words_of
from driftgraph.ingest.periods import PeriodRow, period_rows
from driftgraph.ingest.records import Report
from driftgraph.ingest.selection import ranges_in, select
from driftgraph.ingest.vocabulary import Normalizer
from driftgraph.pipeline.stages.design import timeline_of
from driftgraph.pipeline.stages.undated import dated_or_grouped
from driftgraph.pipeline.stages.vectors import dated_files, periods_of
from driftgraph.settings import Dating, Settings

_SECONDS = 8
_SAMPLES, _SAMPLE_CHARACTERS = 3, 50_000


class Sample(TypedDict):
    source: str
    date: str
    tokens: list[str]


class Preview(TypedDict):
    """Files of vectors have none of the fields that are not required."""

    understood: list[str]
    periods: list[PeriodRow]
    samples: list[Sample]
    warnings: list[str]
    fields: NotRequired[list[str]]
    documents: NotRequired[int]
    tokens: NotRequired[int]
    first_date: NotRequired[str]
    last_date: NotRequired[str]
    period_reason: NotRequired[str | None]


@dataclass
class _Reading:
    """What was read before the time ran out. `documents` has dates, fields and estimated `tokens`."""

    documents: pd.DataFrame
    samples: list[Sample]
    notes: list[str]


def _read_a_while(inputs: Sequence[Input], settings: Settings, report: Report) -> _Reading:
    normalizer, deadline = Normalizer(settings), time.monotonic() + _SECONDS
    ahead, read = tee(dated_or_grouped(inputs, settings, report))
    ranges = ranges_in(settings.where, takewhile(lambda _: time.monotonic() < deadline - 0.75 * _SECONDS, ahead))
    documents = select(read, settings.where, ranges)
    del ahead  # or it would keep every document
    rows, fields, notes = [], [], []
    samples: list[Sample] = []
    sampled_size = sampled_words = 0
    for number, document in enumerate(segmented_documents(documents, settings.language, report)):
        record = document.record
        rows.append((*document.date, record.size))
        fields.append(record.metadata)
        if number < _SAMPLES or (number & (number - 1) == 0):
            words = words_of(record, normalizer, _SAMPLE_CHARACTERS)
            sampled_words += len(words)
            sampled_size += min(record.size, _SAMPLE_CHARACTERS) if isinstance(record.content, str) else record.size
            samples.append({"source": document.source, "date": document.date.label, "tokens": words[:25]})
        if time.monotonic() > deadline:
            notes.append(f"Stopped after {_SECONDS} s at {document.source}. The figures cover only what came before.")
            break
    table = pd.DataFrame(rows, columns=["start", "end", "date", "size"])
    table["tokens"] = (table["size"] * sampled_words / sampled_size).round().clip(lower=1)
    return _Reading(table.join(pd.DataFrame(fields).add_prefix(FIELD_PREFIX)), samples[:_SAMPLES], notes)


def preview(inputs: Sequence[Input], settings: Settings) -> Preview:
    """Read for a few seconds. Token counts are estimates, from the texts' lengths and a sample."""
    report = Report()
    if files := vector_files(inputs, report):
        dated = dated_files(files, settings.dates)
        found = periods_of([each.date for each in dated], [each.file.name for each in dated])
        understood = [f"vectors for {each.date.label} from {each.file}" for each in dated]
        return {"understood": understood, "periods": period_rows(found), "samples": [], "warnings": report.warnings()}
    read = _read_a_while(inputs, settings, report)
    table, reason = read.documents, None
    periods: list[PeriodRow] = []
    try:
        timeline, reason = timeline_of(table, settings.part(Dating))
        periods = period_rows(timeline.periods)
        read.notes += timeline.warnings
    except TooLittleDataError as error:
        read.notes.append(str(error))
    return {
        "understood": report.understood,
        "fields": [name.removeprefix(FIELD_PREFIX) for name in table.columns if name.startswith(FIELD_PREFIX)],
        "documents": len(table),
        "tokens": int(table["tokens"].sum()),
        "first_date": table["date"][table["start"].idxmin()],
        "last_date": table["date"][table["end"].idxmax()],
        "period_reason": reason,
        "periods": periods,
        "samples": read.samples,
        "warnings": report.warnings() + read.notes,
    }
