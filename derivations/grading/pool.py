"""Worker processes, one for each core. A hang or a crash costs only the job that met it."""

import contextlib
import os
import queue
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from types import TracebackType
from typing import Any, Self, TypeVar

from derivations.limits.budget import LimitExceeded
from derivations.limits.worker import Worker

T = TypeVar("T")
Job = tuple[Any, ...]
Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""It is given the steps of a stage, their number and its name, and passes the steps on."""

SECONDS = 10.0
"""The processor time that one job may take."""
MEMORY = 600 * 2**20

_LIFETIME = 12.0
"""After so many seconds of work a worker is replaced, because the engine's caches only grow."""
_MOST_WORKERS = 8
_MOST_AT_ONCE = 50


@dataclass(frozen=True)
class Failure:
    cause: str


def shown(progress: Progress | None, steps: Iterable[T], total: int, stage: str) -> Iterator[T]:
    return iter(progress(steps, total, stage) if progress and stage else steps)


def _run_all(function: Callable[..., T], jobs: Sequence[Job]) -> tuple[list[T | Failure], float]:
    """The results, and how long this process has worked."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # The limit may be lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    results: list[T | Failure] = []
    for job in jobs:
        try:
            results.append(function(*job))
        except (MemoryError, RecursionError, LimitExceeded):
            results.append(Failure("it is too large to check"))
        except Exception as error:  # A bug that one answer meets must not cost the others.
            results.append(Failure(f"it met a bug in derivations ({type(error).__name__})"))
    return results, time.process_time()


class Pool:
    def __init__(
        self, workers: int | None = None, seconds: float = SECONDS, progress: Progress | None = None
    ) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self._workers = [Worker() for _ in range(workers or min(cores, _MOST_WORKERS))]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(len(self._workers))
        self._seconds, self._progress = seconds, progress
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.stop()
        self._threads.shutdown()
        for worker in self._workers:
            worker.stop()

    def map(
        self, function: Callable[..., T], jobs: Sequence[Job], stage: str = ""
    ) -> Iterator[T | Failure]:
        """`function(*job)` for each job, in order. Neighbours share a worker and its caches."""
        return shown(self._progress, self._results(function, jobs), len(jobs), stage)

    def _results(self, function: Callable[..., T], jobs: Sequence[Job]) -> Iterator[T | Failure]:
        size = max(1, min(_MOST_AT_ONCE, len(jobs) // (4 * len(self._workers))))
        running: deque[Future[list[T | Failure]]] = deque()
        for start in range(0, len(jobs), size):
            running.append(self._threads.submit(self._batch, function, jobs[start : start + size]))
        while running:
            yield from running.popleft().result()

    def _batch(self, function: Callable[..., T], jobs: Sequence[Job]) -> list[T | Failure]:
        worker = self._idle.get()
        try:
            return self._on(worker, function, jobs)
        finally:
            self._idle.put(worker)

    def _on(
        self, worker: Worker, function: Callable[..., T], jobs: Sequence[Job]
    ) -> list[T | Failure]:
        """A batch has the time of one job, so whether a job fails does not depend on its batch."""
        try:
            results, age = worker.run(_run_all, function, jobs, seconds=self._seconds)
            if age > _LIFETIME:
                worker.stop()
            return results
        except LimitExceeded:
            if len(jobs) == 1:
                return [Failure(f"checking it stopped, or took more than {self._seconds:g} s")]
        return [r for job in jobs if not self._closed for r in self._on(worker, function, [job])]
