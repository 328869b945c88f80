"""The command line: thin shells over the Python API. Each command imports what it needs only when it runs."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from driftgraph.cli import building, correcting, databases, groups, questions, reading, senses, serving, sharing
from driftgraph.errors import DriftgraphError
from driftgraph.memory import is_out_of_memory, out_of_memory, reserve_little
from driftgraph.progress import printable, show_progress


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        # Collecting while libraries load, and once more at exit, would be a fifth of a short command's time.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        # Work is shared out by `thread_map`. OpenBLAS's own threads would only take time to start, and memory.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        reserve_little()
        # A file or pipe gets UTF-8 on Windows too, and a console that lacks a letter must not stop the command.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
        try:
            with show_progress():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except Exception as error:
            if is_out_of_memory(error):
                raise click.ClickException(out_of_memory()) from error
            if isinstance(error, DriftgraphError | OSError):
                raise click.ClickException(printable(str(error))) from error
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="driftgraph")
def main() -> None:
    """Which words changed meaning, when, into what, and how sure we can be.

    Start with `driftgraph demo`, or with your own texts: `driftgraph run my-study texts.csv`.
    """


for module in (building, reading, questions, groups, correcting, serving, sharing):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)
main.add_command(senses.senses)
main.add_command(databases.neo4j)
