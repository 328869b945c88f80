"""The texts themselves: sentences, the passages around them, and the words that they hold."""

from typing import Annotated, Any

import pandas as pd
from fastapi import Query, Response

from driftgraph.analytics.counts.matches import Matches
from driftgraph.questions.counts.concordance import Order, arranged, lines, narrowed
from driftgraph.questions.counts.passage import Passage, companions
from driftgraph.questions.counts.passage import passage as passage_of
from driftgraph.questions.queries import what_matched, with_notes
from driftgraph.questions.sentences import Sentence, sentences, without_paths
from driftgraph.questions.study import lookup
from driftgraph.storage.snapshot import Snapshot
from driftgraph.web.answers import TABLE_FILES, Page, Paging, Source, Text, as_json, router
from driftgraph.web.signatures import taking_arguments_of

api = router()


class Line(Sentence):
    also: list[str]


def concordance(
    source: Source,
    window: Paging,
    sort: Order = "date",
    sample: Annotated[int | None, Query(ge=1)] = None,
    seed: Annotated[int, Query(ge=0)] = 0,
    **choices: Any,
) -> Response:
    """Dated sentences with a word, phrase or pattern. `also` is how the word `near` is written in each."""

    def answer(snapshot: Snapshot) -> Response:
        found = arranged(narrowed(snapshot, **choices), sort, sample, seed)

        def shown(some: Matches) -> pd.DataFrame:
            if window.is_file:
                return without_paths(lines(snapshot, some)).drop(columns="metadata")
            table = sentences(snapshot, some)
            table["also"] = companions(snapshot, some.places, choices["near"])
            return with_notes(table, *what_matched(found))

        return window.answer(found, shown)

    return source.ask(answer)


api.get("/concordance", response_model=Page[Line], responses=TABLE_FILES)(taking_arguments_of(narrowed, concordance))


@api.get("/passage", response_model=Passage)
def passage(
    source: Source,
    place: Annotated[int, Query(ge=0)],
    reach: Annotated[int, Query(ge=0, le=2000, description="Words on each side.")] = 120,
    target: Annotated[str | None, Query(description="The sentence's `target`, if it is more than one word.")] = None,
) -> Response:
    """The text around one use, which a sentence's `place` names."""
    return as_json(source.ask(passage_of, place, reach, target))


@api.get("/suggestions", response_model=list[lookup.Suggestion])
def suggestions(source: Source, typed: Text) -> Response:
    """Words of the texts that are, begin with or resemble what was typed."""
    return as_json(source.ask(lookup.suggestions, typed))
