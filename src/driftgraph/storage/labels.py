"""A user's sense labels. Each import is a file of its own in the study's `labels` folder, never changed or removed.

A label names its use by the words around it, not by a place in the corpus, so it outlives any rebuild.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from driftgraph.ingest.usages import COLUMNS, read_usages
from driftgraph.senses.uses import Uses
from driftgraph.storage.folder import Folder, write_atomically
from driftgraph.storage.tables import csv_text

_SAME_USE = ["word", "date", "left", "target", "right"]
KEPT = ["word", "sense", "date", "left", "target", "right"]
_MATCHED_REACH = 6


def _files(folder: Folder) -> list[Path]:
    return sorted((folder.path / "labels").glob("*.csv"))


def stored(folder: Folder) -> pd.DataFrame:
    """Every label. Where a use was labelled twice, the later label counts."""
    files = _files(folder)
    labels = read_usages(files) if files else pd.DataFrame(columns=COLUMNS)
    return labels[labels["sense"] != ""].drop_duplicates(_SAME_USE, keep="last", ignore_index=True)


def add(folder: Folder, usages: pd.DataFrame) -> dict[str, int]:
    """Keep the labels that are new, and count what became of each row. The study must be locked."""
    labelled = usages[usages["sense"] != ""]
    labelled = labelled.assign(**{part: labelled[part].str.split().str.join(" ") for part in _SAME_USE})
    earlier = stored(folder).set_index(_SAME_USE)["sense"].reindex(pd.MultiIndex.from_frame(labelled[_SAME_USE]))
    known, same = earlier.notna().to_numpy(), earlier.to_numpy() == labelled["sense"].to_numpy()
    if not same.all():
        number = 1 + max((int(file.stem) for file in _files(folder) if file.stem.isdecimal()), default=0)
        (folder.path / "labels").mkdir(exist_ok=True)
        write_atomically(folder.path / "labels" / f"{number:05d}.csv", "\ufeff" + csv_text(labelled[~same][KEPT]))
    counts = {"new": ~known, "changed": known & ~same, "known": same, "unlabelled": usages["sense"] == ""}
    return {name: int(rows.sum()) for name, rows in counts.items()}


def find(labelled: Uses, years: pd.Series, uses: Uses, use_years: np.ndarray) -> np.ndarray:
    """For each of `uses`, the last label with the same year and the same words around it, or -1."""

    def codes(each: Uses, when: np.ndarray) -> np.ndarray:
        table = pd.DataFrame(each.in_sentence(_MATCHED_REACH)).assign(form=each.forms, year=when // 1)
        return pd.util.hash_pandas_object(table.astype({"form": object, "year": float}), index=False).to_numpy()

    own = pd.Series(np.arange(len(labelled)), codes(labelled, years.to_numpy()))
    return own[~own.index.duplicated(keep="last")].reindex(codes(uses, use_years), fill_value=-1).to_numpy()
