"""Short, stable names for content."""

import hashlib
import json
from dataclasses import asdict


def digest(*values: object) -> str:
    """Of numbers, texts, dataclasses, and lists and mappings of those."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=asdict).encode()).hexdigest()[:16]
