"""All that the app keeps between requests."""

from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from driftgraph.web.workbench.drafts import Drafts, Limits
from driftgraph.web.workbench.jobs import Jobs
from driftgraph.web.workbench.shelf import Shelf


class Workbench:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.shelf = Shelf(folder)
        self.drafts = Drafts(self.shelf.folder, limits)
        self.jobs = Jobs()

    def close(self) -> None:
        self.jobs.close()
        self.shelf.close()


async def _workbench(request: Request) -> Workbench:
    return request.app.state.workbench


AtWorkbench = Annotated[Workbench, Depends(_workbench)]
