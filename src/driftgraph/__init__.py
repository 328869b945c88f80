"""Which words changed meaning, when, into what, and how sure we can be.

>>> import driftgraph
>>> study = driftgraph.run("my-study", "texts.csv", period="decade")  # doctest: +SKIP
>>> study.changes(top=10)  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from driftgraph.errors import DriftgraphError
from driftgraph.windows import find_cpp_runtime

if TYPE_CHECKING:
    from driftgraph.api import Study, delete_neo4j_study, demo, dry_run, neo4j_studies, run
    from driftgraph.pipeline.commands.experiments import evaluate_senses, graded_change
    from driftgraph.progress import show_progress

__all__ = [
    "DriftgraphError",
    "Study",
    "delete_neo4j_study",
    "demo",
    "dry_run",
    "evaluate_senses",
    "graded_change",
    "neo4j_studies",
    "run",
    "show_progress",
]
_HOMES = {
    "show_progress": "progress",
    "evaluate_senses": "pipeline.commands.experiments",
    "graded_change": "pipeline.commands.experiments",
}

find_cpp_runtime()


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `driftgraph --help` waits for no numerical library.
    if name not in __all__:
        raise AttributeError(f"module 'driftgraph' has no attribute {name!r}")
    return getattr(import_module(f"driftgraph.{_HOMES.get(name, 'api')}"), name)
