"""Cutting a sentence out of the texts' bytes.

Punctuation and numbers are not tokens, so a sentence's own edges lie in the gaps around its words.
"""

import re
from enum import IntEnum
from itertools import pairwise

import numpy as np

_SENTENCE_CLOSE = re.compile(r"""[.!?…。！？।؟]+["'’”»«)\]」』）]*|(?=\n)""")
_LONGEST_EDGE = 80  # characters before the first word, and after the last
_LONGEST_CLOSE = 8


class Edge(IntEnum):
    """Why a quotation takes no more words on one side."""

    SENTENCE = 0
    TEXT = 1
    LENGTH = 2


def _opening(gap: str, edge: int) -> str:
    if edge == Edge.LENGTH:
        return "… "
    if closed := _SENTENCE_CLOSE.match(gap) if edge == Edge.TEXT else _SENTENCE_CLOSE.search(gap):
        return gap[closed.end() :]
    return gap if edge == Edge.TEXT else ""


def _closing(quoted: str, gap: str, edge: int) -> str:
    """What is `quoted` so far may itself end in a part of the close, as a match of "the end." does."""
    if edge == Edge.LENGTH:
        return " …"
    tail = "" if quoted[-1:].isalnum() else quoted[-_LONGEST_CLOSE:]
    ends = (closed.end() - len(tail) for closed in _SENTENCE_CLOSE.finditer(tail + gap))
    return gap[: next((end for end in ends if end >= 0), len(gap))]


def quote(text: np.ndarray, cuts: list[int], edges: list[int]) -> list[str]:
    """The left side, the target and the right side.

    The six `cuts` part the bytes into a gap, words, the target, words and a gap. `edges` has each side's Edge.
    """
    before, left, target, right, after = (text[a:b].tobytes().decode(errors="ignore") for a, b in pairwise(cuts))
    left = _opening(before, edges[0])[-_LONGEST_EDGE:] + left
    right += _closing(target + right, after, edges[1])[:_LONGEST_EDGE]
    return [re.sub(r"\s+", " ", part) for part in (left.lstrip(), target, right.rstrip())]
