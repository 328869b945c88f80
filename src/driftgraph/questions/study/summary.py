"""What `analyze` found about the study as a whole."""

from typing import Any

from driftgraph.errors import TooLittleDataError
from driftgraph.jsontext import load_json
from driftgraph.storage.snapshot import Snapshot


def stored(snapshot: Snapshot, name: str) -> Any:
    """`decay`, `dynamics`, `forecast` or `verdicts`. One that the study has too few periods for says so."""
    found = snapshot.remembered("summary", lambda: load_json(snapshot.stage("findings") / "summary.json"))[name]
    if "unavailable" in found:
        raise TooLittleDataError(found["unavailable"])
    return found
