"""Matrices over any number system. A value is a `Grid`, or a plain number when it is 1×1."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mat

from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import Nonexistent, Undecided, Undefined
from derivations.evidence.numbers.reals import (
    ONE,
    ZERO,
    Real,
    bounded,
    centre,
    is_zero,
    reciprocal,
    repeated,
    sign,
    square_root,
    total,
    vanishes,
)


class Grid(NamedTuple):
    height: int
    width: int
    cells: Sequence[Real]
    """Row by row."""


Value: TypeAlias = Any
"""A `Grid` or a `Real`."""

Rows = list[list[Real]]


def shaped(height: int, width: int, cells: Sequence[Real]) -> Value:
    return cells[0] if len(cells) == 1 else Grid(height, width, cells)


def size_of(value: Value) -> tuple[int, int]:
    return (value.height, value.width) if type(value) is Grid else (1, 1)


def entries(value: Value) -> Sequence[Real]:
    return value.cells if type(value) is Grid else (value,)


def like(value: Value, cells: Sequence[Real]) -> Value:
    return Grid(value.height, value.width, cells) if type(value) is Grid else cells[0]


def weight(value: Value) -> int:
    """The steps that computing it is reckoned to take."""
    if type(value) is not Grid:
        return reals.weight(value)
    heaviest = max(reals.weight(value.cells[0]), reals.weight(value.cells[-1]))
    return 1 + len(value.cells) // 2 if heaviest == 1 else len(value.cells) * heaviest


def rows_of(value: Value) -> Rows:
    cells, width = entries(value), size_of(value)[1]
    return [list(cells[start : start + width]) for start in range(0, len(cells), width)]


def from_rows(rows: Sequence[Sequence[Real]]) -> Value:
    return shaped(len(rows), len(rows[0]), [cell for row in rows for cell in row])


def from_blocks(blocks: Sequence[Sequence[Value]]) -> Value:
    cells = [block for band in blocks for block in band]
    if Grid not in map(type, cells):
        return shaped(len(blocks), len(blocks[0]), cells)
    bands = (zip(*map(rows_of, band), strict=True) for band in blocks)
    return from_rows([[x for part in parts for x in part] for band in bands for parts in band])


def tabulate(height: int, width: int, cell: Callable[[int, int], Real]) -> Value:
    return shaped(height, width, [cell(i, j) for i in range(height) for j in range(width)])


def diagonal(cells: Sequence[Real]) -> Value:
    size = len(cells)
    grid = [ZERO] * (size * size)
    grid[:: size + 1] = cells
    return shaped(size, size, grid)


def identity(size: int) -> Value:
    return diagonal([ONE] * size)


def entrywise(function: Callable[..., Real], *values: Value) -> Value:
    """A plain number serves every entry."""
    if Grid not in map(type, values):
        return function(*values)
    grid = next(value for value in values if type(value) is Grid)
    columns = [
        value.cells if type(value) is Grid else [value] * len(grid.cells) for value in values
    ]
    return like(grid, list(map(function, *columns)))


def add(a: Value, b: Value) -> Value:
    if type(a) is not Grid:
        return a + b
    return Grid(a.height, a.width, list(map(operator.add, a.cells, b.cells)))


def negate(a: Value) -> Value:
    return Grid(a.height, a.width, list(map(operator.neg, a.cells))) if type(a) is Grid else -a


def subtract(a: Value, b: Value) -> Value:
    return add(a, negate(b))


def dot(a: Sequence[Real], b: Sequence[Real]) -> Real:
    products = map(operator.mul, a, b)
    return sum(products, next(products, ZERO))


def multiply(a: Value, b: Value) -> Value:
    if type(a) is not Grid:
        return Grid(b.height, b.width, [a * x for x in b.cells]) if type(b) is Grid else a * b
    if type(b) is not Grid:
        return multiply(b, a)
    if a.height == b.width == 1:
        return dot(a.cells, b.cells)
    if (left := _in_flint(a)) is not None and (right := _in_flint(b)) is not None:
        return shaped(a.height, b.width, (left * right).entries())
    columns = [b.cells[j :: b.width] for j in range(b.width)]
    return shaped(a.height, b.width, [dot(row, column) for row in rows_of(a) for column in columns])


def transpose(a: Value) -> Value:
    if type(a) is not Grid:
        return a
    if a.height == 1 or a.width == 1:
        return Grid(a.width, a.height, a.cells)
    return Grid(a.width, a.height, [x for j in range(a.width) for x in a.cells[j :: a.width]])


def _in_flint(a: Grid) -> fmpq_mat | None:
    if isinstance(a.cells[0], reals.Extension):
        return None
    try:
        return fmpq_mat(a.height, a.width, list(a.cells))
    except TypeError:
        return None


def main_diagonal(a: Value) -> Sequence[Real]:
    return entries(a)[:: size_of(a)[1] + 1]


def reduce_rows(rows: Rows, columns: Sequence[int]) -> tuple[Rows, list[int]]:
    """Gauss-Jordan elimination with pivots from these columns, and the columns that gave one."""
    rows, pivots = list(rows), list[int]()
    for column in columns:
        top = len(pivots)
        found = next((i for i in range(top, len(rows)) if not vanishes(rows[i][column])), None)
        if found is None:
            continue
        rows[top], rows[found] = rows[found], rows[top]
        scale = reciprocal(rows[top][column])
        pivot_row = rows[top] = [x * scale for x in rows[top]]
        for i, row in enumerate(rows):
            if i != top and not is_zero(factor := row[column]):
                rows[i] = [x - factor * y for x, y in zip(row, pivot_row, strict=True)]
        pivots.append(column)
    return rows, pivots


def solve(rows: Rows, right: Sequence[Real], order: Sequence[int]) -> tuple[list[Real], bool]:
    """An `x` that meets as many of the equations `rows·x = right` as are independent, and whether
    it meets them all. The unknowns are used in this order, and those not needed are 0."""
    reduced, pivots = reduce_rows([[*row, y] for row, y in zip(rows, right, strict=True)], order)
    x = [ZERO] * len(order)
    for row, column in zip(reduced, pivots, strict=False):
        x[column] = row[-1]
    return x, all(vanishes(row[-1]) for row in reduced[len(pivots) :])


def inverse(a: Value) -> Value:
    if type(a) is not Grid:
        return reciprocal(a)
    size, singular = a.height, "it inverts a singular matrix"
    if (exact := _in_flint(a)) is not None:
        try:
            return like(a, exact.inv().entries())
        except ZeroDivisionError:
            raise Nonexistent(singular) from None
    joined = [row + unit for row, unit in zip(rows_of(a), rows_of(identity(size)), strict=True)]
    reduced, pivots = reduce_rows(joined, range(size))
    if len(pivots) < size:
        raise Nonexistent(singular) if sign(determinant(a)) == 0 else Undecided(singular)
    return from_rows([row[size:] for row in reduced])


def matrix_power(a: Value, exponent: int) -> Value:
    if exponent == 0:
        return identity(size_of(a)[0])
    base = a if exponent > 0 else inverse(a)
    return repeated(base, abs(exponent), lambda x, y: entrywise(bounded, multiply(x, y)))


def principal_minor_sums(a: Value) -> list[Real]:
    """The elementary symmetric functions of the eigenvalues, from the trace to the determinant.

    Faddeev and LeVerrier's recurrence divides only by integers, so it serves a singular matrix of
    duals too.
    """
    size = size_of(a)[0]
    sums, current = [], a
    for k in range(1, size + 1):
        sums.append(total(main_diagonal(current)) * fmpq(1, k))
        if k < size:
            current = multiply(a, subtract(diagonal([sums[-1]] * size), current))
    return sums


def determinant(a: Value) -> Real:
    if type(a) is Grid and (exact := _in_flint(a)) is not None:
        return exact.det()
    return principal_minor_sums(a)[-1]


def rank(a: Value) -> int:
    return len(reduce_rows(rows_of(entrywise(centre, a)), range(size_of(a)[1]))[1])


def cholesky(a: Value) -> Value:
    """The lower triangular `L` with `L Lᵀ = a`, for a positive semidefinite `a`."""
    rows = rows_of(a)
    lower = [[ZERO] * len(rows) for _ in rows]
    for i, row in enumerate(rows):
        for j in range(i + 1):
            rest = row[j] - dot(lower[i][:j], lower[j][:j])
            if not vanishes(row[j] - rows[j][i]):
                raise Undefined("a covariance or a Gram matrix is not symmetric")
            if i == j:
                lower[i][j] = ZERO if vanishes(rest) else square_root(rest)
            elif not (vanishes(lower[j][j]) and vanishes(rest)):
                lower[i][j] = rest * reciprocal(lower[j][j])
    return from_rows(lower)
