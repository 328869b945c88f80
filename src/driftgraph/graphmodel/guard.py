"""Which Cypher a user may run: one query that only reads the graph.

Neither database's read-only mode ensures that. The text is checked for both, and Neo4j's plan as well.
"""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from driftgraph.errors import QueryError
from driftgraph.graphmodel.cypher_text import check_punctuation, code_of, syntax_error, without_comments
from driftgraph.graphmodel.shipped import shipped_queries

MAX_QUERY_CHARACTERS = 20_000
_OPENINGS = ("MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL")
# The other words that begin a statement on either database. Any word that is in no list here is a typo.
_OTHER_OPENING = re.compile(
    "BEGIN|COMMIT|ROLLBACK|COMMENT|EXPLAIN|PROFILE|CYPHER|UNINSTALL|UPDATE|FORCE|ANALYZE|GRANT|DENY|REVOKE|RENAME"
    "|START|STOP|ENABLE|DEALLOCATE|REALLOCATE|DRYRUN|FINISH|LET|FILTER|WHEN"
)
# Ladybug's Python client pastes the parameter's value over these words, even where they stand inside a string.
_PASTED_PARAMETER = re.compile(r"to_json\(\s*\$", re.IGNORECASE)
_REFUSED = re.compile(
    r"(?<![A-Z_])(CALL(?!\s*[{(])|LOAD|COPY|EXPORT|IMPORT|ATTACH|DETACH|INSTALL|USE|CREATE|INSERT|MERGE|SET|DELETE"
    r"|REMOVE|DROP|ALTER|FOREACH|SHOW|TERMINATE|TRANSACTIONS?|CHECKPOINT|NEXTVAL)(?![A-Z0-9_])",
    re.IGNORECASE | re.ASCII,
)
_QUALIFIED_CALL = re.compile(r"(?<![\w`])((?:[\w`]+\s*\.\s*)+[\w`]+|`+)\s*\(")
_BUILT_IN = re.compile(r"(date|datetime|duration|localdatetime|localtime|time|point|vector|coll)\.", re.IGNORECASE)
_READING_OPERATOR = re.compile(
    r"(Directed|Undirected|Partitioned|Multi|Asserting|Single|Union|Intersection|Subtraction|All|Dynamic|Label)*"
    r"(Nodes?|Relationships?)\w*(Scan|Seek|SeekByRange|Lookup)"
    r"|(Let|SelectOr|Anti|Semi|RollUp|Conditional)*Apply|\w*(Expand|ShortestPath|HashJoin|Aggregation|Distinct)"
    r"|(Partial|Exhaustive)?(Sort|Top|Top1WithTies|Limit)|\w*CountFromCountStore|Triadic\w+|(Ordered)?Union"
    r"|ProduceResults|Projection|ProjectEndpoints|Filter|Unwind|Skip|Optional|Argument|ArgumentTracker|EmptyRow"
    r"|CartesianProduct|CacheProperties|Eager|Anti|Repeat|NullifyMetadata|PreserveOrder|EmptyResult"
)


def _refuse(what: str, hint: str = "") -> QueryError:
    return QueryError(
        f"{what} is not allowed: a query may only read the graph, with MATCH, WITH, UNWIND and RETURN.{hint}"
    )


def _check_opening(code: str) -> None:
    word = re.split(r"[^\w-]", code, maxsplit=1)[0]
    if word.partition("-")[0].upper() in _OPENINGS:
        return
    if _OTHER_OPENING.fullmatch(word.upper()) or _REFUSED.fullmatch(word):
        raise _refuse(word.upper())
    if word and word == code:
        raise QueryError(f"There is no shipped query {word[:40]!r}. Choose from: {', '.join(shipped_queries())}.")
    near = get_close_matches(word[:40].upper(), _OPENINGS, 1)
    hint = f"Did you mean {near[0]}?" if near else "Begin with MATCH, WITH, UNWIND or RETURN."
    raise syntax_error(f"it cannot begin with {word[:40] or code[:20]!r}. {hint}" if code else f"it is empty. {hint}")


def _check_functions(code: str) -> None:
    for call in _QUALIFIED_CALL.finditer(code):
        name = call[1]
        if "`" not in name and _BUILT_IN.match(name):
            continue
        # One that starts with a variable of a pattern is a method call, as in Python.
        owner = name.partition(".")[0].strip()
        if "`" not in name and re.search(rf"[(\[]\s*{owner}\s*:", code):
            raise syntax_error(f"{name}() calls a method, and Cypher has none. Write it like toLower(w.text).")
        raise _refuse(f"The plugin function {name}")


def checked_text(cypher: str) -> str:
    """The query without its comments, so that the database cannot see it otherwise than this check did."""
    if len(cypher) > MAX_QUERY_CHARACTERS:
        raise QueryError(
            f"The query is over the limit of {MAX_QUERY_CHARACTERS:,} characters. Give long lists as parameters."
        )
    if re.search(r"\\[uU]|[\0\ud800-\udfff]", cypher):  # Neo4j expands \u before it looks for quotation marks
        raise QueryError("The query holds a \\u escape or a broken character. Type the character itself.")
    cypher = without_comments(cypher).strip("; \t\r\n")
    check_punctuation(cypher)
    code = code_of(cypher).strip()
    if ";" in code:
        raise _refuse("More than one statement")
    _check_opening(code)
    if refused := _REFUSED.search(code):
        raise _refuse(refused[1].upper(), f" If it is only a name, write `{refused[1]}`, with the backticks.")
    if _PASTED_PARAMETER.search(cypher):
        raise _refuse("to_json of a parameter")
    _check_functions(code)
    return cypher


def check_plan(plan: Mapping[str, Any]) -> None:
    """Refuse a Neo4j plan with any operator that is not known to only read."""
    operator = re.split(r"[@(]", plan["operatorType"])[0]
    if not _READING_OPERATOR.fullmatch(operator):
        raise _refuse(f"The operation {operator}")
    for child in plan.get("children", ()):
        check_plan(child)
