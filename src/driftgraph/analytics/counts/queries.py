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
from driftgraph.analytics.counts.word_search import however_punctuated, search_words
from driftgraph.errors import InputError
from driftgraph.ingest.corpus import Corpus

LONGEST_QUERY = 2000  # characters
_QUOTED = re.compile(r"""["“„«] ?([^"“”„«»]*?) ?["”“»]|['‘](?![ '‘])([^|]*)['’]""")
# Nothing but words, wildcards, and bars without a space beside them.
_BARE = re.compile(r"(?:[^\W\d_]|[*?])+(?:[-'’ |](?:[^\W\d_]|[*?])+)*")
# A question mark, or the star that opens a word in *emphasis*: more often copied from a text than meant as wildcards.
_PUNCTUATES = re.compile(r"\?(?![\w*?])| \*+\w|^\*+\w.* ")
_PUNCTUATED_PHRASE = re.compile(r"(?=.*[,;:.!–—])(?=.* )[^\W\d_]\D*[^\W\d_]")
# A web address has no tokens, and a hyphen or apostrophe at a query's edge may be inside one.
_ELUDES_TOKENS = re.compile(r"^\S+$|^[-‐‑'’]|[-‐‑'’]$|://|www\.")


def _is_bare(text: str) -> bool:
    return bool(_BARE.fullmatch(text)) and any(map(str.isalpha, text)) and not UNSPACED.search(text)


def _as_typed(corpus: Corpus, text: str) -> Matches:
    """The text itself, with no character as an operator. All the bytes are read only where tokens may not do."""
    if UNSPACED.search(text) and " " not in text and not corpus.lemmas_of(text):
        return search_text(corpus, Literal.of(text))  # only spaces could say which words are meant
    found = search_words(corpus, text)
    if not _is_bare(text):
        tokens_suffice = len(found) > 0 and corpus.is_as_written and not _ELUDES_TOKENS.search(text)
    else:  # A word that is no token is absent, unless lemmas or the parts of contractions hide it.
        tokens_suffice = len(found) > 0 or not set(text).isdisjoint("*?|") or (text.isalpha() and corpus.is_as_written)
    return found if tokens_suffice and not UNSPACED.search(text) else _with_written(found, text)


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


def _is_surely_operators(text: str) -> bool:
    """`war|peace` is two queries even if a table has it, and `disarm*` finds any "disarm*" as it is."""
    if " " in text:
        return False
    if "|" in text:
        return all(text.split("|")) and not GROUP.search(text) and not _QUOTED.fullmatch(text)
    return "*" in text and text.strip("*").isalpha()


def _with_other_punctuation(typed: Matches, text: str) -> Matches:
    """Whoever asks for "Mr. Speaker" is told of "Mr Speaker", and gets that if the texts have nothing else."""
    if not _PUNCTUATED_PHRASE.fullmatch(text):
        return typed
    loose = however_punctuated(typed.corpus, text)
    others = loose[~np.isin(loose.places, typed.places)]
    if not len(others):
        return typed
    if not len(typed):
        return replace(others, notes=(f"No text has “{text}” with just that punctuation, so any is allowed.",))
    texts, which = typed.corpus.written(others.byte_spans)
    example = " ".join(texts[np.bincount(which).argmax()].split())
    note = f"Not counted: {len(others):,} with other punctuation, such as “{example}”. To add some, put | between."
    return replace(typed, notes=(*typed.notes, note))


def _quoted(typed: Matches, inner: str) -> Matches:
    if len(typed):
        note = f"The quotation marks were looked for too. Leave them out for every “{inner}”."
        return replace(typed, notes=(*typed.notes, note))
    return _with_written(typed, inner) or replace(_read(typed.corpus, inner), is_word=False)


def _read(corpus: Corpus, text: str) -> Matches:
    """What the texts have as it is typed comes first. Only then do quotes, bars and wildcards mean something."""
    if (word := corpus.word_id(text)) is not None:
        return replace(Matches.at(corpus, corpus.places_of(word)), is_word=True, notes=lemma_notes(corpus, text))
    typed = Matches.union(corpus, []) if _is_surely_operators(text) else _as_typed(corpus, text)
    if not _has_operators_as_typed(typed, text):
        typed = typed[:0]
    if (quoted := _QUOTED.fullmatch(text)) and (inner := (quoted[1] or quoted[2] or "").strip()):
        return _quoted(typed, inner)
    if "|" in text and not GROUP.search(text):
        return typed or _alternatives(corpus, text)
    if refused := refusal(text):
        if not len(typed):
            raise InputError(refused)
        return typed
    if not WILDCARDS.keys().isdisjoint(text):
        return typed if len(typed) and _PUNCTUATES.search(text) else _pattern_or_typed(corpus, text, typed)
    # Texts that came with their phrases joined have "new_york" for "New York".
    if not len(typed) and (joined := corpus.word_id(text.replace(" ", "_"))) is not None:
        return Matches.at(corpus, corpus.places_of(joined))
    return _with_other_punctuation(typed, text)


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
