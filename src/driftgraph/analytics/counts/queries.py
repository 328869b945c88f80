"""A query is some text (`human rights`, `9/11`), a pattern (`disarm*`), or several of those (`poverty|hunger`).

This is the grammar that docs/questions.md sets out. The searching is in `word_search` and `text_search`.
"""

import re
from dataclasses import replace

import numpy as np

from driftgraph.analytics.counts.literal import UNSPACED, Literal
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.counts.other_syntax import GROUP, OPERATOR, refusal
from driftgraph.analytics.counts.query_words import WILDCARDS, is_number, lemma_notes, runs
from driftgraph.analytics.counts.text_search import search_text, whole_words
from driftgraph.analytics.counts.word_search import search_words
from driftgraph.errors import InputError
from driftgraph.ingest.corpus import Corpus

LONGEST_QUERY = 2000  # characters
_QUOTED = re.compile(r"""["“„«] ?([^"“”„«»]*?) ?["”“»]|['‘]([^|]*)['’]""")
# Nothing but words, wildcards, and bars without a space beside them.
_BARE = re.compile(r"(?:[^\W\d_]|[*?])+(?:[-'’ |](?:[^\W\d_]|[*?])+)*")
# A question mark, or the star that opens a word in *emphasis*: more often copied from a text than meant as wildcards.
_PUNCTUATES = re.compile(r"\?(?![\w*?])| \*+\w|^\*+\w.* ")
# A web address has no tokens, and a hyphen or apostrophe at a query's edge may be inside one.
_ELUDES_TOKENS = re.compile(r"^\S+$|^[-‐‑'’]|[-‐‑'’]$|://|www\.")


def _is_bare(text: str) -> bool:
    return bool(_BARE.fullmatch(text)) and not UNSPACED.search(text)


def _as_typed(corpus: Corpus, text: str) -> Matches:
    """The text itself, with no character as an operator. All the bytes are read only where tokens may not do."""
    found = search_words(corpus, text)
    if _is_bare(text):
        # Here tokens do, unless they hide how the texts are written, as lemmas and the parts of contractions can.
        if len(found) or corpus.is_as_written or not set(text).isdisjoint("*?|"):
            return found
    elif len(found) and corpus.is_as_written and not (_ELUDES_TOKENS.search(text) or UNSPACED.search(text)):
        return found
    return _with_written(found, text)


def _with_written(found: Matches, text: str) -> Matches:
    """Add where the bytes have the text. Parts of words count only if there is nothing else."""
    written = search_text(found.corpus, Literal.of(text))
    whole = Matches.union(found.corpus, [found, whole_words(written, text)])
    return whole if len(whole) else written


def _has_operators_as_typed(found: Matches, text: str) -> bool:
    """Letter case makes no difference to a match, but "war AND peace" is not "war and peace" unless a text has it."""
    operators = [] if text.isupper() else OPERATOR.findall(text)
    written = found.corpus.written(found.byte_spans)[0] if operators else [""]
    return any(all(operator in each for operator in operators) for each in written)


def _pattern(corpus: Corpus, text: str) -> Matches:
    parts = [text[part] for part in runs(text, wildcards=True)]
    if any(is_number(part) and "*" in part for part in parts):
        raise InputError(f"“{text}” has * in a number, which queries do not support. Use ? for each digit, as in 19??.")
    if not any(map(str.isalnum, text)):
        raise InputError(f"“{text}” would match every word. Give some letters too, as in disarm*.")
    found = search_words(corpus, text, wildcards=True)
    if all(map(is_number, parts)):
        return Matches.union(corpus, [found, search_text(corpus, Literal.of(text, wildcards=True))])
    return found


def _pattern_or_typed(corpus: Corpus, text: str, typed: Matches) -> Matches:
    """A footnote's star must not keep `the * of` from being a pattern, so both count."""
    try:
        found = _pattern(corpus, text)
    except InputError:
        if len(typed):
            return typed
        raise
    if not len(typed) or not len(found):
        return found if len(found) else typed
    note = f"That includes the texts' own “{text}” ({len(typed):,}). For those alone, put it in quotation marks."
    return replace(Matches.union(corpus, [found, typed[~np.isin(typed.places, found.places)]]), notes=(note,))


def _alternatives(corpus: Corpus, text: str) -> Matches:
    texts = dict.fromkeys(each.strip() for each in text.split("|") if each.strip())
    found = {each: _read(corpus, each) for each in texts}
    return replace(Matches.union(corpus, found.values()), unmatched=tuple(each for each in texts if not found[each]))


def _read(corpus: Corpus, text: str) -> Matches:
    if (word := corpus.word_id(text)) is not None:
        return replace(Matches.at(corpus, corpus.places_of(word)), is_word=True, notes=lemma_notes(corpus, text))
    quoted, refused = _QUOTED.fullmatch(text), refusal(text)
    inner = quoted and (quoted[1] or quoted[2] or "").strip()
    has_wildcards, has_bars = not WILDCARDS.keys().isdisjoint(text), "|" in text
    # `war|peace` is two queries even if a table has it, and `disarm*` finds a "disarm*" anyway.
    is_surely_operators = " " not in text and (
        not refused and all(text.split("|")) if has_bars else has_wildcards and text.strip("*").isalpha()
    )
    typed = Matches.union(corpus, []) if is_surely_operators and not inner else _as_typed(corpus, text)
    is_text = not has_wildcards or has_bars or refused or inner or _PUNCTUATES.search(text)
    if len(typed) and is_text and _has_operators_as_typed(typed, text):
        note = f"The quotation marks were looked for too. Leave them out for every “{inner}”."
        return replace(typed, notes=(*typed.notes, note)) if inner else typed
    if inner:
        return _with_written(typed[:0], inner) or _read(corpus, inner)
    if has_bars and not GROUP.search(text):
        return _alternatives(corpus, text)
    if refused:
        raise InputError(refused)
    if has_wildcards:
        return _pattern_or_typed(corpus, text, typed)
    # Texts that came with their phrases joined have "new_york" for "New York".
    joined = corpus.word_id(text.replace(" ", "_"))
    return typed if joined is None else Matches.at(corpus, corpus.places_of(joined))


def text_of(corpus: Corpus, query: str) -> str:
    """How results name a query: a word in its commonest spelling, and anything else as typed, with plain spaces."""
    word = corpus.word_id(query)
    return " ".join(query.split()) if word is None else corpus.words["text"].iloc[word]


def find(corpus: Corpus, query: str) -> Matches:
    """Every match of the query, of which there may be none. One that cannot be read is an InputError."""
    text = " ".join(query.split()) if isinstance(query, str) else None
    if text is None or len(text) > LONGEST_QUERY:
        raise InputError(f"A query is a text of at most {LONGEST_QUERY:,} characters, such as 'poverty|hunger'.")
    if re.search("[\ud800-\udfff]", text):
        raise InputError(f"The query {text[:60]!a} has bytes that are not UTF-8. Type it again.")
    found = _read(corpus, text) if text else Matches.union(corpus, [])
    return replace(found, text=text_of(corpus, text))
