"""The methods paragraph, for a paper. It says only what was done to this study, and names no file."""

from collections.abc import Iterator
from pathlib import Path

from driftgraph.columns import records
from driftgraph.embeddings.space import Recipe
from driftgraph.pipeline.stages.recipes import starts_from_pooled
from driftgraph.present.condition import kinds_methods
from driftgraph.present.sense_phrases import second_look_methods
from driftgraph.questions.senses import inventory
from driftgraph.questions.study.correction_table import corrections
from driftgraph.storage.snapshot import Snapshot

_TISS = "Self-similarity graphs and their decay follow Eger and Mehler (2016)"
_NAMED_WORDS = 8


def _span(snapshot: Snapshot) -> str:
    names = snapshot.period_names
    return f"{len(names)} periods, from {names[0]} to {names[-1]}" if len(names) > 1 else "one period"


def _texts(snapshot: Snapshot, version: str) -> Iterator[str]:
    settings, outline = snapshot.settings, snapshot.manifest.outline
    documents, tokens = sum(each.documents for each in outline.periods), sum(each.tokens for each in outline.periods)
    least = settings.min_count
    in_all = f" or {2 * least} times in all" if outline.searches_dates and not settings.paper else ""
    yield (
        f"We analyzed {documents:,} documents ({tokens:,} tokens) in {_span(snapshot)}, with driftgraph {version} and "
        f"seed {settings.seed}. The {outline.words:,} words studied occur at least {least} times in a period{in_all}, "
        f"and {outline.core_words:,} of them in every period."
    )
    if outline.left_aside:
        yield (
            f"Passages that py3langid identified as another language ({sum(outline.left_aside.values()):.2%} of the "
            f"words, most of them {next(iter(outline.left_aside))}) were left aside."
        )
    steps = (
        (settings.where, f"Only texts with {', '.join(settings.where)} were used."),
        (settings.lemmatize, "Words were lemmatized."),
        (settings.spelling, "Spellings were normalized by a list."),
        (settings.terms, "Listed multiword terms count as one word."),
        (settings.classes, f"Only these word classes were studied: {', '.join(settings.classes)}."),
    )
    yield from (sentence for was_done, sentence in steps if was_done)


def _vectors(snapshot: Snapshot) -> Iterator[str]:
    settings = snapshot.settings
    start = (
        ", starting from skip-gram vectors trained on all periods"
        if starts_from_pooled(settings, snapshot.periods)
        else ""
    )
    yield (
        f"Vectors were trained for each period with word2vec ({settings.model}, {settings.dimensions} dimensions, "
        f"window {settings.window}, {settings.epochs or Recipe.epochs} epochs; Mikolov et al. 2013){start}."
    )
    if settings.control:
        yield "Vectors were also trained on shuffled dates, as a control."


def _change(snapshot: Snapshot) -> Iterator[str]:
    outline = snapshot.manifest.outline
    yield (
        "Each use of a word was embedded as the mean of its context words, in one skip-gram space for all periods "
        "(Khodak et al. 2018)."
    )
    if outline.within:
        yield f"Uses were compared only within each value of {outline.within}."
    where = "date" if outline.searches_dates else "break between periods"
    yield (
        f"A word's change is the squared distance between its mean contexts before and after the {where} that fits "
        f"best, estimated only from pairs of different units of evidence ({outline.unit}), which removes the bias of "
        "small samples. q-values come from flipping the units' signs, and follow Benjamini and Hochberg (1995)."
    )
    yield (
        outline.earlier_method or f"Near-copies of a text counted once. {kinds_methods(records(corrections(snapshot)))}"
    )
    yield (
        "A word is called changed if q ≤ 0.05 and it moved clearly further than both its noise and the drift of words "
        "of like frequency; drifting if only q ≤ 0.05; and stable if a new sense with a third of its uses would have "
        f"shown. {_TISS}, with {snapshot.default_weight} weights."
    )


def _named(words: list[str]) -> str:
    return ", ".join(f"“{word}”" for word in words) if len(words) <= _NAMED_WORDS else f"{len(words):,} words"


def _senses(snapshot: Snapshot) -> Iterator[str]:
    requests = snapshot.manifest.senses if "senses" in snapshot.stages else ()
    if induced := [each.word for each in requests if each.kind == "induced"]:
        yield f"The senses of {_named(induced)} were induced from their contexts, without labels."
    if tagged := [each for each in requests if each.kind == "tagged"]:
        described = (sense for each in tagged for sense in inventory.describe(snapshot, each.word, 0))
        labels = sum(sense["labels"] or 0 for sense in described if sense["kind"] == "tagged")
        models = sorted({Path(each.encoder).name for each in tagged if each.encoder})
        yield (
            f"The senses of {_named([each.word for each in tagged])} were tagged by a classifier trained on {labels:,} "
            f"labelled uses{f', with the encoder {models[0]}' if models else ''}, which extends Komiya et al. (2022)."
        )


def methods(snapshot: Snapshot, version: str) -> str:
    if "design" not in snapshot.stages:
        what = f"We analyzed vectors for {_span(snapshot)}, with driftgraph {version}."
        return f"{what} {_TISS}, with no correction for noise."
    measured = _change(snapshot) if snapshot.is_corrected else ()
    return " ".join(
        [*_texts(snapshot, version), *_vectors(snapshot), *measured, *second_look_methods(snapshot), *_senses(snapshot)]
    )
