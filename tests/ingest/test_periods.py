from itertools import combinations, pairwise

import numpy as np
import pytest

from driftgraph.ingest import period_choice
from driftgraph.ingest.periods import DatedTexts, are_even, by_breaks, by_length, by_text


def yearly(years, tokens):
    years = np.asarray(years, float)
    return DatedTexts(years, years + 1, np.broadcast_to(tokens, years.shape).astype(float))


def names(timeline):
    return [period.name for period in timeline.periods]


def breaks(timeline):
    return [period.start for period in timeline.periods[1:]]


def test_periods_span_bc_years_and_count_ranges_that_straddle():
    timeline = by_breaks(DatedTexts(np.array([-150.0, -20, 30]), np.array([-149.0, 60, 31]), np.ones(3)), ("0",))
    assert names(timeline) == ["150 BC-1 BC", "0-30"]
    assert timeline.of_document.tolist() == [0, 1, 1]
    assert len(timeline.warnings) == 1


def test_an_empty_period_still_counts_in_lags():
    starts = np.array([2020, 2020 + 1 / 12, 2020.25])
    periods = by_length(DatedTexts(starts, starts + 0.01, np.ones(3)), "month").periods
    assert [(period.name, period.step) for period in periods] == [("2020-01", 0), ("2020-02", 1), ("2020-04", 3)]
    assert are_even(periods)


def test_an_even_corpus_gets_even_round_periods():
    timeline = by_text(yearly(range(1900, 2000), np.random.default_rng(0).uniform(7e4, 13e4, 100)), True)
    assert breaks(timeline) == list(range(1910, 2000, 10)) and are_even(timeline.periods)
    assert breaks(by_text(yearly(range(1900, 2010, 10), 3e6), True)) == list(range(1910, 2010, 10))
    days = np.arange(2020, 2023, 1 / 365)
    quarters = DatedTexts(days, days + 1 / 365, np.full(len(days), 1e4))
    assert names(by_text(quarters, True))[:2] == ["2020-01/2020-03", "2020-04/2020-06"]
    assert names(by_text(quarters, False)) == ["2020", "2021", "2022"]


@pytest.mark.parametrize("growth", [1.15, 1 / 1.15])
def test_a_thin_end_is_joined_and_a_crowded_one_cut_finer(growth):
    sizes = growth ** np.arange(40)
    periods = by_text(yearly(range(1985, 2025), 2e7 * sizes / sizes.sum()), True).periods
    widths = [period.end - period.start for period in periods][:: 1 if growth > 1 else -1]
    assert 8 <= len(periods) <= 12 and max(period.tokens for period in periods) < 0.2 * 2e7
    assert widths[0] >= 15 and widths[-1] == 1 and not are_even(periods)


@pytest.mark.parametrize("seed", range(30))
def test_any_archive_gets_periods_that_hold_every_text_and_enough_of_it(seed):
    rng = np.random.default_rng(seed)
    years = np.r_[-30, 1900, rng.integers(1900 - rng.integers(1, 2000), 2020, rng.integers(500))]
    texts = yearly(years, rng.lognormal(rng.uniform(4, 11), 1.5, len(years)).round() + 1)
    timeline = by_text(texts, True)
    periods, before = timeline.periods, np.bincount(np.unique(years, return_inverse=True)[1], texts.tokens).cumsum()
    assert 2 <= len(periods) <= 12 and all(one.end == other.start for one, other in pairwise(periods))
    assert all(
        periods[at].start <= year < periods[at].end for year, at in zip(years, timeline.of_document, strict=True)
    )
    assert min(period.tokens for period in periods) >= min(2e5, 0.6 * np.minimum(before, before[-1] - before).max())


def test_the_cheapest_path_is_that_of_trying_all():
    cost = np.where(np.triu(np.ones((8, 8)), 1), np.random.default_rng(0).random((8, 8)) ** 3, np.inf)
    for most in range(2, 6):
        paths = [list(inner) for count in range(1, most) for inner in combinations(range(1, 7), count)]
        best = min(paths, key=lambda inner: sum(cost[step] for step in pairwise([0, *inner, 7])))
        assert period_choice._cheapest_path(cost, most) == best


def test_one_more_early_text_moves_no_break():
    before, after = yearly(range(1900, 2000), 1e5), yearly([1893, *range(1900, 2000)], [500] + [1e5] * 100)
    assert breaks(by_text(after, True)) == breaks(by_text(before, True))
    assert names(by_length(after, "50", kept=[1950])) == ["1893-1949", "1950-1999"]
    assert names(by_length(after, "50"))[0] == "1893-1942"  # as `--period 50` says, in a study that has no breaks yet


def test_much_more_text_adds_periods_outside_the_kept_ones():
    grown, kept = yearly(range(1850, 2050), 1e5), [1925, 1950, 1975]
    found = breaks(by_text(grown, True, kept))
    assert [at for at in found if 1925 <= at <= 1975] == kept and min(found) < 1900 and max(found) > 2000
    assert breaks(by_length(grown, "25", kept)) == list(range(1875, 2050, 25))
