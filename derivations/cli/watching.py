"""Waiting for an author to save."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from watchfiles import watch

from derivations.documents import InputError
from derivations.documents.files import SUFFIXES
from derivations.documents.settings import settings_for

_MACRO_AND_SETTINGS_SUFFIXES = (".sty", ".cls", ".toml", ".yml")


def saves(named: Sequence[Path], files: Sequence[Path]) -> Iterator[None]:
    """Yields once the watch has begun, and then after each change that may alter a verdict.

    Folders are watched, since many editors save by replacing the file.
    """
    files = [*files, *_settings_files(files)]
    trees = [path for path in named if path.is_dir()]
    known = {file.resolve() for file in files}
    folders = sorted({folder for folder in (*trees, *(f.parent for f in known)) if folder.is_dir()})
    if not folders:
        raise InputError(f"{named[0]}: no folder to watch")

    def matters(_change: object, name: str) -> bool:
        path = Path(name)
        return path in known or path.suffix.lower() in SUFFIXES + _MACRO_AND_SETTINGS_SUFFIXES

    changes = watch(
        *folders,
        watch_filter=matters,
        recursive=bool(trees),
        rust_timeout=200,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for round, changed in enumerate(changes):
        if changed or round == 0:
            yield


def _settings_files(documents: Sequence[Path]) -> Iterator[Path]:
    for document in documents:
        with contextlib.suppress(InputError):  # It is reported by each run.
            settings = settings_for(document)
            yield from (settings.file, *settings.macros) if settings.file else ()
