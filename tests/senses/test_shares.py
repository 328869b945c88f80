import numpy as np
import pytest
from scipy.stats import norm, t
from statsmodels.stats.proportion import proportion_confint

from driftgraph.senses.shares import induced_shares, sampled_shares


@pytest.mark.parametrize("size", [1, 10])
def test_the_interval_is_wilsons_on_the_documents_with_students_quantile(size):
    documents = 100 // size
    found = sampled_shares(np.eye(2)[[0] * 30 + [1] * 70], np.zeros(100, int), np.arange(100) // size, 2)
    alpha = 2 * norm.sf(t.ppf(0.975, documents - 1))
    expected = proportion_confint(30 // size, documents, alpha, method="wilson")
    assert (found.low[0, 0], found.high[0, 0]) == pytest.approx(expected, abs=1e-4)
    assert np.isnan(found.share[1]).all()


def test_induced_shares_are_plain_counts_and_doubtful_uses_widen_them():
    chosen, period = np.arange(3000) % 4 // 3, np.zeros(3000, int)
    sure, doubtful = (
        induced_shares(chosen, np.abs(np.eye(2)[chosen] - doubt), period, np.arange(3000), 1) for doubt in (0.001, 0.03)
    )
    assert sure.share.tolist() == doubtful.share.tolist() == [[0.75, 0.25]]
    assert (doubtful.low < sure.low).all()
    assert (doubtful.high > sure.high).all()
