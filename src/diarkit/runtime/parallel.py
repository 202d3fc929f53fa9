"""Threads for one recording. numpy and ONNX Runtime release the interpreter while they compute."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8  # each holds a chunk of audio, and decoding cannot feed more
_threads = ContextVar("threads", default=1)  # a new thread sees the default, so pools never nest


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def using_threads(count: int | None = None) -> Iterator[None]:
    """Lend threads to `in_parallel`. BLAS gets one: faster, and the same bits on any count."""
    token = _threads.set(min(count or usable_cores(), MOST_THREADS))
    try:
        with threadpool_limits(1):
            yield
    finally:
        _threads.reset(token)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. Items are drawn only as threads come free, so they can stream."""
    threads = _threads.get()
    if threads == 1:
        yield from map(work, items)
        return
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads + 1:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
