"""A word's neighbors in the next period, from the past alone. Eger & Mehler leave this to future work.

Each method gives every other core word a score, and the best ten are the forecast:

- no-change: the cosine in the last period;
- smoothing: the mean cosine, with each period weighing half as much as the next;
- model: a regression of the next cosine on those two, the long-run mean, the last step, and how near the
  candidate is to words in general. It is fitted on the earlier steps.
"""

from dataclasses import dataclass

import numpy as np

from driftgraph.errors import TooLittleDataError

METHODS = ("no-change", "smoothing", "model")
TOP = 10
_CANDIDATES = 60
_SCORED_WORDS = 600
_COSINES_A_PERIOD = 4_000_000
_HISTORY = 12


@dataclass(frozen=True)
class Evaluation:
    """`scores` has a `period` and each method's share in it. `weights` are those of the model."""

    scores: list[dict[str, float]]
    mean: dict[str, float]
    best: str
    weights: list[float]


def _cosines(directions: np.ndarray, words: np.ndarray) -> np.ndarray:
    """[period, word, other], standardized for each word, since thin periods have higher cosines throughout."""
    cosines = directions[:, words] @ directions.swapaxes(1, 2)
    cosines -= cosines.mean(axis=2, keepdims=True)
    cosines /= np.sqrt(np.einsum("twv,twv->tw", cosines, cosines) / cosines.shape[2] + 1e-12)[..., None]
    cosines[:, np.arange(len(words)), words] = -100
    return cosines


def _best(scores: np.ndarray, count: int) -> np.ndarray:
    return np.argpartition(-scores, min(count, scores.shape[1]) - 1, axis=1)[:, :count]


def _features(directions: np.ndarray, cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest candidates [word, c] after the given periods, and their features [word, c, feature]."""
    halves = (0.5 ** np.arange(len(cosines))[::-1]).astype(np.float32)
    halves /= halves.sum()
    candidates = _best(np.tensordot(halves, cosines, 1), min(_CANDIDATES, cosines.shape[2] - 1))
    series = np.take_along_axis(cosines, candidates[None], axis=2)
    hubness = np.stack([period @ period.mean(axis=0) for period in directions])
    hubness = ((hubness - hubness.mean(axis=1, keepdims=True)) / (hubness.std(axis=1, keepdims=True) + 1e-9))[
        :, candidates
    ]
    features = np.stack(
        [
            np.tensordot(halves, series, 1),
            *(series[-1], series.mean(axis=0), series[-1] - series[-min(2, len(series))], series.std(axis=0)),
            *(hubness[-1], hubness.mean(axis=0)),
        ],
        axis=-1,
    )
    return candidates, features - features.mean(axis=1, keepdims=True)


def _fit(steps: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Ridge regression on the latest steps, shrunk toward plain smoothing."""
    x = np.concatenate([features.reshape(-1, features.shape[-1]) for features, _ in steps[-3:]]).astype(float)
    y = np.concatenate([outcome.ravel() for _, outcome in steps[-3:]])
    smoothing = np.eye(x.shape[1])[0]
    return smoothing + np.linalg.solve(x.T @ x + 0.01 * len(x) * np.eye(x.shape[1]), x.T @ (y - x @ smoothing))


def evaluate(directions: np.ndarray) -> Evaluation:
    """The share of the true ten nearest neighbors that each method finds in each of the last three periods."""
    periods, size, _ = directions.shape
    if periods < 4 or size <= TOP + 1:
        raise TooLittleDataError("A forecast needs 4 periods and a dozen core words. Use a shorter --period.")
    skipped = max(0, periods - _HISTORY)
    directions = directions[skipped:]
    cosines = _cosines(
        directions, np.unique(np.linspace(0, size - 1, min(_SCORED_WORDS, _COSINES_A_PERIOD // size)).astype(int))
    )
    steps: list[tuple[np.ndarray, np.ndarray]] = []
    scores = []
    for period in range(max(1, len(directions) - 6), len(directions)):
        candidates, features = _features(directions[:period], cosines[:period])
        if steps and period >= len(directions) - 3:
            truth = _best(cosines[period], TOP)
            ranked = [_best(each, TOP) for each in (features[..., 0], features @ _fit(steps))]
            guesses = [_best(cosines[period - 1], TOP), *(np.take_along_axis(candidates, r, axis=1) for r in ranked)]
            found = [float((guess[:, :, None] == truth[:, None, :]).sum() / truth.size) for guess in guesses]
            scores.append({"period": skipped + period, **dict(zip(METHODS, found, strict=True))})
        steps.append((features, np.take_along_axis(cosines[period], candidates, axis=1)))
    means = {method: float(np.mean([score[method] for score in scores])) for method in METHODS}
    return Evaluation(scores, means, max(means, key=means.__getitem__), _fit(steps).tolist())


def predict(directions: np.ndarray, word: int, method: str, weights: list[float]) -> np.ndarray:
    """The word's ten nearest neighbors in the period after the last, nearest first."""
    directions = directions[-_HISTORY:]
    cosines = _cosines(directions, np.array([word]))
    if method == "no-change":
        return np.argsort(-cosines[-1, 0], kind="stable")[:TOP]
    candidates, features = _features(directions, cosines)
    scores = features[0] @ weights if method == "model" else features[0, :, 0]
    return candidates[0, np.argsort(-scores, kind="stable")[:TOP]]
