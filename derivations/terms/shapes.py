"""Dimensions and shapes. Every value is a real matrix: a scalar is 1×1 and a vector is n×1."""

from collections.abc import Mapping
from typing import NamedTuple


class Dim(NamedTuple):
    """`constant + Σ coefficient · name`, such as 3, N or Q + 1. It is always at least 1.

    A name is that of an integer `Symbol`. One that begins with `?` was never written: it stands
    for a size that the author left open.
    """

    constant: int = 0
    names: tuple[tuple[str, int], ...] = ()

    @staticmethod
    def of(size: int | str) -> "Dim":
        return Dim(size) if isinstance(size, int) else Dim(0, ((size, 1),))

    @property
    def fixed(self) -> int | None:
        return None if self.names else self.constant

    def plus(self, other: "Dim", times: int = 1) -> "Dim":
        if not other.names:
            return Dim(self.constant + times * other.constant, self.names)
        total = dict(self.names)
        for name, coefficient in other.names:
            total[name] = total.get(name, 0) + times * coefficient
        names = tuple(sorted(item for item in total.items() if item[1]))
        return Dim(self.constant + times * other.constant, names)

    def at(self, sizes: Mapping[str, int]) -> int:
        return self.constant + sum(coefficient * sizes[name] for name, coefficient in self.names)

    def replace(self, sizes: Mapping[str, "Dim"]) -> "Dim":
        for name, _ in self.names:
            if name in sizes:
                break
        else:
            return self
        result = Dim(self.constant)
        for name, coefficient in self.names:
            result = result.plus(sizes.get(name, Dim.of(name)), coefficient)
        return result

    def __str__(self) -> str:
        parts = [f"{'' if n == 1 else '-' if n == -1 else n}{name}" for name, n in self.names]
        if self.constant or not parts:
            parts.append(str(self.constant))
        return "+".join(parts).replace("+-", "-")


ONE = Dim(1)


class Shape(NamedTuple):
    rows: Dim
    columns: Dim = ONE

    @staticmethod
    def of(rows: int | str, columns: int | str = 1) -> "Shape":
        return Shape(Dim.of(rows), Dim.of(columns))

    @property
    def is_scalar(self) -> bool:
        return self == SCALAR

    @property
    def is_vector(self) -> bool:
        """A column or a row, of a length other than the fixed 1."""
        return (self.rows == ONE) != (self.columns == ONE)

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    @property
    def transposed(self) -> "Shape":
        return Shape(self.columns, self.rows)

    def __str__(self) -> str:
        sides = (f"({side})" if {"+", "-"} & set(str(side)) else str(side) for side in self)
        return "scalar" if self.is_scalar else "×".join(sides)


SCALAR = Shape(ONE, ONE)


class ShapeClash(Exception):
    """An operation on shapes that do not fit. The message names both."""
