"""Uses in a phrase of another language inside a sentence, such as "Lappa minor, sive Xanthium" in English prose.

Such a phrase is too short to be left aside, but the passages that were show what that language's words are. Each word
has a log likelihood ratio, from its counts there and in the studied text. A use is foreign if the ratios of some run
of words around it outweigh the odds against the other language (naive Bayes).
"""

import numpy as np

from driftgraph.analytics.change.filtering.use_batch import CONTEXT_REACH, UseBatch
from driftgraph.ingest.corpus import Corpus


class ForeignPhrases:
    def __init__(self, corpus: Corpus) -> None:
        words, left_aside = corpus.words, sum(row["words"] for row in corpus.report.left_aside)
        self._log_ratio, self._log_odds_against = np.zeros(len(words) + 1), np.inf  # the last entry is for END
        if left_aside:
            odds = left_aside / len(corpus.uses)
            # One more use on each side leaves a rare word saying nothing.
            self._log_ratio[:-1] = np.log((words["left_aside"] + 1) / (odds * words["count"] + 1))
            self._log_odds_against = abs(np.log(odds))

    def is_foreign(self, uses: UseBatch) -> np.ndarray:
        own, evidence = self._log_ratio[uses.neighbor(0)], np.zeros(len(uses.places))
        for side in (uses.context[:, CONTEXT_REACH - 1 :: -1], uses.context[:, CONTEXT_REACH + 1 :]):
            evidence += self._log_ratio[side].cumsum(axis=1).max(axis=1).clip(0)
        # No word is foreign by itself: French "pour" is English "pour" too.
        return (own > 0) & (evidence + own.clip(max=self._log_odds_against / 2) > self._log_odds_against)
