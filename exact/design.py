"""From named columns to a design matrix: a bias, polynomial features, centring, and a split."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from math import lcm
from typing import NamedTuple, Self

from flint import fmpq, fmpq_mat

from exact.legendre import feature_columns
from exact.options import Basis, Standardize
from exact.rationals import DataError
from exact.standardising import Scaling

MAX_WEIGHTS = 201
MAX_SIZE = 12_000
"""Weights times the digits of an entry of Z: about half of the digits in each exact weight."""


@dataclass(frozen=True)
class Sample:
    features: dict[str, tuple[Fraction, ...]]
    target_name: str
    target: tuple[Fraction, ...]
    training: tuple[bool, ...]
    """For each row, whether it is fitted; the others are the test set."""


class Term(NamedTuple):
    name: str
    order: int


class Rows(NamedTuple):
    Z: fmpq_mat
    y: tuple[Fraction, ...]


@dataclass(frozen=True)
class Design:
    terms: tuple[Term, ...]
    basis: Basis
    training: Rows
    test: Rows | None
    scaling: Scaling | None
    """If there is one, the rows are centred by it, and the penalty has to supply the scale."""

    @classmethod
    def of(cls, sample: Sample, degree: int, basis: Basis, standardize: Standardize | None) -> Self:
        """Each feature gives its own powers up to `degree`; there are no cross terms."""
        _refuse_if_too_large(sample, degree)
        terms, columns = [Term("intercept", 0)], [[fmpq(1)] * len(sample.target)]
        for name, values in sample.features.items():
            terms += [Term(_term_name(name, q, basis), q) for q in range(1, degree + 1)]
            columns += feature_columns(values, degree, basis)[1:]

        def rows(flags: Sequence[bool]) -> fmpq_mat:
            return fmpq_mat([list(compress(column, flags)) for column in columns]).transpose()

        scaling = None
        if standardize is not None:
            everything = standardize is Standardize.ALL
            scaling = Scaling.of(rows([everything or flag for flag in sample.training]))

        def chosen(flags: Sequence[bool]) -> Rows:
            Z = scaling.centred_matrix(rows(flags)) if scaling else rows(flags)
            return Rows(Z, tuple(compress(sample.target, flags)))

        held_out = tuple(not flag for flag in sample.training)
        test = chosen(held_out) if any(held_out) else None
        return cls(tuple(terms), basis, chosen(sample.training), test, scaling)


def _term_name(name: str, order: int, basis: Basis) -> str:
    if order == 1:
        return name
    return f"L{order}({name})" if basis is Basis.LEGENDRE else f"{name}^{order}"


def _refuse_if_too_large(sample: Sample, degree: int) -> None:
    weights = 1 + degree * len(sample.features)
    if weights > MAX_WEIGHTS:
        raise DataError(f"this fit has {weights:,} weights, and the limit is {MAX_WEIGHTS}")
    ratios = {value.as_integer_ratio() for column in sample.features.values() for value in column}
    largest = max((abs(above) // below for above, below in ratios), default=0)
    scale = 1
    for denominator in {below for _, below in ratios}:
        scale = lcm(scale, denominator)
        if weights * degree * (scale * (largest + 1)).bit_length() * 3 // 10 > MAX_SIZE:
            raise DataError(
                f"the exact weights would have over {2 * MAX_SIZE:,} digits each, which is the "
                "limit: round the data to fewer digits, or use fewer terms"
            )
