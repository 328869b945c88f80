"""The process that runs one user's query: a JSON request in, a JSON answer out."""

import json
import math
import os
import sys
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

from driftgraph.errors import DatabaseError, DriftgraphError, QueryError
from driftgraph.graphmodel.guard import check_plan

_MAX_ANSWER = 100 << 20


def _plain(value: Any) -> Any:
    """A value as JSON holds it. Nodes and edges become their properties, alike from both databases."""
    if isinstance(value, Mapping) and "_NODES" in value:
        return _plain(value["_NODES"])
    if isinstance(value, Mapping):
        is_element = "_LABEL" in value
        return {str(k): _plain(v) for k, v in value.items() if not (is_element and (v is None or k.startswith("_")))}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)


def _embedded(request: dict[str, Any]) -> Iterator[Any]:
    import ladybug

    from driftgraph.graphmodel import ladybug_files

    try:
        database = ladybug_files.open_database(request["path"], read_only=True, threads=2, memory=768 << 20)
        connection = ladybug.Connection(database)
        result = ladybug_files.execute(connection, request["cypher"], request["parameters"])
        yield result.get_column_names()
        yield from result
    except RuntimeError as error:
        raise QueryError(f"The query failed: {error}") from error


def _neo4j(request: dict[str, Any]) -> Iterator[Any]:
    import neo4j

    from driftgraph.graphmodel.neo4j_driver import connect, explained

    def unwrap(value: Any) -> Any:
        if isinstance(value, neo4j.graph.Path):
            return list(value.nodes)
        return list(map(unwrap, value)) if isinstance(value, list) else value

    uri, cypher, parameters = request["uri"], request["cypher"], request["parameters"]
    with explained(uri), connect(uri).session(default_access_mode=neo4j.READ_ACCESS) as session:
        try:
            transaction = session.begin_transaction(timeout=request["seconds"])
            check_plan(transaction.run(f"EXPLAIN {cypher}", parameters).consume().plan or {"operatorType": "unknown"})
            result = transaction.run(cypher, parameters)
            yield list(result.keys())
            yield from (unwrap(list(record)) for record in result)
        except neo4j.exceptions.Neo4jError as error:
            raise QueryError(f"The query failed: {error.message}") from error


def main() -> None:
    request = json.load(sys.stdin)
    results = _neo4j(request) if "uri" in request else _embedded(request)
    try:
        columns, *rows = map(_plain, islice(results, request["max_rows"] + 2))
        answer = json.dumps(
            {"columns": columns, "rows": rows[: request["max_rows"]], "more": len(rows) > request["max_rows"]}
        )
        if len(answer) > _MAX_ANSWER:
            raise QueryError(f"The answer is over the limit of {_MAX_ANSWER >> 20} MB. Return less.")
    except DriftgraphError as error:
        answer = json.dumps({"error": str(error), "unreachable": isinstance(error, DatabaseError)})
    print(answer, flush=True)
    os._exit(0)  # closing in good order would wait for the rows that nobody wants


if __name__ == "__main__":
    main()
