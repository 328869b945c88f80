"""Passages that are surely in another language than the one studied.

The library is far too slow for all the text, and unsure of short sentences. So there are three steps:

1. Runs of sentences that lack the common words of the studied language are suspects.
2. The library is asked about those.
3. The passages that it is sure of show which words belong to their languages. These words give away shorter passages,
   and those among figures and formulae.
"""

import math
from collections.abc import Collection

import numpy as np
import pandas as pd

from driftgraph.arrays import ranges
from driftgraph.ingest.identification.identifier import FEWEST_WORDS, SURE, WINDOW, identify, is_believable
from driftgraph.ingest.identification.runs import high_runs, with_the_rest
from driftgraph.ingest.identification.survey import DISTINCTIVE, Survey

_SUSPECT = 0.5  # of the usual share of common words
_LEAST_PROSE = 0.25  # of a passage's words and figures
_FEWEST_MARKERS = 2


def _table(rows: list[tuple[int, int, str]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=["first", "stop", "language"])
    return table.astype({"first": np.int64, "stop": np.int64, "language": "str"})


def _suspects(survey: Survey, is_common: np.ndarray, usual: float) -> list[list[int]]:
    spellings, expected = survey.spellings, _SUSPECT * usual
    extents = survey.raw.documents[["first", "size"]].to_numpy()[survey.order].cumsum(axis=1)
    scores = np.where(spellings.by_label(is_common), expected - 1, expected * spellings.is_ordinary)
    return high_runs(survey.raw, extents, scores, _SUSPECT * FEWEST_WORDS / 2)


def _confirmed(survey: Survey, suspects: list[list[int]], studied: Collection[str]) -> pd.DataFrame:
    spellings, numbers = survey.spellings, survey.raw.column("numbers")
    taken_for: dict[str, list[str]] = {}
    sure = []
    for first, stop in suspects:
        run = numbers[first:stop]
        ordinary = run[spellings.is_ordinary[run]]
        # A refrain or a table repeats a few words, and a list is mostly names and figures.
        running = spellings.texts[spellings.of_label[ordinary]]
        words = list(dict.fromkeys(running))
        if len(words) < FEWEST_WORDS or len(ordinary) < _LEAST_PROSE * np.count_nonzero(~spellings.is_punctuation[run]):
            continue
        language, probability = identify(words[:: math.ceil(len(words) / WINDOW)])
        if language not in studied:
            taken_for.setdefault(language, []).extend(running[:WINDOW])
            sure += [(first, stop, language)] * (probability >= SURE)
    believed = {language for language, words in taken_for.items() if is_believable(language, np.array(words, object))}
    return _table([row for row in sure if row[2] in believed])


def _word_counts(survey: Survey, passages: pd.DataFrame) -> np.ndarray:
    first, stop = passages[["first", "stop"]].to_numpy().T
    numbers = survey.raw.column("numbers")[ranges(first, stop - first)]
    return np.bincount(survey.spellings.words(numbers), minlength=len(survey.spellings.texts))


def _given_away(survey: Survey, confirmed: pd.DataFrame, is_common: np.ndarray) -> pd.DataFrame:
    """Further passages, where marker words outnumber the common words of the studied language.

    A language's markers are the words that stand mostly in its confirmed passages.
    """
    spellings, raw = survey.spellings, survey.raw
    everywhere, languages = spellings.counts(raw.counts), sorted(set(confirmed["language"]))
    marks, in_any = np.full(len(everywhere), -1), np.zeros(len(everywhere))
    for index, language in enumerate(languages):
        inside = _word_counts(survey, confirmed[confirmed["language"] == language])
        odds = max(1, DISTINCTIVE * inside.sum() / max(1, everywhere.sum() - inside.sum()))
        marks[(inside > 1) & (inside > odds * (everywhere - inside))] = index
        in_any += inside
    is_shared = (in_any > 2) & (in_any / in_any.sum() >= everywhere / everywhere.sum())
    is_marker = spellings.by_label(marks >= 0) & spellings.is_ordinary
    scores = np.where(is_marker, 1.0, -1.0 * spellings.by_label(is_common & ~is_shared))
    pieces, numbers, rows = with_the_rest(raw, confirmed), raw.column("numbers"), []
    rest = pieces[pieces["language"].isna()][["first", "stop"]].to_numpy()
    for first, stop in high_runs(raw, rest, scores, _FEWEST_MARKERS):
        run = numbers[first:stop]
        markers = np.unique(spellings.of_label[run[is_marker[run]]])
        if len(markers) >= _FEWEST_MARKERS:
            rows.append((first, stop, languages[np.bincount(marks[markers]).argmax()]))
    return _table(rows)


def foreign_passages(survey: Survey, studied: Collection[str]) -> pd.DataFrame:
    """The `first` token, the `stop` and the `language` of each passage that is surely in none of those `studied`."""
    is_common, usual = survey.common_words(studied)
    found = _confirmed(survey, _suspects(survey, is_common, usual), studied)
    if len(found):
        found = pd.concat([found, _given_away(survey, found, is_common)])
    return found.sort_values("first", ignore_index=True)
