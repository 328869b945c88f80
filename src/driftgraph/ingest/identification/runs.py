"""Runs of sentences whose words have high scores, and the text between them."""

import numpy as np
import pandas as pd

from driftgraph.ingest import scanner
from driftgraph.ingest.raw_tokens import RawTokens
from driftgraph.simd import kernel

_LONGEST_SENTENCE, _LONGEST_RUN = 200, 400  # tokens
_DROP = 2.0


@kernel
def _cusum(
    numbers: np.ndarray, gaps: np.ndarray, extents: np.ndarray, scores: np.ndarray, least: float, runs: np.ndarray
) -> int:
    """Count the runs, and note those that `runs` has room for."""
    count = 0
    for extent in range(len(extents)):
        start = end = sentence = extents[extent, 0]
        stop, total, peak = extents[extent, 1], 0.0, 0.0
        for at in range(start, stop):
            total += scores[numbers[at]]
            if not gaps[at] & scanner.AFTER_STOP and at - sentence < _LONGEST_SENTENCE and at + 1 < stop:
                continue
            sentence = at + 1
            if total > peak:
                end, peak = sentence, total
            if total <= 0 or total < peak - _DROP or end - start >= _LONGEST_RUN or sentence == stop:
                if peak >= least:
                    if count < len(runs):
                        runs[count, 0], runs[count, 1] = start, end
                    count += 1
                start, end, total, peak = sentence, sentence, 0.0, 0.0
    return count


def high_runs(raw: RawTokens, extents: np.ndarray, scores: np.ndarray, least: float) -> list[list[int]]:
    """The first token and the stop of each run of sentences, within `extents`, whose labels' scores sum to `least`.

    This is a CUSUM (Page 1954). A run ends at the sum's peak, once the sum has dropped from there.
    """
    given = raw.column("numbers"), raw.column("gaps"), np.array(extents, np.int64, order="C"), scores, float(least)
    runs = np.empty((raw.counts.sum() // _LONGEST_RUN, 2), np.int64)
    if (count := _cusum(*given, runs)) > len(runs):
        _cusum(*given, runs := np.empty((count, 2), np.int64))
    return runs[:count].tolist()


def with_the_rest(raw: RawTokens, passages: pd.DataFrame) -> pd.DataFrame:
    """All the tokens in order, cut at the edges of documents and passages. What is no passage has no `language`."""
    cuts = np.unique(np.r_[raw.documents["first"], passages["first"], passages["stop"], raw.counts.sum()])
    return pd.DataFrame({"first": cuts[:-1], "stop": cuts[1:]}).merge(passages, how="left")
