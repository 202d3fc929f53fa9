"""Run jobs on a Dask cluster whose workers see the recordings under the same paths."""

from dataclasses import replace

from diarkit.errors import DiarkitError, missing_extra
from diarkit.tasks.collection.job import Job, Outcome, Outcomes, Tasks

CONNECT_SECONDS = 10


def run_on_cluster(job: Job, tasks: Tasks, address: str) -> Outcomes:
    """Dask gives a dead worker's files to another, and gives up on one that keeps killing them."""
    try:
        from distributed import Client, as_completed
    except ImportError as error:
        raise missing_extra("--scheduler", "cluster") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DiarkitError(f"no Dask scheduler answers at {address}") from error

    with client:
        futures = {
            client.submit(job.attempt, path.absolute(), speech, pure=False): path
            for path, speech in tasks.items()
        }
        for future in as_completed(futures, loop=client.loop):
            path = futures.pop(future)
            try:
                yield replace(future.result(), path=path)
            except Exception as error:  # dead workers, or workers without diarkit
                yield Outcome(path, failure=f"the cluster gave up: {type(error).__name__}")
