"""Drawing and encoding the uses of words for the second look."""

from itertools import islice

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.sampling import varied
from driftgraph.analytics.change.filtering.use_filter import FilteredUses
from driftgraph.analytics.change.showing import old_and_new_use
from driftgraph.analytics.design.thinning import every_nth
from driftgraph.senses.encoder_sample import EncoderSample
from driftgraph.senses.encoding.encoder import Encoder
from driftgraph.senses.encoding.scaling import comparable
from driftgraph.senses.graded import grade
from driftgraph.senses.in_study.finder import SenseFinder
from driftgraph.storage.measuring import load_estimates, load_partition
from driftgraph.storage.snapshot import Snapshot

_FILTERED_USES, _LEAST_UNITS = 1500, 3


class WordReader:
    """Draws and encodes the uses of the words of `changes`. A larger draw holds each smaller one."""

    def __init__(self, snapshot: Snapshot, changes: pd.DataFrame, encoder: Encoder) -> None:
        self.finder, self.encoder, self.texts = SenseFinder(snapshot), encoder, changes["text"]
        estimates = snapshot.stage("estimates")
        likeliest = load_partition(estimates, snapshot.corpus).calendar.dates[
            load_estimates(estimates).timing.changed_at
        ]
        self.split_date = np.where(changes["changed_at"].notna(), changes["changed_at"], likeliest)
        self._kept: dict[int, list[FilteredUses]] = {}
        self._directions: dict[int, np.ndarray] = {}
        self._reference: np.ndarray | None = None

    def _sides(self, row: int) -> list[FilteredUses]:
        """The uses before and after the word's change, without lookalikes."""
        if row not in self._kept:
            places = self.finder.places(self.texts[row])
            is_later = self.finder.corpus.dates[self.finder.corpus.document_at(places)] >= self.split_date[row]
            sides = [places[~is_later], places[is_later]]
            filtered = self.finder.snapshot.use_filter.filter_each([every_nth(side, _FILTERED_USES) for side in sides])
            self._kept[row] = [each[each.kept] for each in filtered]
        return self._kept[row]

    def can_read(self, row: int) -> bool:
        return all(len(np.unique(self.finder.unit_at(side.places))) >= _LEAST_UNITS for side in self._sides(row))

    def draw(self, counts: dict[int, int]) -> pd.DataFrame:
        """So many uses of each side of each word: `row`, `place`, `unit` and `later`."""
        seed, parts = self.finder.snapshot.settings.seed, []
        for row, count in counts.items():
            for later, side in enumerate(self._sides(row)):
                unit = self.finder.unit_at(side.places)
                chosen = varied(side.places, side.weight, unit, count, seed)
                parts.append(np.column_stack(np.broadcast_arrays(row, side.places[chosen], unit[chosen], later)))
        return pd.DataFrame(np.vstack(parts), columns=["row", "place", "unit", "later"]).astype({"later": bool})

    def read(self, counts: dict[int, int]) -> pd.DataFrame:
        """Each word's Grade. The first call, which has the most words, sets the scale of the vectors."""
        drawn = self.draw(counts)
        if new := sorted(set(drawn["place"]) - self._directions.keys()):
            vectors = self.encoder.encode(self.finder.corpus.sentences(np.array(new)), announce=False)
            self._reference = vectors if self._reference is None else self._reference
            self._directions.update(zip(new, comparable(self.encoder, vectors, self._reference), strict=True))
        grades = {}
        for row, own in drawn.groupby("row"):
            found = grade(self.directions(own["place"]), own["later"].to_numpy(), own["unit"].to_numpy(), 0)
            grades[row] = vars(found) | {"uses": len(own)}
        return pd.DataFrame.from_dict(grades, orient="index")

    def directions(self, places: pd.Series) -> np.ndarray:
        return np.stack([self._directions[place] for place in places])

    def readable(self, rows: pd.Index, most: int) -> list[int]:
        return list(islice(filter(self.can_read, rows), most))

    def encoder_sample(self, row: int, count: int, sense_excess: float) -> EncoderSample:
        places = self.draw({row: count})["place"]
        return EncoderSample.of(places.to_numpy(), self.directions(places), sense_excess)

    def context_summary(self, row: int) -> tuple[str | None, str | None]:
        return old_and_new_use(self.finder.snapshot.use_filter, *self._sides(row))
