"""Taking passages out of the raw tokens, and finding their bytes."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from driftgraph.arrays import mapped
from driftgraph.ingest import scanner
from driftgraph.ingest.raw_tokens import RawTokens
from driftgraph.simd import kernel

_LAST_SPACE = re.compile(rb".*\s", re.DOTALL)


@kernel
def _blank(
    numbers: np.ndarray,
    gaps: np.ndarray,
    extents: np.ndarray,
    is_word: np.ndarray,
    counts: np.ndarray,
    words: np.ndarray,
) -> None:
    """Give the tokens of each passage the last label, end a sentence at each, and count the words that they were."""
    for passage in range(len(extents)):
        for at in range(extents[passage, 0], extents[passage, 1]):
            words[passage] += is_word[numbers[at]]
            counts[numbers[at]] -= 1
            numbers[at], gaps[at] = len(counts) - 1, scanner.AFTER_STOP


def leave_aside(raw: RawTokens, passages: pd.DataFrame, is_word: np.ndarray) -> pd.DataFrame:
    """Turn the passages' tokens into an empty label, which is no word. They come back with `document` and `words`."""
    raw.labels = pa.concat_arrays([raw.labels, pa.array([""], raw.labels.type)])
    raw.counts, words = np.append(raw.counts, 0), np.zeros(len(passages), np.int64)
    numbers, gaps = (np.asarray(np.load(raw.folder / name, mmap_mode="r+")) for name in ("numbers", "gaps"))
    _blank(numbers, gaps, np.array(passages[["first", "stop"]], np.int64, order="C"), is_word, raw.counts, words)
    documents = np.searchsorted(raw.documents["first"], passages["first"], side="right") - 1
    return passages.assign(document=documents, words=words)


def byte_extents(raw: RawTokens, passages: pd.DataFrame) -> np.ndarray:
    """Where the passages start and stop in the text file, with their punctuation. Those that touch are joined."""
    text, starts, lengths = mapped(raw.text_file), raw.column("starts"), raw.column("lengths")
    documents = raw.documents[["first", "size", "offset", "bytes"]].to_numpy()

    def boundary(token: int, document: int) -> int:
        first, size, offset, length = documents[document].tolist()
        if token in (first, first + size):
            return offset + (0 if token == first else length)
        after_last, start = offset + int(starts[token - 1]) + int(lengths[token - 1]), offset + int(starts[token])
        # What follows the last space, such as an opening quotation mark, belongs to the next sentence.
        closing = _LAST_SPACE.match(text[after_last:start].tobytes())
        return after_last + closing.end() if closing else start

    goes_on = (passages["first"] == passages["stop"].shift()) & (passages["document"].diff() == 0)
    joined = passages.groupby((~goes_on).cumsum()).agg({"document": "first", "first": "first", "stop": "last"})
    rows = [(boundary(first, at), boundary(stop, at)) for at, first, stop in joined.to_numpy().tolist()]
    return np.array(rows, np.int64).reshape(-1, 2)
