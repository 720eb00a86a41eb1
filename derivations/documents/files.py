"""Choosing a reader, and giving it the macros and declarations that surround a document."""

from pathlib import Path

from derivations.documents.located import normalised
from derivations.documents.markdown import read_markdown
from derivations.documents.model import Document, Source
from derivations.documents.reading import Reading, load
from derivations.documents.sentences import assemble


def read_text(text: str, context: str = "", format: str = "markdown") -> Document:
    reading = Reading()
    above = assemble(read_markdown(normalised(Source(context)), reading))
    blocks = assemble(read_markdown(normalised(Source(text)), reading))
    return Document(blocks, tuple(reading.notes), above)


def read_file(path: Path, context: str = "") -> Document:
    reading = Reading(path)
    above = assemble(read_markdown(normalised(Source(context)), reading))
    blocks = assemble(read_markdown(normalised(load(path)), reading))
    return Document(blocks, tuple(reading.notes), above)
