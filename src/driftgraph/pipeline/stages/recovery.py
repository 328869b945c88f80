"""A study's texts, vectors and lists, got back from the stages that were made of them.

That serves a study whose own copy is missing or damaged, and whose inputs are gone.
"""

import csv
import io
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from driftgraph.ingest.corpus import END, FIELD_PREFIX, Corpus
from driftgraph.ingest.dates import Date
from driftgraph.ingest.records import Annotation, Document, Record, Report
from driftgraph.ingest.spelling import key_of
from driftgraph.pipeline.stages.texts import keeping
from driftgraph.pipeline.stages.vectors import DatedVectors, save_vectors
from driftgraph.progress import task
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.stage import Stage

_TAGS = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ", "name": "PROPN", "other": "X", "": ""}
_ANNOTATED_FORMATS = ("conllu", "vertical", "tokens", "tei")


class _Annotator:
    """Gives a document the very tokens, words and classes that it has in the corpus."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.words = list(corpus.words[["key", "text", "word_class"]].itertuples(index=False, name=None))

    def __call__(self, text: bytes, first: int, size: int) -> Annotation:
        annotation, read = Annotation(), 0
        places = slice(first, first + size)
        spans = (each.tolist() for each in self.corpus.spans(places))
        for word, start, length in zip(self.corpus.tokens[places].tolist(), *spans, strict=True):
            if word == END:
                annotation.end_sentence()
                continue
            key, shown, word_class = self.words[word]
            form = text[start : start + length].decode(errors="ignore")
            lemma = "" if key_of(form, self.corpus.language) == key else shown
            if start < read:
                annotation.add_within_last(form, lemma, _TAGS[word_class])
            else:
                annotation.text += text[read:start]
                annotation.add(form, lemma, _TAGS[word_class], before="")
                read = start + length
        annotation.text += text[read:]
        return annotation


def corpus_documents(corpus: Corpus) -> Iterator[Document]:
    formats = " ".join(corpus.report.understood).split()
    annotate = _Annotator(corpus) if set(formats) & set(_ANNOTATED_FORMATS) else None
    for row in corpus.documents.to_dict("records"):
        text = corpus.text(row["offset"], row["offset"] + row["bytes"])
        fields = {name: value for name in corpus.fields if isinstance(value := row[FIELD_PREFIX + name], str)}
        content = annotate(text, row["first"], row["size"]) if annotate else text.decode(errors="replace")
        record = Record(content, row["date"], fields, tokenized="lines" in formats)
        yield Document(record, Date(row["start"], row["end"], row["date"]), row["source"])


@dataclass(frozen=True)
class RecoveredTexts(Stage):
    KIND: ClassVar = "texts"
    VERSION: ClassVar = 1

    corpus: str
    known: tuple[str, ...]

    def make(self, folder: Folder, into: Path) -> None:
        corpus = Corpus(folder.stage(self.corpus))
        with task("Getting the texts back from the corpus"):
            deque(keeping(corpus_documents(corpus), corpus.report, folder, self.known, into), 0)


@dataclass(frozen=True)
class RecoveredVectors(Stage):
    KIND: ClassVar = "vectors"
    VERSION: ClassVar = 1

    layers: str
    known_starts: tuple[float, ...]

    def make(self, folder: Folder, into: Path) -> None:
        layers = folder.stage(self.layers)
        states, vectors = pd.read_parquet(layers / "states.parquet"), np.load(layers / "vectors.npy")
        sets = []
        for period in pd.read_parquet(layers / "periods.parquet").to_dict("records"):
            own, date = states[states["period"] == period["ordinal"]], Date(*map(period.get, ("start", "end", "name")))
            if date.start not in self.known_starts:
                sets.append(DatedVectors(date.label, date, own["word"].tolist(), vectors[own["id"]], 0))
        save_vectors(sets, Report(), into)


@dataclass(frozen=True)
class RecoveredList(Stage):
    KIND: ClassVar = "list"
    VERSION: ClassVar = 1

    corpus: str
    setting: str

    def make(self, folder: Folder, into: Path) -> None:
        corpus = Corpus(folder.stage(self.corpus))
        if self.setting == "spelling":
            shown = dict(zip(corpus.words["key"], corpus.words["text"], strict=True))
            rows = [("variant", "standard"), *((old, shown.get(new, new)) for old, new in corpus.aliases.items())]
        else:
            terms = (text.split("_") for text in corpus.words["text"] if "_" in text.strip("_"))
            rows = [("term", "note"), *((" ".join(parts), "") for parts in terms)]
        csv.writer(table := io.StringIO(), lineterminator="\n").writerows(rows)
        (into / "list.csv").write_text(table.getvalue(), encoding="utf-8")


def with_lists_recovered(folder: Folder, manifest: Manifest) -> Manifest:
    """With the spellings and terms of its corpus in the place of any such list that is lost."""
    lists, corpus = dict(manifest.lists), manifest.stages.get("corpus")
    for name in ("spelling", "terms"):
        is_lost = getattr(manifest.settings, name) and not (name in lists and folder.is_whole(lists[name]))
        if is_lost and corpus and folder.is_whole(corpus):
            lists[name] = RecoveredList(corpus, name).build(folder)
    return replace(manifest, lists=lists)
