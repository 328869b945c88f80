"""What every part of `Study` has: the folder, and its latest version."""

import os
from collections.abc import Callable
from typing import Concatenate, ParamSpec, Self, TypeVar

from driftgraph.questions.arguments import Words, word_list
from driftgraph.storage.folder import Folder
from driftgraph.storage.latest import Latest
from driftgraph.storage.reading_folder import ReadingFolder
from driftgraph.storage.snapshot import Snapshot

PathLike = str | os.PathLike[str]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _convert(folder: Folder, stage: str) -> None:
    from driftgraph.pipeline.migrations import convert_for_reading

    convert_for_reading(folder, stage)


class OpenStudy:
    _IS_FOR_OTHERS = False

    def __init__(self, path: PathLike) -> None:
        self.folder = Folder(path)
        self._latest = Latest(ReadingFolder(path, _convert), self._IS_FOR_OTHERS)
        self.reload()

    def __repr__(self) -> str:
        return f"Study({str(self.folder.path)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def snapshot(self) -> Snapshot:
        """The latest version."""
        return self._latest.snapshot

    def ask(
        self,
        question: Callable[Concatenate[Snapshot, Arguments], Result],
        /,
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        """Put a question to the latest version, and put it again if another command changed the study meanwhile."""
        return self._latest.read(lambda snapshot: question(snapshot, *arguments, **named))

    def share(self, out: PathLike, include: Words | None = None) -> list[str]:
        """Copy the study into the new folder `out` without its texts, fields, labels or paths, and list what it holds.

        Its "groups", its "where" and its "exclusions" go along only if `include` names them.
        """
        from driftgraph.pipeline.commands.sharing import share

        return self.ask(share, Folder(out), word_list(include) or ())

    def close(self) -> None:
        """Free the study's database and files."""
        self._latest.close()

    def reload(self) -> Self:
        """Forget all that was read, and open the study afresh."""
        self.close()
        self.ask(lambda _: None)
        return self
