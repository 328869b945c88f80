"""How each of a study's spaces is trained."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from driftgraph.embeddings.space import GENSIM_ALPHA, Recipe
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.periods import Period
from driftgraph.settings import Settings

_SMALL_PERIOD = 1_000_000
_POOLED_WORK = 30_000_000  # tokens that the pooled space sees, over all its epochs


def recipe_of(settings: Settings) -> Recipe:
    recipe = Recipe(settings.model, settings.trainer, settings.dimensions, settings.window)
    alpha = GENSIM_ALPHA if settings.trainer == "gensim" or settings.paper else recipe.alpha
    return replace(recipe, alpha=alpha, epochs=settings.epochs or recipe.epochs, min_count=min(5, settings.min_count))


def starts_from_pooled(settings: Settings, periods: Sequence[Period]) -> bool:
    small = np.median([period.tokens for period in periods]) < _SMALL_PERIOD
    return len(periods) > 1 and bool(small if settings.pooled_start is None else settings.pooled_start)


def pooled_recipe(recipe: Recipe, corpus: Corpus) -> Recipe:
    """A higher rate, or two lanes, made changes of sense rank lower."""
    epochs = int(np.clip(round(_POOLED_WORK / len(corpus.uses)), 1, 10))
    return replace(recipe, model="skipgram", epochs=epochs, alpha=GENSIM_ALPHA)
