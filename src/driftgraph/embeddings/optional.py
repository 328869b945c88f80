"""gensim, which is installed only where it has a wheel."""

from importlib import import_module
from types import ModuleType

from driftgraph.errors import InputError


def gensim_models(purpose: str, otherwise: str) -> ModuleType:
    try:
        return import_module("gensim.models")
    except ImportError as error:
        raise InputError(
            f"{purpose} needs gensim, which is installed only for Python 3.11 to 3.13. Use one of those; {otherwise}."
        ) from error
