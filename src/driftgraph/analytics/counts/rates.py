"""How the rates of many words depend on one variable, such as the date, with errors that respect the clusters.

The model is Poisson regression: in cell i, E count = size[i] * exp(a[stratum] + slope * x[i]). Words come in clumps, so
nothing is taken from the Poisson variance: every error comes from how the clusters' scores differ,

    score[c] = Σ over the cells of cluster c of (x - its stratum's fitted mean) * (count - fitted count).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from driftgraph.analytics.stats.intervals import CONFIDENCE, Estimate, margin, student_tail

_PRIOR_USES = 1.0  # spread evenly over all text, so that a word seen at only one end has a finite slope
_ROUNDS, _PRECISION = 30, 1e-3
_LEAST_CLUSTERS = 3
_BISECTIONS = 7
_LONGEST_BURST = 0.2  # of all values of x


def _sums(group: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """The matrix [group, row] that sums weighted rows by group."""
    return ((group == np.arange(group.max() + 1)[:, None]) * weights).astype(np.float32)


@dataclass
class Counts:
    """A cell is the text of one cluster, in one stratum, at one value of x. Numbers run from 0 without gaps."""

    counts: np.ndarray  # [cell, word]
    size: np.ndarray
    x: np.ndarray
    stratum: np.ndarray
    cluster: np.ndarray

    @cached_property
    def clusters(self) -> int:
        return int(self.cluster.max()) + 1

    @cached_property
    def by_stratum(self) -> np.ndarray:
        """[stratum, word]"""
        return _sums(self.stratum) @ self.counts

    def centered(self, values: np.ndarray) -> np.ndarray:
        """A value for each cell, less its mean over the stratum's text."""
        means = np.bincount(self.stratum, self.size * values) / np.bincount(self.stratum, self.size)
        return values - means[self.stratum]

    @cached_property
    def share(self) -> np.ndarray:
        """Each cell's share of its stratum's text."""
        return self.size / np.bincount(self.stratum, self.size)[self.stratum]


@dataclass(frozen=True)
class Slopes:
    slope: Estimate
    p: np.ndarray
    gain: np.ndarray  # the log-likelihood that the slope adds


@dataclass(frozen=True)
class Bursts:
    """For each word, the run of values of x, from `first` to `last`, in which it is most above its usual rate."""

    first: np.ndarray
    last: np.ndarray
    ratio: np.ndarray  # its rate there over its rate elsewhere
    p: np.ndarray
    gain: np.ndarray


class _Null:
    """The clusters' scores if the rates depend on nothing but the stratum, or also on x by a given slope.

    Past a usual size, a cluster's own habits outweigh chance, so a larger one is scaled down toward that size.
    """

    def __init__(self, table: Counts) -> None:
        sizes = np.bincount(table.cluster, table.size)
        self._table, self._scale = table, 1 / (1 + 2 * sizes / np.median(sizes))[table.cluster]
        self._text = np.bincount(table.stratum, table.size * self._scale)
        self._rates = _sums(table.stratum, self._scale / self._text[table.stratum]) @ table.counts  # [stratum, word]
        self._sizes = _sums(table.stratum, table.size).T  # [cell, stratum]

    def _contrast(self, x: np.ndarray) -> np.ndarray:
        table = self._table
        means = np.bincount(table.stratum, table.size * self._scale * x) / self._text
        return (self._scale * (x - means[table.stratum])).astype(np.float32)

    def scores(self, x: np.ndarray) -> np.ndarray:
        """[cluster, word]"""
        by_cluster = _sums(self._table.cluster, self._contrast(x))
        return by_cluster @ self._table.counts - by_cluster @ self._sizes @ self._rates

    def scores_of(self, words: np.ndarray, xs: np.ndarray, which: np.ndarray) -> np.ndarray:
        """The same for some words, each of which has its own row of `xs`."""
        residuals = self._table.counts.take(words, axis=1) - self._sizes @ self._rates[:, words]
        residuals *= np.column_stack(list(map(self._contrast, xs))).take(which, axis=1)
        return _sums(self._table.cluster) @ residuals

    def scores_at(self, x: np.ndarray, words: np.ndarray, slope: np.ndarray) -> np.ndarray:
        """The same for some words, each of which is taken to have its `slope`."""
        table, by_stratum = self._table, _sums(self._table.stratum, self._scale)
        x, slope, size = (each.astype(np.float32) for each in (x, slope, table.size))
        counts, sizes = table.counts.take(words, axis=1), size[:, None] * np.exp(np.outer(x, slope).clip(-50, 50))
        text = by_stratum @ sizes
        residuals = counts - sizes * (by_stratum @ counts / text)[table.stratum]
        apart = x[:, None] - (by_stratum @ (x[:, None] * sizes) / text)[table.stratum]
        return _sums(table.cluster, self._scale) @ (apart * residuals)


def _p_of(scores: np.ndarray) -> np.ndarray:
    """A t-test of the clusters' scores. One large score cannot pass it, however many uses it stands for."""
    clusters, scores = len(scores), scores.astype(float)
    if clusters < _LEAST_CLUSTERS:
        return np.full(scores.shape[1], np.nan)
    return student_tail(scores.mean(axis=0) * np.sqrt(clusters) / scores.std(axis=0, ddof=1).clip(1e-9), clusters - 1)


class _Model:
    """The regression on *columns*: the cells with one stratum and one x, which share a fitted rate."""

    def __init__(self, table: Counts, x: np.ndarray) -> None:
        _, first, self.column = np.unique(np.c_[table.stratum, x], axis=0, return_index=True, return_inverse=True)
        self.x, self.stratum = x[first, None].astype(np.float32), table.stratum[first]
        self.share = np.bincount(self.column, table.share)[:, None].astype(np.float32)
        self.of_stratum = _sums(self.stratum)
        self.totals = table.by_stratum + _PRIOR_USES / len(table.by_stratum)
        self.observed = x.astype(np.float32) @ table.counts  # the prior's uses add nothing, since x is centered

    def fitted(self, slope: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The fitted counts [column, word], and as [stratum, word] their mean x and log Σ share e^(slope x)."""
        logs = self.x * slope.astype(np.float32)
        highest = logs.max(axis=0)
        relative = self.share * np.exp((logs - highest).clip(-60))
        sums = self.of_stratum @ relative
        means = self.of_stratum @ (relative * self.x) / sums
        return relative * (self.totals[:, words] / sums)[self.stratum], means, np.log(sums) + highest

    def solve(self) -> np.ndarray:
        """Newton's method, on the words that have not settled."""
        slope = np.zeros(len(self.observed))
        words = np.arange(len(slope))
        for _ in range(_ROUNDS):
            fitted, means, _ = self.fitted(slope[words], words)
            information = (fitted * (self.x - means[self.stratum]) ** 2).sum(axis=0).clip(1e-9)
            step = (self.observed[words] - (self.totals[:, words] * means).sum(axis=0)) / information
            reach = 1 + np.abs(slope[words]) / 2
            slope[words] += step.clip(-reach, reach)
            if not len(words := words[np.abs(step) > _PRECISION * reach]):
                break
        return slope


def _nearest_plausible(null: _Null, x: np.ndarray, words: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """For words whose scores reject the slope 0: how far from there toward their `slope` they go on rejecting."""
    share, step = np.full(len(words), 0.5), 0.25
    for _ in range(_BISECTIONS):
        scores = null.scores_at(x, words, share * slope)
        rejected = (_p_of(scores) <= 1 - CONFIDENCE) & (scores.sum(axis=0) * slope > 0)
        share, step = share + np.where(rejected, step, -step), step / 2
    return share * slope


def _with_test(table: Counts, x: np.ndarray, slope: np.ndarray, half: np.ndarray) -> tuple[Estimate, np.ndarray]:
    """The p of the scores at slope 0, and an interval that leaves out 0 exactly when that is 0.05 or less.

    Where the two would disagree, the end that is nearer to 0 comes from the test.
    """
    null = _Null(table)
    scores = null.scores(x)
    # Scores that point away from the estimate are no evidence for it.
    p = np.maximum(_p_of(scores), scores.sum(axis=0) * slope <= 0)
    near, far, is_sure = slope - np.copysign(half, slope), slope + np.copysign(half, slope), p <= 1 - CONFIDENCE
    near[~is_sure & (near * slope > 0)] = 0
    words = np.flatnonzero(is_sure & (near * slope <= 0))
    near[words] = _nearest_plausible(null, x, words, slope[words])
    return Estimate(slope, np.minimum(near, far), np.maximum(near, far)), p


def slopes(table: Counts) -> Slopes:
    """Each word's slope. Its interval is a one-step jackknife over clusters, and its p is from the scores at 0."""
    x = table.centered(table.x)
    spread = np.sqrt(np.average(x**2, weights=table.size))
    x, every = x / spread, np.arange(table.counts.shape[1])
    model = _Model(table, x)
    slope = model.solve()
    fitted, means, logs = model.fitted(slope, every)

    # Each cluster's score and information at the fitted slope.
    part = _sums(table.cluster, table.share / model.share[model.column, 0]) @ _sums(model.column).T
    apart = model.x - means[model.stratum]
    score = _sums(table.cluster, x) @ table.counts - part @ (fitted * apart)
    for stratum, mean in enumerate(means):
        inside = table.stratum == stratum
        score -= mean * (_sums(table.cluster, inside) @ table.counts)
    information = (part @ (fitted * apart**2)).astype(float)
    total = information.sum(axis=0).clip(1e-9)

    # Without cluster c the slope would move by about score / (total - information). It is never surer than Poisson's.
    variance = ((score / (total - information).clip(1e-3 * total)) ** 2).sum(axis=0)
    freedom = total**2 / (information**2).sum(axis=0).clip(1e-18) - 1
    half = margin(np.sqrt(np.maximum(variance, 1 / total)), freedom)
    if table.clusters < _LEAST_CLUSTERS:
        half[:] = np.nan
    gain = slope * model.observed - (model.totals * logs).sum(axis=0)
    found, p = _with_test(table, x, slope, half)
    return Slopes(Estimate(slope / spread, found.low / spread, found.high / spread), p, gain)


def bursts(table: Counts, least_ratio: float) -> Bursts:
    """Each word's best short run. Its p allows for the number of runs tried, and is 1 under `least_ratio`."""
    values, step = np.unique(table.x, return_inverse=True)
    longest = max(1, int(_LONGEST_BURST * len(values)))
    lengths = [1 << power for power in range(longest.bit_length())]
    first, last = np.array([(at, at + size - 1) for size in lengths for at in range(len(values) - size + 1)]).T
    inside = (first[:, None] <= step) & (step <= last[:, None])  # [run, cell]

    # The log-likelihood of one rate inside the run and another outside it.
    in_run = ((first[:, None] <= np.arange(len(values))) & (np.arange(len(values)) <= last[:, None])).astype(np.float32)
    total = table.by_stratum.sum(axis=0).clip(1)
    observed = in_run @ (_sums(step) @ table.counts)
    expected = ((inside * table.share).astype(np.float32) @ _sums(table.stratum).T @ table.by_stratum).clip(1e-6)
    rest, expected_rest = (total - observed).clip(0.5), (total - expected).clip(0.5)
    gains = observed * np.log(observed.clip(0.5) / expected) + rest * np.log(rest / expected_rest)
    best = np.where(observed > expected, gains, -np.inf).argmax(axis=0)
    at = best, np.arange(len(best))
    ratio = (observed[at] / expected[at]) / (rest[at] / expected_rest[at])

    p, words = np.ones(len(best)), np.flatnonzero(ratio >= least_ratio)
    p[words] = (_p_of(_Null(table).scores_of(words, inside, best[words])) * len(first)).clip(max=1)
    return Bursts(values[first[best]], values[last[best]], ratio, p, gains[at])


def clustered_rates(count: np.ndarray, size: np.ndarray, part: np.ndarray, parts: int) -> Estimate:
    """Each part's Σ count / Σ size, from one row for each cluster in it, those without a use included.

    The interval holds the expected counts μ with (count - μ)² ≤ t² φ μ. The dispersion φ comes from how the clusters'
    rates differ. It is at least that of the clumps in which uses come in the other parts, and at least 1.
    """
    total, text = np.bincount(part, count, parts), np.bincount(part, size, parts).clip(1)
    share = size / text[part]
    freedom = 1 / np.bincount(part, share**2, parts).clip(1e-12) - 1
    variance = np.bincount(part, (count - share * total[part]) ** 2 / (1 - share).clip(1e-9), parts)
    known = (freedom >= 1) & (total > 0)
    own = np.where(known, variance / total.clip(1), 1)
    usual = np.median(own[known]) if known.any() else 1
    reach = margin(np.sqrt(np.maximum(own, usual).clip(1)), np.where(known, freedom + known.sum() - 1, np.inf)) ** 2
    middle, half = total + reach / 2, np.sqrt(reach * total + reach**2 / 4)
    return Estimate(total / text, (middle - half).clip(0) / text, (middle + half) / text)
