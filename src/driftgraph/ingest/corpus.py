"""An encoded corpus: word ids that lead back to their sentences, documents and metadata."""

import json
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from driftgraph.arrays import mapped, ranges
from driftgraph.errors import InputError
from driftgraph.ingest.dates.spans import middle
from driftgraph.ingest.formats.table import find_columns
from driftgraph.ingest.quoting import Edge, quote
from driftgraph.ingest.records import Report
from driftgraph.ingest.spelling import has_outer_marks, key_of, lower_case, word_key

END = -1
FIELD_PREFIX = "field:"
QUOTED_REACH = 60  # words on each side of a use
_CITED_FIELDS = ("author", "speaker", "title", "id")
_LONGEST_SIDE = 60 * QUOTED_REACH  # bytes of a quotation. Tables of numbers are not words, and can be long
_BYTES_AT_ONCE = 1 << 20
_SAMPLED = 500


def up_to_end(ids: np.ndarray) -> None:
    """Overwrite with END whatever follows an END in each row."""
    ids[np.logical_or.accumulate(ids == END, axis=1)] = END


def within_sentence(ids: np.ndarray) -> np.ndarray:
    """Overwrite with END whatever lies past the edges of the sentence of each row's middle word."""
    middle = ids.shape[1] // 2
    up_to_end(ids[:, middle:])
    up_to_end(ids[:, middle::-1])
    return ids


class Targets(NamedTuple):
    """What is to be quoted: spans of bytes, the places of the words beside them, and how many words to take."""

    spans: np.ndarray
    befores: np.ndarray
    afters: np.ndarray
    words_before: np.ndarray
    words_after: np.ndarray


class Corpus:
    """`tokens` holds word ids, with END after each sentence. A *place* is an index into it.

    `bytes` holds the texts in UTF-8, in the order of the input. A *span* is a row of a start and a stop among them.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        about = json.loads((folder / "corpus.json").read_text())
        self.language: str | None = about["language"]
        self.report = Report(**about["report"])
        self.aliases: dict[str, str] = about["aliases"]
        self.tokens, self.uses, self._starts, self._lengths, self.bytes = (
            mapped(folder / f"{name}.npy") for name in ("tokens", "uses", "starts", "lengths", "text")
        )

    @cached_property
    def documents(self) -> pd.DataFrame:
        return pd.read_parquet(self.folder / "documents.parquet")

    @cached_property
    def words(self) -> pd.DataFrame:
        return pd.read_parquet(self.folder / "words.parquet")

    @cached_property
    def use_bounds(self) -> np.ndarray:
        """Word `w` stands at the places `uses[use_bounds[w]:use_bounds[w + 1]]`."""
        return np.concatenate([[0], self.words["count"].cumsum()])

    @cached_property
    def document_firsts(self) -> np.ndarray:
        return self.documents["first"].to_numpy().copy()

    @cached_property
    def document_ends(self) -> np.ndarray:
        return self.document_firsts + self.documents["size"].to_numpy()

    @cached_property
    def document_spans(self) -> np.ndarray:
        return self.documents[["offset", "bytes"]].to_numpy(np.int64).cumsum(axis=1)

    @cached_property
    def left_aside(self) -> np.ndarray:
        """The sorted spans of the passages in other languages, which have no tokens."""
        file = self.folder / "left_aside.npy"
        return np.load(file).reshape(-1, 2) if file.exists() else np.empty((0, 2), np.int64)

    @cached_property
    def studied(self) -> np.ndarray:
        """The sorted spans of the documents, less what is left aside."""
        edges = np.unique(np.concatenate([self.document_spans, self.left_aside]))

        def is_inside(spans: np.ndarray) -> np.ndarray:
            opened, closed = (np.searchsorted(np.sort(side), edges[:-1], "right") for side in spans.T)
            return opened > closed

        return np.column_stack([edges[:-1], edges[1:]])[is_inside(self.document_spans) & ~is_inside(self.left_aside)]

    @property
    def fields(self) -> list[str]:
        return [name.removeprefix(FIELD_PREFIX) for name in self.documents if name.startswith(FIELD_PREFIX)]

    def field(self, name: str) -> pd.Series:
        """A metadata field of every document, whatever the letter case of its name."""
        found = find_columns(self.fields, name, ())
        if not found:
            raise InputError(f"The texts have no field {name!r}. They have: {', '.join(self.fields) or 'none'}.")
        return self.documents[FIELD_PREFIX + found[0]]

    def _id_of_key(self, key: str) -> int | None:
        key, keys = self.aliases.get(key, key), self.words["key"].array
        at = bisect_left(keys, key)
        return at if at < len(keys) and keys[at] == key and self.use_bounds[at + 1] > self.use_bounds[at] else None

    def word_id(self, spelling: str) -> int | None:
        """The word that this is a way to write: itself or, if it is no lemma, the one lemma that it is a form of."""
        if not any(map(str.isalpha, spelling)):  # № is not "no"
            return None
        spelling = " ".join(spelling.split())
        shown = lower_case(spelling, self.language)
        word = self._id_of_key(word_key(shown))
        if word is None:
            lemmas = self.lemmas_of(spelling)
            return lemmas[0] if len(lemmas) == 1 else None
        if " " in spelling:  # "data frame" is a term only if the texts write it so, and not as "data_frame"
            uses = self.places_of_each([word])[0][:_SAMPLED].astype(np.int64)
            return word if any(len(each.split()) > 1 for each in self.spellings(uses)) else None
        return None if has_outer_marks(shown) and shown != self.words["text"].iloc[word] else word

    @cached_property
    def _lemma_of_form(self) -> pd.Series:
        forms = self.words["forms"].str.split().explode().dropna() if "forms" in self.words else pd.Series()
        return pd.Series(forms.index, forms.to_numpy())

    def lemmas_of(self, spelling: str) -> list[int]:
        """The words, other than itself, that the texts count this form as. A study of plain words has none."""
        shown = lower_case(spelling, self.language)
        if "forms" not in self.words or has_outer_marks(shown):
            return []
        rows = self._lemma_of_form.index.get_indexer_for([word_key(shown)])
        lemmas = self._lemma_of_form.to_numpy()[rows[rows >= 0]].tolist()
        return [word for word in lemmas if self.use_bounds[word + 1] > self.use_bounds[word]]

    def starts_term(self, spelling: str) -> bool:
        """Whether some word of several, such as "climate_change", starts with these."""
        start, keys = key_of(spelling, self.language) + "_", self.words["key"].array
        at = bisect_left(keys, start)
        return at < len(keys) and keys[at].startswith(start)

    @cached_property
    def is_as_written(self) -> bool:
        """Whether the tokens are the texts' own words rather than lemmas, to judge by some of them."""
        places = np.linspace(0, len(self.tokens) - 1, _SAMPLED).astype(np.int64)
        places = places[self.tokens[places] != END]
        keys = [key_of(spelling, self.language) for spelling in self.spellings(places)]
        return bool(np.mean(self.words["key"].iloc[self.tokens[places]] == keys) > 0.98)

    def ids_of(self, keys: pd.Series) -> np.ndarray:
        """The word id of each key, or -1."""
        # The shorter list is the one that is hashed.
        row = pc.index_in(pa.array(self.words["key"]), pa.array(keys)).fill_null(-1).to_numpy()
        ids = np.full(len(keys) + 1, -1, np.int32)
        ids[row] = np.arange(len(row))
        return ids[:-1]

    def places_of(self, word: int) -> np.ndarray:
        return self.places_of_each([word])[0].astype(np.int64)

    def places_of_each(self, words: Iterable[int]) -> list[np.ndarray]:
        """Each word's sorted places, as views of 32-bit numbers that are read only when used."""
        return [self.uses[self.use_bounds[word] : self.use_bounds[word + 1]] for word in words]

    @cached_property
    def dates(self) -> np.ndarray:
        """Each document's place in time, in years."""
        return middle(self.documents["start"].to_numpy(), self.documents["end"].to_numpy())

    @cached_property
    def frequency(self) -> np.ndarray:
        """Each word's share of all tokens."""
        return self.words["count"].to_numpy() / len(self.uses)

    def document_at(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.document_firsts, places, side="right") - 1

    def document_of_byte(self, positions: np.ndarray) -> np.ndarray:
        return self._by_offset[np.searchsorted(self._sorted_offsets, positions, "right") - 1]

    @cached_property
    def _by_offset(self) -> np.ndarray:
        return np.argsort(self.document_spans[:, 0])

    @cached_property
    def _sorted_offsets(self) -> np.ndarray:
        return self.document_spans[self._by_offset, 0]

    def holds(self, documents: np.ndarray, places: np.ndarray) -> np.ndarray:
        return (self.document_firsts[documents] <= places) & (places < self.document_ends[documents])

    def word_beside(self, places: np.ndarray, step: int) -> np.ndarray:
        """The place of the next word (`step` 1) or the previous (-1), also past the end of a sentence or document."""
        beside = places + step
        beside[self.tokens.take(beside, mode="wrap") == END] += step
        return beside

    def text(self, start: int, stop: int) -> bytes:
        """Some of the texts' bytes. A document's are the `bytes` from its `offset`."""
        return self.bytes[start:stop].tobytes()

    def spans(self, places: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        """Where each token starts among its document's bytes, and its length."""
        return self._starts[places], self._lengths[places]

    def byte_spans(self, firsts: np.ndarray, lasts: np.ndarray | None = None) -> np.ndarray:
        """The spans of these words, or from each of them to one of the `lasts`."""
        offsets, lasts = self.document_spans[self.document_at(firsts), 0], firsts if lasts is None else lasts
        return np.column_stack([offsets + self._starts[firsts], offsets + self._starts[lasts] + self._lengths[lasts]])

    def gaps(self, documents: np.ndarray, befores: np.ndarray, afters: np.ndarray) -> np.ndarray:
        """The spans between two words each. A word outside the document stands for that edge of it."""
        gaps = self.document_spans[documents]
        for side, places in enumerate((befores, afters)):
            inside = self.holds(documents, places)
            gaps[inside, side] = self.byte_spans(places[inside])[:, 1 - side]
        return gaps

    def written(self, spans: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The distinct texts in these spans, and which of them each span has."""
        if not len(spans):
            return [], np.empty(0, np.int32)
        sizes, parts = (spans[:, 1] - spans[:, 0]).clip(0), []
        cuts = np.flatnonzero(np.diff(sizes.cumsum() // _BYTES_AT_ONCE)) + 1
        for starts, own in zip(np.split(spans[:, 0], cuts), np.split(sizes, cuts), strict=True):
            buffers = map(pa.py_buffer, (np.r_[0, own.cumsum()], self.bytes[ranges(starts, own)]))
            parts.append(pa.Array.from_buffers(pa.large_binary(), len(own), [None, *buffers]))
        encoded = pa.concat_arrays(parts).dictionary_encode()
        return [text.decode(errors="ignore") for text in encoded.dictionary.to_pylist()], encoded.indices.to_numpy()

    def spellings(self, places: np.ndarray) -> np.ndarray:
        """The words at these places as they are written."""
        texts, which = self.written(self.byte_spans(places))
        return np.array(texts, object)[which]

    def contexts(self, places: np.ndarray, reach: int) -> np.ndarray:
        """The `2 * reach + 1` word ids around each place, with END past the edges of its sentence."""
        around = places[:, None] + np.arange(-reach, reach + 1)
        # The corpus closes with END, so wrapping around at either edge meets one.
        return within_sentence(self.tokens.take(around, mode="wrap"))

    def _words_as_targets(self, places: np.ndarray) -> Targets:
        left, _, right = np.hsplit(self.contexts(places, QUOTED_REACH) != END, [QUOTED_REACH, QUOTED_REACH + 1])
        befores, afters = (self.word_beside(places, step) for step in (-1, 1))
        return Targets(self.byte_spans(places), befores, afters, left.sum(axis=1), right.sum(axis=1))

    def _outer_words(self, targets: Targets) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The span of each target with its words, the places of the words past those, and if the sentence goes on.

        Each has a column for the left and one for the right.
        """
        spans, beyond = targets.spans.copy(), np.column_stack([targets.befores, targets.afters])
        goes_on = np.zeros(spans.shape, bool)
        for side, (step, count) in enumerate(((-1, targets.words_before), (1, targets.words_after))):
            rows = np.flatnonzero(count)
            outermost = beyond[rows, side] + step * (count[rows] - 1)
            spans[rows, side] = self.byte_spans(outermost)[:, side]
            beyond[rows, side] = self.word_beside(outermost, step)
            goes_on[rows, side] = self.tokens[outermost + step] != END
        return spans, beyond, goes_on

    def _quotes(self, documents: np.ndarray, targets: Targets) -> list[list[str]]:
        """Each target with its sentence, which also ends at what is left aside."""
        spans, outward = targets.spans, np.array([-1, 1])
        words, beyond, goes_on = self._outer_words(targets)
        gaps = self.gaps(documents, *beyond.T)
        between_asides = np.r_[0, self.left_aside.ravel(), len(self.bytes)].reshape(-1, 2)
        limits = between_asides[np.searchsorted(between_asides[:, 0], spans[:, 0], "right") - 1]
        longest = spans + outward * _LONGEST_SIDE
        is_cut = goes_on | (outward * (words - longest) > 0)
        ends_text = ~self.holds(documents[:, None], beyond) | (outward * (gaps - limits) > 0)
        edges = np.select([is_cut, ends_text], [Edge.LENGTH, Edge.TEXT], Edge.SENTENCE)
        lefts = np.column_stack([gaps[:, 0], words[:, 0]]).clip(np.maximum(limits, longest)[:, :1], spans[:, :1])
        rights = np.column_stack([words[:, 1], gaps[:, 1]]).clip(spans[:, 1:], np.minimum(limits, longest)[:, 1:])
        cuts = np.column_stack([lefts, spans, rights])
        return [quote(self.bytes, *row) for row in zip(cuts.tolist(), edges.tolist(), strict=True)]

    def sentences(self, places: np.ndarray, unit: str | None = None, targets: Targets | None = None) -> pd.DataFrame:
        """The sentence around the word at each place, or around `targets` there, with its date and citation.

        A citation starts with the field `unit`, if the unit of evidence is one.
        """
        at = self.document_at(places)
        own = [name for name in self.fields if name == unit]
        cited = [FIELD_PREFIX + name for name in dict.fromkeys(own + find_columns(self.fields, None, _CITED_FIELDS))]
        rows, quotes = [], self._quotes(at, targets or self._words_as_targets(places))
        for quoted, document in zip(quotes, self.documents.iloc[at].to_dict("records"), strict=True):
            names = [document[name] for name in cited if isinstance(document[name], str)]
            metadata = {
                str(name).removeprefix(FIELD_PREFIX): value
                for name, value in document.items()
                if str(name).startswith(FIELD_PREFIX) and isinstance(value, str)
            }
            citation = ", ".join(names[:2]) or PureWindowsPath(document["source"]).name
            rows.append([document["date"], *quoted, citation, document["source"], metadata])
        return pd.DataFrame(rows, columns=["date", "left", "target", "right", "citation", "source", "metadata"])
