"""What a whole vocabulary says about any one word or query in the same partition."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from driftgraph.analytics.change.estimation.estimates import Estimates
from driftgraph.analytics.change.estimation.verdict import Reference
from driftgraph.analytics.change.kinds.scoring import Scale


@dataclass(frozen=True)
class CorpusBaseline:
    """With it, a query gets the result that it would have had among the vocabulary, whatever is asked beside it."""

    reference: Reference
    scale: Scale
    cutoffs: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, estimates: Estimates, lexical: np.ndarray, is_ordered: bool) -> Self:
        return cls(Reference.of(estimates, lexical), Scale.of(estimates, is_ordered))

    def is_among_top(self, name: str, count: int, values: np.ndarray, eligible: np.ndarray) -> np.ndarray:
        """Whether each eligible value is as high as the vocabulary's top `count`.

        The vocabulary is measured first, so the first call with a `name` sets that cutoff.
        """
        if name not in self.cutoffs:
            ranked = np.sort(values[eligible & np.isfinite(values)])
            self.cutoffs[name] = float(ranked[-count] if len(ranked) >= count else np.finfo(float).min)
        return eligible & (values >= self.cutoffs[name])
