"""Finding some text as it is written, by reading all the bytes of a corpus."""

import numpy as np

from driftgraph.analytics.counts.anchoring import anchor
from driftgraph.analytics.counts.literal import UNSPACED, Literal
from driftgraph.analytics.counts.matches import Matches
from driftgraph.ingest.corpus import Corpus


def at_spans(corpus: Corpus, spans: np.ndarray) -> Matches:
    return Matches(corpus, "", *anchor(corpus, spans), spans)


def search_text(corpus: Corpus, literal: Literal, regions: np.ndarray | None = None) -> Matches:
    """In these spans of the documents, or in all that is studied."""
    found = literal.search(corpus.bytes, corpus.studied if regions is None else regions)
    return Matches.union(corpus, (at_spans(corpus, spans) for spans in found))


def whole_words(found: Matches, typed: str) -> Matches:
    """Without the matches that take a part of a word for a word, as "war" in "anti-war"."""
    if found.spans is None:
        return found
    words = found.corpus.byte_spans(found.places, found.lasts)
    cuts = np.column_stack([found.spans[:, 0] > words[:, 0], found.spans[:, 1] < words[:, 1]])
    is_letter = [edge.isalpha() and not UNSPACED.match(edge) for edge in (typed[0], typed[-1])]
    return found[~(cuts & is_letter).any(axis=1) | (found.lengths == 0)]
