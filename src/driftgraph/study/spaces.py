"""Which spaces a study trains, and keeping each as a stage so that it is trained once."""

import hashlib
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np
import pandas as pd

from driftgraph.analytics.usage.units import Units
from driftgraph.embeddings.space import Recipe, Sentences, Space
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.periods import Timeline
from driftgraph.parallel import Spread, thread_map
from driftgraph.progress import Advance, stage
from driftgraph.study.folder import Folder, stage_name
from driftgraph.study.settings import Settings

_SMALL_PERIOD = 1_000_000
_POOLED_WORK = 30_000_000  # tokens that the pooled space sees, over all its epochs
_MOST_GROWTH = 1.25


@dataclass
class Job:
    """Train on the given runs of the corpus, from the stage `start` if there is one."""

    name: str
    firsts: np.ndarray
    sizes: np.ndarray
    recipe: Recipe
    seed: list[int]
    start: str | None

    @property
    def work(self) -> int:
        return int(self.sizes.sum()) * self.recipe.epochs


def load_space(folder: Path, corpus: Corpus) -> Space:
    """A stored space, in this corpus's word ids. It is stored by spelling, because ids shift when texts are added."""
    space = Space.load(folder)
    ids = pd.Index(corpus.words["key"]).get_indexer(pd.read_parquet(folder / "keys.parquet")["key"]).astype(np.int32)
    known = slice(None) if ids.min(initial=0) >= 0 else ids >= 0
    outputs = None if space.outputs is None else space.outputs[known]
    return Space(ids[known], space.counts[known], space.vectors[known], outputs)


def train_job(job: Job, folder: Folder, corpus: Corpus, advance: Advance = lambda _: None) -> None:
    def make(into: Path) -> None:
        from driftgraph.embeddings.training import train

        start = load_space(folder.stage(job.start), corpus) if job.start else None
        space = train(
            Sentences(corpus.tokens, job.firsts, job.sizes, len(corpus.words)), job.recipe, job.seed, start, advance
        )
        corpus.words[["key"]].iloc[space.words].to_parquet(into / "keys.parquet", index=False)
        # Only the pooled space is ever trained further.
        (space if job.name.startswith("pooled") else replace(space, outputs=None)).save(into)

    folder.build(job.name, make)


def pooled_recipe(recipe: Recipe, corpus: Corpus) -> Recipe:
    return replace(recipe, model="skipgram", epochs=int(np.clip(round(_POOLED_WORK / len(corpus.uses)), 1, 10)))


def keeps_pooled(previous: Corpus, corpus: Corpus, pooled_tokens: int) -> bool:
    """Whether the corpus only adds a little to the texts that the pooled space knows."""
    nothing_removed = previous.documents["digest"].isin(corpus.documents["digest"]).all()
    return bool(nothing_removed) and len(corpus.uses) <= _MOST_GROWTH * pooled_tokens


def plan(
    corpus: Corpus, timeline: Timeline, units: Units, settings: Settings, reading: str, kept_pooled: str | None
) -> tuple[dict[str, Any], list[Job]]:
    """The stages by role, and the jobs that make them.

    `periods` are the study's vectors. `blind` ones never saw another period, as a forecast needs; they are the
    same unless periods start from the pooled space. `control` ones are trained on shuffled dates.
    """
    recipe = Recipe(settings.model, settings.trainer, settings.dimensions, settings.window)
    recipe = replace(recipe, epochs=settings.epochs or recipe.epochs, min_count=min(5, settings.min_count))
    digests, jobs = corpus.documents["digest"].to_numpy(), []

    def add(kind: str, runs: tuple[np.ndarray, np.ndarray], recipe: Recipe, salt: int, start: str | None = None) -> str:
        # A space with most of the work gets two lanes. That depends on the data alone, never on the machine.
        heavy = kind != "pooled" and runs[1].sum() > max(2 * _SMALL_PERIOD, 0.55 * len(corpus.tokens))
        recipe = replace(recipe, lanes=2 if heavy and recipe.trainer == "numba" else 1)
        content = hashlib.sha256(digests[corpus.document_at(runs[0])].tobytes() + runs[1].tobytes()).hexdigest()
        seed = [settings.seed, salt]
        jobs.append(Job(stage_name(kind, reading, content, asdict(recipe), seed, start), *runs, recipe, seed, start))
        return jobs[-1].name

    def by_period(kind: str, firsts: np.ndarray, period: np.ndarray, start: str | None) -> list[str]:
        sizes = np.diff(firsts, append=len(corpus.tokens))
        return [
            add(
                kind,
                (firsts[period == p.ordinal], sizes[period == p.ordinal]),
                recipe,
                round(p.start * 12) % 2**32,
                start,
            )
            for p in timeline.periods
        ]

    whole = corpus.document_firsts, corpus.documents["size"].to_numpy()
    pooled = kept_pooled or add("pooled", whole, pooled_recipe(recipe, corpus), 2**32)
    small = np.median([period.tokens for period in timeline.periods]) < _SMALL_PERIOD
    start = pooled if (small if settings.pooled_start is None else settings.pooled_start) else None
    stages: dict[str, Any] = {"pooled": pooled, "periods": by_period("period", whole[0], timeline.of_document, start)}
    needs_blind = start and len(timeline.periods) >= 4
    stages["blind"] = by_period("period", whole[0], timeline.of_document, None) if needs_blind else stages["periods"]
    if settings.control:
        stages["control"] = by_period("control", units.firsts, units.shuffled[units.cell_of_segment], start)
    return stages, jobs


def run_jobs(jobs: list[Job], folder: Folder, corpus: Corpus, spread: Spread) -> None:
    """Train what is not yet trained, longest first. Spaces that start from another come in a second round."""
    waiting = {job.name: job for job in sorted(jobs, key=lambda job: -job.work) if not folder.stage(job.name).exists()}
    if not waiting:
        return
    stopped = Event()
    with stage(f"Training {len(waiting)} spaces", sum(job.work for job in waiting.values())) as advance:

        def report(tokens: float) -> None:
            if stopped.is_set():
                raise InterruptedError
            advance(tokens)

        for warm in (False, True):
            ready = [job for job in waiting.values() if (job.start in waiting) == warm]
            if spread is thread_map:
                list(thread_map(lambda job: train_job(job, folder, corpus, report), ready, len(jobs), stopped.set))
            else:  # a worker cannot report as it goes, and may have another working folder
                shared = Folder(folder.path.resolve())
                remote = partial(train_job, folder=shared, corpus=Corpus(corpus.folder.resolve()))
                for job, _ in zip(ready, spread(remote, ready, len(jobs)), strict=True):
                    advance(job.work)
