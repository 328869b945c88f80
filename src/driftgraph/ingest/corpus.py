"""An encoded corpus: word ids that lead back to their sentences, documents and metadata."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from driftgraph.arrays import mapped
from driftgraph.errors import InputError
from driftgraph.ingest.dates.spans import middle
from driftgraph.ingest.formats.table import find_columns
from driftgraph.ingest.records import Report
from driftgraph.ingest.spelling import key_of

END = -1
FIELD_PREFIX = "field:"
QUOTED_REACH = 60  # words on each side of a use
_CITED_FIELDS = ("author", "speaker", "title", "id")
_SENTENCE_CLOSE = re.compile(r"""[.!?…。！？।؟]+["'’”»«)\]」』）]*|(?=\n)""")


def within_sentence(ids: np.ndarray) -> np.ndarray:
    """Overwrite with END whatever lies past the edges of the sentence of each row's middle word."""
    middle = ids.shape[1] // 2
    for side in (ids[:, middle:], ids[:, middle::-1]):
        side[np.logical_or.accumulate(side == END, axis=1)] = END
    return ids


class Corpus:
    """`tokens` holds word ids, with END after each sentence. A *place* is an index into it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        about = json.loads((folder / "corpus.json").read_text())
        self.language: str | None = about["language"]
        self.report = Report(**about["report"])
        self.aliases: dict[str, str] = about["aliases"]
        self.tokens, self.uses, self._starts, self._lengths, self._text = (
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

    @property
    def fields(self) -> list[str]:
        return [name.removeprefix(FIELD_PREFIX) for name in self.documents if name.startswith(FIELD_PREFIX)]

    def field(self, name: str) -> pd.Series:
        """A metadata field of every document, whatever the letter case of its name."""
        found = find_columns(self.fields, name, ())
        if not found:
            raise InputError(f"The texts have no field {name!r}. They have: {', '.join(self.fields) or 'none'}.")
        return self.documents[FIELD_PREFIX + found[0]]

    def word_id(self, spelling: str) -> int | None:
        key = key_of(spelling.strip(), self.language)
        key, keys = self.aliases.get(key, key), self.words["key"].array
        at = bisect_left(keys, key)
        return at if at < len(keys) and keys[at] == key and self.use_bounds[at + 1] > self.use_bounds[at] else None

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

    def text(self, start: int, stop: int) -> bytes:
        """Some of the texts' bytes. A document's are the `bytes` from its `offset`."""
        return self._text[start:stop].tobytes()

    def spans(self, places: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        """Where each token starts among its document's bytes, and its length."""
        return self._starts[places], self._lengths[places]

    def spellings(self, places: np.ndarray) -> np.ndarray:
        """The words at these places as they are written."""
        starts = self.documents["offset"].to_numpy()[self.document_at(places)] + self._starts[places]
        lengths = self._lengths[places, None]
        columns = np.arange(lengths.max(initial=1))
        letters = self._text.take(starts[:, None] + columns, mode="clip") * (columns < lengths)
        distinct, which = np.unique(letters.view(f"S{len(columns)}").ravel(), return_inverse=True)
        return np.array([spelling.decode(errors="ignore") for spelling in distinct], object)[which]

    def contexts(self, places: np.ndarray, reach: int) -> np.ndarray:
        """The `2 * reach + 1` word ids around each place, with END past the edges of its sentence."""
        around = places[:, None] + np.arange(-reach, reach + 1)
        # The corpus closes with END, so wrapping around at either edge meets one.
        return within_sentence(self.tokens.take(around, mode="wrap"))

    def _quote(self, place: int, last: int, context: np.ndarray, document: Mapping[Any, Any]) -> list[str]:
        offset, size, first = document["offset"], document["bytes"], document["first"]
        end = first + document["size"]

        def text(start: int, stop: int) -> str:
            return self.text(offset + start, offset + stop).decode(errors="ignore")

        def span(at: int) -> tuple[int, int]:
            return int(self._starts[at]), int(self._starts[at]) + int(self._lengths[at])

        inside = np.flatnonzero(context != END) - QUOTED_REACH
        opening, closing = place + int(inside[0]), place + int(inside[-1])
        (begin, _), (start, _), (_, stop), (_, finish) = map(span, (opening, place, last, closing))
        # Punctuation and numbers are not tokens, so the sentence's own edges lie in the gaps around it.
        before = text(span(opening - 2)[1] if opening - 2 >= first else 0, begin)
        after = text(finish, span(closing + 2)[0] if closing + 2 < end else size)
        if opening > first:
            closed = _SENTENCE_CLOSE.search(before)
            before = "… " if self.tokens[opening - 1] != END else before[closed.end() :] if closed else ""
        closed = _SENTENCE_CLOSE.search(after)
        after = " …" if self.tokens[closing + 1] != END else after[: closed.end()] if closed else after
        parts = (
            (before[-80:] + text(begin, start)).lstrip(),
            text(start, stop),
            (text(stop, finish) + after[:80]).rstrip(),
        )
        return [re.sub(r"\s+", " ", part) for part in parts]

    def sentences(self, places: np.ndarray, unit: str | None = None, lengths: np.ndarray | int = 1) -> pd.DataFrame:
        """The sentence around each place, in its original spelling, with its date and citation.

        A citation starts with the field `unit`, if the unit of evidence is one. Each target has `lengths` words.
        """
        documents = self.documents.iloc[self.document_at(places)]
        own = [name for name in self.fields if name == unit]
        cited = [FIELD_PREFIX + name for name in dict.fromkeys(own + find_columns(self.fields, None, _CITED_FIELDS))]
        rows, lasts, contexts = [], places + lengths - 1, self.contexts(places, QUOTED_REACH)
        for place, last, context, document in zip(places, lasts, contexts, documents.to_dict("records"), strict=True):
            quote = self._quote(int(place), int(last), context, document)
            names = [document[name] for name in cited if isinstance(document[name], str)]
            metadata = {
                str(name).removeprefix(FIELD_PREFIX): value
                for name, value in document.items()
                if str(name).startswith(FIELD_PREFIX) and isinstance(value, str)
            }
            citation = ", ".join(names[:2]) or PureWindowsPath(document["source"]).name
            rows.append([document["date"], *quote, citation, document["source"], metadata])
        return pd.DataFrame(rows, columns=["date", "left", "target", "right", "citation", "source", "metadata"])
