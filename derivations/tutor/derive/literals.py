"""Matrices that are written out in numbers, which a person multiplies and solves at once."""

from fractions import Fraction

import sympy

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Term
from derivations.terms.shapes import Dim
from derivations.terms.to_sympy import NoCounterpart, to_sympy


def value_of(term: Term) -> sympy.Matrix | None:
    """None unless it is a matrix of rationals, or the identity of a fixed size."""
    if isinstance(term, n.Identity) and term.size.fixed:
        return sympy.eye(term.size.fixed)
    if not isinstance(term, n.Matrix):
        return None
    try:
        value = sympy.Matrix([[to_sympy(entry, {}) for entry in row] for row in term.rows])
    except NoCounterpart:
        return None
    return value if all(entry.is_Rational for entry in value) else None


def written(value: sympy.Matrix) -> Term:
    rows = [[build.number(Fraction(e.p, e.q)) for e in row] for row in value.tolist()]
    return rows[0][0] if value.shape == (1, 1) else build.matrix(rows)


def unit(size: Dim, index: Term) -> Term:
    if size.fixed and isinstance(index, n.Number):
        return build.column(*(build.number(k == index.value) for k in range(1, size.fixed + 1)))
    return n.Unit(size, index)


def joined(first: tuple[Term, ...], second: tuple[Term, ...]) -> tuple[Term, ...]:
    """Two chains of factors as one, with the product worked out where numbers meet."""
    if first and second and isinstance(first[-1], n.Matrix) and isinstance(second[0], n.Matrix):
        left, right = value_of(first[-1]), value_of(second[0])
        if left is not None and right is not None:
            return *first[:-1], written(left * right), *second[1:]
    return first + second
