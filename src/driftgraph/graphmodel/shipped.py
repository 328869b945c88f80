"""The documented queries, in the Cypher that both databases speak."""

from functools import cache
from importlib.resources import files


@cache
def shipped_queries() -> dict[str, str]:
    """Each query's text by its name."""
    found = sorted((files(__package__) / "queries").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".cypher"): file.read_text(encoding="utf-8") for file in found}
