"""Write corpora in which no word changes meaning, in the awkward shapes that real ones have.

  nulls.py OUT [--seed N] [--column NAME] [--corpus SPEECHES --other OTHER_GENRE]

Each OUT/SHAPE.csv has about 0.9M tokens of SPEECHES (by default, the demo's), spread at random over 2001-2004.
Run the product on it with default settings: every word called `changed` is a false discovery.
"""

import argparse
import csv
import random
import re
from collections import Counter
from pathlib import Path

from documents import read_documents, sentences

YEARS = (2001, 2002, 2003, 2004)
Rows = list[dict]


def recent(corpus: Path | None, rng: random.Random, demo_years: range) -> Rows:
    documents = [d for d in read_documents(corpus) if d["year"] in (range(1990, 2020) if corpus else demo_years)]
    rng.shuffle(documents)
    return documents


def misread(text: str, rng: random.Random) -> str:
    """One wrong letter in 5% of the words."""

    def spoil(match: re.Match) -> str:
        at = rng.randrange(len(match[0]))
        return match[0][:at] + rng.choice("ilcfnt") + match[0][at + 1 :] if rng.random() < 0.05 else match[0]

    return re.sub(r"[a-z]{3,}", spoil, text)


def with_header(text: str) -> str:
    words = text.split()
    return "\n".join(
        " ".join(words[at : at + 400]) + f"\nDigital Library Service page {at // 400 + 1}"
        for at in range(0, len(words), 400)
    )


def shapes(seed: int, column: str, corpus: Path | None, other_genre: Path | None) -> dict[str, Rows]:
    rng = random.Random(seed)
    speeches = recent(corpus, rng, range(1880, 2100))
    speaker = "country" if "country" in speeches[0] else "speaker"
    plain = [{"year": YEARS[n % 4], "text": d["text"]} for n, d in enumerate(speeches[:400])]

    def by_speakers(count: int, each: int) -> Rows:
        names = [name for name, _ in Counter(d[speaker] for d in speeches).most_common(count)]
        rng.shuffle(names)
        own = {name: [d["text"] for d in speeches if d[speaker] == name][:each] for name in names}
        return [
            {"year": YEARS[n % 4], column: name, "text": text} for n, name in enumerate(names) for text in own[name]
        ]

    def reprinted(stories: int, copies: int) -> Rows:
        return plain[:320] + [
            r | {"text": misread(r["text"], rng)} for r in plain[320 : 320 + stories] for _ in range(copies)
        ]

    other = [d["text"] for d in recent(other_genre, rng, range(1880)) if 8000 < len(d["text"]) < 20000]
    genres = []
    for year, percent in zip(YEARS, (10, 30, 60, 90), strict=True):
        genres += [{"year": year, "venue": "press", "text": other.pop()} for _ in range(percent)]
        genres += [{"year": year, "venue": "debate", "text": speeches.pop()["text"]} for _ in range(100 - percent)]
    return {
        "plain": plain,
        "speakers": by_speakers(32, 13),
        "few-speakers": by_speakers(12, 30),
        "posts": [r | {"text": s} for r in by_speakers(32, 13) for s in sentences(r["text"])],
        "paragraphs": [
            {"year": r["year"], "speech_id": n, "text": " ".join(parts[at : at + 3])}
            for n, r in enumerate(plain)
            for parts in [sentences(r["text"])]
            for at in range(0, len(parts), 3)
        ],
        "reprints": reprinted(16, 10),
        "syndicated": reprinted(8, 25),
        "running-header": [r | {"text": with_header(r["text"])} if r["year"] > 2002 else r for r in plain],
        "long-s": [r | {"text": re.sub(r"s(?=[a-z])", "f", r["text"])} if r["year"] < 2003 else r for r in plain],
        "genre-mix": genres,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--column", default="speaker", help="what the column of speakers is called")
    parser.add_argument("--corpus", type=Path, help="JSON Lines with year, text, and country or speaker")
    parser.add_argument("--other", type=Path, help="JSON Lines of another genre")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name, rows in shapes(args.seed, args.column, args.corpus, args.other).items():
        with (args.out / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    main()
