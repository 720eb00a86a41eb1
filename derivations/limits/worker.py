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
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from derivations.limits.budget import LimitExceeded

T = TypeVar("T")

SECONDS = 5.0
"""The processor time that one call may take. Waiting on a busy machine does not count."""

_PATIENCE = 12
"""A call that sleeps, or one on a system with no processor timer, gets this many times as long."""


class _Worker:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None

    def call(self, request: bytes, seconds: float) -> tuple[bool, Any]:
        with self.lock:
            if self.process is None or self.process.poll() is not None:
                self.stop()
                self.process = _start()
            process = self.process
            assert process.stdin is not None and process.stdout is not None
            watchdog = threading.Timer(max(seconds, SECONDS) * _PATIENCE, process.kill)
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
                    self.stop()
            return cast(tuple[bool, Any], answer)

    def stop(self) -> None:
        if (process := self.process) is not None:
            self.process = None
            process.kill()
            with contextlib.suppress(OSError), process:
                pass


def _start() -> "subprocess.Popen[bytes]":
    package_parent = str(Path(__file__).parents[2])
    search_path = os.pathsep.join([package_parent, *filter(None, sys.path)])
    return subprocess.Popen(
        [sys.executable, "-P", str(Path(__file__).with_name("serve.py"))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": search_path, "PYTHONHASHSEED": "0"},
    )


_workers: dict[int, _Worker] = {}
"""By process id, so that a forked child never speaks to its parent's worker."""


def run_bounded(function: Callable[..., T], *args: object, seconds: float = SECONDS) -> T:
    """`function(*args)`, or `LimitExceeded` if it takes too long. What it raises is raised here.

    The function must be importable by name, and the arguments and the result must pickle.
    """
    worker = _workers.setdefault(os.getpid(), _Worker())
    returned, outcome = worker.call(pickle.dumps((function, args)), seconds)
    if not returned:
        raise outcome
    return cast(T, outcome)


@atexit.register
def stop_worker() -> None:
    if (worker := _workers.get(os.getpid())) is not None:
        worker.stop()
