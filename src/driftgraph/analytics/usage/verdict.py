"""One score and one verdict for each word."""

import numpy as np
import pandas as pd

from driftgraph.analytics.usage.significance import p_values, q_values

SHARED_LENGTH = 0.05  # added to every mean's squared length, so that a word with no typical context divides by no zero
LEVEL = 0.05
_DRIFT_SHARE = 0.35
_TOPICAL_COUNT = 800  # a word with so few uses lives in a few topics, and drifts twice as far with them
_LEAST_STRENGTH = 12.0
_TIMES_THE_DRIFT = 4.0
_PEERS = 401
_VISIBLE_EFFECT = 0.05  # about what a new sense with a third of the uses gives


def judge(estimates: pd.DataFrame, null: np.ndarray, counts: np.ndarray, lexical: np.ndarray) -> pd.DataFrame:
    """Add `score`, `p`, `q` and `verdict` to the estimates of words that are used `counts` times.

        score = sturdy effect / sqrt(noise² + (0.35 * drift)²) * broadening ** 0.75

    With little data that is a test statistic, and with plenty it is the size of the change against the drift of
    like words. `broadening` favors a word that gained a use over one whose old uses shifted in share.
    `drift` is larger for words that follow something other than their meaning: rare words and words with a narrow
    typical context follow topics, and those with a low `lexical` weight follow style.
    """
    testable = estimates["testable"].to_numpy()
    known, counts = estimates[testable], counts[testable]
    length = known["length"].clip(lower=0) + SHARED_LENGTH
    attested = known["clusters"] >= known["clusters"].quantile(0.75)
    drift = known["effect"][attested].clip(lower=0).median() * (length / length[attested].median()) ** 2
    drift *= (1 + _TOPICAL_COUNT / counts) / lexical[testable]
    size = known["sturdy_effect"] / np.hypot(known["noise"], _DRIFT_SHARE * drift)
    z, broadening = known["sturdy_effect"] / known["noise"], known["broadening"].clip(0.5, 4) ** 0.75
    score = size * np.where(size > 0, broadening, 1)
    p = p_values(z.to_numpy(), null[testable], known["clusters"].to_numpy())
    q = q_values(p)

    by_frequency = score.iloc[np.argsort(counts, kind="stable")]
    usual = by_frequency.rolling(_PEERS, center=True, min_periods=1).median().reindex(score.index)
    verdict = np.select(
        [
            (q <= LEVEL) & (z * broadening >= _LEAST_STRENGTH) & (score >= _TIMES_THE_DRIFT * usual.clip(lower=1)),
            q <= LEVEL,
            known["effect"].clip(lower=0) + 5 * known["noise"] <= _VISIBLE_EFFECT,
        ],
        ["changed", "drifting", "stable"],
        "too-little-data",
    )
    judged = estimates.join(pd.DataFrame({"score": score, "p": p, "q": q, "verdict": verdict}))
    judged["effect"] = (known["effect"] / (2 * length)).clip(0, 1)
    return judged.fillna({"verdict": "too-little-data"})
