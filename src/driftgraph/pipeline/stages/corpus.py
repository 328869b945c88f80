"""The `corpus` stage: the held texts as word ids."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import ClassVar

from driftgraph.ingest.encode import encode_corpus
from driftgraph.ingest.options import Reading, Wording
from driftgraph.ingest.records import Document, Report
from driftgraph.ingest.selection import ranges_in, select
from driftgraph.parallel import Spread
from driftgraph.pipeline.stages.texts import TextsStage, held_documents, held_report
from driftgraph.progress import task
from driftgraph.storage.folder import Folder
from driftgraph.storage.lists import list_file
from driftgraph.storage.stage import Stage

_EXAMPLES = 5


def _merge(report: Report, other: Report) -> None:
    for line in other.understood:
        report.understand(line)
    for what, count in other.counts.items():
        report.counts[what] = report.counts.get(what, 0) + count
        report.examples[what] = (report.examples.get(what, []) + other.examples[what])[:_EXAMPLES]
    report.unsettled_order = report.unsettled_order or other.unsettled_order


@dataclass(frozen=True)
class CorpusStage(Stage):
    KIND: ClassVar = "corpus"
    VERSION: ClassVar = 4

    texts: tuple[str, ...]
    where: tuple[str, ...]
    wording: Wording  # with the names of list stages in the place of files
    unread: TextsStage | None = field(compare=False)
    spread: Spread = field(compare=False)

    def _documents(self, folder: Folder, report: Report) -> Iterator[Document]:
        for addition, name in enumerate(self.texts):
            unread = self.unread and not folder.is_whole(name) and self.unread.documents(folder)
            for document in unread or held_documents(folder, [name]):
                # Row 7 of a new download is not row 7 of the old one, and must not be taken for the same source.
                yield replace(document, source=f"{document.source} (addition {addition})") if addition else document
            _merge(report, held_report(folder, name))

    def make(self, folder: Folder, into: Path) -> None:
        spelling, terms = (name and list_file(folder, name) for name in (self.wording.spelling, self.wording.terms))
        options, report = Reading(**asdict(replace(self.wording, spelling=spelling, terms=terms))), Report()
        with task("Reading texts") as advance:
            ranges = ranges_in(self.where, self._documents(folder, Report()))
            documents = select(self._documents(folder, report), self.where, ranges)
            encode_corpus(documents, options, report, into, advance, self.spread)
