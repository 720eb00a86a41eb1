"""A process for library calls that may not return, which can be killed when one does not.

It is a plain subprocess, because `multiprocessing` would import the user's script again and may
not be used inside a pool. It is started on first use and kept, since SymPy is slow to import.
"""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from derivations.limits.budget import LimitExceeded

T = TypeVar("T")

SECONDS = 4.0
"""The processor time that one call may take. Waiting on a busy machine does not count."""

_PATIENCE = 12
"""A call that sleeps, or one on a system with no processor timer, gets this many times as long."""


class Worker:
    """One process, which takes one call at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, function: Callable[..., T], *args: object, seconds: float = SECONDS) -> T:
        """`function(*args)`, or `LimitExceeded` if it takes too long or is stopped.

        What it raises is raised here. The function must be importable by name, and the arguments
        and the result must pickle.
        """
        request = pickle.dumps((function, args))
        with self._lock:
            returned, outcome = self._exchange(request, seconds)
        if not returned:
            raise outcome
        return cast(T, outcome)

    def _exchange(self, request: bytes, seconds: float) -> tuple[bool, Any]:
        if self._process is None or self._process.poll() is not None:
            self._discard()
            self._process = _start()
        process = self._process
        assert process.stdin is not None and process.stdout is not None
        watchdog = threading.Timer(max(seconds, SECONDS) * _PATIENCE, process.kill)
        watchdog.daemon = True
        watchdog.start()
        answer = None
        try:
            pickle.dump((request, seconds), process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise LimitExceeded(f"past the limit of {seconds:g} s for a library call") from None
        finally:
            watchdog.cancel()
            if answer is None:
                self._discard()
        return cast(tuple[bool, Any], answer)

    def stop(self) -> None:
        """Ends the process, from any thread. The next call starts another."""
        if (process := self._process) is not None:
            process.kill()
            with self._lock:
                self._discard()

    def _discard(self) -> None:
        if (process := self._process) is not None:
            self._process = None
            process.kill()
            with contextlib.suppress(OSError), process:
                pass


def _start() -> "subprocess.Popen[bytes]":
    package_parent = str(Path(__file__).parents[2])
    search_path = os.pathsep.join([package_parent, *filter(None, sys.path)])
    return subprocess.Popen(
        [sys.executable, "-P", "-S", str(Path(__file__).with_name("serve.py"))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": search_path, "PYTHONHASHSEED": "0"},
    )


_workers: dict[int, Worker] = {}
"""By process id, so that a forked child never speaks to its parent's worker."""


def run_bounded(function: Callable[..., T], *args: object, seconds: float = SECONDS) -> T:
    """`Worker.run`, in the worker that this whole process shares."""
    return _workers.setdefault(os.getpid(), Worker()).run(function, *args, seconds=seconds)


class Allowance:
    """Processor time that several calls share, so that many slow ones cannot add up."""

    def __init__(self, seconds: float = SECONDS) -> None:
        self._left = seconds

    def run(self, function: Callable[..., T], *args: object) -> T | None:
        if self._left <= 0:
            return None
        try:
            result, seconds = run_bounded(_timed, function, *args, seconds=self._left)
        except LimitExceeded:
            self._left = 0
            return None
        self._left -= seconds
        return cast(T, result)


def _timed(function: Callable[..., object], *args: object) -> tuple[object, float]:
    start = time.process_time()
    return function(*args), time.process_time() - start


@atexit.register
def stop_worker() -> None:
    if (worker := _workers.get(os.getpid())) is not None:
        worker.stop()
