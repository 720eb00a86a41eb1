"""Data that differ from student to student: `draw y: 3 of -3..6`."""

import re
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256

from derivations.grading.assignment.values import Value, Vector
from exact.rationals import DataError, rational

MAX_OPTIONS = 10_000
MAX_ENTRIES = 400

_SHAPE = re.compile(r"(?P<rows>\d+)(?: ?[x×] ?(?P<columns>\d+))? (?P<distinct>distinct )?of ")
_RANGE = re.compile(r"\s*(-?\d{1,9}) ?\.\. ?(-?\d{1,9})\s*")


@dataclass(frozen=True)
class Draw:
    options: Vector
    rows: int | None = None
    columns: int | None = None
    distinct: bool = False

    @classmethod
    def read(cls, text: str) -> "Draw":
        shape = _SHAPE.match(text)
        listed = text[shape.end() :] if shape else text
        options = tuple(dict.fromkeys(each for item in listed.split(",") for each in _span(item)))
        if shape is None:
            return cls(options)
        columns = int(shape["columns"]) if shape["columns"] else None
        draw = cls(options, int(shape["rows"]), columns, bool(shape["distinct"]))
        if not 1 <= draw.size <= MAX_ENTRIES:
            raise DataError(f"a draw has from 1 to {MAX_ENTRIES} entries")
        if draw.distinct and draw.size > len(options):
            raise DataError(f"{draw.size} distinct values cannot come from {len(options)}")
        return draw

    @property
    def size(self) -> int:
        return (1 if self.rows is None else self.rows) * (
            1 if self.columns is None else self.columns
        )

    def value(self, seed: str) -> Value:
        """It comes from a hash, so it is the same in every version of Python."""
        left, picked = list(self.options), []
        for position in range(self.size):
            at = int.from_bytes(sha256(f"{seed}\n{position}".encode()).digest()) % len(left)
            picked.append(left.pop(at) if self.distinct else left[at])
        if self.rows is None:
            return picked[0]
        if (width := self.columns) is None:
            return tuple(sorted(picked) if self.distinct else picked)
        return tuple(tuple(picked[at : at + width]) for at in range(0, self.size, width))


def _span(item: str) -> list[Fraction]:
    if (ends := _RANGE.fullmatch(item)) is None:
        return [rational(item)]
    integers = range(int(ends[1]), int(ends[2]) + 1)
    if not 1 <= len(integers) <= MAX_OPTIONS:
        raise DataError(f"a range runs upwards, through at most {MAX_OPTIONS:,} integers")
    return list(map(Fraction, integers))
