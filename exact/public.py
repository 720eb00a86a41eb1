"""The names that `exact` offers."""

from exact import legendre
from exact.examples import THREE_POINTS
from exact.functions import RationalFunction
from exact.irrationals import Algebraic, Irrational
from exact.l1 import LassoPath, elastic_net, lasso, lasso_path
from exact.l2 import degrees_of_freedom, least_squares, ridge
from exact.l2_path import RidgePath, ridge_path
from exact.noise import expected_e_out
from exact.penalties import doubling, odd_powers
from exact.problem import Fit, e_aug, e_in
from exact.rationals import DataError, rational
from exact.standardising import Scaling
from exact.subsets import best_subset
from exact.validation import k_fold_error, leave_one_out_error

__all__ = [
    "THREE_POINTS",
    "Algebraic",
    "DataError",
    "Fit",
    "Irrational",
    "LassoPath",
    "RationalFunction",
    "RidgePath",
    "Scaling",
    "best_subset",
    "degrees_of_freedom",
    "doubling",
    "e_aug",
    "e_in",
    "elastic_net",
    "expected_e_out",
    "k_fold_error",
    "lasso",
    "lasso_path",
    "least_squares",
    "leave_one_out_error",
    "legendre",
    "odd_powers",
    "rational",
    "ridge",
    "ridge_path",
]
