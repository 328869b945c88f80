"""Millions of tokens a second that are read, split and encoded, for the same texts in each format."""

import argparse
import sys
import tempfile
from pathlib import Path

from harness import clocked, report

# isort: split
import pandas as pd

sys.path += [str(Path(__file__).parents[1] / "tests" / each) for each in ("", "ingest")]
from reading import encode
from test_formats import FILES, TABLES, write

_RAW = ("text", "a.jsonl", "a.csv", "a.tsv", "a.parquet", "a.json", "lines", "coha")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with `year` and `text`")
    args = parser.parse_args()
    whole = pd.read_json(args.corpus, lines=True)[["year", "text"]]
    # The slow formats get a tenth of the texts, without what their writers here would have to escape.
    part = whole[::10].assign(
        text=lambda t: t["text"].str.replace(r"[<>&\x00-\x1f\ufffe\uffff]", " ", regex=True).str[:32_000]
    )
    for name in [*TABLES, *FILES]:
        with tempfile.TemporaryDirectory() as folder:
            path, options = write(whole if name in _RAW else part, name, Path(folder))
            encode(folder, [(1900, "Warm up.")])
            made = []
            seconds = clocked(lambda: made.append(encode(folder, path, **options)))  # noqa: B023
            report(name, tokens=len(made[0].uses), millions_a_second=len(made[0].uses) / seconds / 1e6)


if __name__ == "__main__":
    main()
