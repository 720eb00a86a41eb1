"""Best subset: minimise E_in with at most C nonzero weights, so Ω(w) = Σ ⟦wⱼ ≠ 0⟧."""

from collections.abc import Iterable
from itertools import combinations
from math import comb

from flint import fmpq, fmpq_mat

from exact.matrices import dot, independent_columns, scatter, submatrix
from exact.problem import Fit, Problem
from exact.rationals import DataError, Matrix, Vector

MAX_SUBSETS = 200_000
"""The problem is NP-hard, and every subset is tried."""


def best_subset(Z: Matrix, y: Vector, size: int, *, free_bias: bool = False) -> Fit:
    """Of subsets that tie, the first in column order. A free bias is always in, and not counted."""
    problem = Problem.of(Z, y)
    if size < 0:
        raise DataError("the size of a subset must not be negative")
    fixed = [0] if free_bias else []
    candidates = range(len(fixed), problem.width)
    refuse_too_many(len(candidates), [size])
    best, most, unique = fmpq_mat(problem.width, 1), fmpq(-1), True
    for chosen in combinations(candidates, min(size, len(candidates))):
        w, independent = _solve_on(problem, [*fixed, *chosen])
        explained = dot(w, problem.moment)  # At a least-squares fit, ‖Zw − y‖² = yᵀy − wᵀZᵀy.
        if explained > most:
            best, most, unique = w, explained, independent
        elif explained == most:
            unique = unique and independent and w == best
    nonzero = sum(bool(best[j, 0]) for j in candidates)
    return problem.fit(best, fmpq(0), fmpq(nonzero), slope=fmpq(0), unique=unique)


def refuse_too_many(candidates: int, sizes: Iterable[int]) -> None:
    if sum(comb(candidates, size) for size in sizes) > MAX_SUBSETS:
        raise DataError(
            f"there are more than {MAX_SUBSETS:,} subsets of the {candidates} columns to try, "
            "which is the limit; the lasso has none"
        )


def _solve_on(problem: Problem, columns: list[int]) -> tuple[fmpq_mat, bool]:
    """A least-squares fit on these columns alone, and whether they are independent."""
    gram = submatrix(problem.gram, columns, columns)
    try:
        solution = gram.solve(submatrix(problem.moment, columns, [0]))
    except ZeroDivisionError:
        return _solve_on(problem, [columns[k] for k in independent_columns(gram)])[0], False
    return scatter(solution, columns, problem.width), True
