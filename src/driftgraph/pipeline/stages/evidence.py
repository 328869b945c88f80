"""The `evidence` stage: the units of evidence for a corpus, and why they were chosen."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from driftgraph.analytics.design.copies import originals
from driftgraph.analytics.design.fields import Documents
from driftgraph.analytics.design.grouping import BLOCK, DOCUMENT, Arranged, Grouping, arrange, choose_grouping
from driftgraph.analytics.design.relabeling import short_lived
from driftgraph.analytics.design.units import Units
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.dates import middle
from driftgraph.ingest.formats.table import find_columns
from driftgraph.pipeline.stages.design import Design
from driftgraph.settings import Evidence
from driftgraph.storage.chosen import Chosen
from driftgraph.storage.folder import Folder
from driftgraph.storage.records import load_record, save_record
from driftgraph.storage.stage import Stage

_FEW = 25  # sources
_UNCOMPARED = 0.02  # the share of all text from which that is worth a warning
_NO_STRATA = "none"
_BUILT_IN = {"date": "date", "file": "source"}  # the parts of one text may share nothing else


def documents_of(corpus: Corpus, period: np.ndarray) -> Documents:
    """Documents whose `period` is -1 are left out of all that follows."""
    documents, share = corpus.documents, corpus.words["count"].to_numpy() / len(corpus.uses)
    dates = middle(documents["start"], documents["end"]).to_numpy()
    return Documents(corpus.tokens, share, corpus.document_firsts, documents["size"].to_numpy().copy(), dates, period)


def _field_named(corpus: Corpus, given: str | None, keyword: str) -> str | None:
    """The field that a setting names, as the corpus spells it. `keyword` stands for itself unless it is a field."""
    if given is None:
        return None
    if given.casefold() in (keyword, *_BUILT_IN) and not find_columns(corpus.fields, given, ()):
        return given.casefold()
    corpus.field(given)  # says which fields there are, if this is none of them
    return find_columns(corpus.fields, given, ())[0]


def group_documents(corpus: Corpus, period: np.ndarray, settings: Evidence) -> Grouping:
    texts, documents = documents_of(corpus, period), corpus.documents
    text = originals(corpus.tokens, texts.firsts, texts.sizes, documents["digest"].to_numpy())
    unit, within = _field_named(corpus, settings.cluster, DOCUMENT), _field_named(corpus, settings.within, _NO_STRATA)
    columns = {name: documents[column].astype("str") for name, column in _BUILT_IN.items()}
    columns |= {name: corpus.field(name) for name in corpus.fields}
    strata = None if within is None else [within] if within in columns else []
    return choose_grouping(texts, text, columns, unit, strata, settings.seed)


def _count(units: Units) -> int:
    return int(units.cluster.max()) + 1


def _reasons(grouping: Grouping, arranged: Arranged) -> list[str]:
    unit, reasons = arranged.unit, []
    if unit not in (DOCUMENT, BLOCK) and not grouping.unit_given:
        reasons.append(
            f"Chose --cluster {unit}: texts that share a value are no independent evidence, so each of the "
            f"{_count(arranged.units.deciding):,} counts as one source. --cluster document counts every text."
        )
    if grouping.within and not grouping.within_given:
        reasons.append(
            f"Chose --within {' and '.join(grouping.within)}: the values differ in their words and their mix shifts "
            "over time, so each is compared only with itself. --within none turns that off."
        )
    if grouping.resorted:
        reasons[-1] += " Texts whose value is only a label of one period go with the value that they resemble most."
    return reasons


def _warnings(corpus: Corpus, grouping: Grouping, arranged: Arranged) -> list[str]:
    units, warnings = arranged.units, []
    copies = np.sum(grouping.text != np.arange(len(grouping.text)))
    if near := int(copies - corpus.documents["digest"].duplicated().sum()):
        warnings.append(f"Near-copies of another text: {near:,}. They count once as evidence of change.")
    if arranged.unit == BLOCK:
        warnings.append(
            "With one document a period, blocks of text are the unit of evidence. "
            "The q-values then ignore differences between authors and works."
        )
    elif units.authors and _count(units.authors) < _FEW:
        sources = "documents" if arranged.unit == DOCUMENT else f"values of {arranged.unit}"
        warnings.append(
            f"There are only {_count(units.authors)} {sources}, so few changes can be told from differences between "
            f"them. They decide each q and verdict, while the score counts each {arranged.ranked_by} as a source."
        )
    warnings += [
        f"The values of {name} follow each other in time, so a difference between them looks like a change."
        for name in grouping.era_fields
    ]
    if grouping.within:
        sizes = np.bincount(units.cell_of_segment + 1, units.sizes)[1:]
        alone, name = short_lived(units.stratum, units.period, sizes)[units.stratum], " and ".join(grouping.within)
        if (share := sizes[alone].sum() / sizes.sum()) >= _UNCOMPARED:
            warnings.append(
                f"{share:.0%} of the text has a value of {name} that hardly occurs in a second period, so --within has "
                "nothing to compare it with. --within none brings it in."
            )
    return warnings


def choose_units(corpus: Corpus, period: np.ndarray, grouping: Grouping, seed: int) -> Chosen:
    """The units for comparing the documents' `period`s, which may be groups. Documents with -1 are left out."""
    arranged = arrange(grouping, documents_of(corpus, period), seed)
    within, warnings = " and ".join(grouping.within) or None, _warnings(corpus, grouping, arranged)
    return Chosen(arranged.units, arranged.unit, within, _reasons(grouping, arranged), warnings)


def load_grouping(stage: Path) -> Grouping:
    return load_record(Grouping, stage / "grouping.npz")


@dataclass(frozen=True)
class EvidenceStage(Stage):
    KIND: ClassVar = "evidence"
    VERSION: ClassVar = 4

    corpus: str
    design: str
    settings: Evidence

    def make(self, folder: Folder, into: Path) -> None:
        corpus, period = Corpus(folder.stage(self.corpus)), Design.load(folder.stage(self.design)).timeline.of_document
        grouping = group_documents(corpus, period, self.settings)
        save_record(grouping, into / "grouping.npz")
        choose_units(corpus, period, grouping, self.settings.seed).save(into)
