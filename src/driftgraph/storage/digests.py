"""Short, stable names for content."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path


def digest(*values: object) -> str:
    """Of numbers, texts, dataclasses, and lists and mappings of those."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=asdict).encode()).hexdigest()[:16]


def checksum(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
