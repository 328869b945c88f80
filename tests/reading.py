"""Reading inputs into a corpus without building a study."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.documents import read_documents
from driftgraph.ingest.encode import encode_corpus
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Report
from driftgraph.ingest.selection import ranges_in, select


def encode(tmp_path, *inputs, **options):
    folder, reading, report = Path(tempfile.mkdtemp(dir=tmp_path)), Reading(**options), Report()
    ranges = ranges_in(reading.where, read_documents(inputs, reading, Report()))
    encode_corpus(select(read_documents(inputs, reading, report), reading.where, ranges), reading, report, folder)
    return Corpus(folder)


def sentences_of(corpus):
    words = np.append(corpus.words["text"].to_numpy(object), "\n")
    return [line.strip() for line in " ".join(words[corpus.tokens]).splitlines()]


@dataclass
class Read:
    """Documents in order of date and text."""

    dates: list
    texts: list
    fields: list
    report: Report

    def counted(self, start):
        return sum(count for what, count in self.report.counts.items() if what.startswith(start))


def read(*inputs, **options):
    report = Report()
    rows = []
    for document in read_documents(inputs, Reading(**options), report):
        content = document.record.content
        text = content if isinstance(content, str) else content.text.decode()
        rows.append((document.date, text, document.record.metadata))
    rows.sort(key=lambda row: row[:2])
    return Read([row[0].label for row in rows], [row[1] for row in rows], [row[2] for row in rows], report)
