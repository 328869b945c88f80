import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp
from scipy.stats import multivariate_normal, norm
from sense_examples import planted
from sklearn.kernel_ridge import KernelRidge

from driftgraph.senses import calibration, tagging
from driftgraph.senses.classifier import Tagger


def test_held_out_scores_match_refitting_without_each_label():
    rng = np.random.default_rng(0)
    x, eras, senses = rng.normal(size=(12, 5)), rng.integers(2, size=12), np.arange(12) % 3
    same = eras[:, None] == eras
    gram, tagger = x @ x.T * (1 + 0.5 * same) + 0.5 + 0.1 * same, Tagger([x], eras, senses, np.eye(2))
    for at in range(12):
        rest = np.delete(np.arange(12), at)
        refit = KernelRidge(alpha=0.3, kernel="precomputed").fit(gram[np.ix_(rest, rest)], np.eye(3)[senses[rest]])
        np.testing.assert_allclose(tagger.held_out[at], refit.predict(gram[[at]][:, rest])[0], atol=1e-8)


def test_the_calibration_is_the_mode_and_curvature_of_its_model(monkeypatch):
    monkeypatch.setattr(calibration, "_DRAWS", 20_000)
    rng, likeness = np.random.default_rng(0), np.array([[1, 0.3], [0.3, 1]])
    senses, period = rng.integers(3, size=40), rng.integers(2, size=40)
    scores = 0.3 * np.eye(3)[senses] + rng.normal(0, 0.3, (40, 3))
    between = multivariate_normal(cov=1 + 0.49 * (likeness + np.eye(2)) / 2)

    def cost(at):
        odds = at[0] * scores + at[1:].reshape(2, 3)[period]
        prior = norm(7, 3).logpdf(at[0]) + between.logpdf(at[1:].reshape(2, 3).T).sum()
        return (logsumexp(odds, axis=1) - odds[np.arange(40), senses]).sum() - prior

    mode, found = minimize(cost, np.zeros(7)).x, calibration.calibrate(scores, senses, period, likeness, 0)
    np.testing.assert_allclose(np.r_[found.slope[0], found.offset[0].ravel()], mode, atol=1e-3)
    steps = np.eye(7) * 0.01
    curvature = [
        [cost(mode + a + b) - cost(mode + a - b) - cost(mode - a + b) + cost(mode - a - b) for a in steps]
        for b in steps
    ]
    drawn = np.column_stack([found.slope, found.offset.reshape(-1, 6)])
    np.testing.assert_allclose(np.cov(drawn.T), np.linalg.inv(np.array(curvature) / 4e-4), atol=0.05)


def tagged(x, period, document, senses, labelled):
    x, label_of = (x / np.linalg.norm(x, axis=1, keepdims=True)).astype(np.float32), np.full(len(x), -1)
    label_of[labelled] = np.arange(len(labelled))
    tagger = tagging.fit([x[labelled]], senses[labelled].astype(int), period[labelled], 6)
    scores = np.vstack([tagger.scores([x[period == at]], at) for at in range(6)])
    return tagging.tag(tagger, scores, period, document, label_of, 0)


@pytest.mark.parametrize("apart", [0.5, 2, 6])
@pytest.mark.parametrize("doubted", [0, 30])
def test_intervals_cover_a_minority_sense_however_badly_it_is_recognized(apart, doubted):
    rng, rates, covered, found = np.random.default_rng(0), np.array([0.05, 0.1, 0.2, 0.2, 0.3, 0.4]), [], []
    for _ in range(25):
        x, period, document, second = planted(rng, rates, apart=apart)
        labelled = np.linspace(0, len(x) - 1, 60 - doubted).astype(int)
        if doubted:
            certainty = tagged(x, period, document, second, labelled).probabilities.max(axis=1)
            labelled = np.r_[labelled, tagging.labelling_order(len(x), certainty, 30)[:doubted]]
        shares = tagged(x, period, document, second, labelled).shares
        covered.append((shares.low[:, 1] <= rates) & (rates <= shares.high[:, 1]))
        found.append(shares.share[:, 1])
    assert np.mean(covered) >= 0.9
    assert np.mean(found) == pytest.approx(rates.mean(), abs=0.04)


def test_labels_of_one_sense_leave_room_for_another():
    x, period, document, second = planted(np.random.default_rng(0), [0] * 6)
    shares = tagged(x, period, document, second, np.arange(0, 900, 45)).shares
    assert (shares.share == 1).all()
    assert (shares.low < 0.84).all()  # the exact bound for 20 of 20 is 0.832
