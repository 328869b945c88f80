"""The units of evidence for a question that counts in parts of its own."""

import numpy as np

from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.grouping import fields_of
from driftgraph.analytics.design.unit_choice import Enough, Segments, for_counting, for_parts
from driftgraph.storage.snapshot import Snapshot


def units_for(snapshot: Snapshot, part: np.ndarray, least: int = 3, in_every_part: bool = False) -> Segments:
    """`part` has a number for each document, or -1. A study of one period has not yet examined its fields."""
    enough = Enough(least, in_every_part)
    documents = Documents.of(snapshot.corpus, part)
    fields = fields_of(snapshot.corpus) if len(snapshot.periods) == 1 else {}
    grouping = for_parts(snapshot.grouping, documents, enough, fields, snapshot.settings.seed)
    return for_counting(grouping, documents, enough)
