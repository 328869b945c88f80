"""For each corpus: its language, the share of its words that is left aside, and the CPU time that this takes."""

import argparse
import tempfile
import time
from pathlib import Path

from harness import report

# isort: split
import numpy as np

from driftgraph.arrays import mapped
from driftgraph.ingest.documents import read_documents
from driftgraph.ingest.identification import identifier
from driftgraph.ingest.identification.study_language import in_one_language
from driftgraph.ingest.options import Reading
from driftgraph.ingest.raw_tokens import first_pass
from driftgraph.ingest.records import Report
from driftgraph.parallel import single_threaded_blas, thread_map


def measure(corpus, folder, samples):
    account, reading = Report(), []

    def read(documents, language):
        started = time.process_time()
        raw = first_pass(documents, language, account, folder / "raw", folder / "text.npy", lambda _: None, thread_map)
        reading.append(time.process_time() - started)
        return raw

    documents = list(read_documents([corpus], Reading(), account))
    identifier.model.cache_clear()  # every run has to load it
    started = time.process_time()
    studied = in_one_language(documents, read, None, account)
    report(
        corpus.name,
        language=studied.language,
        percent_left_aside=round(100 * sum(row["share"] for row in account.left_aside), 3),
        words={row["language"]: row["words"] for row in account.left_aside[:4]},
        cpu_seconds=round(time.process_time() - started - sum(reading), 1),
    )
    for start, stop in np.random.default_rng(0).permutation(studied.left_aside)[:samples]:
        print("   ", *mapped(folder / "text.npy")[start:stop].tobytes().decode(errors="replace").split()[:30])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--samples", type=int, default=0, help="print the start of this many passages left aside")
    args = parser.parse_args()
    for corpus in args.corpora:
        with tempfile.TemporaryDirectory() as folder, single_threaded_blas():
            measure(corpus, Path(folder), args.samples)


if __name__ == "__main__":
    main()
