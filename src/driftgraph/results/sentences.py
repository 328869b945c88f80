"""Uses as dated, cited sentences."""

from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.columns import About, as_table
from driftgraph.storage.snapshot import Snapshot


class Sentence(TypedDict):
    """Dated sentences with a word."""

    period: Annotated[str, About("The period of the text.")]
    date: Annotated[str, About("The date of the text.")]
    left: Annotated[str, About("The sentence up to the word.")]
    target: Annotated[str, About("The word as it is written there.")]
    right: Annotated[str, About("The rest of the sentence.")]
    citation: Annotated[str, About("The text's author and title, or its file.")]
    source: Annotated[str, About("Where the text was read from.")]
    metadata: Annotated[dict[str, str], About("The text's fields.")]


def sentences(snapshot: Snapshot, places: np.ndarray) -> pd.DataFrame:
    periods = np.array(snapshot.period_names)[snapshot.document_periods[snapshot.corpus.document_at(places)]]
    return as_table(Sentence, snapshot.corpus.sentences(places).assign(period=periods))
