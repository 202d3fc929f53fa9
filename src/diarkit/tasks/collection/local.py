"""Run jobs in worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from diarkit.tasks.collection.job import Job, Outcome, Outcomes, Tasks


def run_locally(job: Job, tasks: Tasks, processes: int) -> Outcomes:
    """Each worker is a pool of its own, as one death breaks a whole pool and hides whose it was."""
    waiting = deque(tasks)
    running: dict[Future[Outcome], tuple[Path, ProcessPoolExecutor]] = {}
    workers: list[ProcessPoolExecutor] = []

    def hire() -> ProcessPoolExecutor:
        workers.append(ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare))
        return workers[-1]

    def give_next(worker: ProcessPoolExecutor) -> None:
        if waiting:
            path = waiting.popleft()
            try:
                running[worker.submit(job.attempt, path, tasks[path])] = path, worker
            except BrokenProcessPool:
                waiting.appendleft(path)
                give_next(hire())

    try:
        for _ in range(min(processes, len(waiting))):
            give_next(hire())
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                path, worker = running.pop(future)
                give_next(worker)
                died = Outcome(path, failure="its worker died, perhaps for lack of memory")
                yield died if future.exception() else future.result()
    finally:
        for process in multiprocessing.active_children():
            process.kill()
        for worker in workers:  # left to Python's exit, this races with the pool's own thread
            worker.shutdown()


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent ends its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
