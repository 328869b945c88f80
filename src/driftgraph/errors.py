"""The exceptions that driftgraph raises on purpose. Each message names a cause and a remedy."""


class DriftgraphError(Exception):
    """Root of every error that a user can put right."""


class InputError(DriftgraphError):
    """A file, or a setting for reading it, cannot be used."""


class StudyError(DriftgraphError):
    """A study folder is missing, busy, damaged or of a newer format."""


class TooLittleDataError(DriftgraphError):
    """The texts cannot carry the analysis that was asked for."""


class UnknownWordError(DriftgraphError):
    """A word is not in the study."""


class DatabaseError(DriftgraphError):
    """The graph database cannot be reached, or failed. `code` is Neo4j's name for the failure, if it gave one."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class OutOfMemoryError(DriftgraphError):
    """The computer, or a limit that was set on the process, leaves too little memory."""


class QueryError(DriftgraphError):
    """A user's Cypher is malformed, not allowed, or past a limit."""


class OutputError(DriftgraphError):
    """A file cannot be written, or would replace one that driftgraph did not write."""


class LackingError(StudyError):
    """A study has no such result: it has no texts, or no senses yet."""
