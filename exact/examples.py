"""Data small enough to fit by hand."""

from typing import NamedTuple


class LineData(NamedTuple):
    """Points to be fitted by a line w₀ + w₁x."""

    x: tuple[int, ...]
    y: tuple[int, ...]

    @property
    def Z(self) -> tuple[tuple[int, int], ...]:
        return tuple((1, x) for x in self.x)


THREE_POINTS = LineData(x=(-1, 0, 1), y=(1, 3, 2))
