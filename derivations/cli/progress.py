"""A progress bar that appears only on a terminal, and only once a run has proved long."""

import sys
import threading
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_SECONDS = 1.0


def with_progress(steps: Iterable[T], total: int, label: str = "Checking") -> Iterator[T]:
    if not sys.stderr.isatty():
        yield from steps
        return
    done = 0
    finished = threading.Event()

    def show() -> None:
        if finished.wait(_PATIENCE_SECONDS):
            return
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

        columns = label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=total)
            while not finished.wait(0.1):
                bar.update(task, completed=done)

    painter = threading.Thread(target=show, daemon=True)
    painter.start()
    try:
        for step in steps:
            done += 1
            yield step
    finally:
        finished.set()
        painter.join()
