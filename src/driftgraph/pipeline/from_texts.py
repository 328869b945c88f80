"""The chain of stages from held texts to the layers of the graph."""

from dataclasses import replace
from functools import partial

from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.options import Wording
from driftgraph.jsontext import load_json
from driftgraph.parallel import Background, Spread
from driftgraph.pipeline.stages import spaces
from driftgraph.pipeline.stages.corpus import CorpusStage, require_same_language
from driftgraph.pipeline.stages.design import Design, DesignStage
from driftgraph.pipeline.stages.evidence import Choices, EvidenceStage, load_choices, partitions_of
from driftgraph.pipeline.stages.layers import LayersStage
from driftgraph.pipeline.stages.meaning import with_meaning
from driftgraph.pipeline.stages.texts import TextsStage
from driftgraph.pipeline.stages.usage import UsageStage
from driftgraph.pipeline.stages.use_filter import FilterStage
from driftgraph.progress import note
from driftgraph.storage import databases
from driftgraph.storage.digests import digest
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest, Outline, Pooled

_MOST_GROWTH = 1.25


def _wording(manifest: Manifest) -> Wording:
    lists = manifest.lists
    return replace(manifest.settings.part(Wording), spelling=lists.get("spelling"), terms=lists.get("terms"))


def _with_corpus(folder: Folder, manifest: Manifest, unread: TextsStage | None, spread: Spread) -> Manifest:
    texts = tuple(source.stage for source in manifest.sources)
    corpus = CorpusStage(texts, manifest.settings.where, _wording(manifest), unread, spread).build(folder)
    if unread:  # only if a finished corpus was found
        unread.build(folder)
    return manifest.with_stages(corpus=corpus)


def _with_evidence(folder: Folder, manifest: Manifest, corpus: Corpus, design: Design) -> Manifest:
    """Also with the outline, whose choices are told before the long work is done."""
    name = EvidenceStage.of(manifest).build(folder)
    outline = _outline(corpus, design, load_choices(folder.stage(name)))
    for line in filter(None, (*outline.understood, outline.period_reason)):
        note(line)
    return replace(manifest, outline=outline).with_stages(evidence=name)


def _keeps_pooled(folder: Folder, grown: Manifest, pooled: Pooled) -> bool:
    """Whether the pooled space of a study that was added to is still good: trained alike, on most of its texts."""
    if grown.pooled is None or grown.pooled.recipe != pooled.recipe or not folder.is_whole(grown.stages["pooled"]):
        return False
    return pooled.tokens <= _MOST_GROWTH * grown.pooled.tokens


def _with_pooled(folder: Folder, manifest: Manifest, grown: Manifest | None, planner: spaces.Planner) -> Manifest:
    own, where = planner.pooled, manifest.settings.where
    # More texts change the epochs. All else is as the first texts were read and chosen.
    lasting = replace(own.recipe, epochs=0)
    recipe = digest(own.VERSION, CorpusStage.VERSION, planner.wording, lasting, own.seed, where, manifest.sources[0])
    pooled = Pooled(recipe, len(planner.corpus.uses))
    if grown and grown.pooled and _keeps_pooled(folder, grown, pooled):
        return replace(manifest, pooled=grown.pooled).with_stages(pooled=grown.stages["pooled"])
    return replace(manifest, pooled=pooled).with_stages(pooled=own.name)


def _with_changes(
    folder: Folder, manifest: Manifest, planner: spaces.Planner, design: Design, spread: Spread, background: Background
) -> Manifest:
    """Two chains run side by side. Here: evidence, the pooled space, usage and meaning. In the background: the
    periods' spaces, the layers and their graph.
    """
    train = partial(spaces.train_all, folder=folder, spread=spread, stopped=background.stopped)
    pooled = manifest.stages["pooled"]
    roles = planner.by_role(design.timeline, pooled)
    of_periods = [*roles["periods"], *roles["blind"]]
    background.add(partial(train, [space for space in of_periods if not space.start]))

    manifest = _with_evidence(folder, manifest, planner.corpus, design)
    spaces.train_all([planner.pooled] if planner.pooled.name == pooled else [], folder, spread)
    background.add(partial(train, [space for space in of_periods if space.start]))
    if manifest.settings.control:
        evidence = folder.stage(manifest.stages["evidence"])
        units = partitions_of(evidence, planner.corpus, design, manifest.settings.seed).periods.units
        roles["control"] = planner.control(design.timeline, units, pooled)
        background.add(partial(train, roles["control"]))
    manifest = replace(manifest, spaces={role: tuple(space.name for space in each) for role, each in roles.items()})

    usage = UsageStage.of(manifest, spread=spread).build(folder)
    layers = LayersStage.of(manifest, usage=usage, spaces=manifest.spaces["periods"])
    manifest = manifest.with_stages(usage=usage, estimates=usage, layers=layers.name)
    wait_for_layers = background.add(partial(layers.build, folder))
    background.add(partial(databases.load_early, folder, manifest))
    manifest = with_meaning(folder, manifest)
    wait_for_layers()
    return manifest


def _with_one_period(
    folder: Folder, manifest: Manifest, planner: spaces.Planner, design: Design, spread: Spread
) -> Manifest:
    """One space, and each word's neighbors in it."""
    manifest = _with_evidence(folder, manifest, planner.corpus, design)
    spaces.train_all([planner.pooled], folder, spread)
    pooled, use_filter = planner.pooled.name, FilterStage.of(manifest).build(folder)
    layers = LayersStage.of(manifest, usage=None, spaces=(pooled,)).build(folder)
    return manifest.with_stages(pooled=pooled, layers=layers, filter=use_filter)


def _outline(corpus: Corpus, design: Design, choices: Choices) -> Outline:
    return Outline(
        periods=tuple(design.timeline.periods),
        words=len(design.words),
        core_words=int(design.present.all(axis=1).sum()),
        warnings=(*corpus.report.warnings(), *design.timeline.warnings, *choices.warnings),
        understood=(*(f"Understood: {line}" for line in corpus.report.understood), *choices.reasons),
        period_reason=design.reason,
        chosen_period=design.timeline.length,
        searches_dates=design.searches_dates,
        language=corpus.language,
        left_aside={row["name"]: row["share"] for row in corpus.report.left_aside},
        unit=choices.unit,
        within=choices.within,
        fields=tuple(corpus.fields),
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
    """Fill in a manifest that has its settings and sources. `grown` is the study that is being added to."""
    manifest = _with_corpus(folder, manifest, unread, spread)
    if grown:
        require_same_language(folder, grown, manifest)
    manifest = manifest.with_stages(design=DesignStage.of(manifest, kept_breaks=manifest.kept_breaks).build(folder))
    corpus = Corpus(folder.stage(manifest.stages["corpus"]))
    design = Design.load(folder.stage(manifest.stages["design"]))
    if len(design.timeline.periods) == 1:
        planner = spaces.Planner(corpus, manifest.settings, digest(_wording(manifest)))
        return _with_one_period(folder, manifest, planner, design, spread)
    planner = spaces.Planner(corpus, manifest.settings, digest(replace(_wording(manifest), pos=False)))
    manifest = _with_pooled(folder, manifest, grown, planner)
    manifest = _with_changes(folder, manifest, planner, design, spread, background)
    warnings = manifest.outline.warnings + _late_warnings(folder, manifest)
    return replace(manifest, outline=replace(manifest.outline, warnings=warnings))
