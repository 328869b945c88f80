"""The six sets of vectors of Komiya et al. (2022, sections 3.2 and 4.2), with the paper's parameters."""

from dataclasses import replace

import numpy as np

from driftgraph.embeddings.space import GENSIM_ALPHA, Recipe, Sentences, Space
from driftgraph.embeddings.training import fine_tune, train
from driftgraph.parallel import thread_map

_CBOW = Recipe("cbow", dimensions=200, alpha=GENSIM_ALPHA)
HISTORICAL = replace(_CBOW, window=2)
CONTEMPORARY = replace(_CBOW, window=8, negatives=25, sample=1e-4, epochs=15, lanes=2)  # Table 6
FINE_TUNING = replace(_CBOW, window=5, negatives=5, epochs=1)  # Table 7
_MOST_WORK = 180_000_000  # tokens over all epochs: a text of more than 12M tokens gets fewer than 15
_PERIODS = 5  # as in Table 8


def _newest_first(text: Sentences) -> list[Sentences]:
    """Runs in order of date, as periods of about equal size from the latest to the earliest."""
    period = (np.cumsum(text.sizes) - text.sizes) * _PERIODS // text.sizes.sum()
    return [
        replace(text, firsts=text.firsts[period == at], sizes=text.sizes[period == at])
        for at in np.unique(period)[::-1]
    ]


def paper_spaces(
    historical: Sentences, contemporary: Sentences, pretrained: Space | None, seed: int
) -> dict[str, Space]:
    """`pretrained` takes the place of NWJC2vec. Without it, vectors are trained with NWJC2vec's parameters."""
    epochs = int(np.clip(_MOST_WORK // contemporary.sizes.sum(), 1, CONTEMPORARY.epochs))
    modern = pretrained or train(contemporary, replace(CONTEMPORARY, epochs=epochs), [seed, 0])
    old_200, old_300 = thread_map(
        lambda size: train(historical, replace(HISTORICAL, dimensions=size), [seed, size]), (200, 300)
    )

    def tuned(job: tuple[Space, list[Sentences]]) -> Space:
        space, texts = job
        for step, text in enumerate(texts, 1):
            space = fine_tune(space, text, replace(FINE_TUNING, dimensions=space.vectors.shape[1]), [seed, step])
        return space

    jobs = {
        "historical-tuned-on-contemporary": (old_200, [contemporary]),
        "contemporary-tuned-on-historical": (modern, [historical]),
        "contemporary-tuned-in-order": (modern, _newest_first(historical)),
    }
    spaces = {"historical-300": old_300, "historical-200": old_200, "contemporary": modern}
    return spaces | dict(zip(jobs, thread_map(tuned, jobs.values()), strict=True))
