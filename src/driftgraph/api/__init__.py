"""The Python API: signatures, docstrings and delegation. It mirrors the commands; docs/python.md has examples.

What only some calls need is imported in them, so that reading a study never waits for the libraries that build one.
"""

from driftgraph.api.databases import delete_neo4j_study, neo4j_studies
from driftgraph.api.making import demo, dry_run, run
from driftgraph.api.study import Study

__all__ = ["Study", "delete_neo4j_study", "demo", "dry_run", "neo4j_studies", "run"]
