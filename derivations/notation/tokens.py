"""What the lexer makes and the parser reads."""

from enum import Enum, auto
from typing import NamedTuple

from derivations.notation.syntax import Face


class Is(Enum):
    NUMERAL = auto()
    LETTER = auto()
    WORD = auto()
    PROSE = auto()
    MARK = auto()
    SIGN = auto()
    OPERATOR = auto()
    RELATION = auto()
    CONNECTIVE = auto()
    POSTFIX = auto()
    SEPARATOR = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    SCRIPT = auto()
    COMMAND = auto()
    BEGIN = auto()
    END = auto()
    ROW = auto()
    CELL = auto()
    GAP = auto()
    UNKNOWN = auto()


class Token(NamedTuple):
    kind: Is
    text: str
    start: int
    end: int
    face: Face = Face.PLAIN
