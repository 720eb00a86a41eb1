"""The linear algebra that FLINT's rational matrices lack."""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat


def diagonal(entries: Sequence[fmpq | int]) -> fmpq_mat:
    result = fmpq_mat(len(entries), len(entries))
    for j, entry in enumerate(entries):
        result[j, j] = entry
    return result


def submatrix(matrix: fmpq_mat, rows: Sequence[int], columns: Sequence[int]) -> fmpq_mat:
    return fmpq_mat(len(rows), len(columns), [matrix[i, j] for i in rows for j in columns])


def scatter(values: fmpq_mat, rows: Sequence[int], size: int) -> fmpq_mat:
    """The column that holds `values` in `rows`, and zeros elsewhere."""
    result = fmpq_mat(size, 1)
    for row, value in zip(rows, values.entries(), strict=True):
        result[row, 0] = value
    return result


def dot(left: fmpq_mat, right: fmpq_mat) -> fmpq:
    return (left.transpose() * right)[0, 0]


def trace(matrix: fmpq_mat) -> fmpq:
    return sum((matrix[j, j] for j in range(matrix.nrows())), fmpq())


def rank(matrix: fmpq_mat) -> int:
    return matrix.rref()[1]


def independent_columns(matrix: fmpq_mat) -> list[int]:
    """The columns that are no combination of earlier ones."""
    echelon, count = matrix.rref()
    return [next(j for j, entry in enumerate(row) if entry) for row in echelon.tolist()[:count]]


def null_space(matrix: fmpq_mat) -> fmpq_mat:
    """A basis of {v : matrix·v = 0}, as columns."""
    echelon, count = matrix.rref()
    pivots = independent_columns(echelon)
    others = [j for j in range(matrix.ncols()) if j not in pivots]
    basis = fmpq_mat(matrix.ncols(), len(others))
    for k, j in enumerate(others):
        basis[j, k] = 1
        for row in range(count):
            basis[pivots[row], k] = -echelon[row, j]
    return basis
