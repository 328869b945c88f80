"""The forms met in the texts -> the words of the study."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from driftgraph.errors import InputError
from driftgraph.ingest import lemmas
from driftgraph.ingest.lists import read_list, read_spelling
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Form
from driftgraph.ingest.spelling import LOST, key_of, lower_case, variant_key, word_key
from driftgraph.ingest.wordclass import word_class

_RAREST_TAGGED = 3
_NO_LEMMA = ("", "_", "-", "*", "<unknown>", "@card@")


@dataclass
class Vocabulary:
    """Words in the order of their keys. `of_form` is -1 for a form that is no word: a number or punctuation."""

    words: pd.DataFrame
    of_form: np.ndarray
    capitalized: np.ndarray
    terms: dict[tuple[int, ...], int]
    aliases: dict[str, str]


@dataclass(frozen=True)
class Spelled:
    """How each form is shown, and its key, which is empty if it is no word. `variants` were merged into other keys."""

    shown: list[str]
    keys: list[str]
    variants: dict[str, str]


class Normalizer:
    """Turns a form into the word that it counts as. Made before reading, so that bad settings fail at once."""

    def __init__(self, options: Reading) -> None:
        self.language = options.language
        pairs = read_spelling(options.spelling) if options.spelling else {}
        self.spelling = {key_of(old, self.language): new for old, new in pairs.items()}
        self.terms = read_list(options.terms) if options.terms else []
        if short := [term for term in self.terms if len(term.split()) < 2]:
            raise InputError(f"{options.terms}: {short[0]!r} is one word. List terms such as: climate change")
        self.lemmatize = lemmas.lemmatizer(self.language) if options.lemmatize else None
        self.tag = lemmas.tagger(self.language) if options.pos else None

    def _respell(self, form: str) -> str:
        return self.spelling.get(key_of(form, self.language), form) if self.spelling else form

    def word(self, form: str, lemma: str = "") -> str:
        if lemma in _NO_LEMMA:
            lemma = self._respell(form)
            if self.lemmatize and (plain := lower_case(lemma, self.language)):
                lemma = self.lemmatize(plain.capitalize() if lemma[0].isupper() and self.language == "de" else plain)
        return lower_case(self._respell(lemma), self.language)

    def word_class(self, form: str, tag: str, count: int) -> str:
        if not tag and self.tag and count >= _RAREST_TAGGED and len(form) <= 40:
            tag = self.tag(self._respell(form))
        return word_class(tag) if tag else ""


def _commonest(forms: pd.DataFrame, column: str) -> pd.Series:
    """By key, in no order. A tie goes to the value that sorts first."""
    is_shared = forms["key"].duplicated(keep=False)
    totals = forms[is_shared].groupby(["key", column], as_index=False)["count"].sum()
    best = totals.sort_values("count", ascending=False, kind="stable").drop_duplicates("key")
    return pd.concat([forms[~is_shared], best]).set_index("key")[column]


def is_word(shown: str) -> bool:
    return shown.isalpha() or (any(map(str.isalpha, shown)) and LOST not in shown)


def _variants(keys: list[str], counts: np.ndarray) -> dict[str, str]:
    """Each key that has a commoner variant, and that variant."""
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for key, count in zip(keys, counts.tolist(), strict=True):
        if not key.isascii():
            groups[variant_key(key)][key] += count
    best = {name: min(group, key=lambda key: (-group[key], key)) for name, group in groups.items() if len(group) > 1}
    return {key: commonest for name, commonest in best.items() for key in groups[name] if key != commonest}


def spell(forms: Sequence[Form], counts: np.ndarray, normalizer: Normalizer) -> Spelled:
    shown = [normalizer.word(form, lemma) for form, lemma, _ in forms]
    keys = [word_key(text) if is_word(text) else "" for text in shown]
    if variants := _variants(keys, counts):
        spellings = dict(zip(keys, shown, strict=True))
        shown = [spellings[variants[key]] if key in variants else text for key, text in zip(keys, shown, strict=True)]
        keys = [variants.get(key, key) for key in keys]
    return Spelled(shown, keys, variants)


def _forms_by_word(forms: Sequence[Form], keys: list[str], normalizer: Normalizer) -> dict[str, str]:
    """For each lemma, the keys of its other forms with spaces between, so that a query needs no lemmatizer."""
    others: dict[str, set[str]] = defaultdict(set)
    for (form, lemma, _), key in zip(forms, keys, strict=True):
        if key and (normalizer.lemmatize or lemma not in _NO_LEMMA):
            own = key_of(form, normalizer.language)
            if own != key and is_word(own):
                others[key].add(own)
    return {key: " ".join(sorted(own)) for key, own in others.items()}


def build_vocabulary(forms: Sequence[Form], counts: np.ndarray, normalizer: Normalizer) -> Vocabulary:
    """Group forms into words. A word is shown in its commonest spelling, and has its commonest class."""
    spellings = spell(forms, counts, normalizer)
    table = pd.DataFrame(
        {
            "text": pd.array(spellings.shown, "str"),
            "key": pd.array(spellings.keys, "str"),
            "word_class": [normalizer.word_class(f, tag, n) for (f, _, tag), n in zip(forms, counts, strict=True)],
            "count": counts,
        }
    )
    spelled = table[table["key"] != ""]
    words = pd.DataFrame({"text": _commonest(spelled, "text")})
    words["word_class"] = _commonest(spelled[spelled["word_class"] != ""], "word_class")

    parts_of = {}
    for term in normalizer.terms:
        text = lower_case(term, normalizer.language)
        parts_of[word_key(text)] = [word_key(normalizer.word(part)) for part in term.split()]
        words.loc[word_key(text)] = [text, "noun" if words["word_class"].notna().any() else None]
    if forms_by_word := _forms_by_word(forms, spellings.keys, normalizer):
        words["forms"] = pd.Series(forms_by_word, dtype="str")
    words = words.fillna("").sort_index()
    terms = {
        tuple(parts.tolist()): int(words.index.get_indexer([key])[0])
        for key, keys in parts_of.items()
        if (parts := words.index.get_indexer(keys)).min() >= 0
    }
    capitalized = np.array([form[:1].isupper() for form, _, _ in forms], bool)
    aliases = spellings.variants | {old: key_of(new, normalizer.language) for old, new in normalizer.spelling.items()}
    of_form = pc.index_in(pa.array(table["key"]), pa.array(words.index)).fill_null(-1).to_numpy()
    return Vocabulary(words.rename_axis("key").reset_index(), of_form, capitalized, terms, aliases)
