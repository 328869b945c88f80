"""The text around one use, past the ends of its sentence."""

from typing import Annotated

import numpy as np

from driftgraph.analytics.counts.literal import Literal
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.counts.text_search import search_text
from driftgraph.arrays import ranges
from driftgraph.columns import About, records
from driftgraph.errors import InputError
from driftgraph.ingest.corpus import END, QUOTED_REACH, Corpus
from driftgraph.questions.queries import match
from driftgraph.questions.sentences import Sentence, sentences
from driftgraph.storage.snapshot import Snapshot

_MOST_BYTES_A_WORD = 60  # tables of numbers are not words, and can be long


class Passage(Sentence):
    before: Annotated[str, About("The text up to the use, with its line breaks.")]
    after: Annotated[str, About("The text from the use on.")]
    starts_text: Annotated[bool, About("Whether `before` is the start of the document.")]
    ends_text: Annotated[bool, About("Whether `after` is its end.")]


def _use_at(corpus: Corpus, place: int, target: str | None) -> Matches:
    """The `target` that has this place, or else the word there. A number has the place of a word beside it."""
    word = Matches.at(corpus, np.array([place]))
    if not (typed := " ".join((target or "").split())):
        return word
    documents = corpus.document_at(word.places)
    reached = (corpus.word_beside(word.places + shift, step) for shift, step in ((0, -1), (2 * len(typed), 1)))
    found = search_text(corpus, Literal.of(typed), corpus.gaps(documents, *reached))
    return found[found.places == place][:1] or word


def passage(snapshot: Snapshot, place: int, reach: int = 120, target: str | None = None) -> Passage:
    """About `reach` words on each side, within the document."""
    corpus = snapshot.corpus
    if not 0 <= place < len(corpus.tokens) or corpus.tokens[place] == END:
        raise InputError(f"No word stands at the place {place}. The study may have been rebuilt: search again.")
    use = _use_at(corpus, place, target)
    document = corpus.documents.iloc[corpus.document_at(use.places)[0]]
    first, end, offset, size = map(int, document[["first", "size", "offset", "bytes"]])
    end += first
    around = np.arange(max(place - reach, first), min(use.lasts[0] + reach + 1, end))
    starts, lengths = corpus.spans(around[corpus.tokens[around] != END])
    (middle, past), most = (use.byte_spans[0] - offset).tolist(), _MOST_BYTES_A_WORD * (reach + 1)
    start = max(0 if around[0] == first else min(int(starts[0]), middle), middle - most)
    stop = min(size if around[-1] >= end - 2 else max(int(starts[-1]) + int(lengths[-1]), past), past + most)
    return records(sentences(snapshot, use))[0] | {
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
        for row, spelling in zip(rows, sentences(snapshot, close)["target"], strict=True):
            written[row] += [spelling] if spelling not in written[row] else []
    return written
