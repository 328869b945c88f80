"""Two groups of texts, made comparable: their strata, their units of evidence, and what was decided on the way."""

from dataclasses import dataclass, replace

import numpy as np

from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.grouping import Grouping, fields_of
from driftgraph.analytics.design.matching import GroupTiming, balancing_weights, shared_weight, strata_in_time
from driftgraph.analytics.design.partition import Partition, by_group
from driftgraph.analytics.design.unit_choice import Enough, for_parts
from driftgraph.analytics.stats.grouped import group_of
from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.ingest.formats.table import plain_name
from driftgraph.questions.queries import unit_note
from driftgraph.questions.subset import two_sides, values_of
from driftgraph.storage.comparisons import Contrast
from driftgraph.storage.snapshot import Snapshot

_MOST_STRATA = 2500
_LEAST_YEARS = 8  # a study of fewer is cut into months


@dataclass(frozen=True)
class Contrasted:
    """A document that is not compared has the `side` -1."""

    side: np.ndarray
    stratum: np.ndarray
    partition: Partition
    timing: GroupTiming
    notes: list[str]


def _sharing(side: np.ndarray, stratum: np.ndarray, contrast: Contrast, strata: str) -> np.ndarray:
    """The sides, without the documents of strata that only one of them has."""
    shared = shared_weight(side, stratum, np.ones(len(side))) > 0
    if not shared.any():
        raise TooLittleDataError(
            f"No {strata} has texts of both {contrast.first} and {contrast.other}, so a difference between them could "
            "be one of date or kind. Choose other groups, or longer periods."
        )
    if shared.sum() > _MOST_STRATA:
        raise InputError(
            f"--within makes {shared.sum():,} strata, over the limit of {_MOST_STRATA:,}. Use a coarser field."
        )
    return np.where(shared[stratum], side, -1)


def _grouping(snapshot: Snapshot, contrast: Contrast, side: np.ndarray) -> Grouping:
    corpus, taken = snapshot.corpus, set(map(plain_name, (contrast.field, *contrast.within)))
    fields = {name: values for name, values in fields_of(corpus).items() if plain_name(name) not in taken}
    if len(snapshot.periods) > 1:  # the study has examined its dates and files already
        fields = {name: values for name, values in fields.items() if name in corpus.fields}
    enough = Enough(2, in_every_part=True)
    return for_parts(snapshot.grouping, Documents.of(corpus, side), enough, fields, snapshot.settings.seed)


def _within(snapshot: Snapshot, contrast: Contrast) -> list[str]:
    """The fields that were asked for, now or when the study was built."""
    grouping = snapshot.grouping
    of_study = [name for name in grouping.within if plain_name(name) != plain_name(contrast.field)]
    names = [*(of_study if grouping.within_given and not contrast.within else ()), *contrast.within]
    return [values_of(snapshot, name).field for name in names if name.casefold() != "none"]


def _sources_note(partition: Partition) -> str:
    deciding = partition.units.deciding
    first, second = (len(np.unique(deciding.cluster[deciding.period == each])) for each in (0, 1))
    return unit_note(partition.unit, f": {first:,} against {second:,}")


def contrasted(snapshot: Snapshot, contrast: Contrast) -> Contrasted:
    corpus, period, within = snapshot.corpus, np.array(snapshot.document_periods), _within(snapshot, contrast)
    of_fields, sizes = np.zeros(len(period), np.int64), corpus.documents["tokens"].to_numpy()
    for name in within:
        of_fields = group_of(of_fields, values_of(snapshot, name).of_document)
    asked = two_sides(snapshot, contrast.field, contrast.first, contrast.second, contrast.where)
    strata = " and ".join(["period"] * (len(snapshot.periods) > 1) + within)
    side = _sharing(asked, group_of(period, of_fields), contrast, strata or "part of the study")
    grouping, used = _grouping(snapshot, contrast, side), side >= 0

    dates = snapshot.corpus.dates
    step = "year" if np.ptp(dates) >= _LEAST_YEARS else "month"
    date = group_of(period, np.floor((dates - np.floor(dates.min())) * (1 if step == "year" else 12)).astype(np.int64))
    timing = strata_in_time(side[used], period[used], date[used], grouping.clusters[0, used], sizes[used])
    in_time = np.full(len(side), -1)
    in_time[used] = timing.stratum
    stratum = group_of(of_fields, in_time)
    side = _sharing(side, stratum, contrast, strata)
    if timing.alternates:
        levels, clusters = [step, *grouping.levels], np.vstack([date, grouping.clusters])
        grouping = replace(grouping, levels=levels, clusters=clusters)

    names, seed = (contrast.first, contrast.other), snapshot.settings.seed
    partition = by_group(Documents.of(corpus, side), replace(grouping, stratum=stratum), names, seed)

    notes = [_sources_note(partition)]
    if strata:
        finer = f", and within each {step} where the groups' dates differ" * timing.is_finer
        notes.append(f"Texts are compared within each {strata}{finer}.")
    if alone := int(((asked >= 0) & (side < 0)).sum()):
        notes.append(f"Texts with none of the other group to compare them with, left out: {alone:,}.")
    lacking = (values_of(snapshot, contrast.field).of_document < 0).sum()
    if lacking and contrast.second is None:
        notes.append(f"Texts without a {contrast.field}, which are no part of the rest: {lacking:,}.")
    used, balance = side >= 0, np.zeros(len(side))
    balance[used] = balancing_weights(side[used], stratum[used], date[used], sizes[used])
    middles = np.array([(each.start + each.end) / 2 for each in snapshot.periods])
    return Contrasted(side, stratum, partition, GroupTiming(period, dates, balance, middles), notes)
