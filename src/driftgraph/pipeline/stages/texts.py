"""The `texts` stage: what one command read, kept whole, before any text is chosen or split into words."""

import hashlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import ClassVar

from driftgraph.ingest.documents import Input
from driftgraph.ingest.folders import checksum
from driftgraph.ingest.options import Parsing, Reading
from driftgraph.ingest.records import Annotation, Document, Report
from driftgraph.ingest.stored import stored_documents, storing
from driftgraph.jsontext import load_json, save_json
from driftgraph.pipeline.stages.undated import dated_or_grouped
from driftgraph.progress import note, task
from driftgraph.storage.digests import digest
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Origin
from driftgraph.storage.stage import Stage

_DOCUMENTS, REPORT = "documents.arrow", "report.json"


def held_documents(folder: Folder, stages: Iterable[str]) -> Iterator[Document]:
    return chain.from_iterable(stored_documents(folder.whole_stage(name) / _DOCUMENTS) for name in stages)


def held_report(folder: Folder, stage: str) -> Report:
    return Report(**load_json(folder.whole_stage(stage) / REPORT))


def text_code(document: Document) -> bytes:
    """The same for two copies of a text, whatever their spacing."""
    content = document.record.content
    text = bytes(content.text) if isinstance(content, Annotation) else content.encode(errors="replace")
    return hashlib.blake2b(text.translate(None, b" \t\r\n"), digest_size=16).digest()


def _identity(document: Document) -> int:
    return hash((text_code(document), document.date.start, *sorted(document.record.metadata.items())))


def _not_yet_held(documents: Iterable[Document], held: Iterable[Document]) -> Iterator[Document]:
    """Leave out each document that is held already with the same date and fields, as often as it is held."""
    spare, repeated = Counter(map(_identity, held)), 0
    for document in documents:
        if spare and spare[identity := _identity(document)] > 0:
            spare[identity] -= 1
            repeated += 1
        else:
            yield document
    if repeated:
        note(f"Texts that the study has already, not added again: {repeated:,}.")


def keeping(
    documents: Iterable[Document], report: Report, folder: Folder, known: Sequence[str], into: Path
) -> Iterator[Document]:
    """Write the stage's files while passing on those documents that the stages `known` lack."""
    yield from storing(_not_yet_held(documents, held_documents(folder, known)), into / _DOCUMENTS)
    save_json(report, into / REPORT)


@dataclass(frozen=True)
class TextsStage(Stage):
    KIND: ClassVar = "texts"
    VERSION: ClassVar = 2

    origins: tuple[Origin, ...]
    parsing: Parsing
    metadata_checksum: str | None
    language: str | None
    known: tuple[str, ...]  # the study's earlier texts, which are not held twice
    inputs: Sequence[Input] = field(compare=False)

    def _keeping(self, folder: Folder, into: Path) -> Iterator[Document]:
        report, options = Report(), replace(Reading(**asdict(self.parsing)), language=self.language)
        return keeping(dated_or_grouped(self.inputs, options, report), report, folder, self.known, into)

    def make(self, folder: Folder, into: Path) -> None:
        with task("Reading inputs"):
            deque(self._keeping(folder, into), 0)

    def documents(self, folder: Folder) -> Iterator[Document]:
        """Make the stage while handing on its documents, so that they are split into words as they are read."""
        with folder.making(self.name) as into:
            yield from self._keeping(folder, into)

    def build_by_content(self, folder: Folder) -> str:
        """For texts in memory, which have no checksum until they have been read."""
        read = folder.stage("unnamed.partial")
        read.mkdir(exist_ok=True)
        self.make(folder, read)
        files = sorted(read.iterdir())
        name = f"{self.KIND}-{digest(self.name, list(map(checksum, files)))}"
        return folder.build(name, lambda into: [file.rename(into / file.name) for file in files])
