"""Telling a query's code from its strings and comments, and finding the typos that blur the two."""

import re
from collections.abc import Mapping
from typing import Any

from driftgraph.errors import QueryError

_QUOTED_OR_COMMENT = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\r\n]*|/\*.*?\*/""", re.DOTALL)
_PARAMETER = re.compile(rf"\$\s*(?:(?P<plain>\w+)|`(?P<quoted>[^`]*)`)|{_QUOTED_OR_COMMENT.pattern}", re.DOTALL)


def without_comments(cypher: str) -> str:
    return _QUOTED_OR_COMMENT.sub(lambda found: " " if found[0][0] == "/" else found[0], cypher)


def code_of(cypher: str) -> str:
    """A query that has no comments, with every string and quoted name emptied."""
    return _QUOTED_OR_COMMENT.sub(lambda found: found[0][0] * 2, cypher)


def syntax_error(cause: str) -> QueryError:
    return QueryError(f"The query has a syntax error: {cause}")


def check_punctuation(cypher: str) -> None:
    """Catch the typos after which a word meant as text would be read as a keyword."""
    code = _QUOTED_OR_COMMENT.sub(" ", cypher)
    if curly := re.search("[‘’“”„]", code):
        raise syntax_error(f"{curly[0]} is a curly quotation mark. Write straight ones, as in 'word'.")
    if opened := re.search(r"""['"`]|/\*""", code):
        raise syntax_error(f"a {opened[0]} is never closed. Inside a string, write an apostrophe as \\'.")
    first, semicolon, _ = code.partition(";")
    if semicolon and sum(map(first.count, "([{")) > sum(map(first.count, ")]}")):
        raise syntax_error("a semicolon stands inside brackets. Write a colon, or close the bracket.")


def bound(cypher: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that `cypher` uses. Ladybug refuses any other, and takes one that is missing for null."""
    used = dict.fromkeys(name for found in _PARAMETER.finditer(cypher) if (name := found["plain"] or found["quoted"]))
    if missing := [name for name in used if name not in parameters]:
        raise QueryError(
            f"The query uses {', '.join(f'${name}' for name in missing)}, with no value. "
            f"Give each among the parameters, as in: --param {missing[0]}=VALUE"
        )
    return {name: parameters[name] for name in used}
