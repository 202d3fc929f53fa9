"""Threads for one recording. numpy and ONNX Runtime release the interpreter while they compute."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self, TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8  # each holds a chunk of audio, and decoding cannot feed more


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """While in use, holds BLAS to one thread: faster here, and the same bits on any core count."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = min(threads or usable_cores(), MOST_THREADS)

    def __enter__(self) -> Self:
        self._limits = threadpool_limits(1)
        return self

    def __exit__(self, *_: object) -> None:
        self._limits.restore_original_limits()

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in order. Items are drawn only as threads come free, so they can stream."""
        if self.threads == 1:
            yield from map(work, items)
            return
        pending: deque[Future[Result]] = deque()
        with ThreadPoolExecutor(self.threads) as pool:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > self.threads + 1:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
