"""Comparisons of groups as they are kept in a study's `groups` stage."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec
import pandas as pd

from driftgraph.graphmodel.schema import Groups
from driftgraph.ingest.formats.table import plain_name
from driftgraph.jsontext import load_json, save_json
from driftgraph.storage.digests import digest

_VERSION = 2  # of how groups are compared
_INDEX = "index.json"


@dataclass(frozen=True)
class Contrast:
    """Which texts are set against which. Without a `second` value, the other side is all the rest."""

    field: str
    first: str
    second: str | None
    within: tuple[str, ...] = ()
    where: tuple[str, ...] = ()

    @property
    def scope(self) -> str:
        """The same for all contrasts of one field in the same texts, however they are typed."""
        within, where = sorted(map(plain_name, self.within)), sorted(map(str.casefold, self.where))
        return digest(_VERSION, plain_name(self.field), within, where)

    @property
    def key(self) -> str:
        return digest(self.scope, self.first.strip().casefold(), self.second and self.second.strip().casefold())

    @property
    def other(self) -> str:
        return self.second or "the rest"


@dataclass(frozen=True)
class Interval:
    value: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class GapSeries:
    """The gap between two groups in each period, over so many `words`."""

    words: int
    by_period: list[Interval]
    slope: Interval
    lead: Interval


@dataclass(frozen=True)
class Summary:
    contrast: Contrast
    key: str
    unit: str
    notes: tuple[str, ...]
    gaps: GapSeries


@dataclass(frozen=True)
class Comparison:
    summary: Summary
    words: pd.DataFrame


def summaries(stage: Path) -> list[Summary]:
    """Those that today's method made. A comparison's `id` in the graph is its place in the stage."""
    stored = msgspec.convert(load_json(stage / _INDEX), list[Summary])
    return [each for each in stored if each.key == each.contrast.key]


def load(stage: Path, summary: Summary) -> Comparison:
    words = pd.read_parquet(stage / "differences.parquet", filters=[("key", "==", summary.key)])
    return Comparison(summary, words.drop(columns=["target", "key"]).rename(columns={"source": "word"}))


def save(comparisons: Sequence[Comparison], into: Path) -> None:
    nodes, edges = [], []
    for number, each in enumerate(comparisons):
        contrast = each.summary.contrast
        node = {"id": number, "field": contrast.field, "first": contrast.first, "second": contrast.other}
        nodes.append(node | {"within": ", ".join(contrast.within), "subset": ", ".join(contrast.where)})
        nodes[-1]["unit"] = each.summary.unit
        edges.append(each.words.rename(columns={"word": "source"}).assign(target=number, key=each.summary.key))
    Groups(pd.DataFrame(nodes), pd.concat(edges, ignore_index=True)).save(into)
    save_json([asdict(each.summary) for each in comparisons], into / _INDEX)
