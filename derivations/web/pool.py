"""Worker processes, so that a slow formula holds up no other request, and can be stopped."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TypeVar

from derivations.limits.budget import LimitExceeded
from derivations.limits.worker import Worker

T = TypeVar("T")

_SLOW = 1.0
"""A worker that has been on one call for this many seconds is no longer counted on."""
_GLANCE = 0.2
_LONGEST_WAIT = 60.0


class Busy(Exception):
    """Every worker stayed taken, and there may be no more of them."""


class Pool:
    """The worker that was used last is used first, since its caches are the warmest."""

    def __init__(self, prepare: Callable[[], object], least: int, most: int) -> None:
        self._prepare, self._least, self._most = prepare, least, most
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        self._workers: list[Worker] = []
        self._taken_at: dict[Worker, float] = {}
        self._growing = threading.Lock()

    def start(self) -> None:
        """Returns once the first workers are ready."""
        self._workers = [Worker() for _ in range(self._least)]
        for thread in [self._in_background(self._ready, worker) for worker in self._workers]:
            thread.join()

    def stop(self) -> None:
        workers, self._workers, self._most = self._workers, [], 0
        for worker in workers:
            worker.stop()

    def run(self, function: Callable[..., T], *args: object, seconds: float) -> T:
        """Raises `LimitExceeded` if the call needs more processor time than `seconds`."""
        worker, was_stopped = self._take(), False
        self._taken_at[worker] = monotonic()
        self._keep_a_spare()
        try:
            return worker.run(function, *args, seconds=seconds)
        except LimitExceeded:
            was_stopped = True
            raise
        finally:
            del self._taken_at[worker]
            if was_stopped:
                self._in_background(self._ready, worker)
            else:
                self._idle.put(worker)

    def _take(self) -> Worker:
        deadline = monotonic() + _LONGEST_WAIT
        while monotonic() < deadline:
            with suppress(queue.Empty):
                return self._idle.get(timeout=_GLANCE)
            self._keep_a_spare()
        raise Busy

    def _keep_a_spare(self) -> None:
        """More workers help only against slow calls, and not against many quick ones."""
        stuck = sum(monotonic() - since > _SLOW for since in list(self._taken_at.values()))
        is_short = max(1, len(self._workers) - 1) <= stuck and len(self._workers) < self._most
        if is_short and self._idle.empty() and self._growing.acquire(blocking=False):
            self._workers.append(worker := Worker())
            self._in_background(self._grow, worker)

    def _grow(self, worker: Worker) -> None:
        """One at a time, or a busy machine would be made busier."""
        try:
            self._ready(worker)
        finally:
            self._growing.release()

    def _ready(self, worker: Worker) -> None:
        if worker in self._workers:
            with suppress(Exception):  # Its first request will meet the same fault, and report it.
                worker.run(self._prepare, seconds=_LONGEST_WAIT)
            self._idle.put(worker)

    @staticmethod
    def _in_background(task: Callable[[Worker], None], worker: Worker) -> threading.Thread:
        thread = threading.Thread(target=task, args=(worker,), daemon=True)
        thread.start()
        return thread
