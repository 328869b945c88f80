"""The `evidence` stage: the units of evidence for a corpus, and why they were chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from driftgraph.analytics.design.copies import originals
from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.grouping import BLOCK, BUILT_IN_FIELDS, DOCUMENT, Grouping, choose_grouping, fields_of
from driftgraph.analytics.design.partition import Partition, by_date, by_period
from driftgraph.analytics.design.relabeling import short_lived
from driftgraph.analytics.design.slices import in_slices
from driftgraph.analytics.design.units import Units
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.formats.table import find_columns
from driftgraph.ingest.periods import Period
from driftgraph.jsontext import load_json, save_json
from driftgraph.pipeline.stages import health
from driftgraph.pipeline.stages.design import Design
from driftgraph.settings import Evidence
from driftgraph.storage.folder import Folder
from driftgraph.storage.records import load_record, save_record
from driftgraph.storage.stage import Stage

_FEW = 25  # sources
_UNCOMPARED = 0.02  # the share of all text from which that is worth a warning
_NO_STRATA = "none"


def _field_named(corpus: Corpus, given: str | None, keyword: str) -> str | None:
    """The field that a setting names, as the corpus spells it. `keyword` stands for itself unless it is a field."""
    if given is None:
        return None
    if given.casefold() in (keyword, *BUILT_IN_FIELDS) and not find_columns(corpus.fields, given, ()):
        return given.casefold()
    corpus.field(given)  # says which fields there are, if this is none of them
    return find_columns(corpus.fields, given, ())[0]


def _grouping(corpus: Corpus, documents: Documents, settings: Evidence) -> Grouping:
    text = originals(corpus.tokens, documents.firsts, documents.sizes, corpus.documents["digest"].to_numpy())
    unit, within = _field_named(corpus, settings.cluster, DOCUMENT), _field_named(corpus, settings.within, _NO_STRATA)
    fields = fields_of(corpus)
    strata = None if within is None else [within] if within in fields else []
    if not documents.period.any():  # which fields matter depends on the groups that will be compared
        fields = {name: values for name, values in fields.items() if name in (unit, within)}
    return choose_grouping(documents, text, fields, unit, strata, settings.seed)


def _count(units: Units) -> int:
    return int(units.cluster.max()) + 1


def _reasons(grouping: Grouping, partition: Partition) -> list[str]:
    unit, reasons = partition.unit, []
    if unit not in (DOCUMENT, BLOCK) and not grouping.unit_given:
        reasons.append(
            f"Chose --cluster {unit}: texts that share a value are no independent evidence, so each of the "
            f"{_count(partition.units.deciding):,} counts as one source."
            + " --cluster document counts every text."
            * (unit.casefold() != DOCUMENT)
        )
    if grouping.within and not grouping.within_given:
        reasons.append(
            f"Chose --within {' and '.join(grouping.within)}: the values differ in their words and their mix shifts "
            "over time, so each is compared only with itself. --within none turns that off."
        )
    if grouping.resorted:
        reasons[-1] += " Texts whose value is only a label of one time go with the value that they resemble most."
    return reasons


def _warnings(corpus: Corpus, grouping: Grouping, partition: Partition) -> list[str]:
    units, warnings = partition.units, []
    copies = np.sum(grouping.text != np.arange(len(grouping.text)))
    if near := int(copies - corpus.documents["digest"].duplicated().sum()):
        warnings.append(f"Near-copies of another text: {near:,}. They count once as evidence of change.")
    if partition.unit == BLOCK:
        warnings.append(
            "With one document a period, blocks of text are the unit of evidence. "
            "The q-values then ignore differences between authors and works."
        )
    elif units.authors and _count(units.authors) < _FEW:
        sources = "documents" if partition.unit == DOCUMENT else f"values of {partition.unit}"
        warnings.append(
            f"There are only {_count(units.authors)} {sources}, so few changes can be told from differences between "
            f"them. They decide each q and verdict, while the score counts each {partition.ranked_by} as a source."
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
                f"{share:.0%} of the text has a value of {name} that hardly occurs at a second time, so --within has "
                "nothing to compare it with. --within none brings it in."
            )
    return warnings


@dataclass(frozen=True)
class Partitions:
    searched: Partition  # for changes
    periods: Partition  # for links, and for new and vanished words


@dataclass(frozen=True)
class Choices:
    """What a user is told of the units. A study of one period chooses them for each comparison."""

    unit: str | None = None
    within: str | None = None
    reasons: Sequence[str] = ()
    warnings: Sequence[str] = ()


def _choices(corpus: Corpus, grouping: Grouping, partitions: Partitions, periods: list[Period]) -> Choices:
    partition, units = partitions.searched, partitions.periods.units
    clusters = np.bincount(np.unique(np.column_stack([units.period, units.cluster]), axis=0)[:, 0])
    thin = health.thin_periods(periods, clusters, partitions.periods.ranked_by)
    warnings = *health.duplicates(corpus.documents), *_warnings(corpus, grouping, partition), *thin
    return Choices(partition.unit, " and ".join(grouping.within) or None, _reasons(grouping, partition), warnings)


def load_choices(stage: Path) -> Choices:
    return Choices(**load_json(stage / "choices.json"))


def partitions_of(stage: Path, corpus: Corpus, design: Design, seed: int) -> Partitions:
    grouping, timeline = load_record(Grouping, stage / "grouping.npz"), design.timeline
    given = Documents.of(corpus, timeline.of_document), grouping, timeline.periods, seed
    periods = by_period(*given)
    return Partitions(by_date(*given) if design.searches_dates else periods, periods)


@dataclass(frozen=True)
class EvidenceStage(Stage):
    KIND: ClassVar = "evidence"
    VERSION: ClassVar = 6

    corpus: str
    design: str
    settings: Evidence

    def make(self, folder: Folder, into: Path) -> None:
        corpus, design = Corpus(folder.stage(self.corpus)), Design.load(folder.stage(self.design))
        documents, periods = Documents.of(corpus, design.timeline.of_document), design.timeline.periods
        compared = in_slices(documents) if design.searches_dates else documents
        grouping, choices = _grouping(corpus, compared, self.settings), Choices()
        save_record(grouping, into / "grouping.npz")
        if len(periods) > 1:
            choices = _choices(corpus, grouping, partitions_of(into, corpus, design, self.settings.seed), periods)
        save_json(choices, into / "choices.json")
