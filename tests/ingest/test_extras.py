"""The command that adds an extra fits the way in which driftgraph was installed. `.ci/installs` runs a real one."""

import json
import sys
from importlib.metadata import PathDistribution

import pytest

from driftgraph.ingest import extras

FOLDER = {"url": "file:///home/me/driftgraph", "dir_info": {}}
GIT = {"url": "https://example.org/driftgraph", "vcs_info": {"vcs": "git", "requested_revision": "v1"}}
RECEIPT = '[tool]\nrequirements = [{ name = "driftgraph", extras = ["japanese"] }, { name = "x", extras = ["y"] }]'
TOOL = f"uv tool install --python {sys.version_info.major}.{sys.version_info.minor}"


@pytest.mark.parametrize(
    ("installer", "origin", "receipt", "command"),
    [
        ("uv", GIT, RECEIPT, f'{TOOL} "driftgraph[japanese,pdf] @ git+https://example.org/driftgraph@v1"'),
        ("uv", FOLDER, None, 'uv pip install --python /env/python "driftgraph[pdf] @ file:///home/me/driftgraph"'),
        ("pip", FOLDER, None, '/env/python -m pip install "driftgraph[pdf] @ file:///home/me/driftgraph"'),
        ("pip", {}, None, '/env/python -m pip install ".[pdf]"  (in the driftgraph folder)'),
    ],
)
def test_the_command_keeps_the_installer_the_origin_and_the_other_extras(
    tmp_path, monkeypatch, installer, origin, receipt, command
):
    (tmp_path / "INSTALLER").write_text(installer)
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    if receipt:
        (tmp_path / "uv-receipt.toml").write_text(receipt)
    monkeypatch.setattr(extras, "distribution", lambda _: PathDistribution(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/env/python")
    assert extras.install_command("pdf") == command
