"""The chain of stages from held texts to the layers of the graph."""

from dataclasses import replace
from functools import partial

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
from driftgraph.parallel import Background, Spread
from driftgraph.progress import note
from driftgraph.settings import Dating, Evidence, Selection
from driftgraph.storage import databases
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


def _with_spaces(
    folder: Folder, manifest: Manifest, grown: Manifest | None, planner: spaces.Planner, design: Design, chosen: Chosen
) -> tuple[Manifest, list[spaces.PeriodSpace], list[spaces.PeriodSpace]]:
    """The manifest with its spaces named, the pooled space unless it is kept, and the spaces of the periods."""
    own, where = planner.pooled(), manifest.settings.where
    # More texts change the epochs and lanes. All else is as the first texts were read and chosen.
    lasting = replace(own.recipe, epochs=0, lanes=0)
    recipe = digest(own.VERSION, planner.wording, lasting, own.seed, where, manifest.holdings[0])
    pooled, name, wanted = Pooled(recipe, len(planner.corpus.uses)), own.name, [own]
    if grown and grown.pooled and _keeps_pooled(folder, grown, pooled):
        pooled, name, wanted = grown.pooled, grown.stages["pooled"], []
    roles = planner.by_role(design.timeline, chosen.units, name)
    names = {role: tuple(space.name for space in each) for role, each in roles.items()}
    manifest = replace(manifest, spaces=names, pooled=pooled).with_stages(pooled=name)
    return manifest, wanted, [space for each in roles.values() for space in each]


def _with_changes(
    folder: Folder,
    manifest: Manifest,
    pooled: list[spaces.PeriodSpace],
    periods: list[spaces.PeriodSpace],
    spread: Spread,
    background: Background,
) -> Manifest:
    """Two chains run side by side: pooled space, usage, meaning; and the periods' spaces, layers, graph."""
    corpus, design, evidence = (manifest.stages[role] for role in ("corpus", "design", "evidence"))
    usage = UsageStage(corpus, design, evidence, manifest.stages["pooled"], manifest.settings.seed, spread)
    layers = LayersStage(corpus, design, usage.name, manifest.spaces["periods"])
    manifest = manifest.with_stages(usage=usage.name, layers=layers.name)
    train = partial(spaces.train_all, folder=folder, spread=spread, stopped=background.stopped)

    background.add(lambda: train(space for space in periods if not space.start))
    spaces.train_all(pooled, folder, spread)
    background.add(lambda: train(space for space in periods if space.start))
    folder.build(usage)
    has_layers = background.add(lambda: folder.build(layers))
    background.add(partial(databases.load_early, folder, manifest))
    manifest = with_meaning(folder, manifest)
    has_layers()
    return manifest


def _outline(corpus: Corpus, design: Design) -> Outline:
    """What is known as soon as the periods and words are."""
    return Outline(
        periods=tuple(design.timeline.periods),
        words=len(design.words),
        core_words=int(design.present.all(axis=1).sum()),
        warnings=(*corpus.report.warnings(), *design.timeline.warnings),
        understood=tuple(f"Understood: {line}" for line in corpus.report.understood),
        period_reason=design.reason,
        chosen_period=design.timeline.length,
        fields=tuple(corpus.fields),
    )


def _outline_with_evidence(corpus: Corpus, design: Design, chosen: Chosen) -> Outline:
    outline, units = _outline(corpus, design), chosen.units
    clusters = np.bincount(np.unique(np.column_stack([units.period, units.cluster]), axis=0)[:, 0])
    thin = health.thin_periods(design.timeline.periods, clusters, chosen.unit)
    return replace(
        outline,
        warnings=(*outline.warnings, *health.duplicates(corpus.documents), *chosen.warnings, *thin),
        understood=(*outline.understood, *chosen.reasons),
        unit=chosen.unit,
        within=chosen.within,
    )


def _late_warnings(folder: Folder, manifest: Manifest) -> tuple[str, ...]:
    of_layers = load_json(folder.stage(manifest.stages["layers"]) / "warnings.json")
    return (*of_layers, *load_json(folder.stage(manifest.stages["usage"]) / "usage.json")["warnings"])


def build_from_texts(
    folder: Folder,
    manifest: Manifest,
    unread: TextsStage | None,
    grown: Manifest | None,
    spread: Spread,
    background: Background,
) -> Manifest:
    """Fill in a manifest that has its settings and holdings. `grown` is the study that is being added to."""
    manifest = _with_design(folder, _with_corpus(folder, manifest, unread, spread))
    corpus, design = (
        Corpus(folder.stage(manifest.stages["corpus"])),
        Design.load(folder.stage(manifest.stages["design"])),
    )
    if len(design.timeline.periods) == 1:
        planner = spaces.Planner(corpus, manifest.settings, digest(_wording(manifest)))
        return build_one_period(folder, replace(manifest, outline=_outline(corpus, design)), planner, spread)
    manifest = _with_evidence(folder, manifest)
    chosen = Chosen.load(folder.stage(manifest.stages["evidence"]))
    outline = _outline_with_evidence(corpus, design, chosen)
    for line in filter(None, (*outline.understood, outline.period_reason)):
        note(line)
    planner = spaces.Planner(corpus, manifest.settings, digest(replace(_wording(manifest), pos=False)))
    manifest = _with_changes(
        folder, *_with_spaces(folder, manifest, grown, planner, design, chosen), spread, background
    )
    return replace(manifest, outline=replace(outline, warnings=outline.warnings + _late_warnings(folder, manifest)))
