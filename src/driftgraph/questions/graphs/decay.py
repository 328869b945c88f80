"""How self-similarity falls with distance in time (Eger & Mehler, section 4.1)."""

from typing import Annotated, Any

import pandas as pd

from driftgraph.analytics.graphs.decay import DecayFit, DecayPoint
from driftgraph.columns import About, as_table
from driftgraph.questions.study import summary
from driftgraph.storage.snapshot import Snapshot


class Decay(DecayFit):
    weight: Annotated[str, About("`corrected` or `raw`.")]
    control: Annotated[DecayFit | None, About("The same on shuffled dates.")]


def _with_unit(fit: Any) -> Any:
    """A stored fit that names no unit counts periods."""
    return fit and {"unit": "period", **fit, "curve": [{"apart": point["lag"], **point} for point in fit["curve"]]}


def decay(snapshot: Snapshot, weight: str | None = None) -> Decay:
    weight = snapshot.weight(weight)
    found = summary.stored(snapshot, "decay")[weight]
    return _with_unit(found) | {"weight": weight, "control": _with_unit(found["control"])}


def decay_curve(snapshot: Snapshot) -> pd.DataFrame:
    return as_table(DecayPoint, decay(snapshot)["curve"])
