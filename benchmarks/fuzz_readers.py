"""Damage files of every format at random, and list each input that gives a traceback or takes over five CPU seconds."""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

# The kernels do not check their indexes unless told to, and their cache does not tell the two builds apart.
os.environ |= {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(Path(tempfile.gettempdir(), "driftgraph-checked"))}

import numpy as np

from driftgraph.embeddings.imported import read_vectors
from driftgraph.errors import DriftgraphError
from driftgraph.ingest.documents import read_documents
from driftgraph.ingest.options import Reading
from driftgraph.ingest.raw_tokens import batches
from driftgraph.ingest.records import Annotation, Report
from driftgraph.ingest.tokenizer import tokenize

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from ingest import writers

# Libraries parse these, and slowly.
_RARELY = ("a.xlsx", "a.parquet", "binary.parquet", "a.dta", "a.rds", "docx", "pdf")
_PIECES = [
    *"\t\n\r\0\"',;|<>&#@-=[]{}()/:.\\_ é中𝔘\ufeff\xad\x1b",
    *("\n\n", "&amp;", "&#0;", "&#xD800;", "\\ud83d", "NaN", "null", "[]", "{}", "1e99", "-99", "0", "11000", "9" * 30),
    *(
        "1-2\tzum" + "\t_" * 8 + "\n",
        "# newdoc\n",
        "# date = 1700\n",
        "<g/>\n",
        "</text>\n",
        '<s date="1">\n',
        "@@12\n",
    ),
    *("<lb break='no'/>", "<choice><sic>a</sic></choice>", "<gap/>", "<w lemma='a'/>", "<u who='#a'><seg>b</seg></u>"),
    *("<div when='1700'>c</div>", "<date from='-0044' to='x'/>", "sep=;\n", '"text":', '"date":', '"data":[', "text,"),
    *("31/12/99", "3 mars ", " BC", "昭和元年", "2004/05", "(Applause)", "b'", "End of Document", "\nBody\n", "<!--"),
]
_DATES = "date,year,month,created_at,text\n" + "".join(
    f"{date},1990,3,1990-03-04T10:00,Words.\n"
    for date in ("1990-03", "4 März 1990", "33000", "04/03/1990", "636508800")
)


class HangError(Exception):
    pass


def hang(*_):
    raise HangError


def seeds(folder, samples):
    """(format, file name, bytes, options) for each format, and for the start of each of the user's own samples."""
    for at, name in enumerate([*writers.TABLES, *writers.FILES]):
        if name != "a.sav":  # a damaged one can crash the C library that reads it
            (folder / str(at)).mkdir()
            path, options = writers.write(writers.TEXTS, name, folder / str(at))
            file = path if path.is_file() else next(each for each in path.rglob("*") if each.is_file())
            yield name, f"1900 {file.name}", file.read_bytes(), options
    yield from [("dates", "a.csv", _DATES.encode(), {})] * 4
    yield "vectors", "1900.vec", b"3 2\na 0.1 0.2\nb 0.3 0.4\nc 0.5 0.6\n", {}
    yield "vectors", "1900.bin", b"2 4\n" + (b"a " + np.arange(4, dtype="<f4").tobytes()) * 2, {}
    for file in samples:
        yield "sample", file.name, file.read_bytes()[:6000], {}


def damaged(data, rng):
    for _ in range(rng.choice((1, 1, 2, 3, 8))):
        at = rng.randrange(len(data) + 1)
        if rng.random() < 0.5:  # at the edge of a line, cell or tag, the rest is likely to stay well-formed
            at = data.find(rng.choice((b"\n", b">", b",", b'"', b"\t")), at) + 1
        end = at + rng.choice((1, 1, 2, 5, 20, 100))
        piece = rng.choice(_PIECES).encode()
        new = rng.choices(
            (b"", rng.randbytes(1), piece, piece + data[at:end], data[at:end] * 2, piece * 20_000, data[at:end] * 3000),
            (20, 8, 20, 40, 10, 0.5, 0.5),
        )[0]
        data = data[:at] + new + data[end:] if rng.random() > 0.02 else data[:at]
    return data[:2_000_000]


def read(kind, path, options):
    if kind == "vectors":
        read_vectors(path)
        return
    for batch in batches(read_documents([path], Reading(**options), Report()), None):
        tokens = tokenize([document.record for document in batch])
        for document in batch:
            if isinstance(content := document.record.content, Annotation):
                assert content.labels.count(b"\n") == len(content.starts)
                assert (np.add(content.starts, content.lengths) <= len(content.text)).all()
        assert len(tokens.numbers) == tokens.sizes.sum()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("failures", type=Path, help="a folder for the inputs that fail")
    parser.add_argument("samples", type=Path, nargs="*", help="further files to start from")
    parser.add_argument("--seconds", type=float, default=60, help="CPU time")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, seen, tried = random.Random(args.seed), set(), 0
    signal.signal(signal.SIGPROF, hang)
    with tempfile.TemporaryDirectory() as temporary:
        known = list(seeds(Path(temporary), args.samples))
        weights = [0.1 if kind in _RARELY else 1 for kind, *_ in known]
        started = time.process_time()
        while (spent := time.process_time() - started) < args.seconds:
            kind, name, data, options = rng.choices(known, weights)[0]
            path = Path(temporary) / name
            path.write_bytes(damaged(data, rng))
            signal.setitimer(signal.ITIMER_PROF, 5 if tried > 500 else 60)  # the first calls compile kernels
            try:
                read(kind, path, options)
            except DriftgraphError:
                pass
            except Exception as error:
                frames = [
                    frame for frame in traceback.extract_tb(error.__traceback__) if "driftgraph" in frame.filename
                ]
                where = (type(error).__name__, *((Path(frames[-1].filename).name, frames[-1].lineno) if frames else ()))
                if where not in seen:
                    seen.add(where)
                    (args.failures / f"{args.seed}-{tried}").mkdir(parents=True)
                    print(shutil.copy(path, args.failures / f"{args.seed}-{tried}"), kind, *where, str(error)[:100])
            signal.setitimer(signal.ITIMER_PROF, 0)
            tried += 1
            if tried % 20_000 == 0:
                print(f"{tried:,} inputs in {spent:.0f} CPU seconds", flush=True)
    print(f"{tried:,} inputs in {spent:.0f} CPU seconds; {len(seen)} distinct failures")


if __name__ == "__main__":
    main()
