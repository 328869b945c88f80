"""The charts by name."""

import inspect
from collections.abc import Callable
from typing import Any

from driftgraph.errors import InputError
from driftgraph.present.figures import overall, use_map, word
from driftgraph.present.figures.chart import Chart
from driftgraph.storage.snapshot import Snapshot

_DRAWN: tuple[Callable[..., Chart], ...] = (
    *(overall.decay, overall.word_fits, overall.changes),
    *(word.tiss, word.trajectory, word.frequency, word.neighbors, word.network, word.senses, word.similarity),
)
CHARTS = {chart.__name__.replace("_", "-"): chart for chart in _DRAWN} | {"map": use_map.map_of_uses}


def chart(snapshot: Snapshot, name: str, **choices: Any) -> Chart:
    if name not in CHARTS:
        raise InputError(f"There is no figure {name!r}. Choose from: {', '.join(CHARTS)}.")
    choices, signature = (
        {key: value for key, value in choices.items() if value is not None},
        inspect.signature(CHARTS[name]),
    )
    try:
        signature.bind(snapshot, **choices)
    except TypeError as error:
        takes = ", ".join(list(signature.parameters)[1:]) or "nothing more"
        raise InputError(f"The figure {name} takes {takes}: {error}.") from error
    return CHARTS[name](snapshot, **choices)
