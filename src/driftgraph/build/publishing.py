"""The last steps of every command that changes a study."""

from driftgraph.build.findings import with_findings
from driftgraph.build.second_look import with_second_look
from driftgraph.build.senses import with_senses
from driftgraph.storage import databases
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest


def publish(folder: Folder, manifest: Manifest, analyze: bool = False) -> None:
    """Make `manifest` the study. Results that it had, or is now to get, are brought up to date first."""
    if not analyze and "findings" not in manifest.stages:
        databases.publish(folder, with_senses(folder, manifest, of_most_changed=False))
        return
    manifest = with_second_look(folder, manifest, afresh=analyze)
    databases.publish(folder, *with_findings(folder, with_senses(folder, manifest, of_most_changed=True)))
