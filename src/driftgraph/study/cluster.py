"""Training on Dask distributed. Workers reach the study through a shared file system."""

from pathlib import Path

from driftgraph.errors import StudyError
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.languages import import_extra
from driftgraph.progress import Advance
from driftgraph.study.folder import Folder
from driftgraph.study.spaces import Job, train_job


def _train(job: Job, study: Path, corpus: Path) -> int:
    if not corpus.exists():
        raise StudyError(f"A worker cannot see {study}. Keep the study on a file system that all workers share.")
    train_job(job, Folder(study), Corpus(corpus))
    return job.work


def train_on_cluster(address: str, jobs: list[Job], folder: Folder, corpus: Corpus, advance: Advance) -> None:
    """Run each job as one task. Dask gives a lost worker's tasks to another, which starts them afresh."""
    distributed = import_extra("distributed", "cluster", "--scheduler")
    try:
        with distributed.Client(address, timeout=10, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=120)
            paths = folder.path.resolve(), corpus.folder.resolve()
            tasks = [client.submit(_train, job, *paths, priority=job.work, pure=False) for job in jobs]
            for _, work in distributed.as_completed(tasks, with_results=True, loop=client.loop):
                advance(work)
    except (OSError, ValueError, distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
        raise StudyError(
            f"The cluster at {address} failed ({error}). Check it and run again: finished periods are kept."
        ) from error
