"""Reading inputs into a corpus without building a study."""

import tempfile
from pathlib import Path

import numpy as np

from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.documents import read_documents
from driftgraph.ingest.encode import encode_corpus
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Report


def encode(tmp_path, *inputs, **options):
    folder, reading, report = Path(tempfile.mkdtemp(dir=tmp_path)), Reading(**options), Report()
    encode_corpus(read_documents(inputs, reading, report), reading, report, folder)
    return Corpus(folder)


def sentences_of(corpus):
    words = np.append(corpus.words["text"].to_numpy(object), "\n")
    return [line.strip() for line in " ".join(words[corpus.tokens]).splitlines()]
