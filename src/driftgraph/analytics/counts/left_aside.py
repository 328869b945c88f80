"""Telling a user that a query which matches nothing is in the passages that a build left aside."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from driftgraph.analytics.counts.literal import Literal
from driftgraph.ingest.corpus import Corpus
from driftgraph.parallel import slices

_IN_RE2 = {"*": r"\pL*", "?": r"[\pL\pN]", " ": r"\s+"}
_PASSAGES_AT_ONCE = 1000
_LONGEST_PATTERN = 100  # characters. RE2 refuses an expression with hundreds of Unicode classes


def _has_pattern(corpus: Corpus, pattern: str) -> bool:
    """Those passages have no tokens to hold a pattern against, so it becomes a regular expression."""
    inner = "".join(_IN_RE2.get(letter) or rf"\x{{{ord(letter):x}}}" for letter in pattern)
    expression = rf"(?i)(?:^|\PL){inner}(?:\PL|$)"
    parts = (corpus.written(corpus.left_aside[part])[0] for part in slices(len(corpus.left_aside), _PASSAGES_AT_ONCE))
    return any(pc.any(pc.match_substring_regex(pa.array(texts), expression)).as_py() for texts in parts)


def left_aside_note(corpus: Corpus, query: str) -> str | None:
    """A sentence, if passages in other languages have the query."""
    text = " ".join(query.strip('"“”').split())
    if not text or not len(corpus.left_aside):
        return None
    is_there = any(map(len, Literal.of(text).search(corpus.bytes, corpus.left_aside)))
    if not is_there and not (re.search("[*?]", text) and len(text) <= _LONGEST_PATTERN and _has_pattern(corpus, text)):
        return None
    return f"“{query}” occurs only in text of another language that was left aside. Build with --language all."
