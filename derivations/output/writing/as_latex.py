"""A handout as LaTeX: an article, or a fragment for one. It needs only standard packages."""

import re
import unicodedata
from collections.abc import Callable
from typing import assert_never

from derivations.notation.vocabulary import LETTERS
from derivations.output.printable import printable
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
from derivations.output.writing.measuring import prose_width

MARK = "% Written by derivations. Every step was verified before it was typeset."

_WIDEST_TABLE = 28.0
_IN_A_LONG_WORD = re.compile(r"\S{10}(?=\S{20})")
_SPELT = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "−": "--",
    "\u00a0": "~",
    **{char: rf"\ensuremath{{{name}}}" for char, name in LETTERS.items() if len(char) == 1},
}
_SET_AS_IT_IS = frozenset("ßæÆøØœŒłŁı–—‘’“”…°±×÷²³¹½¼¾·§£€©")
_ACCENTS = frozenset("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327")


def article(handout: Handout, folder: str) -> str:
    """Figures are taken from `folder`."""
    preamble = [
        MARK,
        r"\documentclass[11pt]{article}",
        r"\usepackage[a4paper,margin=24mm]{geometry}",
        *(rf"\usepackage{{{package}}}" for package in _packages(handout)),
        r"\allowdisplaybreaks",
        r"\addtolength{\jot}{2pt}",
        r"\setlength{\parindent}{0pt}",
        r"\setlength{\parskip}{0.5ex plus 0.5ex}",
        r"\setlength{\emergencystretch}{4em}",
        *([r"\setcounter{secnumdepth}{0}"] if not _has_topics(handout) else []),
        r"\begin{document}",
        rf"{{\LARGE\bfseries\boldmath\raggedright {prose(handout.title)}\par}}\bigskip",
    ]
    return "\n".join([*preamble, "", _body(handout, folder), "", r"\end{document}", ""])


def fragment(handout: Handout, folder: str) -> str:
    needs = f"% It needs the packages {', '.join(_packages(handout))}."
    return "\n".join([MARK, needs, "", _body(handout, folder), ""])


def prose(pieces: Prose) -> str:
    return "".join(f"${p.latex}$" if isinstance(p, Math) else _text(p) for p in pieces).strip()


def aligned(row: Row, wrap: Callable[[str], str] = str) -> str:
    """`wrap` is applied to each cell."""
    reason = "".join(
        f"${piece.latex}$" if isinstance(piece, Math) else _text(piece) for piece in row.reason
    )
    beside = wrap(rf"\text{{({reason})}}") if reason else ""
    return f"{row.left and wrap(row.left)} &{wrap(row.right)}".strip() + (
        beside and f" && {beside}"
    )


def table(block: Table) -> str:
    def line(cells: tuple[Prose, ...]) -> str:
        return " & ".join(map(prose, cells)) + r" \\"

    rows = [r"\toprule", line(block.header), r"\midrule", *map(line, block.rows), r"\bottomrule"]
    tabular = [rf"\begin{{tabular}}{{l{'r' * (len(block.header) - 1)}}}", *rows, r"\end{tabular}"]
    columns = zip(block.header, *block.rows, strict=True)
    if sum(max(map(prose_width, column)) + 1.2 for column in columns) > _WIDEST_TABLE:
        tabular = [
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *tabular,
            "}",
        ]
    opening = r"\begin{center}\small\renewcommand{\arraystretch}{1.3}"
    return "\n".join([opening, *tabular, r"\end{center}"])


def _has_topics(handout: Handout) -> bool:
    return any(isinstance(block, Heading) and block.level == 1 for block in handout.blocks)


def _packages(handout: Handout) -> list[str]:
    has_table = any(isinstance(block, Table) for block in handout.blocks)
    return [
        "amsmath",
        "amssymb",
        *["booktabs"] * has_table,
        *["graphicx"] * (has_table or bool(handout.figures)),
    ]


def _body(handout: Handout, folder: str) -> str:
    """A blank line would start a new paragraph, so there is none within a sentence."""
    text = ""
    for block in handout.blocks:
        goes_on = isinstance(block, Display) or (isinstance(block, Paragraph) and block.continues)
        text += ("\n" if goes_on else "\n\n") + _block(block, folder)
    return text.strip()


def _block(block: Block, folder: str) -> str:
    match block:
        case Heading(level, text, new_page):
            bold = r"\boldmath " if any(isinstance(piece, Math) for piece in text) else ""
            return (
                "\\clearpage\n" * new_page
                + rf"\{'sub' * (level - 1)}section{{{bold}{prose(text)}}}"
            )
        case Paragraph(text):
            return prose(text)
        case Display((row,)):
            return f"\\[\n  {row.left} {row.right}\n\\]"
        case Display(rows):
            lines = " \\\\\n  ".join(map(aligned, rows))
            return f"\\begin{{align*}}\n  {lines}\n\\end{{align*}}"
        case Table():
            return table(block)
        case Picture(figure, caption):
            share = min(1.0, figure.size[0] / 6.4)
            picture = (
                rf"\includegraphics[width={share:.2f}\linewidth]{{{folder}/{figure.name}.pdf}}"
            )
            lines = "\n".join([rf"\centering{picture}\par", rf"\small {prose(caption)}"])
            held = f"\\begin{{minipage}}{{\\linewidth}}\n{lines}\n\\end{{minipage}}"
            return f"\\begin{{center}}\n{held}\n\\end{{center}}"
    assert_never(block)


def _text(text: str) -> str:
    """A very long word, such as the name of a column, gets places where a line may end."""
    pieces = _IN_A_LONG_WORD.sub("\\g<0>\0", unicodedata.normalize("NFC", printable(text)))
    return r"\allowbreak{}".join("".join(map(_character, piece)) for piece in pieces.split("\0"))


def _character(char: str) -> str:
    """One that pdfLaTeX has no glyph for is shown by its code point."""
    base, *marks = list(unicodedata.normalize("NFD", char))
    is_accented = char < "\u0180" and base.isascii() and _ACCENTS.issuperset(marks)
    if char in _SPELT or is_accented or char in _SET_AS_IT_IS:
        return _SPELT.get(char, char)
    return rf"{{[}}U+{ord(char):04X}{{]}}\allowbreak{{}}"
