"""Which spaces a study trains. Each is a stage named by its own texts, so new texts retrain only their periods."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from threading import Event
from typing import ClassVar

import numpy as np

from driftgraph.analytics.design.units import Units
from driftgraph.embeddings.space import GENSIM_ALPHA, Recipe, Sentences
from driftgraph.embeddings.training import train
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.periods import Timeline
from driftgraph.parallel import Spread, thread_map
from driftgraph.pipeline.stages.recipes import pooled_recipe, recipe_of, starts_from_pooled
from driftgraph.progress import Advance, task
from driftgraph.settings import Settings
from driftgraph.storage.folder import Folder
from driftgraph.storage.spaces import load_space, save_space
from driftgraph.storage.stage import Stage

_TWO_LANES = 20_000_000  # tokens over all epochs. More lanes gave worse vectors
_POOLED_SALT = 2**32  # past every period's


@dataclass(frozen=True)
class Runs:
    """Stretches of a corpus."""

    corpus: str
    firsts: np.ndarray
    sizes: np.ndarray


@dataclass(frozen=True)
class PeriodSpace(Stage):
    """Vectors trained on `runs`, from the stage `start` if there is one."""

    KIND: ClassVar = "period"
    VERSION: ClassVar = 3

    content: str  # a digest of the words of `runs`
    recipe: Recipe
    seed: tuple[int, int]
    start: str | None
    runs: Runs = field(compare=False)
    advance: Advance | None = field(default=None, compare=False)

    @property
    def work(self) -> int:
        return int(self.runs.sizes.sum()) * self.recipe.epochs

    def make(self, folder: Folder, into: Path) -> None:
        corpus = Corpus(folder.stage(self.runs.corpus))
        start = load_space(folder.stage(self.start), corpus) if self.start else None
        sentences = Sentences(corpus.tokens, self.runs.firsts, self.runs.sizes, len(corpus.words))
        space = train(sentences, self.recipe, list(self.seed), start, self.advance or (lambda _: None))
        # Only the pooled space is ever trained further.
        save_space(space if isinstance(self, PooledSpace) else replace(space, outputs=None), corpus, into)


class PooledSpace(PeriodSpace):
    KIND: ClassVar = "pooled"


class ControlSpace(PeriodSpace):
    KIND: ClassVar = "control"


@dataclass(frozen=True)
class Planner:
    """`wording` is a digest of the settings that turn the same text into other words."""

    corpus: Corpus
    settings: Settings
    wording: str

    def _space(
        self,
        kind: type[PeriodSpace],
        firsts: np.ndarray,
        sizes: np.ndarray,
        recipe: Recipe,
        salt: int,
        start: str | None,
    ) -> PeriodSpace:
        digests = self.corpus.documents["digest"].to_numpy()[self.corpus.document_at(firsts)]
        content = hashlib.sha256(self.wording.encode() + digests.tobytes() + sizes.tobytes()).hexdigest()
        return kind(content, recipe, (self.settings.seed, salt), start, Runs(self.corpus.folder.name, firsts, sizes))

    @cached_property
    def pooled(self) -> PeriodSpace:
        recipe, sizes = pooled_recipe(recipe_of(self.settings), self.corpus), self.corpus.documents["size"].to_numpy()
        return self._space(PooledSpace, self.corpus.document_firsts, sizes, recipe, _POOLED_SALT, None)

    def _by_period(
        self, kind: type[PeriodSpace], timeline: Timeline, firsts: np.ndarray, period: np.ndarray, start: str | None
    ) -> list[PeriodSpace]:
        recipe, sizes, spaces = recipe_of(self.settings), np.diff(firsts, append=len(self.corpus.tokens)), []
        if start:  # its vectors are nearly there
            recipe = replace(recipe, alpha=GENSIM_ALPHA)
        for each in timeline.periods:
            own = period == each.ordinal
            # That depends on the data alone, never on the machine.
            heavy = recipe.trainer == "numba" and sizes[own].sum() * recipe.epochs >= _TWO_LANES
            laned = replace(recipe, lanes=2 if heavy else 1)
            spaces.append(self._space(kind, firsts[own], sizes[own], laned, round(each.start * 12) % 2**32, start))
        return spaces

    def _start(self, timeline: Timeline, pooled: str) -> str | None:
        return pooled if starts_from_pooled(self.settings, timeline.periods) else None

    def by_role(self, timeline: Timeline, pooled: str) -> dict[str, list[PeriodSpace]]:
        """`periods` are the study's vectors. `blind` ones never saw another period, as a forecast needs; they are
        the same unless periods start from the pooled space.
        """
        firsts, start = self.corpus.document_firsts, self._start(timeline, pooled)
        blind_start = None if len(timeline.periods) >= 4 else start
        return {
            "periods": self._by_period(PeriodSpace, timeline, firsts, timeline.of_document, start),
            "blind": self._by_period(PeriodSpace, timeline, firsts, timeline.of_document, blind_start),
        }

    def control(self, timeline: Timeline, units: Units, pooled: str) -> list[PeriodSpace]:
        """The periods' spaces on shuffled dates."""
        permuted = np.append(units.shuffled, -1)[units.cell_of_segment]
        return self._by_period(ControlSpace, timeline, units.firsts, permuted, self._start(timeline, pooled))


def train_all(spaces: Iterable[PeriodSpace], folder: Folder, spread: Spread, stopped: Event | None = None) -> None:
    """Train what is not yet trained, longest first, unless `stopped` is set. What they start from must be there."""
    by_name = {space.name: space for space in sorted(spaces, key=lambda space: -space.work)}
    waiting, failed = [space for name, space in by_name.items() if not folder.is_whole(name)], Event()
    if not waiting:
        return
    what = "the pooled space" if isinstance(waiting[0], PooledSpace) else f"{len(waiting)} {waiting[0].KIND} spaces"
    what += " from the pooled one" if waiting[0].start else ""
    with task(f"Training {what}", sum(space.work for space in waiting)) as advance:

        def report(tokens: float) -> None:
            if failed.is_set() or (stopped and stopped.is_set()):
                raise InterruptedError
            advance(tokens)

        if spread is thread_map:
            reporting = [replace(space, advance=report) for space in waiting]
            list(thread_map(lambda space: space.build(folder), reporting, len(waiting), failed.set))
        else:  # a worker cannot report as it goes, and may have another working folder
            remote = partial(PeriodSpace.build, folder=Folder(folder.path.resolve()))
            for space, _ in zip(waiting, spread(remote, waiting, len(waiting)), strict=True):
                report(space.work)
