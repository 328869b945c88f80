"""The tokenizer's inner loop: UTF-8 bytes -> token spans, and a number for each distinct spelling.

A token is a run of letters, marks and digits. It continues over an apostrophe, hyphen or underscore
inside a word, over a hyphen at the end of a line, and over the dots of "U.S.A".
"""

import unicodedata
from functools import cache
from typing import Any

import numpy as np

from driftgraph.ingest.spelling import LOST
from driftgraph.simd import inlined, kernel

OTHER, LETTER, DIGIT, MARK, SPACE, NEWLINE, HYPHEN, APOSTROPHE, JOINER, DOT, STOP, SOFT_HYPHEN, EQUALS, QUOTE = range(
    14
)
# What follows a token, as bits.
AFTER_STOP, AFTER_DOT, AFTER_NEWLINE, AFTER_LOOSE_HYPHEN = 1, 2, 4, 8
MAX_TOKEN_BYTES = 255

_A, _Q, _U, _W, _Z = b"aquwz"
_BLANK, _HASH, _AMPERSAND, _DOT, _SLASH, _COLON, _SEMICOLON, _LESS, _EQUALS, _GREATER = b" #&./:;<=>"
_LOWER = 0x20  # the bit that makes an ASCII letter small
_DEGREE = tuple("°".encode())
_MIXER = 0x2545F4914F6CDD1D
_HEBREW = "א".encode()[0]
_PLAIN_TAGS = tuple(map(int.from_bytes, b"b i u p br hr em li ul ol td tr h1 h2 h3 div span strong".split()))

_SPECIAL = {
    NEWLINE: "\n\v\f\x85\u2028\u2029",
    SPACE: "\t\r",
    HYPHEN: "-‐‑⸗",
    APOSTROPHE: "'’ʼ´`׳",
    QUOTE: '"״',
    EQUALS: "=",
    LETTER: LOST,
    JOINER: "_·",
    MARK: "\u200c\u200d\u200e\u200f\u2060\ufeff",
    SOFT_HYPHEN: "\xad¬",
    DOT: ".",
    STOP: "!?…。！？।॥؟۔։።\u037e",
}


@cache
def character_kinds() -> np.ndarray:
    by_category = {"L": LETTER, "M": MARK, "Z": SPACE}
    categories = map(unicodedata.category, map(chr, range(0x32400)))
    kinds = np.array([DIGIT if c == "Nd" else by_category.get(c[0], OTHER) for c in categories], np.uint8)
    for kind, characters in _SPECIAL.items():
        kinds[list(map(ord, characters))] = kind
    kinds[0xFE00:0xFE10] = OTHER  # variation selectors follow emoji
    return kinds


@inlined
def _decode(text: np.ndarray, at: int, end: int, kinds: np.ndarray) -> tuple[Any, int]:
    """The kind of the character at `at`, and where the next one starts."""
    if at >= end:
        return OTHER, end
    lead = np.int64(text[at])
    if lead < 0x80:
        return np.int64(kinds[lead]), at + 1
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    point = lead & (0x7F >> size)
    for offset in range(1, size):
        point = point << 6 | np.int64(text[at + offset] & 0x3F)
    return (np.int64(kinds[point]) if point < len(kinds) else OTHER), at + size


@inlined
def _next_word(text: np.ndarray, at: int, end: int, kinds: np.ndarray) -> tuple[int, int]:
    """Where the white space from `at` ends, and how many line breaks it has."""
    newlines = 0
    while True:
        kind, after = _decode(text, at, end, kinds)
        if kind not in (SPACE, NEWLINE):
            return at, newlines
        at, newlines = after, newlines + (kind == NEWLINE)


@inlined
def _goes_on(text: np.ndarray, at: int, newlines: int, hyphen: int) -> bool:
    """Whether the letter at `at` continues a word that a hyphen broke off, `newlines` line breaks before."""
    is_small = _A <= text[at] <= _Z or text[at] >= 0x80
    if newlines == 0:
        return hyphen == SOFT_HYPHEN and is_small
    # Scanned lines may be double-spaced, and Fraktur's hyphen is often read as "=".
    return (newlines == 1 and hyphen != EQUALS) or (newlines <= 3 and is_small)


@inlined
def _word_end(text: np.ndarray, start: int, end: int, kinds: np.ndarray, elides: bool) -> int:
    at, run, initials, last = start, 0, True, LETTER
    while True:
        while at < end and _A <= text[at] | _LOWER <= _Z:
            at, run, last = at + 1, run + 1, LETTER
        if at < end and text[at] == _BLANK:
            return at
        kind, after = _decode(text, at, end, kinds)
        if LETTER <= kind <= MARK:
            at, run, last = after, run + 1, kind
            continue
        following, beyond = _decode(text, after, end, kinds)
        if kind in (HYPHEN, SOFT_HYPHEN, EQUALS) and following in (SPACE, NEWLINE):
            after, newlines = _next_word(text, after, end, kinds)
            joins = (
                last != DIGIT
                and _decode(text, after, end, kinds)[0] == LETTER
                and _goes_on(text, after, newlines, kind)
            )
        elif kind == APOSTROPHE:
            is_qu = run > 2 and text[at - 2] | _LOWER == _Q and text[at - 1] | _LOWER == _U
            if elides and following == LETTER and (run <= 2 or is_qu):
                return after  # l'homme, lorsqu'il
            joins = following == LETTER
        elif kind == QUOTE:  # Hebrew abbreviations have one before their last letter
            joins = following == LETTER and text[after] == _HEBREW and at - 2 >= start and text[at - 2] == _HEBREW
        elif kind == DOT:
            joins = initials and run == 1 and last == LETTER and following == LETTER
            joins = joins and _decode(text, beyond, end, kinds)[0] != LETTER
            joins = joins or (last == DIGIT and following == DIGIT)
        elif at < end and text[at] == _HASH:  # the homonym number in dico#2
            joins = following == DIGIT and last != DIGIT
        else:
            joins = kind in (HYPHEN, JOINER, SOFT_HYPHEN) and following in (LETTER, DIGIT)
        if not joins:
            return at
        at, run, initials = after, 0, initials and kind == DOT


@inlined
def _tag_end(text: np.ndarray, start: int, stop: int, end: int) -> int:
    """Where the HTML tag with this name ends, or 0 if it is something else, such as an editor's <et>."""
    name, is_tag = 0, text[start - 1] == _SLASH
    for at in range(start, min(stop, start + 7)):
        name = name << 8 | text[at] | _LOWER
    for at in range(stop, min(end, stop + 500)):
        is_tag = is_tag or text[at] == _EQUALS
        if text[at] in (_LESS, _GREATER):
            return at + 1 if text[at] == _GREATER and (is_tag or (at - stop <= 2 and name in _PLAIN_TAGS)) else 0
    return 0


@inlined
def _markup_end(text: np.ndarray, start: int, stop: int, first: int, end: int) -> int:
    """Where a web address, an HTML tag or entity, or the C of °C that starts with this token ends, or else 0.

    Reading takes markup out of a text, but a labelled use or the text of an older study may still have some.
    """
    before = text[start - 1] if start > first else _BLANK
    earlier = text[start - 2] if start - 1 > first else _BLANK
    if stop - start == 1 and (earlier, before) == _DEGREE:
        return stop
    if stop >= end:
        return 0
    if before == _LESS or (earlier == _LESS and before == _SLASH):
        return _tag_end(text, start, stop, end)
    if before == _AMPERSAND and text[stop] == _SEMICOLON and stop - start <= 6:
        return stop + 1
    scheme = text[stop] == _COLON and stop + 2 < end and text[stop + 1] == text[stop + 2] == _SLASH
    www = text[stop] == _DOT and stop - start == 3 and text[start] == text[start + 1] == text[start + 2] == _W
    if not (scheme or www):
        return 0
    while stop < end and text[stop] > _BLANK:
        stop += 1
    return stop - 1 if text[stop - 1] == _DOT else stop


@kernel
def scan(
    text: np.ndarray,
    bounds: np.ndarray,
    tokenized: np.ndarray,
    kinds: np.ndarray,
    elides: bool,
    starts: np.ndarray,
    lengths: np.ndarray,
    gaps: np.ndarray,
    sizes: np.ndarray,
) -> int:
    """Fill in the tokens of the documents `text[bounds[d]:bounds[d + 1]]`, and return how many there are."""
    count = 0
    for document in range(len(bounds) - 1):
        at, end, first = bounds[document], bounds[document + 1], count
        newlines = lines = stops = word_end = 0
        while at < end:
            kind, after = _decode(text, at, end, kinds)
            if kind in (LETTER, DIGIT) or (tokenized[document] and kind not in (SPACE, NEWLINE) and text[at] > _BLANK):
                if tokenized[document]:
                    while after < end and text[after] > _BLANK:
                        after += 1
                else:
                    after = _word_end(text, at, end, kinds, elides)
                    markup = _markup_end(text, at, after, bounds[document], end)
                    if markup:
                        at = markup
                        continue
                stop = min(after, at + MAX_TOKEN_BYTES)
                while stop < after and text[stop] & 0xC0 == 0x80:
                    stop -= 1
                starts[count], lengths[count], gaps[count] = at, stop - at, 0
                count, newlines, word_end = count + 1, 0, after
            elif count > first:
                if kind == NEWLINE:
                    newlines += 1
                    lines += 1
                    gaps[count - 1] |= AFTER_STOP if newlines > 1 or tokenized[document] else AFTER_NEWLINE
                elif kind == STOP or (kind == DOT and _decode(text, after, end, kinds)[0] not in (LETTER, DIGIT)):
                    gaps[count - 1] |= AFTER_DOT if kind == DOT and at == word_end else AFTER_STOP
                    stops += 1
                elif kind in (HYPHEN, EQUALS) and at == word_end and _decode(text, after, end, kinds)[0] == SPACE:
                    gaps[count - 1] |= AFTER_LOOSE_HYPHEN
            at = after
        if stops * 20 < lines:  # without punctuation, the lines are the sentences
            for token in range(first, count):
                if gaps[token] & AFTER_NEWLINE:
                    gaps[token] |= AFTER_STOP
        sizes[document] = count - first
    return count


@inlined
def _eight(eights: np.ndarray, start: int, length: int) -> int:
    """Up to eight bytes from `start`, as one number."""
    return eights[np.uintp(start)] & ~(-1 << 4 * min(length, 8) << 4 * min(length, 8))


@kernel
def number_spellings(
    eights: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    slots: np.ndarray,
    numbers: np.ndarray,
    known: np.ndarray,
) -> int:
    """Give equal spellings equal `numbers`, and return how many differ. `eights[at]` is the eight bytes from `at`.

    `slots` is an open hash table full of -1, whose size is a power of two. Each spelling gets a row of `known`: its
    first bytes, its length and its start. If those rows run out, the answer is -1.
    """
    distinct, mask = 0, len(slots) - 1
    for token in range(len(starts)):
        start, length = np.int64(starts[token]), np.int64(lengths[token])
        head = _eight(eights, start, length)
        code = head * _MIXER
        for at in range(8, length, 8):
            code = (code ^ code >> 32 ^ _eight(eights, start + at, length - at)) * _MIXER
        slot = (code ^ code >> 32) * _MIXER >> 32 & mask
        while slots[np.uintp(slot)] >= 0:
            other = known[np.uintp(slots[np.uintp(slot)])]
            same = other[0] == head and other[1] == length
            for at in range(8, length if same else 0, 8):
                same &= _eight(eights, start + at, length - at) == _eight(eights, other[2] + at, length - at)
            if same:
                break
            slot = (slot + 1) & mask
        if slots[np.uintp(slot)] < 0:
            if distinct == len(known):
                return -1
            known[distinct, 0], known[distinct, 1], known[distinct, 2] = head, length, start
            slots[slot] = distinct
            distinct += 1
        numbers[token] = slots[np.uintp(slot)]
    return distinct
