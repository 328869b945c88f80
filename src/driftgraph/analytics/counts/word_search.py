"""Finding a query by its words in the index, and then checking what stands between and beside them in the bytes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from driftgraph.analytics.counts.literal import Literal
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.counts.query_words import Slot, form_notes, slots_of
from driftgraph.analytics.counts.text_search import at_spans
from driftgraph.arrays import ranges
from driftgraph.ingest.corpus import END, Corpus
from driftgraph.ingest.spelling import lower_case

Reading = tuple[Slot, ...]  # one way to cut a query into words


def _places_of(corpus: Corpus, words: np.ndarray) -> np.ndarray:
    if len(words) == 1:
        return corpus.places_of(int(words[0]))
    bounds = corpus.use_bounds
    return np.sort(corpus.uses[ranges(bounds[words], bounds[words + 1] - bounds[words])]).astype(np.int64)


def _extended(corpus: Corpus, places: np.ndarray, slot: Slot, step: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `places` whose next word in that direction fills the slot, and where that word is."""
    fits = np.zeros(len(corpus.words) + 1, bool)
    fits[slot.words] = fits[END] = True
    ids = corpus.tokens.take(places + step, mode="wrap")
    rows = np.flatnonzero(fits[ids])
    beside, ends = places[rows] + step, np.flatnonzero(ids[rows] == END)
    beside[ends] += step
    is_inside = (beside[ends] >= 0) & (beside[ends] < len(corpus.tokens))
    lost = ends[~(is_inside & fits[corpus.tokens.take(beside[ends], mode="wrap")])]
    return np.delete(rows, lost), np.delete(beside, lost)


def _readings(corpus: Corpus, query: str, wildcards: bool) -> Iterator[tuple[Reading, Matches]]:
    """Each reading whose words follow each other somewhere, whatever stands between them.

    The search starts from the rarest run of letters, and grows to the right and then to the left.
    """
    slots, count = slots_of(corpus, query, wildcards)
    if not slots:
        return
    uses, counts = np.zeros(count, np.int64), np.diff(corpus.use_bounds)
    for slot in slots:
        uses[slot.first : slot.end] += counts[slot.words].sum()
    rarest = uses.argmin()
    growing: list[tuple[Reading, np.ndarray, np.ndarray]] = [
        ((slot,), places := _places_of(corpus, slot.words), places) for slot in slots if slot.first <= rarest < slot.end
    ]
    while growing:
        reading, firsts, lasts = growing.pop()
        head, tail = reading[0], reading[-1]
        if not len(firsts):
            continue
        if tail.end < count:
            for slot in (slot for slot in slots if slot.first == tail.end and slot.start >= tail.stop):
                rows, beside = _extended(corpus, lasts, slot, 1)
                growing.append(((*reading, slot), firsts[rows], beside))
        elif head.first > 0:
            for slot in (slot for slot in slots if slot.end == head.first and slot.stop <= head.start):
                rows, beside = _extended(corpus, firsts, slot, -1)
                growing.append(((slot, *reading), beside, lasts[rows]))
        else:
            yield reading, Matches(corpus, "", firsts, (lasts + 1 - firsts).astype(np.int16))


def _fills(corpus: Corpus, gap: Literal, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Whether just that stands between two words. A space also parts words that the text runs together."""
    fills = (sizes <= 0) & (gap.typed in ("", " "))
    if gap.typed == " ":
        fills |= (sizes == 1) & (corpus.bytes.take(starts, mode="clip") == ord(" "))
    unsure = np.flatnonzero(~fills)
    rows, ends = gap.follow(corpus.bytes, starts[unsure], 1)
    fills[unsure[rows]] = ends == starts[unsure[rows]] + sizes[unsure[rows]]
    return fills


def _is_spelled(corpus: Corpus, places: np.ndarray, pattern: str) -> np.ndarray:
    """Whether each use has the pattern's hyphens. A lemma's form need only have one, if the lemma itself fits."""
    texts, which = corpus.written(corpus.byte_spans(places))
    shown = pd.Series([lower_case(text, corpus.language) for text in texts], dtype="str")
    fits, has_hyphen = shown.str.fullmatch(pattern).to_numpy()[which], shown.str.contains("-").to_numpy()[which]
    return fits | (has_hyphen & corpus.words["text"].str.fullmatch(pattern).to_numpy()[corpus.tokens[places]])


def _checked(found: Matches, reading: Reading, gaps: Sequence[Literal]) -> Matches:
    """The matches that are within one document, and have the query's own text between their words."""
    corpus, places = found.corpus, found.places
    offsets = found.of_documents(corpus.document_spans[:, 0])
    crossing = np.flatnonzero(found.lengths > len(reading))  # the end of a sentence
    kept = np.ones(len(found), bool)
    kept[crossing] = corpus.holds(corpus.document_at(places[crossing]), found[crossing].lasts)
    for slot, gap in zip(reading, [*gaps, None], strict=True):
        if slot.spelling:
            kept &= _is_spelled(corpus, places, slot.spelling)
        if gap:
            (starts, lengths), places = corpus.spans(places), places + 1
            places[crossing] = corpus.word_beside(places[crossing] - 1, 1)
            ends = starts + lengths
            kept &= _fills(corpus, gap, offsets + ends, corpus.spans(places)[0].astype(np.int64) - ends)
    return found[kept]


def _widened(found: Matches, before: Literal, after: Literal, whole: Literal) -> Matches:
    """The matches that have this text before their first word and after their last, with that text."""
    corpus, spans = found.corpus, found.byte_spans
    rows, starts = before.follow(corpus.bytes, spans[:, 0], -1)
    kept, stops = after.follow(corpus.bytes, spans[rows, 1], 1)
    spans = np.column_stack([starts[kept], stops])
    return at_spans(corpus, spans[whole.is_whole(corpus.bytes, spans, corpus.studied)])


def search_words(corpus: Corpus, query: str, wildcards: bool = False) -> Matches:
    """Nothing is found for a query without a word, or with one that is no token of the corpus."""
    parts = []
    for reading, found in _readings(corpus, query, wildcards):
        edges = [0, *(at for slot in reading for at in (slot.start, slot.stop)), len(query)]
        texts = [query[start:stop] for start, stop in pairwise(edges)][::2]
        before, *gaps, after = (Literal.of(text, wildcards) for text in texts)
        if gaps or reading[0].spelling:
            found = _checked(found, reading, gaps)
        if before.typed or after.typed:
            found = _widened(found, before, after, Literal.of(query, wildcards))
        elif any(gap.typed != " " for gap in gaps) or any(slot.spelling for slot in reading):
            found = replace(found, spans=found.byte_spans)  # so that they are listed as they are written
        if len(found):
            notes = (note for slot in reading for note in form_notes(corpus, query[slot.start : slot.stop]))
            parts.append(replace(found, notes=tuple(notes)))
    return Matches.union(corpus, parts)


def however_punctuated(corpus: Corpus, query: str) -> Matches:
    """Where the query's words follow each other in a sentence, with any punctuation between them but no number."""
    parts = []
    for reading, found in _readings(corpus, query, wildcards=False):
        found = found[found.lengths == len(reading)]
        texts, which = corpus.written(spans := found.byte_spans)
        has_number = np.array([any(map(str.isdigit, text)) for text in texts], bool)
        parts.append(replace(found, spans=spans)[~has_number[which]])
    return Matches.union(corpus, parts)
