"""`ingest --dry-run`: what would be read, without building anything."""

import time
from collections.abc import Sequence
from typing import NotRequired

import pandas as pd
from typing_extensions import TypedDict

from driftgraph.build.design import timeline_of
from driftgraph.build.vectors import dated_files, periods_of
from driftgraph.embeddings.imported import vector_files
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.documents import Document, Input, read_documents
from driftgraph.ingest.encode import batches
from driftgraph.ingest.records import Annotation, Report
from driftgraph.ingest.tokenizer import tokenize
from driftgraph.ingest.vocabulary import Normalizer
from driftgraph.results.periods import PeriodRow, period_rows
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


def _size(document: Document) -> int:
    content = document.record.content
    return len(content.text if isinstance(content, Annotation) else content)


def _words(document: Document, settings: Settings, normalizer: Normalizer) -> list[str]:
    record = document.record
    if isinstance(record.content, str):
        record.content = record.content[:_SAMPLE_CHARACTERS]
    list(batches([document], settings.language))  # segments the text if it needs that
    tokens = tokenize([record], settings.language)
    shown = [normalizer.word(form, lemma) for form, lemma, _ in tokens.forms]
    return [word for number in tokens.numbers if any(map(str.isalpha, word := shown[number]))]


def preview(inputs: Sequence[Input], settings: Settings) -> Preview:
    """Read for a few seconds. Token counts are estimates, from the texts' lengths and a sample."""
    if files := vector_files(inputs):
        dated = dated_files(files, settings.dates)
        found = periods_of([each.date for each in dated], [each.file.name for each in dated])
        understood = [f"vectors for {each.date.label} from {each.file}" for each in dated]
        return {"understood": understood, "periods": period_rows(found), "samples": [], "warnings": []}
    report, normalizer, deadline = Report(), Normalizer(settings), time.monotonic() + _SECONDS
    rows, notes = [], []
    samples: list[Sample] = []
    fields: dict[str, None] = {}
    sampled_size = sampled_words = 0
    for number, document in enumerate(read_documents(inputs, settings, report)):
        rows.append((*document.date, _size(document)))
        fields |= dict.fromkeys(document.record.metadata)
        if number < _SAMPLES or (number & (number - 1) == 0):
            size = (
                rows[-1][-1]
                if isinstance(document.record.content, Annotation)
                else min(rows[-1][-1], _SAMPLE_CHARACTERS)
            )
            words = _words(document, settings, normalizer)
            sampled_size, sampled_words = sampled_size + size, sampled_words + len(words)
            samples.append({"source": document.source, "date": document.date.label, "tokens": words[:25]})
        if time.monotonic() > deadline:
            notes.append(f"Stopped after {_SECONDS} s at {document.source}. The figures cover only what came before.")
            break
    table = pd.DataFrame(rows, columns=["start", "end", "date", "size"])
    table["tokens"] = (table["size"] * sampled_words / sampled_size).round().clip(lower=1)
    periods: list[PeriodRow] = []
    reason = None
    try:
        timeline, reason = timeline_of(table, report, settings.part(Dating))
        periods = period_rows(timeline.periods)
        notes += timeline.warnings
    except TooLittleDataError as error:
        notes.append(str(error))
    return {
        "understood": report.understood,
        "fields": list(fields),
        "documents": len(table),
        "tokens": int(table["tokens"].sum()),
        "first_date": table["date"][table["start"].idxmin()],
        "last_date": table["date"][table["end"].idxmax()],
        "period_reason": reason,
        "periods": periods,
        "samples": samples[:_SAMPLES],
        "warnings": report.warnings() + notes,
    }
