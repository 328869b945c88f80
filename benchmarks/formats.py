"""Millions of tokens a second that are read, split and encoded, for the same texts in each format."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from harness import report

# isort: split
import pandas as pd

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from ingest.writers import FILES, TABLES, write
from reading import encode

_WHOLE = ("text", "a.jsonl", "a.csv", "a.tsv", "a.parquet", "a.json", "lines", "coha", "tei5")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with `year` and `text`")
    parser.add_argument("formats", nargs="*", default=[*TABLES, *FILES], help="names in tests/ingest/writers.py")
    args = parser.parse_args()
    whole = pd.read_json(args.corpus, lines=True)[["year", "text"]]
    whole["text"] = whole["text"].str.replace("[\\x00-\\x09\\x0b-\\x1f\ufffe\uffff]", " ", regex=True)
    # The other formats are slow to write, and get a fifth of the texts, each cut to the size of a spreadsheet's cell.
    part = whole[::5].assign(text=lambda texts: texts["text"].str[:30_000])
    for name in args.formats:
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "few").mkdir()
            path, options = write(part[:3], name, Path(folder) / "few")
            encode(folder, path, **options)  # compiles the kernels
            path, options = write(whole if name in _WHOLE else part, name, Path(folder))
            wall, cpu = time.perf_counter(), time.process_time()
            millions = len(encode(folder, path, **options).uses) / 1e6
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            report(name, millions=millions, a_second=millions / wall, a_cpu_second=millions / cpu)


if __name__ == "__main__":
    main()
