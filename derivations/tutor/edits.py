"""The single edits that turn a right line into a slip, or a slip into a right line."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Relation, Sign, Term
from derivations.terms.shapes import ShapeClash
from derivations.terms.walk import Tree, free_names, subtrees
from derivations.tutor.places import Path, places, replaced


class Kind(Enum):
    """Each with its name and what to look at again."""

    SIGN = "a sign slip", "A term changes sign when it crosses over, or leaves a negated bracket."
    FACTOR = "a wrong factor", "Follow each factor from the line before, into every term."
    TRANSPOSE = "a misplaced transpose", "Transposing a product reverses it: (AB)ᵀ = BᵀAᵀ."
    ORDER = "matrices taken to commute", "AB is not BA. Multiply both sides from the same side."
    POWER = "a wrong power", "See which factors are squared or inverted in the line before."
    TERM = "a term too many", "Account for each term of the line before exactly once."
    NUMBER = "a slip in arithmetic", "Work this number out again."
    DIRECTION = "a reversed inequality", "Only a negative factor turns an inequality round."


@dataclass(frozen=True)
class Edit:
    kind: Kind
    path: Path
    result: Relation


_NUMBER_IN: dict[type, Kind] = {n.Multiply: Kind.FACTOR, n.Divide: Kind.FACTOR, n.Power: Kind.POWER}
_REVERSED = {
    Sign.LESS: Sign.GREATER,
    Sign.GREATER: Sign.LESS,
    Sign.AT_MOST: Sign.AT_LEAST,
    Sign.AT_LEAST: Sign.AT_MOST,
}


def edits(line: Relation, scalars: tuple[n.Symbol, ...] = ()) -> Iterator[Edit]:
    """Those whose shapes fit. `scalars` are the symbols that may have been lost as factors."""
    if line.sign in _REVERSED:
        yield Edit(Kind.DIRECTION, (), Relation(_REVERSED[line.sign], line.left, line.right))
    for path, term, parent in places(line):
        changes = [*_changes(term, parent)]
        if isinstance(parent, n.Add | n.Relation | n.Matrix) and free_names(term):
            changes += _as_summand(term, scalars)
        for kind, new in changes:
            if new.shape == term.shape and fits(new):
                yield Edit(kind, path, replaced(line, path, new))
        terms = term.terms if isinstance(term, n.Add) else ()
        for at in range(len(terms)):
            rest = build.add(*terms[:at], *terms[at + 1 :])
            yield Edit(Kind.TERM, (*path, at), replaced(line, path, rest))


def _as_summand(term: Term, scalars: tuple[n.Symbol, ...]) -> Iterator[tuple[Kind, Term]]:
    negated = isinstance(term, n.Negate)
    size = term.operand if isinstance(term, n.Negate) else term
    yield Kind.SIGN, size if negated else n.Negate(size)
    lost: tuple[Term, ...] = (build.number(2), *scalars)
    for factor in lost:
        factors = size.factors if isinstance(size, n.Multiply) else (size,)
        for scaled in (n.Multiply((factor, *factors)), n.Divide(size, factor)):
            yield Kind.FACTOR, n.Negate(scaled) if negated else scaled


def _changes(term: Term, parent: Tree) -> Iterator[tuple[Kind, Term]]:
    match term:
        case n.Number(value):
            for other in (value + 1, value - 1):
                yield _NUMBER_IN.get(type(parent), Kind.NUMBER), build.number(other)
        case n.Multiply(factors):
            for at, factor in enumerate(factors):
                rest = (*factors[:at], *factors[at + 1 :])
                if factor.shape.is_scalar:
                    yield Kind.FACTOR, n.Multiply(rest) if len(rest) > 1 else rest[0]
            for at, (first, second) in enumerate(pairwise(factors)):
                if not (first.shape.is_scalar or second.shape.is_scalar):
                    yield Kind.ORDER, n.Multiply((*factors[:at], second, first, *factors[at + 2 :]))
        case n.Divide(numerator, denominator):
            yield Kind.FACTOR, numerator
            if numerator.shape.is_scalar:
                yield Kind.FACTOR, n.Divide(denominator, numerator)
        case n.Power(base):
            yield Kind.POWER, base
        case n.Transpose(operand):
            yield Kind.TRANSPOSE, operand
        case n.Symbol() | n.Add() | n.Call() if term.shape.is_scalar:
            yield Kind.POWER, n.Power(term, build.number(2))
        case n.Symbol() | n.Add():
            yield Kind.TRANSPOSE, n.Transpose(term)
            yield Kind.POWER, n.Power(term, build.number(-1))


def fits(tree: Tree) -> bool:
    """Whether every sum, product and power in it has operands of the right shapes."""
    try:
        return all(_checked(part) == part for part in subtrees(tree))
    except ShapeClash:
        return False


def _checked(part: Tree) -> Tree:
    match part:
        case n.Add(terms):
            return build.add(*terms)
        case n.Multiply(factors):
            return build.multiply(*factors)
        case n.Power(base, exponent):
            return build.power(base, exponent)
        case n.Relation(sign, left, right):
            return build.relation(sign, left, right)
        case n.Derivative(_, variable) if not isinstance(variable, n.Symbol | n.Member):
            raise ShapeClash("a derivative is in a symbol")
    return part
