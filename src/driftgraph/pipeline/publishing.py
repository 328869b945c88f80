"""The last steps of every command that changes a study."""

from driftgraph.pipeline.stages.findings import with_findings
from driftgraph.pipeline.stages.second_look import with_second_look
from driftgraph.pipeline.stages.senses import with_senses
from driftgraph.storage import databases
from driftgraph.storage.filling import Analyze
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest


def with_results(folder: Folder, manifest: Manifest, analyze: bool) -> tuple[Manifest, Analyze | None]:
    """Bring up to date the results that it had, or is now to get. Those that need the graph are left as a step."""
    if not analyze and "findings" not in manifest.stages:
        return with_senses(folder, manifest, of_most_changed=False), None
    manifest = with_second_look(folder, manifest, renew=analyze)
    return with_findings(folder, with_senses(folder, manifest, of_most_changed=True))


def publish(folder: Folder, manifest: Manifest, analyze: bool = False) -> None:
    """Make `manifest` the study, with its results."""
    databases.publish(folder, *with_results(folder, manifest, analyze))
