"""The experiment of Komiya et al. (2022): Tables 9 to 12.

The target domain is the historical uses, and the source the contemporary ones. Each word has its own classifier.
"""

import warnings
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from driftgraph.embeddings.space import Space
from driftgraph.progress import Advance
from driftgraph.senses.classifier import Tagger
from driftgraph.senses.features import Lexicon, window_vectors
from driftgraph.senses.uses import UseWindows

FOLDS = 5
SCENARIOS = {"both": "S, T", "target-only": "T", "source-only": "S"}
# By the plain text that the features use (s source, t target), the category in each scenario: Table 10.
_CATEGORIES = {
    "": ("baseline", "baseline", "baseline"),
    "t": ("semi-supervised", "no adaptation", "unsupervised"),
    "s": ("(supervised)", "(semi-supervised?)", "no adaptation"),
    "s, t": ("(semi-supervised)", "(semi-supervised?)", "(unsupervised)"),
}
_PLAIN_TEXT = {"most-frequent-sense": "", "historical-300": "t", "historical-200": "t", "contemporary": "s"}

# (rows to train on, rows to test) -> the senses guessed
Classify = Callable[[np.ndarray, np.ndarray], np.ndarray]


def splits(
    old: np.ndarray, most_labels: int | None, rng: np.random.Generator
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each scenario's rows to train on and to test. Every historical use is tested once in each."""
    source, target = np.flatnonzero(~old), rng.permutation(np.flatnonzero(old))
    for test in np.array_split(target, min(FOLDS, len(target))):
        train = rng.permutation(np.setdiff1d(target, test))[:most_labels]
        yield "both", np.r_[source, train], test
        yield "target-only", train, test
    yield "source-only", source, target


def _most_frequent(senses: np.ndarray) -> Classify:
    return lambda train, test: np.full(len(test), np.bincount(senses[train]).argmax())


def _svm(vectors: np.ndarray, senses: np.ndarray) -> Classify:
    if len(vectors) < vectors.shape[1]:  # the same dot products in fewer columns, and so the same classifier
        vectors = np.linalg.qr(vectors.T.astype(float)).R.T

    def classify(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        if len(np.unique(senses[train])) == 1:
            return _most_frequent(senses)(train, test)
        # LIBLINEAR's defaults, its limit of 1,000 iterations included.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            warnings.filterwarnings("ignore", "The number of unique classes")
            return LinearSVC(dual=True, random_state=0).fit(vectors[train], senses[train]).predict(vectors[test])

    return classify


def _default(uses: UseWindows, senses: np.ndarray, old: np.ndarray, lexicon: Lexicon) -> Classify:
    blocks = lexicon.blocks(uses, pd.Index(uses.forms).unique())

    def classify(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        seen, own = np.unique(senses[train], return_inverse=True)
        tagger = Tagger([block[train] for block in blocks], old[train].astype(int), own, np.eye(2))
        return seen[tagger.scores([block[test] for block in blocks], era=1).argmax(axis=1)]

    return classify


def evaluate(
    labels: pd.DataFrame,
    uses: UseWindows,
    spaces: dict[str, Space],
    lexicon: Lexicon,
    most_labels: int | None,
    seed: int,
    advance: Advance,
) -> pd.DataFrame:
    """Table 12, in percent, for `labels` with `word`, `sense` and `old`. Intervals resample the words."""
    rng, counted = np.random.default_rng(seed), []
    for word, rows in labels.groupby("word").indices.items():
        senses, old = pd.factorize(labels["sense"].iloc[rows], sort=True)[0], labels["old"].to_numpy()[rows]
        methods = {"most-frequent-sense": _most_frequent(senses)}
        methods |= {name: _svm(window_vectors(uses[rows], space), senses) for name, space in spaces.items()}
        methods["default"] = _default(UseWindows(uses.around, uses.forms)[rows], senses, old, lexicon)
        if uses.encoded is not None:
            methods["encoder"] = _default(uses[rows], senses, old, lexicon)
        for scenario, train, test in splits(old, most_labels, rng):
            for name, classify in methods.items():
                counted.append((scenario, name, word, (classify(train, test) == senses[test]).sum(), len(test)))
        advance(1)

    counts = pd.DataFrame(counted, columns=["scenario", "features", "word", "right", "tested"])
    words = labels["word"].nunique()
    draws = np.vstack([np.arange(words), rng.integers(words, size=(2000, words))])
    results = []
    for (scenario, features), own in counts.groupby(["scenario", "features"], sort=False):
        right, tested = own.groupby("word")[["right", "tested"]].sum().to_numpy().T[:, draws]
        averages = {"micro": 100 * right.sum(axis=1) / tested.sum(axis=1), "macro": 100 * (right / tested).mean(axis=1)}
        row = {"scenario": scenario, "features": features} | {name: values[0] for name, values in averages.items()}
        for name, values in averages.items():
            row[f"{name}_low"], row[f"{name}_high"] = np.quantile(values[1:], [0.025, 0.975])
        plain = _PLAIN_TEXT.get(features, "s, t")
        row["data"] = ", ".join(filter(None, [SCENARIOS[scenario], plain]))
        results.append(row | {"category": _CATEGORIES[plain][list(SCENARIOS).index(scenario)]})
    return pd.DataFrame(results)


def statistics(labels: pd.DataFrame) -> pd.DataFrame:
    """Table 11: the most frequent sense's share in percent, and the mean number of senses."""
    rows = []
    for old, own in labels.groupby("old"):
        counts = own.groupby(["word", "sense"]).size().groupby("word")
        shares = {"micro": 100 * counts.max().sum() / len(own), "macro": 100 * (counts.max() / counts.sum()).mean()}
        sizes = {"senses": counts.size().mean(), "words": counts.ngroups, "uses": len(own)}
        rows.append({"corpus": "historical" if old else "contemporary", **shares, **sizes})
    return pd.DataFrame(rows)
