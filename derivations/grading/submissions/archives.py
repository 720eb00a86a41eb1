"""The files of a folder or a zip. A zip is read in memory, so no name in it is ever a path."""

import contextlib
import io
import os
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from derivations.documents.model import InputError
from derivations.documents.reading import MAX_BYTES

MAX_FILES = 200_000

_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini", ".DS_Store", ".ipynb_checkpoints", ".git")


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    _read: Callable[[], bytes]
    _checksum: int | None = None

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def read(self) -> bytes:
        if self.size > MAX_BYTES:
            raise InputError(f"{self.name} is larger than {MAX_BYTES // 10**6} MB")
        try:
            return self._read()
        except Exception as error:  # Each way of being damaged has an error of its own.
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"{self.name} cannot be opened: {cause}") from None

    def checksum(self) -> str:
        with contextlib.suppress(InputError):
            return str(zlib.crc32(self.read()) if self._checksum is None else self._checksum)
        return str(self.size)


@contextlib.contextmanager
def files_in(path: Path) -> Iterator[list[File]]:
    """In the order of their names, without what an operating system leaves lying about."""
    if path.is_dir():
        yield _kept(list(_walk(path, ())), path)
    elif path.suffix.lower() == ".zip":
        with path.open("rb") as stream:
            yield members(stream, path)
    else:
        yield [File((path.name,), path.stat().st_size, path.read_bytes)]


def members(stream: io.BufferedIOBase, name: object) -> list[File]:
    try:
        archive = ZipFile(stream)
    except Exception as error:  # As above.
        raise InputError(f"{name} cannot be opened as a zip: {error}") from None
    files = [
        File(parts, info.file_size, partial(_unpacked, archive, info), info.CRC)
        for info in archive.infolist()
        if (parts := tuple(p for p in info.filename.replace("\\", "/").split("/") if p.strip(".")))
        and not info.filename.endswith(("/", "\\"))
    ]
    return _kept(files, name)


def _unpacked(archive: ZipFile, info: ZipInfo) -> bytes:
    # Only for these two methods does the library stop at the size that it is asked for.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("it is packed by an unusual method")
    if info.flag_bits & 1:
        raise ValueError("it has a password")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


def _walk(folder: Path, parts: tuple[str, ...]) -> Iterator[File]:
    def refuse() -> bytes:
        raise ValueError("it is a link or a device, and not a file")

    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if entry.name not in _LITTER]
    for entry in entries:
        here = (*parts, entry.name)
        if entry.is_dir(follow_symlinks=False) and len(here) < 20 and os.access(entry, os.R_OK):
            inside = list(_walk(Path(entry), here))
            yield from inside or [File((*here, "(empty folder)"), 0, bytes)] * (len(here) == 1)
        elif entry.is_file(follow_symlinks=False):
            yield File(here, entry.stat().st_size, Path(entry).read_bytes)
        else:
            yield File(here, 0, refuse)


def _kept(files: list[File], name: object) -> list[File]:
    if len(files) > MAX_FILES:
        raise InputError(f"{name} holds more than {MAX_FILES:,} files")
    kept = (f for f in files if not any(p in _LITTER or p.startswith("._") for p in f.parts))
    return sorted(kept, key=lambda file: file.parts)
