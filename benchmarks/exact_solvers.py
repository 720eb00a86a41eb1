"""Time `exact` beside SymPy and scikit-learn, from the same data to the finished answer.

Exits with 1 if a target is missed. The results and the method are in docs/performance.md.
"""

import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np
import sympy
from sklearn.linear_model import lars_path
from threadpoolctl import threadpool_limits

import exact

LEAST_GAIN_OVER_SYMPY = 20
LASSO_CASES = (  # N, d, decimals, and the most times slower than floating point that is allowed.
    (20, 2, 2, 8),
    (50, 5, 2, 8),
    (100, 10, 2, 8),
    (1000, 10, 2, 8),
    (1000, 100, 2, 100),
    (100, 10, 17, None),
    (1000, 100, 4, None),
)


def decimal_data(rows: int, columns: int, places: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    Z = random.normal(size=(rows, columns))
    y = Z @ random.normal(size=columns) + random.normal(size=rows)
    return Z.round(places), y.round(places)


def milliseconds(call: Callable[[], object]) -> float:
    """The least CPU time of at least three runs, and of as many as fit in a second."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < 1:
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def sympy_ridge(Z: list[list[str]], y: list[str]) -> sympy.Matrix:
    design = sympy.Matrix([[sympy.Rational(entry) for entry in row] for row in Z])
    targets = sympy.Matrix([sympy.Rational(entry) for entry in y])
    return (design.T * design + sympy.eye(design.cols)).solve(design.T * targets)


def compare_ridge(rows: int) -> bool:
    Z, y = (array.astype(str).tolist() for array in decimal_data(rows, 100, 2))
    assert exact.ridge(Z, y, 1).weights == tuple(Fraction(w.p, w.q) for w in sympy_ridge(Z, y))
    ours = milliseconds(partial(exact.ridge, Z, y, 1))
    theirs = milliseconds(partial(sympy_ridge, Z, y))
    print(f"ridge, N = {rows}, d = 100: {ours:.1f} ms, SymPy {theirs:.0f} ms: ", end="")
    print(f"{theirs / ours:.0f} times faster (target {LEAST_GAIN_OVER_SYMPY})")
    return theirs >= LEAST_GAIN_OVER_SYMPY * ours


def compare_lasso(rows: int, columns: int, places: int, target: int | None) -> bool:
    Z, y = decimal_data(rows, columns, places)
    knots = [float(knot.lam) / (2 * rows) for knot in exact.lasso_path(Z, y).knots]
    assert np.allclose(knots, lars_path(Z, y, method="lasso")[0])
    ours = milliseconds(partial(exact.lasso_path, Z, y))
    theirs = milliseconds(partial(lars_path, Z, y, method="lasso"))
    print(f"lasso path, N = {rows}, d = {columns}, {places} decimals: {ours:.2f} ms, ", end="")
    print(f"scikit-learn {theirs:.2f} ms: {ours / theirs:.1f} times as long (target {target})")
    return target is None or ours <= target * theirs


if __name__ == "__main__":
    with threadpool_limits(1):
        met = [*map(compare_ridge, (200, 1000)), *(compare_lasso(*case) for case in LASSO_CASES)]
    sys.exit(not all(met))
