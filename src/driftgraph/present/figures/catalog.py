"""The charts by name."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from driftgraph.declare import check_choice
from driftgraph.errors import InputError
from driftgraph.present.figures import overall, queries, rankings, use_map, word
from driftgraph.present.figures.chart import Chart
from driftgraph.questions.arguments import word_list
from driftgraph.questions.subset import conditions
from driftgraph.storage.snapshot import Snapshot

_DRAWN: tuple[Callable[..., Chart], ...] = (
    *(overall.decay, overall.word_fits),
    *(rankings.changes, rankings.trends, rankings.keywords, rankings.groups, rankings.gap),
    *(word.tiss, word.trajectory, word.frequency, word.neighbors, word.network, word.senses, word.similarity),
    *(queries.collocates, queries.axis),
)
CHARTS = {chart.__name__.replace("_", "-"): chart for chart in _DRAWN} | {"map": use_map.map_of_uses}
_MOST_NAMED = 3  # words. More are named inside the figure


def _subject(snapshot: Snapshot, made: Chart, choices: Mapping[str, Any]) -> str:
    """Its words and its corpus, which a figure must name once it has left the study."""
    words = [*filter(None, map(choices.get, ("word", "other"))), *(word_list(choices.get("words")) or ())]
    about = [", ".join(words)] if 0 < len(words) <= _MOST_NAMED else []
    if "field" in choices or not about:
        about.append(made.title)
    return " · ".join([*about, ", ".join([snapshot.manifest.database.study, *conditions(choices.get("where"))])])


def chart(snapshot: Snapshot, name: str, **choices: Any) -> Chart:
    check_choice("figure", name, CHARTS)
    choices = {key: value for key, value in choices.items() if value is not None and value != ()}
    signature = inspect.signature(CHARTS[name])
    try:
        signature.bind(snapshot, **choices)
    except TypeError as error:
        takes = ", ".join(list(signature.parameters)[1:]) or "nothing more"
        raise InputError(f"The figure {name} takes {takes}: {error}.") from error
    made = CHARTS[name](snapshot, **choices)
    return replace(made, subject=_subject(snapshot, made, choices))
