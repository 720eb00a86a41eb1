"""A document apart from its format. A plain string is always text, and only `Math` is LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass

from derivations.output.figures.figure import Figure


@dataclass(frozen=True)
class Math:
    latex: str


Prose = tuple[str | Math, ...]


@dataclass(frozen=True)
class Heading:
    """Level 1 is a topic, and level 2 a derivation."""

    level: int
    text: Prose
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: Prose
    continues: bool = False
    """Its sentence began before the display above it."""


@dataclass(frozen=True)
class Row:
    """The rows of a display are aligned between `left` and `right`."""

    left: str
    right: str
    reason: Prose = ()
    continues: bool = False
    """It carries on a line that was too long."""
    is_a_step: bool = False


@dataclass(frozen=True)
class Display:
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Table:
    """The first column names the row, and the others hold numbers."""

    header: tuple[Prose, ...]
    rows: tuple[tuple[Prose, ...], ...]


@dataclass(frozen=True)
class Picture:
    figure: Figure
    caption: Prose


Block = Heading | Paragraph | Display | Table | Picture


@dataclass(frozen=True)
class Handout:
    title: Prose
    blocks: tuple[Block, ...]

    @property
    def figures(self) -> list[Figure]:
        return [block.figure for block in self.blocks if isinstance(block, Picture)]


def listed(items: Sequence[Prose]) -> Prose:
    """a, b and c"""
    gaps = [", "] * (len(items) - 2) + [" and "] * (len(items) > 1) + [""] * bool(items)
    return tuple(piece for item, gap in zip(items, gaps, strict=True) for piece in (*item, gap))
