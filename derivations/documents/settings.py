"""What a course says once for all its files, in `derivations.toml` or `[tool.derivations]`."""

import os
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from derivations.documents.model import InputError
from derivations.documents.reading import first_file, folders_above, load, load_if_readable

SETTINGS_FILES = ("derivations.toml", "pyproject.toml")


@dataclass(frozen=True)
class Settings:
    """Paths and patterns are relative to the folder of `file`."""

    file: Path | None = None
    macros: tuple[Path, ...] = ()
    context: str = ""
    exclude: tuple[str, ...] = ()

    def excludes(self, path: Path) -> bool:
        """Whether a pattern matches the path or a folder above it. One without `/` is a name."""
        if self.file is None:
            return False
        relative = Path(os.path.relpath(path, self.file.parent))
        return any(
            fnmatchcase(part.as_posix() if "/" in pattern else part.name, pattern.lstrip("/"))
            for part in (relative, *relative.parents[:-1])
            for pattern in map(_plain_pattern, self.exclude)
        )


def settings_for(document: Path) -> Settings:
    """The nearest settings at or above a document, within its repository."""
    for folder in folders_above(document):
        own, shared = (folder / name for name in SETTINGS_FILES)
        if first_file([own]):
            table = _toml(own)
            return _settings(own, _our_table(table) if "tool" in table else table)
        project = load_if_readable(shared)
        mentions_us = project is not None and "derivations" in project.text
        if mentions_us and (ours := _our_table(_toml(shared))) is not None:
            return _settings(shared, ours)
    return Settings()


def _plain_pattern(pattern: str) -> str:
    return pattern.removeprefix(".") if pattern.startswith("./") else pattern.removeprefix("**/")


def _our_table(table: dict[str, object]) -> object:
    tools = table.get("tool")
    return tools.get("derivations") if isinstance(tools, dict) else None


def _toml(file: Path) -> dict[str, object]:
    import tomllib

    try:
        return tomllib.loads(load(file).text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file}: not valid TOML: {error}") from None


def _settings(file: Path, table: object) -> Settings:
    if not isinstance(table, dict):
        raise InputError(f"{file}: the settings of derivations must be a table")

    def strings(key: str) -> list[str]:
        value = table.get(key, [])
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in values):
            raise InputError(f"{file}: '{key}' must be a string or a list of strings")
        return values

    for key in table:
        if key not in ("macros", "context", "exclude"):
            raise InputError(f"{file}: unknown setting '{key}'; use macros, context or exclude")
    macros = tuple(file.parent / name for name in strings("macros"))
    for path in macros:
        if not first_file([path]):
            raise InputError(f"{file}: 'macros' names {path}, which is not a file")
    patterns = tuple(pattern.rstrip("/") for pattern in strings("exclude"))
    return Settings(file, macros, "\n\n".join(strings("context")), patterns)
