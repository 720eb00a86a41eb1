"""Macros that a publishing platform is told about outside the text: in YAML, or in a script."""

import re
from collections.abc import Iterator
from pathlib import Path

from derivations.documents.definitions import Macro, command
from derivations.documents.located import normalised, rewrite
from derivations.documents.model import Located, Source
from derivations.documents.reading import Reading, folders_above, load_if_readable

_YAML_FILES = ("_config.yml", "_quarto.yml", "_metadata.yml", "myst.yml", "_output.yml")
_SCRIPT_FILES = ("conf.py", "_includes/*.html", "_layouts/*.html")
_TABLE_KEYS = ("macros", "Macros", "math")
_TEXT_KEYS = ("header-includes", "preamble")
_FILE_KEYS = ("include-in-header", "include-before-body", "in_header", "before_body")
_ANY_KEY = re.compile(rf"\b(?:{'|'.join(_TABLE_KEYS + _TEXT_KEYS + _FILE_KEYS)})[\"']?\s*:")

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_SCRIPT_TABLE = re.compile(rf"""[mM]acros["']?\s*[:=]\s*\{{((?:{_STRING}|[^{{}}])*+)\}}""")
_SCRIPT_ENTRY = re.compile(
    rf"""\b(?P<name>[a-zA-Z]+)["']?\s*:\s*\[?\s*(?P<raw>r?)(?P<body>{_STRING})"""
    rf"(?:\s*,\s*[0-9]\s*,\s*(?P<default>{_STRING}))?"
)
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")


def read_site_macros(path: Path, reading: Reading) -> None:
    """Learn the macros of the site or book that a page belongs to; the nearest file wins."""
    for folder in reversed(folders_above(path)):
        for pattern in _SCRIPT_FILES:
            for file in sorted(folder.glob(pattern)):
                if source := load_if_readable(file):
                    reading.authors_macros.macros.update(script_macros(source.text))
        for name in _YAML_FILES:
            if source := load_if_readable(folder / name):
                read_yaml_macros(normalised(source), reading)


def read_macro_file(source: Source, reading: Reading) -> None:
    """Learn the definitions in a file, be it LaTeX, Markdown or HTML, and ignore the rest."""
    reading.authors_macros.macros.update(script_macros(source.text))
    reading.authors_macros.expand(rewrite(normalised(source), _TEX_COMMENT, ""))


def script_macros(script: str) -> dict[str, Macro]:
    """The entries of MathJax's or KaTeX's `macros: {...}`, in JavaScript or Python, unexecuted."""

    def value(literal: str, raw: str) -> str:
        return literal[1:-1] if raw else re.sub(r"""\\([\\"'])""", r"\1", literal[1:-1])

    return {
        f"\\{entry['name']}": _macro(
            value(entry["body"], entry["raw"]), entry["default"] and value(entry["default"], "")
        )
        for table in _SCRIPT_TABLE.finditer(script)
        for entry in _SCRIPT_ENTRY.finditer(table[1])
    }


def read_yaml_macros(text: Located, reading: Reading) -> None:
    """Learn the macros that front matter or a site's settings give, or name a file of."""
    if not _ANY_KEY.search(text.text):
        return
    import yaml

    try:
        settings = yaml.load(text.text, yaml.BaseLoader)  # Builds only strings, lists and dicts.
    except (yaml.YAMLError, RecursionError):
        reading.note(text, "this is not valid YAML, so any macros in it are not read")
        return
    for key, value in _entries(settings, set()):
        if key in _TABLE_KEYS and isinstance(value, dict):
            reading.authors_macros.macros.update(_table_macros(value))
        elif key in _TEXT_KEYS + _FILE_KEYS:
            for item in value if isinstance(value, list) else [value]:
                _read_header(item, "file" if key in _FILE_KEYS else "text", text.source, reading)


def _read_header(item: object, kind: str, origin: Source, reading: Reading) -> None:
    """Quarto says which kind an item is, as in `text: ...`; otherwise its key decides."""
    header = item if isinstance(item, dict) else {kind: item}
    if isinstance(text := header.get("text"), str):
        read_macro_file(Source(text, origin.path), reading)
    name = header.get("file")
    path = origin.path.parent / name if origin.path and isinstance(name, str) else None
    if path and (source := load_if_readable(path)):
        read_macro_file(source, reading)


def _entries(node: object, seen: set[int]) -> Iterator[tuple[object, object]]:
    """Every key and value at any depth. A YAML alias is visited once."""
    if id(node) in seen or not isinstance(node, dict | list):
        return
    seen.add(id(node))
    if isinstance(node, dict):
        yield from node.items()
    for child in node.values() if isinstance(node, dict) else node:
        yield from _entries(child, seen)


def _table_macros(table: dict[str, object]) -> Iterator[tuple[str, Macro]]:
    for name, value in table.items():
        call = "\\" + name.lstrip("\\")
        match value:
            case [str(body), _, str(default)]:
                yield call, _macro(body, default)
            case str(body) | [str(body), *_] | {"macro": str(body)}:
                yield call, _macro(body, None)


def _macro(body: str, default: str | None) -> Macro:
    return command(body, max(map(int, re.findall("#([1-9])", body)), default=0), default)
