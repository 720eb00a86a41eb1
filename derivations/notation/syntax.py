"""The syntax tree: how a formula is set on the page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from itertools import chain

from derivations.lazy import lazy


class Kind(Enum):
    NUMERAL = auto()
    LETTER = auto()
    WORD = auto()
    """A name of several letters: `ln`, `Var`, `RSS`."""
    PROSE = auto()
    MARK = auto()
    """Any other sign, such as `\\cdot`, `/`, `\\sum`, `\\nabla`, `\\top` or `\\dots`."""
    EMPTY = auto()
    SUB = auto()
    SUP = auto()
    """Always outside a `SUB` of the same base, in whichever order they were typed."""
    POSTFIX = auto()
    """`'`, `!` or `%` after its one part."""
    ACCENT = auto()
    SIGNED = auto()
    """`+`, `-`, `\\pm` or a sign of sets before its one part."""
    SUM = auto()
    FACTORS = auto()
    """A flat run of factors and marks. How far `\\sum` or `\\ln` reaches is a matter of meaning."""
    FRACTION = auto()
    BINOMIAL = auto()
    ROOT = auto()
    FENCE = auto()
    """`text` is the pair of brackets round its one part."""
    LIST = auto()
    """`text` holds the separators: `,`, `;`, `:` or `|`."""
    GRID = auto()
    """Rows that are each a `LIST`; `text` is `cases` or `matrix`."""
    RELATION = auto()
    """Sides, with a `MARK` between each two."""


class Face(StrEnum):
    PLAIN = ""
    UPRIGHT = r"\mathrm"
    BOLD = r"\mathbf"
    SCRIPT = r"\mathcal"
    DOUBLE = r"\mathbb"


@dataclass(frozen=True)
class Syntax:
    """Two trees are equal if they look the same, wherever they stand."""

    kind: Kind
    text: str = ""
    parts: tuple["Syntax", ...] = ()
    face: Face = Face.PLAIN
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    @lazy
    def _hash(self) -> int:
        return hash((self.kind.value, self.text, self.parts, self.face))

    def __hash__(self) -> int:
        return self._hash

    def walk(self) -> Iterator["Syntax"]:
        """Every node, parents first and from left to right."""
        return chain((self,), self._below) if self.parts else iter((self,))

    @lazy
    def _below(self) -> list["Syntax"]:
        nodes, pending = [], list(self.parts[::-1])
        while pending:
            nodes.append(node := pending.pop())
            pending += node.parts[::-1]
        return nodes

    @lazy
    def texts(self) -> frozenset[str]:
        """Of every node; a quick way to see that a sign is not there."""
        return frozenset([self.text, *[node.text for node in self._below]])

    def is_mark(self, *texts: str) -> bool:
        return self.kind is Kind.MARK and self.text in texts

    @property
    def items(self) -> tuple["Syntax", ...]:
        return self.parts if self.kind is Kind.LIST else (self,)

    @property
    def factors(self) -> tuple["Syntax", ...]:
        return self.parts if self.kind is Kind.FACTORS else (self,)

    @property
    def summands(self) -> tuple["Syntax", ...]:
        return self.parts if self.kind is Kind.SUM else (self,)

    @property
    def core(self) -> "Syntax":
        """What is left without scripts, primes and accents."""
        decorated = self.kind in (Kind.SUB, Kind.SUP, Kind.POSTFIX, Kind.ACCENT)
        return self.parts[0].core if decorated else self

    @property
    def scripts(self) -> tuple["Syntax", "Syntax | None", "Syntax | None"]:
        """The base, the subscript and the superscript."""
        base, above = self.parts if self.kind is Kind.SUP else (self, None)
        base, below = base.parts if base.kind is Kind.SUB else (base, None)
        return base, below, above


def joined(kind: Kind, parts: "tuple[Syntax, ...] | list[Syntax]", text: str = "") -> Syntax:
    """A node over these parts, or the part itself if it is alone in a sum, product or list."""
    if len(parts) == 1 and kind in (Kind.SUM, Kind.FACTORS, Kind.LIST, Kind.RELATION):
        return parts[0]
    start, end = min(part.start for part in parts), max(part.end for part in parts)
    return Syntax(kind, text, tuple(parts), start=start, end=end)


class Unreadable(Exception):
    """The formula is not well formed at `offset`, or uses notation that is not known."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset
