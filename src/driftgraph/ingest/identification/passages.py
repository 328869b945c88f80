"""Passages that are surely in another language than the one studied.

The library is far too slow for all the text. So runs of sentences are first screened for a lack of the language's common
words, and it is asked only about those.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from driftgraph.ingest import scanner
from driftgraph.ingest.identification.identifier import FEWEST_WORDS, SURE, WINDOW, identify, is_believable
from driftgraph.ingest.identification.survey import Survey
from driftgraph.simd import kernel

_PUNCTUATION, _NEUTRAL, _COMMON, _UNCOMMON = range(4)
_SUSPECT = 0.5  # of the usual share of common words
_LONGEST = 200  # tokens, after which a sentence is cut and a run is closed
_DROP = 2.0  # common words too many, after which a run is closed


@kernel
def _screen(
    numbers: np.ndarray, gaps: np.ndarray, extents: np.ndarray, kinds: np.ndarray, expected: float, runs: np.ndarray
) -> int:
    """Count the runs of sentences where under the `expected` share of words are common, and note those that fit.

    This is a CUSUM of the missing common words. A run ends at the sum's peak, once the sum has dropped from there.
    """
    count = 0
    for document in range(len(extents)):
        start = end = extents[document, 0]
        stop, words, common, total, peak = start + extents[document, 1], 0, 0, 0.0, 0.0
        for at in range(start, stop):
            words += kinds[numbers[at]] >= _COMMON
            common += kinds[numbers[at]] == _COMMON
            if not gaps[at] & scanner.AFTER_STOP and words < _LONGEST:
                continue
            words, common, total = 0, 0, total + expected * words - common
            if total > peak:
                end, peak = at + 1, total
            if total <= 0 or total < peak - _DROP or end - start >= _LONGEST or at + 1 == stop:
                if peak >= expected * FEWEST_WORDS / 2:
                    if count < len(runs):
                        runs[count, 0], runs[count, 1] = start, end
                    count += 1
                start, end, total, peak = at + 1, at + 1, 0.0, 0.0
    return count


def _suspects(survey: Survey, kinds: np.ndarray, expected: float) -> list[list[int]]:
    raw = survey.raw
    tokens = raw.column("numbers"), raw.column("gaps"), raw.documents[["first", "size"]].to_numpy()[survey.order]
    runs = np.empty((raw.counts.sum() // _LONGEST, 2), np.int64)
    if (count := _screen(*tokens, kinds, expected, runs)) > len(runs):
        _screen(*tokens, kinds, expected, runs := np.empty((count, 2), np.int64))
    return runs[:count].tolist()


def foreign_passages(survey: Survey, languages: Collection[str]) -> pd.DataFrame:
    """The `first` token, the `stop` and the `language` of each passage that is surely in none of `languages`."""
    spellings, raw = survey.spellings, survey.raw
    is_common, usual = survey.common_words(languages)
    kinds = np.select(
        [np.append(is_common, False)[spellings.of_label], spellings.is_ordinary, spellings.is_punctuation],
        [_COMMON, _UNCOMMON, _PUNCTUATION],
        _NEUTRAL,
    ).astype(np.uint8)
    numbers, rows = raw.column("numbers"), []
    for start, stop in _suspects(survey, kinds, _SUSPECT * usual):
        run = numbers[start:stop]
        ordinary = run[spellings.is_ordinary[run]]
        words = list(dict.fromkeys(spellings.texts[spellings.of_label[ordinary]]))
        if len(words) >= FEWEST_WORDS and 2 * len(ordinary) >= np.count_nonzero(kinds[run]):
            words = words[:: max(1, len(words) // WINDOW)]
            rows.append((start, stop, *identify(words), words))
    asked = pd.DataFrame(rows, columns=["first", "stop", "language", "probability", "words"])
    others = asked[~asked["language"].isin(languages)].groupby("language")["words"]
    believed = [language for language, words in others if is_believable(str(language), np.concatenate(list(words)))]
    sure = asked[asked["language"].isin(believed) & (asked["probability"] >= SURE)]
    return sure[["first", "stop", "language"]].sort_values("first", ignore_index=True)
