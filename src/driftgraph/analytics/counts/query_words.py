"""The words of a corpus that the parts of a query may stand for.

A query is not put through the tokenizer, since the texts may have come with tokens of their own. It is looked up in
the vocabulary instead, in every way that it can be cut: "l'affaire" as one word, and as "l'" and "affaire".
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from driftgraph.analytics.counts.literal import is_word_character
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.spelling import key_of, lower_case

WILDCARDS = {"*": ".*", "?": "."}
_INVISIBLE = "\xad\u200c\u200d\u200e\u200f\u2060\ufeff"
_APOSTROPHES = "'’´`׳"
_INSIDE_A_WORD = re.compile(f'[-‐‑⸗¬_·."״#{_APOSTROPHES}]')
_LINE_END = re.compile(r"(?:[-‐‑⸗¬=]|(?<=\xad)) ")
_MOST_PARTS = 12  # of one word


@dataclass(frozen=True)
class Slot:
    """`query[start:stop]` as one token, which may be any of the `words`.

    It covers the query's runs of letters from number `first` up to `end`. A use must also fit the pattern `spelling`.
    """

    start: int
    stop: int
    first: int
    end: int
    words: np.ndarray
    spelling: str | None = None


def runs(query: str, wildcards: bool) -> list[slice]:
    """The runs of letters and digits."""
    others = _INVISIBLE + "".join(WILDCARDS) * wildcards
    groups = groupby(range(len(query)), lambda at: is_word_character(query[at]) or query[at] in others)
    places = (list(group) for is_run, group in groups if is_run)
    return [slice(each[0], each[-1] + 1) for each in places]


def is_number(run: str) -> bool:
    """Whether it is no word, nor a pattern for one."""
    return not any(map(str.isalpha, run)) and bool(run.strip("*?"))


def _expression(pattern: str) -> str:
    return "".join(WILDCARDS.get(letter) or re.escape(letter) for letter in pattern)


def _matching(corpus: Corpus, pattern: str) -> tuple[np.ndarray, str | None]:
    """The words that fit. Keys have no hyphens, so a pattern with one must be held against each use as well."""
    keys, shown = corpus.words["key"], lower_case(pattern, corpus.language)
    fits = keys.str.fullmatch(_expression(key_of(pattern, corpus.language))) if pattern != "*" else True
    return np.flatnonzero(fits & (corpus.words["count"] > 0)), _expression(shown) if "-" in shown else None


def _spelled(corpus: Corpus, spelling: str) -> np.ndarray:
    word = corpus.word_id(spelling)
    return np.array(sorted({*corpus.lemmas_of(spelling), *([] if word is None else [word])}), np.int64)


def form_notes(corpus: Corpus, typed: str) -> tuple[str, ...]:
    """What a user must be told if this is a form that stands for its lemmas."""
    if not corpus.lemmas_of(typed):
        return ()
    lemmas = " and ".join(corpus.words["text"].iloc[_spelled(corpus, typed)])
    return (f"The study counts lemmas, so “{typed}” finds every form of {lemmas}.",)


def lemma_notes(corpus: Corpus, typed: str) -> tuple[str, ...]:
    """The same for a query of one word. If that is a lemma itself, it stands for no other."""
    others = [lemma for lemma in corpus.lemmas_of(typed) if lemma != corpus.word_id(typed)]
    if not others:
        return form_notes(corpus, typed)
    lemmas = corpus.words["text"].iloc[others].tolist()
    wider = "|".join([typed, *lemmas])
    return (f"“{typed}” is a lemma of its own, and also a form of {' and '.join(lemmas)}. For all, ask for {wider}.",)


def _stretches(corpus: Corpus, query: str, parts: list[slice]) -> Iterator[tuple[int, int]]:
    """The start and stop of what may be one word, from the first of these runs on."""
    start = parts[0].start
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        yield start, part.stop
        if query[part.stop : part.stop + 1] in tuple(_APOSTROPHES):  # l'
            yield start, part.stop + 1
        if query[start - 1 : start] in tuple(_APOSTROPHES):  # 's
            yield start - 1, part.stop
        if following is None:
            return
        between = query, part.stop, following.start
        is_term = query[part.stop : following.start] == " " and corpus.starts_term(query[start : part.stop])
        if not (is_term or _INSIDE_A_WORD.fullmatch(*between) or _LINE_END.fullmatch(*between)):
            return


def slots_of(corpus: Corpus, query: str, wildcards: bool) -> tuple[list[Slot], int]:
    """Every stretch of the query that is a word of the corpus, and how many runs of letters must be covered."""
    parts, slots = runs(query, wildcards), []
    lettered = [part.start for part in parts if not is_number(query[part])]
    for at in range(len(parts)):
        for start, stop in _stretches(corpus, query, parts[at : at + _MOST_PARTS]):
            first, end = np.searchsorted(lettered, [start, stop]).tolist()
            typed = _LINE_END.sub("", query[start:stop])
            is_pattern = wildcards and WILDCARDS.keys() & set(typed)
            words, spelling = _matching(corpus, typed) if is_pattern else (_spelled(corpus, typed), None)
            if first < end and len(words):
                slots.append(Slot(start, stop, first, end, words, spelling))
    return slots, len(lettered)
