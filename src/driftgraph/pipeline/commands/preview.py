"""`ingest --dry-run`: what would be read, without building anything."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile, tee
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NotRequired

import numpy as np
from typing_extensions import TypedDict

from driftgraph.embeddings.imported import vector_files
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.corpus import END, Corpus
from driftgraph.ingest.documents import Input
from driftgraph.ingest.encode import encode_corpus
from driftgraph.ingest.periods import PeriodRow, period_rows
from driftgraph.ingest.records import Document, Report
from driftgraph.ingest.selection import ranges_in, select
from driftgraph.pipeline.stages.design import timeline_of
from driftgraph.pipeline.stages.undated import dated_or_grouped
from driftgraph.pipeline.stages.vectors import dated_files, periods_of
from driftgraph.settings import Dating, Settings

_SECONDS = 8
_SAMPLES, _SAMPLE_WORDS = 3, 25
_NO_PERIODS = "The periods follow from all the texts, so they are known only when the build has read them."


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
    is_complete: NotRequired[bool]


@dataclass
class _Deadline:
    time: float
    stopped_at: str | None = None  # the first text that was not read

    def until(self, documents: Iterable[Document]) -> Iterator[Document]:
        for number, document in enumerate(documents):
            if number and time.monotonic() > self.time:
                self.stopped_at = document.source
                return
            yield document


def _encode_a_while(inputs: Sequence[Input], settings: Settings, report: Report, folder: Path) -> str | None:
    """As a build would. If time runs out, the answer is the first text that was not read."""
    deadline = _Deadline(time.monotonic() + _SECONDS)
    ahead, read = tee(dated_or_grouped(inputs, settings, report))
    ranges = ranges_in(settings.where, takewhile(lambda _: time.monotonic() < deadline.time - 0.75 * _SECONDS, ahead))
    del ahead  # or it would keep every document
    encode_corpus(deadline.until(select(read, settings.where, ranges)), settings, report, folder)
    return deadline.stopped_at


def _samples(corpus: Corpus) -> Iterator[Sample]:
    """The first words of the texts that were read first."""
    for text in corpus.documents.nsmallest(_SAMPLES, "offset").to_dict("records"):
        ids = np.array(corpus.tokens[text["first"] :][: min(text["size"], 2 * _SAMPLE_WORDS)])
        words = corpus.words["text"].iloc[ids[ids != END][:_SAMPLE_WORDS]].tolist()
        yield {"source": text["source"], "date": text["date"], "tokens": words}


def _described(corpus: Corpus, settings: Settings, stopped_at: str | None) -> Preview:
    table, notes, reason = corpus.documents, [], None
    periods: list[PeriodRow] = []
    if stopped_at:
        notes += [f"Stopped after {_SECONDS} s at {stopped_at}. The figures cover only what came before.", _NO_PERIODS]
    else:
        try:
            timeline, reason = timeline_of(corpus, settings.part(Dating), settings.paper)
            periods, notes = period_rows(timeline.periods), timeline.warnings
        except TooLittleDataError as error:
            notes.append(str(error))
    return {
        "understood": corpus.report.understood,
        "fields": corpus.fields,
        "documents": len(table),
        "tokens": int(table["tokens"].sum()),
        "first_date": table["date"][table["start"].idxmin()],
        "last_date": table["date"][table["end"].idxmax()],
        "period_reason": reason,
        "is_complete": stopped_at is None,
        "periods": periods,
        "samples": list(_samples(corpus)),
        "warnings": corpus.report.warnings() + notes,
    }


def preview(inputs: Sequence[Input], settings: Settings) -> Preview:
    """Read for a few seconds. If that is enough for all the texts, the periods are those that a build makes."""
    report = Report()
    if files := vector_files(inputs, report):
        dated = dated_files(files, settings.dates)
        found = periods_of([each.date for each in dated], [each.file.name for each in dated])
        understood = [f"vectors for {each.date.label} from {each.file}" for each in dated]
        return {"understood": understood, "periods": period_rows(found), "samples": [], "warnings": report.warnings()}
    with TemporaryDirectory(prefix="driftgraph-preview-") as name:
        stopped_at = _encode_a_while(inputs, settings, report, Path(name))
        # The corpus is let go before its files are removed, which Windows needs.
        return _described(Corpus(Path(name)), settings, stopped_at)
