"""A user's sense labels, in the study's `labels` folder. Each import is a file of its own, never changed or removed,
though `undo` may withdraw it. Labels that are given one by one are added to the end of a journal.

A label names its use by the words around it, not by a place in the corpus, so it outlives any rebuild.
"""

import json
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import pandas as pd
from filelock import FileLock

from driftgraph.ingest.usages import COLUMNS, read_usages
from driftgraph.storage.folder import Folder, write_atomically
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.tables import csv_text

_SAME_USE = ["word", "date", "left", "target", "right"]
KEPT = ["word", "sense", "date", "left", "target", "right"]
# In the journal a label also has its `place`, which holds as long as the study has the same `corpus` stage.
_JOURNALED = [*KEPT, "year", "place", "corpus"]


def _files(folder: Folder) -> list[Path]:
    return sorted((folder.path / "labels").glob("*.csv"))


def _journal(folder: Folder) -> Path:
    return folder.path / "labels" / "journal.jsonl"


@lru_cache(256)
def _imported(file: Path, changed: int, size: int) -> pd.DataFrame:
    labels = read_usages([file])
    return labels[labels["sense"] != ""].assign(place=-1, corpus="", after=file.name)


def _journal_lines(folder: Folder) -> Iterator[dict[str, object]]:
    for line in _journal(folder).read_bytes().splitlines() if _journal(folder).exists() else ():
        try:
            yield json.loads(line)
        except ValueError:  # an empty line, or one that a crash cut off before it was confirmed
            continue


def _tidied(labels: pd.DataFrame) -> pd.DataFrame:
    return labels.assign(**{part: [" ".join(text.split()) for text in labels[part]] for part in _SAME_USE})


def none() -> pd.DataFrame:
    return pd.DataFrame(columns=[*COLUMNS, "place", "corpus", "named_at"]).astype({"year": float, "place": int})


def stored(folder: Folder, manifest: Manifest | None = None) -> pd.DataFrame:
    """Every label of a version, by default the current one, in the order given. Of two for one use, the later counts.

    `named_at` orders the senses by their first use as a label, even if that one was taken back.
    """
    withdrawn = (manifest or folder.require_manifest()).label_files.withdrawn
    files = [file for file in _files(folder) if file.name not in withdrawn]
    tables = [_imported(file, file.stat().st_mtime_ns, file.stat().st_size) for file in files]
    if lines := list(_journal_lines(folder)):
        tables.append(pd.DataFrame(lines).assign(tokens=None))
    if not tables:
        return none()
    labels = pd.concat(tables).sort_values("after", kind="stable")
    labels = labels.assign(named_at=labels.groupby(["word", "sense"], sort=False).ngroup())
    labels = labels.drop_duplicates(_SAME_USE, keep="last")
    return labels.loc[labels["sense"] != "", none().columns].reset_index(drop=True)


def append(folder: Folder, labels: pd.DataFrame) -> None:
    """Add to the journal, durably. An empty `sense` takes a label back. The study need not be locked."""
    after = max((file.name for file in _files(folder)), default="")
    lines = "".join("\n" + json.dumps(row | {"after": after}) for row in _tidied(labels)[_JOURNALED].to_dict("records"))
    _journal(folder).parent.mkdir(exist_ok=True)
    with FileLock(_journal(folder).with_name(".lock")), _journal(folder).open("ab") as journal:
        journal.write(lines.encode())
        journal.flush()
        os.fsync(journal.fileno())


def add(folder: Folder, usages: pd.DataFrame) -> tuple[str | None, dict[str, int]]:
    """Keep the labels that are new. Returns their file, and what became of the rows. The study must be locked."""
    labelled = usages[usages["sense"] != ""]
    labelled = _tidied(labelled)
    earlier = stored(folder).set_index(_SAME_USE)["sense"].reindex(pd.MultiIndex.from_frame(labelled[_SAME_USE]))
    known, same = earlier.notna().to_numpy(), earlier.to_numpy() == labelled["sense"].to_numpy()
    name = None
    if not same.all():
        number = 1 + max((int(file.stem) for file in _files(folder) if file.stem.isdecimal()), default=0)
        (folder.path / "labels").mkdir(exist_ok=True)
        name = f"{number:05d}.csv"
        write_atomically(folder.path / "labels" / name, "\ufeff" + csv_text(labelled[~same][KEPT]))
    counts = {"new": ~known, "changed": known & ~same, "known": same, "unlabelled": usages["sense"] == ""}
    return name, {outcome: int(rows.sum()) for outcome, rows in counts.items()}
