"""Whether a relation or a trait holds of given values, and how certain that is."""

from collections.abc import Iterable
from enum import IntEnum
from typing import assert_never

from flint import arb, fmpq

from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.failures import Undecided
from derivations.evidence.numbers.matrices import Value, entries
from derivations.evidence.numbers.reals import Real
from derivations.terms.nodes import Sign, Trait

_LEAST_AGREEMENT = 1e-9


class Truth(IntEnum):
    """In this order "and" is the least and "or" the greatest.

    The middle two rest on a tie: two balls that overlap, and so are equal as far as we can see.
    """

    FALSE = 0
    SEEMS_FALSE = 1
    SEEMS_TRUE = 2
    TRUE = 3

    @staticmethod
    def of(certain: bool) -> "Truth":
        return Truth.TRUE if certain else Truth.FALSE

    @property
    def negated(self) -> "Truth":
        return Truth(Truth.TRUE - self)

    @property
    def accepted(self) -> bool:
        return self >= Truth.SEEMS_TRUE


def every(truths: Iterable[Truth]) -> Truth:
    """It stops at the first that is false, which may guard the definedness of the rest."""
    least = Truth.TRUE
    for truth in truths:
        if (least := min(least, truth)) is Truth.FALSE:
            break
    return least


def some(truths: Iterable[Truth]) -> Truth:
    return every(truth.negated for truth in truths).negated


def order(left: Real, right: Real) -> int | None:
    """The sign of `left - right`, or `None` for a tie."""
    if type(left) is fmpq and type(right) is fmpq:
        return 0 if left == right else 1 if left > right else -1
    left, right = reals.meaningful(left), reals.meaningful(right)
    if reals.is_infinite(left) or reals.is_infinite(right):
        a, b = (reals.sign(x) if reals.is_infinite(x) else 0 for x in (left, right))
        return (a > b) - (a < b)
    difference = left - right
    if not isinstance(difference, arb) or difference.is_zero() or not difference.contains(0):
        return reals.sign(difference)
    if difference.rad() < (abs(arb(left).mid()) + 1) * _LEAST_AGREEMENT:
        return None
    raise Undecided("too many digits are lost in computing it")


_ALLOWED = {
    Sign.EQUAL: (0,),
    Sign.LESS: (-1,),
    Sign.AT_MOST: (-1, 0),
    Sign.GREATER: (1,),
    Sign.AT_LEAST: (1, 0),
}


def compare(sign: Sign, left: Value, right: Value) -> Truth:
    if sign is Sign.UNEQUAL:
        return compare(Sign.EQUAL, left, right).negated
    allowed = _ALLOWED[sign]
    truth = Truth.TRUE
    for side in map(order, entries(left), entries(right)):
        if side is None:
            truth = Truth.SEEMS_TRUE if 0 in allowed else Truth.SEEMS_FALSE
        elif side not in allowed:
            return Truth.FALSE
    return truth


def has(value: Value, trait: Trait) -> Truth:
    match trait:
        case Trait.INTEGER if type(value) is fmpq:
            return Truth.of(value.q == 1)
        case Trait.INTEGER:
            nearest = matrices.entrywise(lambda x: reals.ONE * round(reals.fraction(x)), value)
            return compare(Sign.EQUAL, value, nearest)
        case Trait.SYMMETRIC:
            return compare(Sign.EQUAL, value, matrices.transpose(value))
        case Trait.DIAGONAL:
            return compare(Sign.EQUAL, value, matrices.diagonal(matrices.main_diagonal(value)))
        case Trait.POSITIVE_DEFINITE | Trait.POSITIVE_SEMIDEFINITE:
            sign = Sign.GREATER if trait is Trait.POSITIVE_DEFINITE else Sign.AT_LEAST
            signs = (compare(sign, x, reals.ZERO) for x in matrices.principal_minor_sums(value))
            return min(has(value, Trait.SYMMETRIC), every(signs))
        case Trait.INVERTIBLE:
            return compare(Sign.UNEQUAL, matrices.determinant(value), reals.ZERO)
        case Trait.FULL_COLUMN_RANK:
            return has(_gram(value), Trait.INVERTIBLE)
        case Trait.ORTHOGONAL:
            return compare(Sign.EQUAL, _gram(value), matrices.identity(matrices.size_of(value)[1]))
    assert_never(trait)


def _gram(value: Value) -> Value:
    return matrices.multiply(matrices.transpose(value), value)
