"""Texts -> the corpus, vectors, usage and layers stages."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from driftgraph.analytics.decay import decay
from driftgraph.analytics.turnover import turnover
from driftgraph.analytics.usage.contexts import ContextSpace
from driftgraph.analytics.usage.grammar import lexical_weights
from driftgraph.analytics.usage.survey import Survey, survey
from driftgraph.arrays import release
from driftgraph.embeddings.space import Sentences
from driftgraph.errors import InputError
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.documents import Input, is_path, read_documents
from driftgraph.ingest.encode import encode_corpus
from driftgraph.ingest.periods import Period, Timeline, choose_period, divide, is_under_a_year
from driftgraph.ingest.records import Report
from driftgraph.parallel import Spread
from driftgraph.progress import note, stage
from driftgraph.study import health, spaces
from driftgraph.study.evidence import choose_units, likely_names
from driftgraph.study.folder import Folder, Manifest, checksum, stage_name
from driftgraph.study.layers import MAX_PERIODS, build_layers, check_size
from driftgraph.study.results import to_json
from driftgraph.study.settings import FILE_SETTINGS, Settings

_PAPER_CLASSES = ("noun", "verb", "adjective", "name")


def _read_corpus(
    folder: Folder, inputs: Sequence[Input], settings: Settings, sums: Any, reading: str, spread: Spread
) -> str:
    def make(into: Path) -> None:
        with stage("Reading texts") as advance:
            report = Report()
            encode_corpus(read_documents(inputs, settings, report), settings, report, into, advance, spread)

    if all(map(is_path, inputs)):
        return folder.build(stage_name("corpus", sums, reading), make).name
    # Texts in memory have no checksum until they have been read.
    shutil.rmtree(folder.stage("corpus-unnamed"), ignore_errors=True)
    made = folder.build("corpus-unnamed", make)
    name = stage_name("corpus", [checksum(file) for file in sorted(made.iterdir())], reading)
    return folder.build(name, lambda into: [file.rename(into / file.name) for file in made.iterdir()]).name


def timeline_of(documents: pd.DataFrame, report: Report, settings: Settings) -> tuple[Timeline, str | None]:
    """The periods, and the reason for their length if the user chose none."""
    dates = [documents[name].to_numpy() for name in ("start", "end", "tokens")]
    period, reason = settings.period, None
    if not period and not settings.breaks:
        period, why = choose_period(dates[0], dates[1], dates[2], monthly=not report.unsettled_order)
        reason = f"Chose --period {period}: {why}."
    timeline = divide(dates[0], dates[1], dates[2], period, settings.breaks)
    if report.unsettled_order and (is_under_a_year(period) or any(each.start % 1 for each in timeline.periods)):
        raise InputError(
            f"{report.unsettled_order} can be read day first or month first, and no other date settles it. "
            "Give --date-order dmy or --date-order mdy."
        )
    if len(timeline.periods) > MAX_PERIODS:
        raise InputError(f"{len(timeline.periods)} periods are over the limit of {MAX_PERIODS}. Use a longer --period.")
    return timeline, reason


def _choose_words(corpus: Corpus, timeline: Timeline, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """The ids of the words that get a state, and in which periods: [word, period]."""
    sizes = corpus.documents["size"].to_numpy()
    frequent = []
    for period in timeline.periods:
        inside = timeline.of_document == period.ordinal
        counts = Sentences(corpus.tokens, corpus.document_firsts[inside], sizes[inside], len(corpus.words)).counts
        frequent.append(counts >= settings.min_count)
    present = np.column_stack(frequent)
    wanted = present.all(axis=1) if settings.paper else present.any(axis=1)
    tagged = (corpus.words["word_class"] != "").any()
    if settings.classes and not tagged:
        raise InputError("--classes needs word classes, and the texts have no tags. Add --pos and --language.")
    if classes := settings.classes or (_PAPER_CLASSES if settings.paper and tagged else ()):
        wanted &= corpus.words["word_class"].isin(classes).to_numpy()
    check_size(timeline.periods, present[wanted] if wanted.any() else present & False, settings.min_count)
    return np.flatnonzero(wanted), present[wanted]


def change_table(found: Survey, texts: pd.Series, periods: list[Period]) -> pd.DataFrame:
    """The survey in the terms that a user reads: years for ordinals, and nothing where there was no test."""
    words, starts = found.words, np.array([period.start for period in periods], float)
    before = found.counts.cumsum(axis=1)[np.arange(len(words)), words["split"] - 1]
    table = pd.DataFrame({"text": texts.array}).join(words[["score", "effect", "p", "q", "verdict"]])
    dating = {
        "changed_at": starts[words["split"]],
        "earliest": starts[words["earliest"]],
        "latest": starts[words["latest"]],
    }
    dating |= {"shape": words["shape"].replace("", None), "count_before": before}
    dating |= {"count_after": found.counts.sum(axis=1) - before}
    table = table.join(pd.DataFrame(dating)[words["testable"]])
    return table.astype({"count_before": "Int64", "count_after": "Int64"})


def _save_usage(found: Survey, texts: pd.Series, periods: list[Period], into: Path) -> None:
    change_table(found, texts, periods).to_parquet(into / "changes.parquet", index=False)
    found.links.to_parquet(into / "links.parquet", index=False)
    for name in ("counts", "position", "position_error"):
        np.save(into / f"{name}.npy", getattr(found, name))
    moved = turnover(found.counts, found.clusters, np.array([period.tokens for period in periods]))
    moved.insert(0, "word", texts.iloc[moved.pop("row")].array)
    moved["period"] = [periods[ordinal].name for ordinal in moved["period"]]
    moved.to_parquet(into / "turnover.parquet", index=False)
    style_steps = (np.diff(found.style, axis=0) ** 2).sum(axis=1) / (2 * max(found.words["length"].median(), 0.05))
    about = {
        "control": decay(found.control, "corrected"),
        "warnings": health.corpus_breaks(periods, found.links, style_steps),
    }
    (into / "usage.json").write_text(to_json(about), encoding="utf-8")


def _kept_pooled(folder: Folder, previous: Manifest | None, corpus: Corpus, recipe: str) -> dict[str, Any] | None:
    pooled = (previous or {}).get("pooled")
    if previous is None or not pooled or pooled["recipe"] != recipe:
        return None
    old = [folder.stage(previous["stages"][role]) for role in ("corpus", "pooled")]
    kept = all(path.exists() for path in old) and spaces.keeps_pooled(Corpus(old[0]), corpus, pooled["tokens"])
    return pooled if kept else None


def build_from_texts(
    folder: Folder, inputs: Sequence[Input], settings: Settings, sums: Any, spread: Spread
) -> Manifest:
    lists = {name: checksum(Path(path)) for name in FILE_SETTINGS if (path := getattr(settings, name))}
    stages: dict[str, Any] = {
        "corpus": _read_corpus(folder, inputs, settings, sums, stage_name("", settings.reading | lists), spread)
    }
    corpus = Corpus(folder.stage(stages["corpus"]))
    timeline, reason = timeline_of(corpus.documents, corpus.report, settings)
    periods = timeline.periods
    if reason:
        note(reason)
    units, unit, unit_warnings = choose_units(corpus, timeline.of_document, settings)
    ids, present = _choose_words(corpus, timeline, settings)

    # Only these settings turn the same text into other words.
    wording = stage_name(
        "",
        settings.language,
        settings.lemmatize,
        lists.get("spelling"),
        lists.get("terms"),
        settings.columns,
        settings.input_format == "lines",
    )
    recipe = stage_name(
        "", wording, settings.seed, settings.trainer, settings.dimensions, settings.window, min(5, settings.min_count)
    )
    previous = folder.manifest()
    kept = _kept_pooled(folder, previous, corpus, recipe)
    pooled_name = previous["stages"]["pooled"] if previous and kept else None
    stages["spaces"], jobs = spaces.plan(corpus, timeline, units, settings, wording, pooled_name)
    stages["pooled"] = stages["spaces"].pop("pooled")
    spaces.run_jobs(jobs, folder, corpus, spread)

    words = corpus.words.iloc[ids][["text", "count", "word_class"]].assign(id=ids).reset_index(drop=True)

    def make_usage(into: Path) -> None:
        with stage("Measuring change", len(ids)) as advance:
            pooled = spaces.load_space(folder.stage(stages["pooled"]), corpus)
            space, lexical = ContextSpace.from_pooled(pooled, len(corpus.words)), lexical_weights(pooled, words)
            uses = [corpus.uses[corpus.use_bounds[word] : corpus.use_bounds[word + 1]] for word in ids]
            steps = np.array([period.step for period in periods])

            def done(count: float) -> None:
                release(corpus.uses)  # each word's are read once
                advance(count)

            found = survey(corpus.tokens, uses, present, lexical, space, units, steps, settings.seed, done, spread)
            release(corpus.tokens)
            _save_usage(found, words["text"], periods, into)
            np.save(into / "document_periods.npy", timeline.of_document)

    def make_layers(into: Path) -> None:
        with stage("Finding neighbors"):
            trained = [spaces.load_space(folder.stage(name), corpus) for name in stages["spaces"]["periods"]]
            table = words.assign(
                likely_name=likely_names(corpus, ids), word_class=words["word_class"].replace("", None)
            )
            counts, links = np.load(usage / "counts.npy"), pd.read_parquet(usage / "links.parquet")
            layers = build_layers(periods, table, present, counts, trained, links)
            layers.save(into)
            (into / "warnings.json").write_text(json.dumps(health.collapsed_vectors(periods, layers)))

    chosen = settings.min_count, settings.classes, settings.paper, settings.cluster, settings.within, settings.seed
    stages["usage"] = stage_name("usage", stages["corpus"], stages["pooled"], list(map(asdict, periods)), chosen)
    usage = folder.build(stages["usage"], make_usage)
    stages["layers"] = stage_name("layers", stages["usage"], stages["spaces"]["periods"])
    layers = folder.build(stages["layers"], make_layers)

    clusters = np.bincount(np.unique(np.column_stack([units.period, units.cluster]), axis=0)[:, 0])
    warnings = [
        *corpus.report.warnings(),
        *timeline.warnings,
        *health.duplicates(corpus.documents),
        *unit_warnings,
        *health.thin_periods(periods, clusters, unit),
        *json.loads((layers / "warnings.json").read_text()),
        *json.loads((usage / "usage.json").read_text(encoding="utf-8"))["warnings"],
    ]
    return {
        "stages": stages,
        "periods": list(map(asdict, periods)),
        "period_reason": reason,
        "chosen_period": timeline.length,
        "pooled": kept or {"recipe": recipe, "tokens": len(corpus.uses)},
        "unit": unit,
        "fields": corpus.fields,
        "words": len(ids),
        "core_words": int(present.all(axis=1).sum()),
        "warnings": warnings,
    }
