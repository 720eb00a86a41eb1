"""Regularised regression in exact rational arithmetic.

Every solver minimises ‖Zw − y‖² + λ·Ω(w) and returns `Fraction`s. Importing the package loads
FLINT alone; `exact.crosscheck` loads mpmath.
"""

from exact import legendre
from exact.examples import THREE_POINTS
from exact.l1 import LassoPath, elastic_net, lasso, lasso_path
from exact.l2 import degrees_of_freedom, least_squares, ridge
from exact.penalties import doubling, odd_powers
from exact.problem import Fit, e_aug, e_in
from exact.rationals import DataError, rational

__all__ = [
    "THREE_POINTS",
    "DataError",
    "Fit",
    "LassoPath",
    "degrees_of_freedom",
    "doubling",
    "e_aug",
    "e_in",
    "elastic_net",
    "lasso",
    "lasso_path",
    "least_squares",
    "legendre",
    "odd_powers",
    "rational",
    "ridge",
]
