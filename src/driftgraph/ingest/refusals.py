"""The refusals that need not stop the reading of a whole folder."""

from importlib import import_module
from typing import Any

from driftgraph.errors import InputError


class NotTextsError(InputError):
    """A file holds something other than texts. In a folder it is a side file, which is left out and counted."""


class DamagedError(InputError):
    """A file is broken. In a folder a few such files are left out and counted."""


def import_extra(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f'{purpose} needs the extra "{extra}". In the driftgraph folder, run: pip install ".[{extra}]"'
        ) from error


class NoDatesError(InputError):
    """There are texts, and none has a date. They may still have groups."""
