"""The process that runs one user's query: a JSON request in, a JSON answer out."""

import json
import math
import os
import re
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from threading import Lock, Timer
from typing import Any

from driftgraph.errors import DatabaseError, DriftgraphError, QueryError
from driftgraph.graphmodel.cypher_text import syntax_error
from driftgraph.graphmodel.request import MAX_ANSWER, MAX_MEMORY, Address, Answer, Request, too_large, too_slow

_NEO4J_POSITION = re.compile(r"\(line (\d+), column (\d+) \(offset: \d+\)\)")
_answering = Lock()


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


def _answer(columns: Iterable[str], rows: Iterable[Any], max_rows: int) -> Answer:
    taken = list(map(_plain, islice(rows, max_rows + 1)))
    return Answer(columns=list(columns), rows=taken[:max_rows], more=len(taken) > max_rows)


def _refusal(error: DriftgraphError) -> str:
    return json.dumps({"error": type(error).__name__, "message": str(error)})


def _finish(answer: str) -> None:
    with _answering:
        print(answer, flush=True)
        os._exit(0)  # closing in good order would wait for the rows that nobody wants


def _embedded(request: Request) -> Answer:
    import ladybug

    from driftgraph.graphmodel.ladybug_files import open_database

    path = str(request.address.path)
    try:
        connection = ladybug.Connection(open_database(path, read_only=True, threads=2, memory=MAX_MEMORY * 3 // 4))
    except RuntimeError as error:
        raise DatabaseError(f"{path} cannot be opened ({error}). Run the query again.") from error
    # Ladybug's own time limit, and its `interrupt`, hang or crash its Windows wheel under Wine.
    Timer(request.seconds, _finish, [_refusal(too_slow(request.seconds))]).start()
    try:
        result: Any = connection.execute(request.cypher, request.parameters)
        return _answer(result.get_column_names(), result, request.max_rows)
    except RuntimeError as error:
        kind, _, cause = str(error).partition(": ")
        if kind == "Buffer manager exception":
            raise too_large() from error
        raise (
            syntax_error(cause) if kind == "Parser exception" else QueryError(f"The query failed: {error}")
        ) from error


def _without_explain(position: re.Match[str]) -> str:
    return f"(line {int(position[1]) - 1}, column {position[2]})"


def _neo4j(request: Request) -> Answer:
    import neo4j

    from driftgraph.graphmodel.guard import check_plan
    from driftgraph.graphmodel.neo4j_driver import Connection, check_version, explained

    def unwrap(value: Any) -> Any:
        if isinstance(value, neo4j.graph.Path):
            return list(value.nodes)
        return list(map(unwrap, value)) if isinstance(value, list) else value

    address, cypher, parameters = request.address, request.cypher, request.parameters
    connection = Connection(str(address.uri), address.bookmarks)
    with explained(connection.uri):
        transaction = connection.session(neo4j.READ_ACCESS).begin_transaction(timeout=request.seconds)
        try:
            check_plan(transaction.run(f"EXPLAIN\n{cypher}", parameters).consume().plan or {"operatorType": "unknown"})
            result = transaction.run(cypher, parameters)
            answer = _answer(result.keys(), (unwrap(list(record)) for record in result), request.max_rows)
        except neo4j.exceptions.Neo4jError as error:
            if "TransactionTimedOut" in error.code:
                raise too_slow(request.seconds) from error
            if error.code.endswith("SyntaxError"):
                raise syntax_error(_NEO4J_POSITION.sub(_without_explain, error.message)) from error
            raise QueryError(f"The query failed: {error.message}") from error
        except OverflowError as error:
            raise QueryError(f"A parameter is too large: {error}") from error
    connection.read(lambda transaction: check_version(transaction, address.study, address.version))
    return answer


def main() -> None:
    sent = json.load(sys.stdin)
    request = Request(**sent | {"address": Address(**sent["address"])})
    try:
        answer = json.dumps(_neo4j(request) if request.address.uri else _embedded(request))
        if len(answer) > MAX_ANSWER:
            raise QueryError(f"The answer is over the limit of {MAX_ANSWER >> 20} MB. Return less.")
    except DriftgraphError as error:
        answer = _refusal(error)
    _finish(answer)


if __name__ == "__main__":
    main()
