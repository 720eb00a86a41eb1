"""The choices of a fit by name, apart from the solvers so that a command line can list them."""

from enum import StrEnum


class Basis(StrEnum):
    MONOMIAL = "monomial"
    LEGENDRE = "legendre"


class Penalty(StrEnum):
    NONE = "none"
    RIDGE = "ridge"
    ODD = "odd"
    DOUBLING = "doubling"
    LASSO = "lasso"
    ELASTIC_NET = "elastic-net"
    SUBSET = "subset"


class Standardize(StrEnum):
    """The rows that give the means and variances."""

    TRAINING = "training"
    ALL = "all"
