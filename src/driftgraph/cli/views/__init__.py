"""Results laid out for a terminal. Each module is loaded on first use, since JSON, CSV and --help need none."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from driftgraph.cli.views import counts, general, groups, ranking, senses, story

__all__ = ["counts", "general", "groups", "ranking", "senses", "story"]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")
