"""What the user has corrected in a study."""

from typing import Annotated

import pandas as pd
from typing_extensions import TypedDict

from driftgraph.columns import About, as_table
from driftgraph.storage.corrections import Corrections
from driftgraph.storage.snapshot import Snapshot


class Correction(TypedDict):
    """The kinds that the researcher overruled, and the phrases that they excluded."""

    text: Annotated[str, About("The word, phrase or pattern.")]
    correction: Annotated[str, About("The kind that the word was given, or `excluded`.")]


def corrections_of(snapshot: Snapshot) -> Corrections:
    """Those that the study's results were made with."""
    return snapshot.manifest.corrections if "meaning" in snapshot.stages else Corrections()


def corrections(snapshot: Snapshot) -> pd.DataFrame:
    found = corrections_of(snapshot)
    pairs = [*found.kinds.items(), *((query, "excluded") for query in found.excluded)]
    return as_table(Correction, [{"text": text, "correction": correction} for text, correction in pairs])
