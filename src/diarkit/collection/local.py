"""Run jobs in worker processes on this machine."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from diarkit.collection.job import Job, Outcome, Outcomes


def run_locally(job: Job, paths: Iterable[Path], processes: int) -> Outcomes:
    """Each worker is a pool of its own, as one death breaks a whole pool and hides whose it was."""
    # Workers inherit this. Their BLAS would else start a thread per core, only to leave it idle.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    waiting = deque(paths)
    running: dict[Future[Outcome], tuple[Path, ProcessPoolExecutor]] = {}

    def give_next(worker: ProcessPoolExecutor) -> None:
        if waiting:
            path = waiting.popleft()
            try:
                running[worker.submit(job.attempt, path)] = path, worker
            except BrokenProcessPool:
                waiting.appendleft(path)
                give_next(_worker())

    try:
        for _ in range(min(processes, len(waiting))):
            give_next(_worker())
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                path, worker = running.pop(future)
                give_next(worker)
                died = Outcome(path, failure="its worker died, perhaps for lack of memory")
                yield died if future.exception() else future.result()
    finally:
        for process in multiprocessing.active_children():
            process.kill()


def _worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent ends its workers
