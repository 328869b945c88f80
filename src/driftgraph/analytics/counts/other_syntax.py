"""What other search tools understand and queries here do not. It is refused by name, unless the texts have it."""

import re
from dataclasses import dataclass

OPERATOR = re.compile(r"(?<!\S)(?:AND|OR|NOT|NEAR)(?!\S)")
GROUP = re.compile(r"[(\[][^()\[\]]*\|[^()\[\]]*[)\]]")
_NEAR = "For two queries in one sentence, use `concordance` with --near, or see `collocates`."
_NOTHING_LEFT_OUT = "List what is wanted instead, as in war|wars. `matches` shows what a pattern finds."


@dataclass(frozen=True)
class _Syntax:
    name: str
    sign: str
    remedy: str


_KNOWN = (
    _Syntax(
        "CQL",
        r"\[ ?\w+ ?!?= ?[\"'“]|\[ ?\]|^(?:word|lemma|pos|tag)[:=]\S",
        "Write the words themselves, with * for any word, as in: human * rights",
    ),
    _Syntax(
        "a regular expression",
        r"\\.|\.[*+]|\.\?\w|^\^|\w\$$|\{\d+,?\d*\}|[)\]][?*+]|\(\?|\w\[\S+\]|\[\S+\]\w|[a-z]\+[a-z]|^/.+/$",
        "Use * for any letters, ? for one, and | between whole alternatives, as in colo*r or gray|grey.",
    ),
    _Syntax("a group in brackets", GROUP.pattern, "Write each alternative in full, as in: civil war|civil rights"),
    _Syntax("a search by distance", r"(?i:\b(?:near|w|n|pre|adj|within)/\d+)|(?<!\S)NEAR(?!\S)|~\d+$", _NEAR),
    _Syntax("the operator NOT", r"(?<!\S)NOT(?!\S)", _NOTHING_LEFT_OUT),
    _Syntax("the operator AND", r"(?<!\S)(?:AND|&&)(?!\S)|(?<!\S)\+[^\W\d]", f"{_NEAR} For the word, write: and"),
    _Syntax("the operator OR", r"(?<!\S)OR(?!\S)", "Put | between alternatives, as in poverty|hunger."),
    _Syntax("a minus that leaves a word out", r"(?<!\S)-[^\W\d]", f"{_NOTHING_LEFT_OUT} For an ending, write *-like."),
    _Syntax("a fuzzy search", r"\w~$", "Use ? for a letter that may differ, as in wom?n."),
    _Syntax("the wildcard %", r"[^\W\d]%|%[^\W\d]", "Use * for any letters, as in disarm*."),
    _Syntax(
        "a search by tag or lemma",
        r"(?<![A-Z])_[A-Z][A-Z\d*]*(?!\S)|\{[^\W\d]+(?:/\w+)?\}|^\[[^\W\d]+\*?\]$",
        "Give the word alone. To study lemmas or some word classes, build with --lemmatize or --classes.",
    ),
)


def refusal(query: str) -> str | None:
    """Why the query cannot be read, if it is in another tool's syntax."""
    plain = query.lower() if query.isupper() else query  # in capitals throughout, AND is a word like the others
    for syntax in _KNOWN:
        if re.search(syntax.sign, plain):
            return (
                f"The texts do not have “{query}” as it is typed. It looks like {syntax.name}, which queries do not "
                f"support. {syntax.remedy}"
            )
    return None
