"""Uses of words as rows of word ids, from a corpus or from a table of usages."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd

from driftgraph.ingest.corpus import END, Corpus, within_sentence
from driftgraph.ingest.languages import segmented
from driftgraph.ingest.records import Form, Record
from driftgraph.ingest.scanner import AFTER_STOP
from driftgraph.ingest.spelling import key_of, word_key
from driftgraph.ingest.tokenizer import tokenize
from driftgraph.ingest.vocabulary import Normalizer

REACH = 24


@dataclass
class UseWindows:
    """Row i of `around` has use i in column REACH. END stands between sentences, and past the ends of the text.

    A word that the corpus lacks has the id after its last. `forms` are the uses' own spellings, in lower case.
    """

    around: np.ndarray
    forms: np.ndarray
    encoded: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.around)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(self.around[rows], self.forms[rows], None if self.encoded is None else self.encoded[rows])

    def in_sentence(self, reach: int) -> np.ndarray:
        """The `reach` words on each side, with END from the edge of the sentence on."""
        ids = within_sentence(self.around[:, REACH - reach : REACH + reach + 1].copy())
        return np.delete(ids, reach, axis=1)


def corpus_uses(corpus: Corpus, places: np.ndarray) -> UseWindows:
    """Their `forms` are left empty: only tagging needs those, and gets them from `forms_at`."""
    around, document = places[:, None] + np.arange(-REACH, REACH + 1), corpus.document_at(places)
    first = corpus.document_firsts[document, None]
    inside = (around >= first) & (around < first + corpus.documents["size"].to_numpy()[document, None])
    return UseWindows(np.where(inside, corpus.tokens.take(around, mode="clip"), END), np.full(len(places), "", object))


def forms_at(corpus: Corpus, places: np.ndarray) -> np.ndarray:
    which, spellings = pd.factorize(corpus.spellings(places))
    return np.array([key_of(spelling, corpus.language) for spelling in spellings], object)[which]


def _split(text: str, language: str | None) -> list[Form | None]:
    tokens = tokenize([Record(segmented(text, language, "A use"))], language)
    stops = (tokens.gaps & AFTER_STOP).tolist()
    return [
        each for at, stop in zip(tokens.numbers, stops, strict=True) for each in (tokens.forms[at], None)[: 1 + stop]
    ]


def _sides(usage: Any, language: str | None) -> tuple[list[Form | None], list[Form | None]]:
    if usage.tokens is not None:
        return usage.tokens
    if language is None and not isinstance(segmented(usage.left + usage.right, None, "A use"), str):
        language = "ja"
    # With a stand-in for the word, the tokenizer sees whether a sentence ends next to it.
    return _split(f"{usage.left[-1000:]} Xx", language)[:-2], _split(f"Xx {usage.right[:1000].lstrip()}", language)[1:]


class UsageReader:
    """Reads the rows of `read_usages` as the corpus was read, and remembers them."""

    def __init__(self, corpus: Corpus, normalizer: Normalizer) -> None:
        # Japanese that came with spaces and no tags was never segmented, and neither may its uses be.
        came_segmented = corpus.language == "ja" and (corpus.words["word_class"] == "").all()
        self._language, self._normalizer = None if came_segmented else corpus.language, normalizer
        self._ids = {key: word for word, key in enumerate(corpus.words["key"].tolist())}
        self._word = cache(self._id_of)
        self._known: dict[tuple[str, str], np.ndarray] = {}

    def _id_of(self, form: Form | None) -> int | None:
        if form is None:
            return END
        text = self._normalizer.word(*form[:2])
        return self._ids.get(word_key(text), len(self._ids)) if any(map(str.isalpha, text)) else None

    def _around(self, usage: Any) -> np.ndarray:
        if usage.tokens is None and (usage.left, usage.right) in self._known:
            return self._known[usage.left, usage.right]
        row, (left, right) = np.full(2 * REACH + 1, END, np.int32), _sides(usage, self._language)
        for side, forms in ((row[REACH - 1 :: -1], left[::-1]), (row[REACH + 1 :], right)):
            ids = [each for each in map(self._word, forms) if each is not None][:REACH]
            side[: len(ids)] = ids
        row[REACH] = len(self._ids)
        self._known[usage.left, usage.right] = row
        return row

    def read(self, usages: pd.DataFrame) -> UseWindows:
        around = np.array([self._around(usage) for usage in usages.itertuples()], np.int32).reshape(-1, 2 * REACH + 1)
        return UseWindows(around, np.array([key_of(target, self._language) for target in usages["target"]], object))
