"""A query is a word, a phrase (`human rights`), a pattern (`disarm*`), or several of those (`poverty|hunger`)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from driftgraph.arrays import ranges
from driftgraph.errors import InputError
from driftgraph.ingest.corpus import Corpus, within_sentence
from driftgraph.ingest.spelling import key_of

_LONGEST_QUERY, _LONGEST_PHRASE = 2000, 12  # characters, and words
_WILDCARDS = {"*": ".*", "?": "."}
_PUNCTUATION = ',;:!"“”„«»()[]'


@dataclass(frozen=True)
class Matches:
    """Match `i` is the `lengths[i]` tokens from `places[i]`. They are in order, and do not overlap."""

    corpus: Corpus
    text: str
    places: np.ndarray
    lengths: np.ndarray
    is_word: bool = False
    unmatched: tuple[str, ...] = ()  # alternatives that occur nowhere

    @classmethod
    def at(cls, corpus: Corpus, places: np.ndarray) -> Self:
        """Some uses of single words."""
        return cls(corpus, "", places, np.ones(len(places), np.int8))

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return replace(self, places=self.places[rows], lengths=self.lengths[rows])

    @property
    def lasts(self) -> np.ndarray:
        return self.places + self.lengths - 1

    @property
    def has_phrases(self) -> bool:
        return bool(self.lengths.max(initial=1) > 1)

    def of_documents(self, values: np.ndarray) -> np.ndarray:
        """For each match, its document's value. The matches must still be in order."""
        return np.repeat(values, np.diff(np.searchsorted(self.places, self.corpus.document_firsts), append=len(self)))

    def around(self, reach: int) -> np.ndarray:
        """The word ids on each side, with the match's first in the middle, and END past the edges of its sentence."""
        offsets = np.arange(-reach, reach + 1)
        places = self.places[:, None] + offsets
        if self.has_phrases:
            places[:, reach + 1 :] += self.lengths[:, None] - 1
        return within_sentence(self.corpus.tokens.take(places, mode="wrap"))


def words_matching(corpus: Corpus, term: str) -> np.ndarray:
    """The ids of the words that one word or pattern stands for. `*` is any letters or none, and `?` is one."""
    if (word := corpus.word_id(term)) is not None:
        return np.array([word])
    if not _WILDCARDS.keys() & set(term):
        return np.empty(0, np.int64)
    pattern = "".join(_WILDCARDS.get(letter) or re.escape(letter) for letter in key_of(term, corpus.language))
    return np.flatnonzero(corpus.words["key"].str.fullmatch(pattern) & (corpus.words["count"] > 0))


def _places_of(corpus: Corpus, words: np.ndarray) -> np.ndarray:
    if len(words) == 1:
        return corpus.places_of(int(words[0]))
    bounds = corpus.use_bounds
    return np.sort(corpus.uses[ranges(bounds[words], bounds[words + 1] - bounds[words])]).astype(np.int64)


def _is_unbroken(corpus: Corpus, places: np.ndarray) -> np.ndarray:
    """Whether no punctuation or number stands between each word and the next."""
    (starts, lengths), (following, _) = corpus.spans(places), corpus.spans(places + 1)
    unbroken = following <= starts + lengths + 1
    wide = np.flatnonzero(~unbroken)
    offsets = corpus.documents["offset"].to_numpy()[corpus.document_at(places[wide])]
    gaps = map(corpus.text, (offsets + starts[wide] + lengths[wide]).tolist(), (offsets + following[wide]).tolist())
    unbroken[wide] = [gap.decode(errors="ignore").isspace() for gap in gaps]
    return unbroken


def _phrase_places(corpus: Corpus, slots: list[np.ndarray], punctuated: bool) -> np.ndarray:
    """Where one word of each slot follows the other. The search starts from the rarest slot."""
    counts = corpus.words["count"].to_numpy()
    rarest = int(np.argmin([counts[words].sum() for words in slots]))
    places = _places_of(corpus, slots[rarest]) - rarest
    for offset, words in enumerate(slots):
        if offset != rarest:
            fits = np.zeros(len(counts) + 1, bool)  # the last entry is for END
            fits[words] = True
            places = places[fits[corpus.tokens.take(places + offset, mode="wrap")]]
    for offset in range(0 if punctuated else len(slots) - 1):
        places = places[_is_unbroken(corpus, places + offset)]
    return places


def _readings(corpus: Corpus, terms: list[str]) -> Iterator[list[np.ndarray]]:
    """The ways to cut the terms into words of the corpus. There are several if `--terms` joined some into one."""
    if not terms:
        yield []
    for size in range(1, len(terms) + 1):
        joined = corpus.word_id(" ".join(terms[:size]))
        words = words_matching(corpus, terms[0]) if size == 1 else np.array([] if joined is None else [joined], int)
        for rest in _readings(corpus, terms[size:]) if len(words) else ():
            yield [words, *rest]


def _alternative(corpus: Corpus, text: str) -> list[tuple[np.ndarray, int]]:
    """The places of each reading, with its length."""
    typed = text.split()
    # Punctuation and numbers are no tokens. A query that has some also finds its words with some between them.
    terms = [term if corpus.word_id(term) is not None else term.strip(_PUNCTUATION) for term in typed]
    terms = [term for term in terms if any(letter.isalpha() or letter in _WILDCARDS for letter in term)]
    if len(terms) > _LONGEST_PHRASE:
        raise InputError(f"{text[:60]!r} has {len(terms)} words, and a phrase may have {_LONGEST_PHRASE}. Shorten it.")
    if terms and not any(map(str.isalpha, text)):
        raise InputError(f"{text!r} would match every word. Give some letters too, as in disarm*.")
    readings = _readings(corpus, terms) if terms else ()
    return [(_phrase_places(corpus, slots, terms != typed), len(slots)) for slots in readings]


def text_of(corpus: Corpus, query: str) -> str:
    """How results name a query: a word in its commonest spelling, and anything else as typed, with plain spaces."""
    if (word := corpus.word_id(query)) is not None:
        return corpus.words["text"].iloc[word]
    return "|".join(dict.fromkeys(text for each in query.split("|") if (text := " ".join(each.split()))))


def find(corpus: Corpus, query: str) -> Matches:
    """Every match of the query, of which there may be none."""
    if not isinstance(query, str) or len(query) > _LONGEST_QUERY:
        raise InputError(f"A query is a text of at most {_LONGEST_QUERY:,} characters, such as 'poverty|hunger'.")
    name = text_of(corpus, query)
    if (word := corpus.word_id(query)) is not None:
        places = corpus.places_of(word)
        return Matches(corpus, name, places, np.ones(len(places), np.int8), is_word=True)
    alternatives = {text: _alternative(corpus, text) for text in name.split("|") if text}
    found = [(places, length) for each in alternatives.values() for places, length in each] or [(np.empty(0, int), 1)]
    places = np.concatenate([places for places, _ in found])
    lengths = np.concatenate([np.full(len(places), length, np.int8) for places, length in found])
    if len(found) > 1:  # of two matches at one place, the longer is first
        order = np.argsort(places * (_LONGEST_PHRASE + 1) - lengths, kind="stable")
        places, lengths = places[order], lengths[order]
    free = places >= np.r_[0, np.maximum.accumulate(places + lengths)][:-1]
    unmatched = tuple(text for text, each in alternatives.items() if not any(len(places) for places, _ in each))
    return Matches(corpus, name, places[free], lengths[free], unmatched=unmatched)
