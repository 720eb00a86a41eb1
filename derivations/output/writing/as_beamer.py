"""A handout as beamer slides. Each step appears in turn, and a full frame goes on in the next."""

from collections.abc import Iterator
from itertools import count
from math import ceil

from derivations.output.writing.as_latex import MARK, aligned, prose, table
from derivations.output.writing.blocks import (
    Block,
    Display,
    Handout,
    Heading,
    Paragraph,
    Picture,
    Prose,
    Row,
    Table,
)
from derivations.output.writing.measuring import height, prose_width

WIDTH = 38.0
_HEIGHT = 22.0
"""Of the body of a frame, in ems."""
_LINE, _AROUND_A_DISPLAY = 1.3, 1.6

Unit = list[Block]
"""A sentence with its displays: it stays on one frame."""


def slides(handout: Handout, folder: str) -> str:
    preamble = [
        MARK,
        r"\documentclass[aspectratio=169,10pt,t]{beamer}",
        r"\usepackage{booktabs}",
        r"\usefonttheme[onlymath]{serif}",
        r"\setbeamertemplate{navigation symbols}{}",
        r"\setbeamertemplate{footline}{\hfill\insertframenumber\quad\vspace{1ex}}",
        r"\setbeamerfont{frametitle}{size=\large}",
        r"\begin{document}",
    ]
    body = [_title_frame(handout.title), frames(handout, folder)]
    return "\n".join([*preamble, "", *body, r"\end{document}", ""])


def frames(handout: Handout, folder: str) -> str:
    """Without the preamble, to go into a talk."""
    written, units = [], list[Unit]()
    title = topic = handout.title
    for unit in [*_units(handout.blocks), None]:
        first = unit[0] if unit else None
        room = _HEIGHT - _LINE * (prose_width(title) > WIDTH / 1.25)
        is_full = unit and sum(map(_height, (b for u in (*units, unit) for b in u))) > room
        if units and (is_full or first is None or isinstance(first, Heading)):
            written.append(_frame(title, units, folder))
            units = []
        if isinstance(first, Heading):
            title, topic = first.text, first.text if first.level == 1 else topic
            written += [_title_frame(title)] * (first.level == 1)
        elif unit:
            title = topic if isinstance(first, Picture) else title
            units.append(unit)
    return "\n".join(written)


def _units(blocks: tuple[Block, ...]) -> Iterator[Unit]:
    unit: Unit = []
    for block in (part for whole in blocks for part in _parts(whole)):
        follows = bool(unit) and isinstance(unit[-1], Paragraph) and isinstance(block, Display)
        goes_on = follows or (isinstance(block, Paragraph) and block.continues)
        if unit and (not goes_on or sum(map(_height, (*unit, block))) > _HEIGHT - _LINE):
            yield unit
            unit = []
        unit.append(block)
    yield from [unit] if unit else []


def _parts(block: Block) -> Iterator[Block]:
    """A display or a table that is too tall for a frame, in pieces."""
    if not isinstance(block, Display | Table) or _height(block) <= _HEIGHT - 4 * _LINE:
        yield block
    elif isinstance(block, Table):
        half = len(block.rows) // 2
        for rows in (block.rows[:half], block.rows[half:]):
            yield from _parts(Table(block.header, rows))
    elif starts := [at for at, row in enumerate(block.rows) if at and not row.continues]:
        cut = starts[len(starts) // 2]
        yield from (*_parts(Display(block.rows[:cut])), *_parts(Display(block.rows[cut:])))
    else:
        yield block


def _height(block: Block) -> float:
    match block:
        case Paragraph(text):
            return _LINE * ceil(prose_width(text) / WIDTH) + 0.3
        case Display(rows):
            return _AROUND_A_DISPLAY + sum(height(row.left + row.right) for row in rows)
        case Table(_, rows):
            return 3.5 + 1.45 * (len(rows) + 1)
    return _HEIGHT


def _title_frame(title: Prose) -> str:
    heading = rf"\centering\usebeamercolor[fg]{{title}}\Large {prose(title)}\par"
    return f"\\begin{{frame}}[c]\n{heading}\n\\end{{frame}}\n"


def _frame(title: Prose, units: list[Unit], folder: str) -> str:
    lines, slide = [rf"\begin{{frame}}{{{prose(title)}}}"], count(1)
    for unit in units:
        lines.append(rf"\par\onslide<{next(slide)}->")
        for block in unit:
            lines.append(_block(block, slide, folder))
    return "\n".join([*lines, r"\onslide", r"\end{frame}", ""])


def _block(block: Block, slide: Iterator[int], folder: str) -> str:
    match block:
        case Display((row,)):
            return rf"\[ {row.left} {row.right} \]"
        case Display(rows):
            lines = " \\\\\n  ".join(_row(row, at, slide) for at, row in enumerate(rows))
            return f"\\begin{{align*}}\n  {lines}\n\\end{{align*}}"
        case Table():
            return table(block)
        case Picture(figure, caption):
            size = r"width=\linewidth,height=0.66\textheight,keepaspectratio"
            picture = rf"\includegraphics[{size}]{{{folder}/{figure.name}.pdf}}"
            return rf"\centerline{{{picture}}}\small {prose(caption)}"
    return prose(block.text)


def _row(row: Row, at: int, slide: Iterator[int]) -> str:
    """`{}` keeps the space before a relation sign."""
    if not (at and row.is_a_step):
        return aligned(row)
    shown = next(slide)
    return aligned(row, lambda cell: rf"\uncover<{shown}->{{{{}}{cell}}}")
