"""Writing a set of files so that an interrupted run leaves the earlier ones whole."""

import contextlib
import re
import signal
import tempfile
import threading
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

_SAFE_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)\b)[a-z0-9][a-z0-9_.@-]{0,59}", re.I)


class Stage:
    """Files are written beside their folder's contents, and moved in only when all are ready."""

    def __init__(self, folder: Path, drafts: Path) -> None:
        self._folder, self._drafts = folder, drafts
        self._names: list[str] = []
        self._stale: list[str] = []

    def write(self, name: str, content: str | bytes) -> None:
        data = content.encode(errors="replace") if isinstance(content, str) else content
        (self._drafts / str(len(self._names))).write_bytes(data)
        self._names.append(name)

    def remove(self, name: str) -> None:
        self._stale.append(name)

    def commit(self) -> None:
        for folder in {(self._folder / name).parent for name in self._names}:
            folder.mkdir(exist_ok=True)
        for name in set(self._stale) - set(self._names):
            (self._folder / name).unlink(missing_ok=True)
        for number, name in enumerate(self._names):
            (self._drafts / str(number)).replace(self._folder / name)


@contextlib.contextmanager
def staged(folder: Path) -> Iterator[Stage]:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".derivations-", dir=folder) as drafts:
        stage = Stage(folder, Path(drafts))
        yield stage
        with _uninterrupted():
            stage.commit()


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    stops = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    handlers = {stop: signal.signal(stop, signal.SIG_IGN) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)


def file_stem(student: str) -> str:
    """An ID as a file name that stays in its folder and is no other student's."""
    if _SAFE_NAME.fullmatch(student):
        return student
    readable = re.sub(r"[^A-Za-z0-9]+", "-", student).strip("-")[:30]
    return f"_{readable}-{sha256(student.encode(errors='replace')).hexdigest()[:10]}"
