"""What a metadata field is like: how its values lie in time, and whether texts that share one resemble each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy

from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.thinning import spread_out
from driftgraph.arrays import ranges
from driftgraph.ingest.dates.parsing import parse_date

_MAIN_SHARE = 0.95
_HANDFUL, _PARSED = 5, 100  # values
_WORDS_IN_ALL = 400_000  # read on each side of the pairs
_SHORTEST_STRETCH, _LONGEST_STRETCH = 300, 1500  # of one text
_COMMON = 1e-3  # a word with this share of all tokens counts half when two texts share it


@dataclass
class Resemblance:
    """How many more words two texts share if they have one value than if not: 0.2 is a fifth more."""

    excess: float
    z: float


def codes_of(values: pd.Series) -> np.ndarray:
    """Equal values, whatever their letter case, get equal numbers. A missing one is -1."""
    return pd.factorize(values.str.casefold(), sort=True)[0]


@dataclass
class Field:
    """One field of some `texts`. Documents without a value take no part."""

    name: str
    values: pd.Series
    texts: Documents

    @cached_property
    def codes(self) -> np.ndarray:
        return codes_of(self.values)

    @cached_property
    def _known(self) -> pd.DataFrame:
        texts = self.texts
        table = pd.DataFrame({"code": self.codes, "size": texts.sizes, "date": texts.dates, "period": texts.period})
        return table[self.codes >= 0]

    @cached_property
    def _totals(self) -> np.ndarray:
        return np.bincount(self._known["code"], self._known["size"])

    @property
    def coverage(self) -> float:
        """The share of all text that has a value."""
        return float(self._known["size"].sum() / self.texts.sizes.sum())

    @cached_property
    def main_values(self) -> int:
        """How many values make up 95% of that text."""
        sizes = np.sort(self._totals)[::-1]
        return int(np.searchsorted(sizes.cumsum(), _MAIN_SHARE * sizes.sum())) + 1

    @property
    def is_handful(self) -> bool:
        return self.main_values <= _HANDFUL

    @cached_property
    def overlap(self) -> float:
        known = np.flatnonzero(self.codes >= 0)
        return overlap(self.codes[known], self.texts.subset(known))

    @cached_property
    def shared_text(self) -> float:
        """How many tokens of other documents share the typical token's value."""
        sizes = self._known["size"].astype(float)
        return float(((self._totals**2).sum() - (sizes**2).sum()) / self.texts.sizes.sum())

    @cached_property
    def divides_time(self) -> bool:
        """Whether the values follow each other without overlap, as reigns or volumes do."""
        spans = self._known.groupby("code")["date"].agg(["min", "max"]).sort_values(["min", "max"])
        return bool(np.mean(spans["min"].to_numpy()[1:] > spans["max"].cummax().to_numpy()[:-1]) >= 0.9)

    @cached_property
    def counts_time(self) -> bool:
        """Whether the values are another way to write the date, as years or the numbers of sessions are."""
        if not self.divides_time:
            return False
        first = self._known.drop_duplicates("code")
        values, dates = self.values.iloc[first.index], first["date"].to_numpy()
        if np.mean(list(map(_holds, spread_out(values.array, _PARSED), spread_out(dates, _PARSED)))) > 0.9:
            return True
        numbers = pd.to_numeric(values.str.extract(r"(-?\d{1,15})")[0], errors="coerce")
        if numbers.notna().mean() <= 0.9 or numbers.nunique() < 2:
            return False
        if self.is_handful:  # a few numbers in order may be those of writers, unless they are the years or centuries
            return any((abs(numbers.to_numpy() * scale - dates) <= 100).all() for scale in (1, 100))
        return bool(abs(np.corrcoef(numbers.fillna(0).rank(), first["date"].rank())[0, 1]) > 0.9)


def _holds(value: str, date: float) -> bool:
    """Whether the value is a date, or a span of time, in which this date lies."""
    parsed = parse_date(value) if any(map(str.isdigit, value)) else None
    readings = filter(None, (parsed.day_first, parsed.month_first)) if parsed else ()
    return any(each.start <= date <= each.end for each in readings)


def overlap(codes: np.ndarray, texts: Documents) -> float:
    """The periods' variance within values, over what chance would give: 0 if each value has a time of its own."""
    value, weight = np.unique(codes, return_inverse=True)[1], texts.sizes.astype(float)
    means = np.bincount(value, weight * texts.period) / np.bincount(value, weight)
    spread = weight @ (texts.period - np.average(texts.period, weights=weight)) ** 2
    by_chance = spread * (1 - (np.bincount(value, weight**2) / np.bincount(value, weight)).sum() / weight.sum())
    return float(weight @ (texts.period - means[value]) ** 2 / by_chance) if by_chance > 0 else 1.0


def shift(codes: np.ndarray, texts: Documents) -> float:
    """The largest share of text whose value differs between the two sides of a break (total variation distance)."""
    value, periods = np.unique(codes, return_inverse=True)[1], texts.period.max() + 1
    sizes = np.bincount(value * periods + texts.period, texts.sizes, (value.max() + 1) * periods).reshape(-1, periods)
    before = sizes.cumsum(axis=1)[:, :-1]
    after = sizes.sum(axis=1, keepdims=True) - before
    return float(
        abs(before / before.sum(axis=0).clip(1) - after / after.sum(axis=0).clip(1)).sum(axis=0).max(initial=0) / 2
    )


def profiles(
    texts: Documents, documents: np.ndarray, stretch: int, rng: np.random.Generator
) -> "scipy.sparse.csr_array":
    """[document, word]: the roots of the words' counts in a stretch of it, with common words weighing less.

    Rows have length 1, so the product of two is Bhattacharyya's coefficient.
    """
    sizes = np.minimum(texts.sizes[documents], stretch)
    firsts = texts.firsts[documents] + rng.integers(texts.sizes[documents] - sizes + 1)
    word, row = texts.tokens[ranges(firsts, sizes)], np.repeat(np.arange(len(documents)), sizes)
    word, row = word[word >= 0], row[word >= 0]
    weight = _COMMON / (_COMMON + texts.word_share[word])
    shares = weight / np.bincount(row, weight)[row]
    return scipy.sparse.csr_array((shares, (row, word)), (len(documents), len(texts.word_share))).sqrt()


def resemblance(codes: np.ndarray, apart: np.ndarray, texts: Documents, seed: int) -> Resemblance:
    """Compare each text with the next in time that has its value, and with a random one from the same period as that.

    The texts of a pair must differ in `apart`, which numbers what is already known to be alike.
    """
    rng = np.random.default_rng([seed, 3])
    uniform = rng.random(len(codes))
    order = np.lexsort([uniform, texts.period, codes])
    one, alike = order[:-1], order[1:]
    paired = (codes[one] == codes[alike]) & (codes[one] >= 0)
    paired = np.flatnonzero(paired)[np.argsort(texts.period[alike[paired]], kind="stable")]
    one, alike = one[paired], alike[paired]
    # The partners are permuted within each period, so that the random ones are as long on average.
    other = alike[np.lexsort([rng.random(len(one)), texts.period[alike]])]
    usable = rng.permutation(np.flatnonzero((apart[one] != apart[alike]) & (codes[one] != codes[other])))
    stretch = int(np.clip(_WORDS_IN_ALL // max(len(usable), 1), _SHORTEST_STRETCH, _LONGEST_STRETCH))
    usable = usable[np.minimum(texts.sizes[one[usable]], stretch).cumsum() <= _WORDS_IN_ALL]
    if len(usable) < 5:
        return Resemblance(0.0, 0.0)

    own = profiles(texts, one[usable], stretch, rng)
    near, random = ((own * profiles(texts, each[usable], stretch, rng)).sum(axis=1) for each in (alike, other))
    gain = near - random
    z = gain.mean() / max(gain.std(ddof=1), 1e-12) * np.sqrt(len(gain))
    return Resemblance(float(gain.mean() / max(random.mean(), 1e-12)), float(z))
