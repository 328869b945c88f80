"""Connecting to Neo4j, and its failures in plain words."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from driftgraph.errors import DatabaseError

# The driver warns of each deadlock that it then retries. Failures that last are raised.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def check_uri(uri: str) -> None:
    if "@" in uri:
        raise DatabaseError("The Neo4j address holds a password. Put it in NEO4J_PASSWORD, and give bolt://HOST:PORT.")
    if not urlsplit(uri).scheme.startswith(("bolt", "neo4j")):
        raise DatabaseError(f"{uri} is not a Neo4j address. Write it like bolt://localhost:7687.")


@contextmanager
def explained(uri: str) -> Iterator[None]:
    try:
        yield
    except exceptions.AuthError as error:
        raise DatabaseError(
            f"Neo4j at {uri} refused the user name or password. Set NEO4J_USERNAME and NEO4J_PASSWORD."
        ) from error
    except (exceptions.ServiceUnavailable, exceptions.SessionExpired) as error:
        raise DatabaseError(f"Neo4j cannot be reached at {uri}. Start the server, or check the address.") from error
    except (exceptions.Neo4jError, exceptions.DriverError) as error:
        raise DatabaseError(f"Neo4j at {uri} failed: {getattr(error, 'message', None) or error}") from error


def connect(uri: str) -> neo4j.Driver:
    password = os.environ.get("NEO4J_PASSWORD")
    with explained(uri):
        try:
            check_uri(uri)
            driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None,
                connection_timeout=10,
                max_transaction_retry_time=5,
                notifications_min_severity=neo4j.NotificationMinimumSeverity.OFF,
                telemetry_disabled=True,
            )
        except ValueError as error:
            raise DatabaseError(f"The Neo4j address is malformed ({error}). Write bolt://HOST:PORT.") from error
        try:
            driver.verify_connectivity()
        except BaseException:
            driver.close()
            raise
    return driver
