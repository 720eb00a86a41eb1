"""The worker process: answers calls from its standard input until that is closed."""

import contextlib
import gc
import pickle
import signal
import sys


def _allow(seconds: float) -> None:
    """The timer's signal ends the process, even inside C code and even if the parent is gone."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _answer(request: bytes, seconds: float) -> bytes:
    try:
        function, args = pickle.loads(request)
        _allow(seconds)
        return pickle.dumps((True, function(*args)))
    except Exception as error:  # It is raised again in the caller.
        return pickle.dumps((False, error))
    finally:
        _allow(0)


def serve() -> None:
    gc.set_threshold(5_000, 5, 100)  # A full collection walks every cache, while a caller waits.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with contextlib.suppress(EOFError):
        while True:
            answers.write(_answer(*pickle.load(sys.stdin.buffer)))
            answers.flush()


if __name__ == "__main__":
    serve()
