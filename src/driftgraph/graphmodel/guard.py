"""Which Cypher a user may run: one query that only reads the graph.

Neither database's read-only mode ensures that. The text is checked for both, and Neo4j's plan as well.
"""

import re
from collections.abc import Mapping
from typing import Any

from driftgraph.errors import QueryError

MAX_QUERY_CHARACTERS = 20_000
_QUOTED_OR_COMMENT = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\r\n]*|/\*.*?\*/""", re.DOTALL)
_OPENING = re.compile(r"\s*(MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL)\b", re.IGNORECASE)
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


def _refuse(what: str) -> QueryError:
    return QueryError(f"{what} is not allowed: a query may only read the graph, with MATCH, WITH, UNWIND and RETURN.")


def checked_text(cypher: str) -> str:
    """The query without its comments, so that the database cannot see it otherwise than this check did."""
    if len(cypher) > MAX_QUERY_CHARACTERS:
        raise QueryError(f"The query is over the limit of {MAX_QUERY_CHARACTERS:,} characters. Shorten it.")
    if re.search(r"\\[uU]|[\0\ud800-\udfff]", cypher):  # Neo4j expands \u before it looks for quotation marks
        raise QueryError("The query holds a \\u escape or a broken character. Type the character itself.")
    cypher = _QUOTED_OR_COMMENT.sub(lambda found: " " if found[0][0] == "/" else found[0], cypher).strip("; \t\r\n")
    code = _QUOTED_OR_COMMENT.sub(lambda found: found[0][0] * 2, cypher)
    if ";" in code:
        raise _refuse("More than one statement")
    if refused := _REFUSED.search(code):
        raise _refuse(refused[1].upper())
    if not _OPENING.match(code):
        raise _refuse(f"A query that starts with {code[:20]!r}")
    for call in _QUALIFIED_CALL.finditer(code):
        if "`" in call[1] or not _BUILT_IN.match(call[1]):
            raise _refuse(f"The plugin function {call[1]}")
    return cypher


def check_plan(plan: Mapping[str, Any]) -> None:
    """Refuse a Neo4j plan with any operator that is not known to only read."""
    operator = re.split(r"[@(]", plan["operatorType"])[0]
    if not _READING_OPERATOR.fullmatch(operator):
        raise _refuse(f"The operation {operator}")
    for child in plan.get("children", ()):
        check_plan(child)
