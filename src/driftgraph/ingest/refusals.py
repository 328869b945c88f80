"""The refusals that need not stop the reading of a whole folder."""

from driftgraph.errors import InputError


class NotTextsError(InputError):
    """A file holds something other than texts. In a folder it is a side file, which is left out and counted."""


class DamagedError(InputError):
    """A file is broken. In a folder a few such files are left out and counted."""


class NoDatesError(InputError):
    """There are texts, and none has a date. They may still have groups."""
