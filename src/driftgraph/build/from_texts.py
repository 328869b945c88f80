"""The chain of stages from held texts to the layers of the graph."""

from dataclasses import replace

import numpy as np

from driftgraph.build import health, spaces
from driftgraph.build.corpus import CorpusStage
from driftgraph.build.design import Design, DesignStage
from driftgraph.build.evidence import Chosen, EvidenceStage
from driftgraph.build.from_groups import build_one_period
from driftgraph.build.layers import LayersStage
from driftgraph.build.meaning import with_meaning
from driftgraph.build.texts import TextsStage
from driftgraph.build.usage import UsageStage
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.options import Wording
from driftgraph.jsontext import load_json
from driftgraph.parallel import Spread
from driftgraph.progress import note
from driftgraph.settings import Dating, Evidence, Selection
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest, Outline, Pooled
from driftgraph.storage.stage import digest

_MOST_GROWTH = 1.25


def _wording(manifest: Manifest) -> Wording:
    lists = manifest.lists
    return replace(manifest.settings.part(Wording), spelling=lists.get("spelling"), terms=lists.get("terms"))


def _with_corpus(folder: Folder, manifest: Manifest, unread: TextsStage | None, spread: Spread) -> Manifest:
    texts = tuple(holding.stage for holding in manifest.holdings)
    corpus = folder.build(CorpusStage(texts, manifest.settings.where, _wording(manifest), unread, spread))
    if unread:  # only if a finished corpus was found
        folder.build(unread)
    return manifest.with_stages(corpus=corpus)


def _with_design(folder: Folder, manifest: Manifest) -> Manifest:
    settings, corpus = manifest.settings, manifest.stages["corpus"]
    return manifest.with_stages(
        design=folder.build(DesignStage(corpus, settings.part(Dating), settings.part(Selection)))
    )


def _with_evidence(folder: Folder, manifest: Manifest) -> Manifest:
    stage = EvidenceStage(manifest.stages["corpus"], manifest.stages["design"], manifest.settings.part(Evidence))
    return manifest.with_stages(evidence=folder.build(stage))


def _keeps_pooled(folder: Folder, grown: Manifest, pooled: Pooled) -> bool:
    """Whether the pooled space of a study that was added to is still good: trained alike, on most of its texts."""
    if grown.pooled is None or grown.pooled.recipe != pooled.recipe or not folder.is_whole(grown.stages["pooled"]):
        return False
    return pooled.tokens <= _MOST_GROWTH * grown.pooled.tokens


def _with_spaces(folder: Folder, manifest: Manifest, grown: Manifest | None, spread: Spread) -> Manifest:
    settings, stages = manifest.settings, manifest.stages
    corpus, wording = Corpus(folder.stage(stages["corpus"])), digest(replace(_wording(manifest), pos=False))
    planner = spaces.Planner(corpus, settings, wording)
    own = planner.pooled()
    # More texts change the epochs and lanes. All else is as the first texts were read and chosen.
    lasting = replace(own.recipe, epochs=0, lanes=0)
    recipe = digest(own.VERSION, wording, lasting, own.seed, settings.where, manifest.holdings[0])
    pooled, name, wanted = Pooled(recipe, len(corpus.uses)), own.name, [own]
    if grown and grown.pooled and _keeps_pooled(folder, grown, pooled):
        pooled, name, wanted = grown.pooled, grown.stages["pooled"], []
    timeline, units = (
        Design.load(folder.stage(stages["design"])).timeline,
        Chosen.load(folder.stage(stages["evidence"])),
    )
    roles = planner.by_role(timeline, units.units, name)
    spaces.train_all([*wanted, *(space for each in roles.values() for space in each)], folder, spread)
    names = {role: tuple(space.name for space in each) for role, each in roles.items()}
    return replace(manifest, spaces=names, pooled=pooled).with_stages(pooled=name)


def _with_changes(folder: Folder, manifest: Manifest, spread: Spread) -> Manifest:
    corpus, design, evidence, pooled = (manifest.stages[role] for role in ("corpus", "design", "evidence", "pooled"))
    usage = folder.build(UsageStage(corpus, design, evidence, pooled, manifest.settings.seed, spread))
    layers = folder.build(LayersStage(corpus, design, usage, manifest.spaces["periods"]))
    return with_meaning(folder, manifest.with_stages(usage=usage, layers=layers))


def _outline(folder: Folder, manifest: Manifest) -> Outline:
    """What is known before any training."""
    stage = {role: folder.stage(name) for role, name in manifest.stages.items()}
    corpus, design, chosen = Corpus(stage["corpus"]), Design.load(stage["design"]), Chosen.load(stage["evidence"])
    timeline, units = design.timeline, chosen.units
    clusters = np.bincount(np.unique(np.column_stack([units.period, units.cluster]), axis=0)[:, 0])
    return Outline(
        periods=tuple(timeline.periods),
        words=len(design.words),
        core_words=int(design.present.all(axis=1).sum()),
        warnings=(
            *corpus.report.warnings(),
            *timeline.warnings,
            *health.duplicates(corpus.documents),
            *chosen.warnings,
            *health.thin_periods(timeline.periods, clusters, chosen.unit),
        ),
        understood=(*(f"Understood: {line}" for line in corpus.report.understood), *chosen.reasons),
        period_reason=design.reason,
        chosen_period=timeline.length,
        unit=chosen.unit,
        within=chosen.within,
        fields=tuple(corpus.fields),
    )


def _late_warnings(folder: Folder, manifest: Manifest) -> tuple[str, ...]:
    of_layers = load_json(folder.stage(manifest.stages["layers"]) / "warnings.json")
    return (*of_layers, *load_json(folder.stage(manifest.stages["usage"]) / "usage.json")["warnings"])


def build_from_texts(
    folder: Folder, manifest: Manifest, unread: TextsStage | None, grown: Manifest | None, spread: Spread
) -> Manifest:
    """Fill in a manifest that has its settings and holdings. `grown` is the study that is being added to."""
    manifest = _with_design(folder, _with_corpus(folder, manifest, unread, spread))
    if len(Design.load(folder.stage(manifest.stages["design"])).timeline.periods) == 1:
        return build_one_period(folder, manifest, digest(_wording(manifest)), spread)
    manifest = _with_evidence(folder, manifest)
    outline = _outline(folder, manifest)
    for line in filter(None, (*outline.understood, outline.period_reason)):
        note(line)
    manifest = _with_changes(folder, _with_spaces(folder, manifest, grown, spread), spread)
    return replace(manifest, outline=replace(outline, warnings=outline.warnings + _late_warnings(folder, manifest)))
