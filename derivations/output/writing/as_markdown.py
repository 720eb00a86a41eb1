"""A handout as Markdown with `$` formulas, as GitHub, Quarto and Jupyter read it."""

import re
from typing import assert_never

from derivations.output.printable import printable
from derivations.output.writing.as_latex import aligned
from derivations.output.writing.blocks import (
    Block,
    Display,
    Handout,
    Heading,
    Math,
    Paragraph,
    Picture,
    Prose,
    Table,
)

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "[": "&#91;", "]": "&#93;"}
"""With a backslash before it, a square bracket would open a formula."""
_SPECIAL = re.compile(r"[&<>\[\]`*_{}$|#~\\]")


def document(handout: Handout, folder: str) -> str:
    return f"# {_prose(handout.title)}\n\n{fragment(handout, folder)}"


def fragment(handout: Handout, folder: str) -> str:
    top = min((b.level for b in handout.blocks if isinstance(b, Heading)), default=1)
    return "\n\n".join(_block(block, folder, top) for block in handout.blocks) + "\n"


def _block(block: Block, folder: str, top: int) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * (level - top + 2)} {_prose(text)}"
        case Paragraph(text):
            return re.sub(r"^(\d*)([-+.)=])(?= )", r"\1\\\2", _prose(text))
        case Display((row,)):
            return f"$$\n{f'{row.left} {row.right}'.strip()}\n$$"
        case Display(rows):
            lines = " \\\\\n".join(map(aligned, rows))
            return f"$$\n\\begin{{aligned}}\n{lines}\n\\end{{aligned}}\n$$"
        case Table(header, rows):
            head, *body = (f"| {' | '.join(map(_prose, cells))} |" for cells in (header, *rows))
            return "\n".join([head, "| :-- |" + " --: |" * (len(header) - 1), *body])
        case Picture(figure, caption):
            return f"![{figure.name}]({folder}/{figure.name}.svg)\n\n{_prose(caption)}"
    assert_never(block)


def _prose(pieces: Prose) -> str:
    return "".join(f"${p.latex}$" if isinstance(p, Math) else _text(p) for p in pieces).strip()


def _text(text: str) -> str:
    return _SPECIAL.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), printable(text))
