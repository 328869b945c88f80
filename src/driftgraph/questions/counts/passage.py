"""The text around one use, past the ends of its sentence."""

from typing import Annotated

import numpy as np

from driftgraph.arrays import ranges
from driftgraph.columns import About, records
from driftgraph.errors import InputError
from driftgraph.ingest.corpus import END, QUOTED_REACH
from driftgraph.questions.queries import match
from driftgraph.questions.sentences import Sentence, sentences
from driftgraph.storage.snapshot import Snapshot

_MOST_BYTES_A_WORD = 60  # tables of numbers are not words, and can be long


class Passage(Sentence):
    before: Annotated[str, About("The text up to the use, with its line breaks.")]
    after: Annotated[str, About("The text from the use on.")]
    starts_text: Annotated[bool, About("Whether `before` is the start of the document.")]
    ends_text: Annotated[bool, About("Whether `after` is its end.")]


def passage(snapshot: Snapshot, place: int, reach: int = 120) -> Passage:
    """About `reach` words on each side, within the document."""
    corpus = snapshot.corpus
    if not 0 <= place < len(corpus.tokens) or corpus.tokens[place] == END:
        raise InputError(f"No word stands at the place {place}. The study may have been rebuilt: search again.")
    places = np.array([place])
    document = corpus.documents.iloc[corpus.document_at(places)[0]]
    first, end, offset, size = map(int, document[["first", "size", "offset", "bytes"]])
    end += first
    around = np.arange(max(place - reach, first), min(place + reach + 1, end))
    starts, lengths = corpus.spans(around[corpus.tokens[around] != END])
    middle, most = int(corpus.spans(places)[0][0]), _MOST_BYTES_A_WORD * (reach + 1)
    start = max(0 if around[0] == first else int(starts[0]), middle - most)
    stop = min(size if around[-1] >= end - 2 else int(starts[-1]) + int(lengths[-1]), middle + most)
    return records(sentences(snapshot, places))[0] | {
        "before": corpus.text(offset + start, offset + middle).decode(errors="ignore").lstrip(),
        "after": corpus.text(offset + middle, offset + stop).decode(errors="ignore").rstrip(),
        "starts_text": start == 0,
        "ends_text": stop == size,
    }


def companions(snapshot: Snapshot, places: np.ndarray, other: str | None) -> list[list[str]]:
    """For each place, how the query `other` is written in its sentence. A lemma may be written in many ways."""
    written: list[list[str]] = [[] for _ in places]
    if other:
        found = match(snapshot, other)
        firsts, ends = (np.searchsorted(found.places, places + shift) for shift in (-QUOTED_REACH, QUOTED_REACH + 1))
        close = found[ranges(firsts, ends - firsts)]
        rows = np.repeat(np.arange(len(places)), ends - firsts)
        for row, spelling in zip(rows, sentences(snapshot, close.places, close.lengths)["target"], strict=True):
            written[row] += [spelling] if spelling not in written[row] else []
    return written
