"""Connecting to Neo4j, and its failures in plain words."""

import logging
import os
import re
import ssl
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from driftgraph.errors import DatabaseError

OLDEST_SERVER = (5, 23)
Result = TypeVar("Result")
Transaction = neo4j.ManagedTransaction

# The driver warns of each deadlock that it then retries. Failures that last are raised.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def check_uri(uri: str) -> None:
    if "@" in uri:
        raise DatabaseError("The Neo4j address holds a password. Put it in NEO4J_PASSWORD, and give bolt://HOST:PORT.")
    if not urlsplit(uri).scheme.startswith(("bolt", "neo4j")):
        raise DatabaseError(f"{uri} is not a Neo4j address. Write it like bolt://localhost:7687.")


def check_server(uri: str, agent: str) -> None:
    """Refuse a server that calls itself anything older than Neo4j/5.23. Releases after 5.26 are named by year."""
    found = re.fullmatch(r"Neo4j/(\d+)\.(\d+)\S*", agent)
    if not found or (int(found[1]), int(found[2])) < OLDEST_SERVER:
        raise DatabaseError(
            f"The server at {uri} is {agent}, and driftgraph needs Neo4j {OLDEST_SERVER[0]}.{OLDEST_SERVER[1]} or "
            "later. Upgrade it, or keep the graph in the study's folder with --embedded."
        )


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    for cause in (error.__cause__, *getattr(error, "exceptions", ())):
        if cause:
            yield from _causes(cause)


def _why_unreachable(uri: str, error: Exception) -> str:
    scheme = urlsplit(uri).scheme.partition("+")[0]
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"The certificate of Neo4j at {uri} is not trusted ({cause.verify_message}). Set SSL_CERT_FILE to the "
                f"file of the authority that signed it, or write {scheme}+ssc:// to encrypt without checking it."
            )
        if isinstance(cause, ssl.SSLError):
            return (
                f"Neo4j at {uri} does not answer an encrypted connection. Turn on TLS for Bolt on the server, "
                f"or write {scheme}:// to connect without encryption."
            )
        if "looks like HTTP" in str(cause):
            return f"{uri} is a web server, perhaps Neo4j Browser. Give the Bolt port, which is usually 7687."
        if "handshake response" in str(cause) and "+" not in urlsplit(uri).scheme:
            return f"Neo4j cannot be reached at {uri}: it hung up. If it requires encryption, write {scheme}+s://."
    return f"Neo4j cannot be reached at {uri}. Start the server, or check the address."


@contextmanager
def explained(uri: str) -> Iterator[None]:
    try:
        yield
    except exceptions.AuthError as error:
        raise DatabaseError(
            f"Neo4j at {uri} refused the user name or password. Set NEO4J_USERNAME and NEO4J_PASSWORD."
        ) from error
    except (exceptions.ServiceUnavailable, exceptions.SessionExpired) as error:
        raise DatabaseError(_why_unreachable(uri, error)) from error
    except exceptions.Neo4jError as error:
        if error.code.endswith("DatabaseNotFound"):
            raise DatabaseError(
                f"Neo4j at {uri} has no database {os.environ.get('NEO4J_DATABASE') or 'by default'!r}. "
                "Set NEO4J_DATABASE to one that it has, or unset it."
            ) from error
        raise DatabaseError(f"Neo4j at {uri} failed: {error.message}", error.code) from error
    except exceptions.DriverError as error:
        raise DatabaseError(f"Neo4j at {uri} failed: {error}") from error


def check_version(transaction: Transaction, study: str, version: str | None) -> None:
    """Fail unless the study has `version`. Asked after a read, it shows that the read saw no other version."""
    found = transaction.run("MATCH (s:Study {study: $study}) RETURN s.version", study=study).value()
    if version and found != [version]:
        raise DatabaseError(f"The study {study!r} was replaced or deleted in Neo4j while it was open. Open it again.")


class Connection:
    """One database of one server. Each transaction sees all earlier ones, and is retried after a passing failure."""

    def __init__(self, uri: str, bookmarks: Iterable[str] = ()) -> None:
        self.uri = uri
        self.database = os.environ.get("NEO4J_DATABASE") or None
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager(neo4j.Bookmarks.from_raw_values(bookmarks))
        password = os.environ.get("NEO4J_PASSWORD")
        with explained(uri):
            try:
                check_uri(uri)
                self._driver = neo4j.GraphDatabase.driver(
                    uri,
                    auth=(os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None,
                    database=self.database,
                    connection_timeout=10,
                    max_transaction_retry_time=5,
                    telemetry_disabled=True,
                )
            except ValueError as error:
                raise DatabaseError(f"The Neo4j address is malformed ({error}). Write bolt://HOST:PORT.") from error
            try:
                check_server(uri, self._driver.get_server_info().agent)
            except BaseException:
                self.close()
                raise

    def __str__(self) -> str:
        return f"The database {self.database!r} at {self.uri}" if self.database else f"Neo4j at {self.uri}"

    @property
    def bookmarks(self) -> tuple[str, ...]:
        return tuple(self._bookmarks.get_bookmarks())

    def session(self, access: str = neo4j.WRITE_ACCESS) -> neo4j.Session:
        return self._driver.session(
            database=self.database,
            default_access_mode=access,
            bookmark_manager=self._bookmarks,
            notifications_min_severity=neo4j.NotificationMinimumSeverity.OFF,
        )

    def read(self, work: Callable[[Transaction], Result]) -> Result:
        with explained(self.uri), self.session() as session:
            return session.execute_read(work)

    def write(self, work: Callable[[Transaction], Result]) -> Result:
        with explained(self.uri), self.session() as session:
            return session.execute_write(work)

    def run(self, cypher: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """One statement as a transaction of its own, on the machine that takes writes and so is never behind."""
        return self.write(lambda transaction: rows_of(transaction, cypher, **parameters))

    def close(self) -> None:
        self._driver.close()


def rows_of(transaction: Transaction, cypher: str, /, **parameters: Any) -> list[dict[str, Any]]:
    return [dict(record) for record in transaction.run(cypher, parameters)]
