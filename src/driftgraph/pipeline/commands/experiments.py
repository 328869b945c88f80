"""`senses evaluate` and `senses change`: work on files of usages, with no study."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from driftgraph.embeddings.imported import read_vectors
from driftgraph.embeddings.space import Recipe, Sentences, Space
from driftgraph.embeddings.training import train
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.dates import Date
from driftgraph.ingest.documents import Input, read_documents
from driftgraph.ingest.encode import encode_corpus
from driftgraph.ingest.languages import ALL
from driftgraph.ingest.records import Annotation, Document, Record, Report
from driftgraph.ingest.spelling import key_of
from driftgraph.ingest.usages import read_usages
from driftgraph.ingest.vocabulary import Normalizer
from driftgraph.parallel import single_threaded_blas
from driftgraph.pipeline.stages.recipes import pooled_recipe
from driftgraph.progress import note, task
from driftgraph.senses import adaptation, evaluation
from driftgraph.senses.encoding.encoder import Encoder
from driftgraph.senses.encoding.models import for_tagging
from driftgraph.senses.encoding.scaling import directions
from driftgraph.senses.features import Lexicon
from driftgraph.senses.graded import graded_words
from driftgraph.senses.uses import UsageReader
from driftgraph.settings import Settings

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_THIN_TEXT = 500_000


@dataclass
class Evaluation:
    """The paper's Table 12 with the categories of its Tables 9 and 10, and its Table 11."""

    results: pd.DataFrame
    statistics: pd.DataFrame


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _on_both_sides(usages: pd.DataFrame, boundary: float, least: int) -> pd.DataFrame:
    usages = usages.assign(old=usages["year"] < boundary)
    sizes = pd.crosstab(usages["word"], usages["old"]).reindex(columns=[False, True], fill_value=0).min(axis=1)
    if sizes.empty or sizes.max() < least:
        raise TooLittleDataError(
            f"No word has {least} uses on each side of {boundary:g}; the uses run from {usages['year'].min():.0f} to "
            f"{usages['year'].max():.0f}. Choose another --boundary, or a lower --min-uses."
        )
    if (sizes < least).any():
        note(f"Words with under {least} uses on one side, left out: {(sizes < least).sum():,}.")
    return usages[usages["word"].map(sizes) >= least].reset_index(drop=True)


def _as_document(usage: Any) -> Document:
    content: str | Annotation = f"{usage.left} {usage.target} {usage.right}"
    if usage.tokens is not None:
        content = Annotation()
        for form in [*usage.tokens[0], (usage.target, usage.word, ""), *usage.tokens[1]]:
            content.add(*form) if form else content.end_sentence()
    return Document(Record(content), Date(usage.year, usage.year, usage.date), "the usages")


def _pretrained(file: Path, corpus: Corpus) -> Space:
    found = read_vectors(file)
    ids = pd.Index(corpus.words["key"]).get_indexer([key_of(word, corpus.language) for word in found.words])
    words, rows = np.unique(ids, return_index=True)
    words, rows = words[words >= 0], rows[words >= 0]
    if not len(words):
        raise TooLittleDataError(f"{file} has none of the texts' words. Give vectors of the same language.")
    return Space(words.astype(np.int32), np.ones(len(words), np.int64), found.vectors[rows])


def _spaces(corpus: Corpus, boundary: float, vectors: Path | None, seed: int) -> tuple[dict[str, Space], Lexicon]:
    documents = corpus.documents
    old = corpus.dates < boundary
    historical, contemporary, whole = (
        Sentences(corpus.tokens, corpus.document_firsts[side], documents["size"].to_numpy()[side], len(corpus.words))
        for side in (old, ~old, slice(None))
    )
    for name, text in (("historical", historical), ("contemporary", contemporary)):
        if text.sizes.sum() < _THIN_TEXT:
            note(f"The {name} text has only {text.counts.sum():,} tokens, so its vectors are poor. Add to --corpus.")
    with task("Training the paper's six sets of vectors"):
        spaces = adaptation.paper_spaces(
            historical, contemporary, _pretrained(vectors, corpus) if vectors else None, seed
        )
    with task("Training the default's vectors"):
        return spaces, Lexicon.of(train(whole, pooled_recipe(Recipe(), corpus), [seed]), corpus.words["key"])


def evaluate_senses(
    labels: Paths,
    boundary: float,
    corpus: Input | Sequence[Input] = (),
    vectors: str | os.PathLike[str] | None = None,
    min_uses: int = 5,
    historical_labels: int | None = None,
    encoder: str | None = None,
    label_columns: str | None = None,
    label_dates: Sequence[str] = (),
    **reading: Any,
) -> Evaluation:
    """Run the experiment of Komiya et al. (2022). Uses before `boundary` are historical.

    The plain text is `corpus` together with the usages' own contexts. `reading` takes the settings of `run`.
    """
    settings, usages = Settings.of(**reading), read_usages(_listed(labels), label_columns, label_dates)
    if unlabelled := int((usages["sense"] == "").sum()):
        note(f"Uses without a sense, left out: {unlabelled:,}.")
    usages = _on_both_sides(usages[usages["sense"] != ""], boundary, max(min_uses, 2))
    ambiguous = usages.groupby("word")["sense"].transform("nunique") > 1
    if not ambiguous.any():
        raise TooLittleDataError("Every word has one sense, so there is nothing to tell apart. Check the sense column.")
    if not ambiguous.all():
        note(f"Words with one sense, left out: {usages['word'][~ambiguous].nunique():,}.")
    usages, report = usages[ambiguous].reset_index(drop=True), Report()
    named = None if settings.language == ALL else settings.language
    encoded = directions(Encoder(for_tagging(encoder, usages, named)), usages) if encoder else None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, single_threaded_blas():
        with task("Reading texts"):
            plain = read_documents(_listed(corpus), settings, report) if len(_listed(corpus)) else ()
            encode_corpus(chain(plain, map(_as_document, usages.itertuples())), settings, report, Path(folder))
            texts = Corpus(Path(folder))
        for warning in report.warnings():
            note(warning)
        spaces, lexicon = _spaces(texts, boundary, Path(vectors) if vectors else None, settings.seed)
        normalizer = Normalizer(replace(settings, language=texts.language))
        uses = replace(UsageReader(texts, normalizer).read(usages), encoded=encoded)
        with task("Classifying", usages["word"].nunique()) as advance:
            results = evaluation.evaluate(usages, uses, spaces, lexicon, historical_labels, settings.seed, advance)
    return Evaluation(results, evaluation.statistics(usages))


def graded_change(
    usages: Paths, boundary: float, encoder: str = "default", language: str | None = None, most_uses: int = 200
) -> pd.DataFrame:
    """Rank words by how far an encoder puts their uses before `boundary` from those after. Needs no senses.

    The default encoder is the same for every `language`.
    """
    table = _on_both_sides(read_usages(_listed(usages)), boundary, 2).sample(frac=1, random_state=0)
    table = table.groupby(["word", "old"]).head(most_uses).sort_index(ignore_index=True)
    vectors = directions(Encoder(encoder), table)
    with single_threaded_blas():
        return graded_words(table, vectors, 0)
