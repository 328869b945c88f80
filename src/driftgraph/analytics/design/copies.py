"""Near-copies: reprints, syndicated stories and rescans of one text.

Each document is sketched by those of its runs of four words that have the lowest hashes (Broder 1997). Two sketches
overlap about as much as their documents do. Two copies with a wrong word in twenty share two thirds of their runs,
and unrelated speeches on one subject a few in a hundred.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from driftgraph.analytics.stats.grouped import run_starts
from driftgraph.parallel import slices, thread_map
from driftgraph.simd import kernel

_RUN = 4
_SKETCH = 48
_LEAST_SKETCH, _MOST_HASHES = 12, 24_000_000  # very many documents get shorter sketches
_SHARED = 0.25  # of the larger sketch
_LEAST_SHARED = 8
_EMPTY = np.iinfo(np.int64).max


@kernel
def _sketch(tokens: np.ndarray, firsts: np.ndarray, sizes: np.ndarray, sketches: np.ndarray) -> None:
    """Fill each row, which starts as _EMPTY, with the lowest distinct hashes in rising order."""
    last = sketches.shape[1] - 1
    for document in range(len(firsts)):
        lowest, window, seen = sketches[document], 0, 0
        for place in range(firsts[document], firsts[document] + sizes[document]):
            if tokens[place] < 0:  # a scan may lose a full stop
                continue
            # Each word is shifted out of the window after _RUN steps.
            window, seen = (window << 64 // _RUN) + (tokens[place] + 1) * 0x2545F4914F6CDD1D, seen + 1
            code = (window ^ window >> 29) * 0x2545F4914F6CDD1D
            if seen < _RUN or code >= lowest[last]:
                continue
            at = last
            while at > 0 and lowest[at - 1] >= code:
                at -= 1
            if lowest[at] != code:
                for moved in range(last, at, -1):
                    lowest[moved] = lowest[moved - 1]
                lowest[at] = code


def originals(tokens: np.ndarray, firsts: np.ndarray, sizes: np.ndarray, digests: np.ndarray) -> np.ndarray:
    """For each document, the first one that it is a copy or near-copy of, or else itself."""
    count = len(firsts)
    sketches = np.full((count, int(np.clip(_MOST_HASHES // count, _LEAST_SKETCH, _SKETCH))), _EMPTY)
    list(thread_map(lambda part: _sketch(tokens, firsts[part], sizes[part], sketches[part]), slices(count, 1000)))
    filled = sketches != _EMPTY
    lengths = filled.sum(axis=1)

    # Each hash links its document to the first that has it, so the work grows with the documents and not their pairs.
    document = np.repeat(np.arange(count), lengths)
    earliest = document[_first_equal(sketches[filled])]
    linked = earliest != document
    pairs, shared = np.unique(document[linked] * count + earliest[linked], return_counts=True)
    later, earlier = np.divmod(pairs, count)
    alike = (shared >= _SHARED * np.maximum(lengths[later], lengths[earlier])) & (shared >= _LEAST_SHARED)

    edges = np.r_[later[alike], np.arange(count)], np.r_[earlier[alike], _first_equal(digests)]
    graph = coo_array((np.ones(len(edges[0]), bool), edges), (count, count))
    return _first_equal(connected_components(graph, directed=False)[1])


def _first_equal(values: np.ndarray) -> np.ndarray:
    """For each value, the first place that has it. An unstable sort is several times as fast as `np.unique`'s."""
    order = np.argsort(values)
    runs = np.flatnonzero(run_starts(values[order]))
    first = np.empty(len(values), np.int64)
    first[order] = np.repeat(np.minimum.reduceat(order, runs), np.diff(runs, append=len(values)))
    return first
