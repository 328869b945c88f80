"""What a command prints: its result, and the examples in its help."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from driftgraph.progress import printable


def example(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  driftgraph {line}" for line in lines)


def emit(style: str, result: Any, show: Callable[[Any], None], rows: Any = None, out: str | None = None) -> None:
    """Print `result` as JSON, `rows` (by default `result`) as CSV, or `show` it to a reader. Then print its notes.

    With `out`, the table goes to that file instead.
    """
    if out:
        from driftgraph.present.tables import save_table

        save_table(result, Path(out))
        click.echo(f"{out}: {len(result):,} rows")
    elif style == "json":
        from driftgraph.jsontext import to_json

        click.echo(to_json(result, indent=True).encode())
    elif style == "csv":
        from driftgraph.storage.tables import csv_text

        click.echo(csv_text(result if rows is None else rows).encode(), nl=False)
    else:
        show(result)
    for note in getattr(result, "attrs", {}).get("notes", ()):
        click.secho(printable(note), dim=True, err=style != "table")
