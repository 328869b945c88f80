"""Importing an optional library, and saying how to add it to this very installation."""

import json
import sys
import tomllib
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from driftgraph.errors import InputError
from driftgraph.memory import is_out_of_memory


def _origin(record: dict[str, Any]) -> str:
    """The folder, file or repository in a direct_url.json (PEP 610). The name alone would fetch something else."""
    if repository := record.get("vcs_info"):
        revision = repository.get("requested_revision")
        return f"{repository['vcs']}+{record['url']}" + (f"@{revision}" if revision else "")
    return record["url"]


def install_command(extra: str) -> str:
    installed, receipt = distribution("driftgraph"), Path(sys.prefix, "uv-receipt.toml")
    record, extras = json.loads(installed.read_text("direct_url.json") or "{}"), {extra}
    if receipt.exists():  # `uv tool install` makes the environment anew, with only the extras that it is given
        wanted = tomllib.loads(receipt.read_text(encoding="utf-8"))["tool"]["requirements"]
        extras.update(name for each in wanted if each["name"] == "driftgraph" for name in each.get("extras", ()))
        command = f"uv tool install --python {sys.version_info.major}.{sys.version_info.minor}"
    else:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        by_uv = (installed.read_text("INSTALLER") or "").strip() == "uv"  # its environments have no pip
        command = f"uv pip install --python {python}" if by_uv else f"{python} -m pip install"
    listed = ",".join(sorted(extras))
    if not record:
        return f'{command} ".[{listed}]"  (in the driftgraph folder)'
    if record.get("dir_info", {}).get("editable"):
        return f'{command} --editable "{Path(__file__).parents[3]}[{listed}]"'
    return f'{command} "driftgraph[{listed}] @ {_origin(record)}"'


def import_extra(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(f'{purpose} needs the extra "{extra}". Add it with: {install_command(extra)}') from error
    except ImportError as error:
        if is_out_of_memory(error):
            raise
        raise InputError(
            f"{purpose} needs {module}, which is installed but does not load ({error}). Install it again."
        ) from error
