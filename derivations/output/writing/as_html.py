"""A handout as one web page with no script and no download, or as a fragment for Jupyter."""

import re
from base64 import b64encode
from html import escape
from importlib.resources import files
from typing import assert_never

from derivations.output.mathml import typeset
from derivations.output.printable import printable
from derivations.output.readable import readable
from derivations.output.writing.blocks import (
    Block,
    Display,
    Handout,
    Heading,
    Math,
    Paragraph,
    Picture,
    Prose,
    Row,
    Table,
)

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def page(handout: Handout) -> str:
    head = [
        "<!doctype html>",
        '<html lang="en">',
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{_plain(handout.title)}</title>",
        '<body class="handout-page">',
    ]
    return "\n".join([*head, _article(handout, f"<h1>{_prose(handout.title)}</h1>"), "</html>\n"])


def fragment(handout: Handout) -> str:
    return _article(handout, "") + "\n"


def _article(handout: Handout, heading: str) -> str:
    style = files(__package__).joinpath("handout.css").read_text(encoding="utf-8")
    top = min((b.level for b in handout.blocks if isinstance(b, Heading)), default=1)
    body = "\n".join([heading, *(_block(block, top) for block in handout.blocks)])
    return f'<style>\n{style}</style>\n<article class="handout">{body}\n</article>'


def _block(block: Block, top: int) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level - top + 2}>{_prose(text)}</h{level - top + 2}>"
        case Paragraph(text):
            return f"<p>{_prose(text)}</p>"
        case Display(rows):
            return f'<div class="display">{"".join(map(_row, rows))}</div>'
        case Table(header, rows):
            lines = "".join([_cells("th", header), *(_cells("td", cells) for cells in rows)])
            return f'<div class="table"><table>{lines}</table></div>'
        case Picture(figure, caption):
            source = f"data:image/svg+xml;base64,{b64encode(figure.render('svg')).decode()}"
            size = f'width="{round(110 * figure.size[0])}"'
            picture = f'<img alt="{_plain(caption)}" {size} src="{source}">'
            return f"<figure>{picture}<figcaption>{_prose(caption)}</figcaption></figure>"
    assert_never(block)


def _row(row: Row) -> str:
    """`{}` makes a leading sign stand between two things, and so keeps its spacing."""
    cells = (row.left and _math(row.left), _math("{}" + row.right), _prose(row.reason))
    return "".join(f"<span>{cell}</span>" for cell in cells)


def _cells(tag: str, cells: tuple[Prose, ...]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_prose(cell)}</{tag}>" for cell in cells) + "</tr>"


def _math(latex: str) -> str:
    """Browsers draw no `\\underline`, so a blank is made of underscores."""
    return typeset(latex.replace(r"\underline{\hspace{9em}}", rf"\text{{{'_' * 18}}}"))


def _prose(pieces: Prose) -> str:
    """No line ends between a formula and the stop after it."""
    text = "".join(
        _math(p.latex).replace(' displaystyle="true"', "", 1)
        if isinstance(p, Math)
        else escape(printable(p))
        for p in pieces
    )
    return re.sub(r"<math(?:(?!</math>).)*</math>[,.:;)]", r'<span class="held">\g<0></span>', text)


def _plain(pieces: Prose) -> str:
    return escape(
        printable("".join(readable(p.latex) if isinstance(p, Math) else p for p in pieces))
    )
