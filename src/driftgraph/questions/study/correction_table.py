"""What the user has corrected in a study."""

from typing import Annotated

import pandas as pd
from typing_extensions import TypedDict

from driftgraph.columns import About, as_table
from driftgraph.storage.manifest import Corrections
from driftgraph.storage.snapshot import Snapshot


class Correction(TypedDict):
    """The kinds that the researcher overruled, and the phrases that they excluded."""

    text: Annotated[str, About("The word, phrase or pattern.")]
    correction: Annotated[str, About("The kind that the word was given, or `excluded`.")]


def corrections(snapshot: Snapshot) -> pd.DataFrame:
    found = snapshot.manifest.corrections if snapshot.manifest.has_kinds else Corrections()
    pairs = [*found.kinds.items(), *((query, "excluded") for query in found.excluded)]
    return as_table(Correction, [{"text": text, "correction": correction} for text, correction in pairs])
