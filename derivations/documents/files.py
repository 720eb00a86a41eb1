"""Choosing a reader, and giving it the macros and declarations that surround a document."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from derivations.documents.located import normalised
from derivations.documents.markdown import read_markdown
from derivations.documents.model import Document, InputError, Located, Source
from derivations.documents.notebook import markdown_cells
from derivations.documents.platforms import read_macro_file, read_site_macros
from derivations.documents.reading import MAX_BYTES, Reading, load
from derivations.documents.sentences import Event, assemble
from derivations.documents.settings import settings_for

Reader = Callable[[Located, Reading], list[Event]]

LATEX_SUFFIXES = (".tex", ".ltx", ".rnw")
NOTEBOOK_SUFFIX = ".ipynb"
SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".myst", NOTEBOOK_SUFFIX, *LATEX_SUFFIXES)
"""What counts as a document in a folder."""


def _read_latex(text: Located, reading: Reading) -> list[Event]:
    from derivations.documents.latex import read_latex  # Its patterns take a while to compile.

    return read_latex(text, reading)


_READERS: dict[str, Reader] = {"markdown": read_markdown, "latex": _read_latex}


def read_text(text: str, context: str = "", format: str = "markdown") -> Document:
    """Read a string, which can include no file. `context` is Markdown, whatever the format."""
    if format not in _READERS:
        raise InputError(f"unknown format {format!r}; use {' or '.join(map(repr, _READERS))}")
    if len(text) + len(context) > MAX_BYTES:
        raise InputError(f"the text is longer than {MAX_BYTES:,} characters")
    return _read([Source(text)], _READERS[format], [context], Reading())


def read_file(path: Path, context: str = "") -> Document:
    """Read LaTeX or a notebook if the suffix says so, and otherwise Markdown."""
    source, suffix = load(path), path.suffix.lower()
    settings = settings_for(path)
    reading = Reading(path)
    if suffix not in LATEX_SUFFIXES:
        read_site_macros(path, reading)
    for file in settings.macros:
        read_macro_file(load(file), reading)
    sources = markdown_cells(source) if suffix == NOTEBOOK_SUFFIX else [source]
    reader = _read_latex if suffix in LATEX_SUFFIXES else read_markdown
    return _read(sources, reader, [settings.context, context], reading)


def _read(
    sources: Sequence[Source], reader: Reader, contexts: Sequence[str], reading: Reading
) -> Document:
    def events(texts: Sequence[Source], read: Reader) -> list[Event]:
        return [event for text in texts for event in read(normalised(text), reading)]

    earlier = len(reading.notes)
    context = assemble(events([Source(text) for text in contexts if text], read_markdown))
    reading.notes[earlier:] = [
        replace(note, message=f"in the context: {note.message}") for note in reading.notes[earlier:]
    ]
    blocks = assemble(events(sources, reader))
    return Document(blocks, tuple(reading.notes), context, tuple(reading.includes))
