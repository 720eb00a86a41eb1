"""The same work on several inputs at once, with the results in order."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Input = TypeVar("Input")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Input], Result], inputs: Sequence[Input], jobs: int | None = None
) -> Iterator[Result]:
    """By default with a process for each processor. Ctrl-C ends them all."""
    jobs = min(jobs or os.cpu_count() or 1, len(inputs))
    if jobs < 2:
        yield from map(work, inputs)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children

    quiet = (signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=quiet) as pool:
        try:
            futures = [pool.submit(work, each) for each in inputs]
            yield from (future.result() for future in futures)
        except KeyboardInterrupt:
            for worker in active_children():
                worker.terminate()
            raise
