"""Constructors that check shapes, and raise `ShapeClash` when they do not fit."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from derivations.terms.nodes import (
    ENTRYWISE,
    TRUE,
    Add,
    And,
    Call,
    Cases,
    Derivative,
    Divide,
    Entry,
    Expectation,
    Filled,
    Function,
    Implies,
    Matrix,
    Member,
    Multiply,
    Negate,
    Number,
    Power,
    Relation,
    Sign,
    Statement,
    Symbol,
    Term,
    Transpose,
)
from derivations.terms.shapes import ONE, Dim, Shape, ShapeClash


@lru_cache(maxsize=256)
def number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


@lru_cache(maxsize=256)
def zero(shape: Shape) -> Term:
    return number(0) if shape.is_scalar else Filled(number(0), shape)


def add(*terms: Term) -> Term:
    for term in terms[1:]:
        if term.shape != terms[0].shape:
            raise ShapeClash(f"cannot add {terms[0].shape} and {term.shape}")
    return terms[0] if len(terms) == 1 else Add(terms)


def subtract(left: Term, right: Term) -> Term:
    return add(left, Negate(right))


def multiply(*factors: Term) -> Term:
    """The product in the written order. A run that comes to 1×1, such as `xᵀy`, is a scalar."""
    if len(factors) == 1:
        return factors[0]
    chain = [at for at, factor in enumerate(factors) if not factor.shape.is_scalar]
    links = [(factors[a].shape, factors[b].shape) for a, b in pairwise(chain)]
    clash = next(((a, b) for a, b in links if a.columns != b.rows), None)
    if clash is None:
        return Multiply(factors)
    start = None
    for at in chain:
        if factors[at].shape.rows == ONE:
            start = at
        elif factors[at].shape.columns == ONE and start is not None:
            if (start, at) == (chain[0], chain[-1]):
                break
            inner = multiply(*factors[start : at + 1])
            return multiply(*factors[:start], inner, *factors[at + 1 :])
    raise ShapeClash(f"cannot multiply {clash[0]} by {clash[1]}")


def divide(numerator: Term, denominator: Term) -> Term:
    if not denominator.shape.is_scalar:
        raise ShapeClash(f"cannot divide by a {denominator.shape} matrix")
    return Divide(numerator, denominator)


def power(base: Term, exponent: Term) -> Term:
    if not exponent.shape.is_scalar:
        raise ShapeClash(f"an exponent cannot be {exponent.shape}")
    if not base.shape.is_square:
        raise ShapeClash(f"a {base.shape} matrix has no inverse or power")
    return Power(base, exponent)


def inverse(matrix: Term) -> Term:
    return power(matrix, number(-1))


def modulo(dividend: Term, divisor: Term) -> Term:
    """The remainder, which has the divisor's sign."""
    return subtract(dividend, multiply(divisor, call(Function.FLOOR, divide(dividend, divisor))))


def inner(left: Term, right: Term) -> Term:
    """`leftᵀ right` for two columns."""
    if left.shape != right.shape or left.shape.columns != ONE:
        raise ShapeClash(f"no inner product of {left.shape} and {right.shape}")
    return multiply(Transpose(left), right)


def matrix(rows: Sequence[Sequence[Term]]) -> Term:
    result = Matrix(tuple(tuple(row) for row in rows))
    for row in rows:
        widths = [cell.shape.columns for cell in row]
        if widths != [cell.shape.columns for cell in rows[0]]:
            raise ShapeClash("the rows of this matrix differ in width")
        if any(cell.shape.rows != row[0].shape.rows for cell in row):
            raise ShapeClash("the blocks in a row of this matrix differ in height")
    return result


def column(*entries: Term) -> Term:
    return matrix([[cell] for cell in entries])


def entry(vector: Term, index: Term) -> Term:
    """Entry `index`, from 1, of a row or a column."""
    if vector.shape.columns == ONE:
        return Entry(vector, index, number(1))
    if vector.shape.rows == ONE:
        return Entry(vector, number(1), index)
    raise ShapeClash(f"an entry of a {vector.shape} matrix needs two indices")


def call(function: Function, *arguments: Term) -> Term:
    result = Call(function, arguments)
    for shape in (argument.shape for argument in arguments):
        if function in ENTRYWISE:
            fits = shape.is_scalar or shape == result.shape
        elif function in (Function.TRACE, Function.DET):
            fits = shape.is_square
        elif function in (Function.NORM_1, Function.NORM_MAX):
            fits = ONE in shape
        elif function is Function.DIAG:
            fits = shape.is_vector or shape.is_square
        else:
            fits = function in (Function.NORM_2, Function.RANK) or shape.is_scalar
        if not fits:
            raise ShapeClash(f"{function} does not take a {shape} matrix here")
    return result


def derivative(body: Term, variable: Symbol | Member, at: Term | None = None) -> Term:
    shapes = body.shape, variable.shape
    if not any(shape.is_scalar for shape in shapes) and any(s.columns != ONE for s in shapes):
        raise ShapeClash(f"no derivative of {body.shape} in {variable.shape} is a matrix")
    if at is not None and at.shape != variable.shape:
        raise ShapeClash(f"a function of {variable.shape} is taken at {at.shape}")
    return Derivative(body, variable, variable if at is None else at)


def cases(*branches: tuple[Term, Statement]) -> Term:
    for value, _ in branches:
        if value.shape != branches[0][0].shape:
            raise ShapeClash(f"one case is {branches[0][0].shape} and another {value.shape}")
    return Cases(branches)


def indicator(condition: Statement) -> Term:
    return Cases(((number(1), condition), (number(0), TRUE)))


def covariance(left: Term, right: Term) -> Term:
    """`E[(x - E x)(y - E y)ᵀ]`; the variance is `covariance(x, x)`."""
    first, second = (subtract(term, Expectation(term)) for term in (left, right))
    return Expectation(multiply(first, second if second.shape.is_scalar else Transpose(second)))


def relation(sign: Sign, left: Term, right: Term) -> Relation:
    if left.shape != right.shape:
        raise ShapeClash(f"the left side is {left.shape} and the right side is {right.shape}")
    if sign not in (Sign.EQUAL, Sign.UNEQUAL) and not left.shape.is_scalar:
        raise ShapeClash(f"{left.shape} matrices have no order")
    return Relation(sign, left, right)


def equal(left: Term, right: Term) -> Relation:
    return relation(Sign.EQUAL, left, right)


def both(*parts: Statement) -> Statement:
    return parts[0] if len(parts) == 1 else And(parts)


def equivalent(first: Statement, second: Statement) -> Statement:
    return And((Implies(first, second), Implies(second, first)))


@lru_cache(maxsize=256)
def size(dim: Dim) -> Term:
    """A dimension as a scalar term."""
    parts: list[Term] = [
        Symbol(name) if times == 1 else Multiply((number(times), Symbol(name)))
        for name, times in dim.names
    ]
    if dim.constant or not parts:
        parts.append(number(dim.constant))
    return add(*parts)


def as_dim(term: Term) -> Dim | None:
    """The dimension that a scalar term spells, if it is linear with integer coefficients."""
    match term:
        case Number(value) if value.denominator == 1:
            return Dim(int(value))
        case Symbol(name, shape) if shape.is_scalar:
            return Dim.of(name)
        case Negate(operand) if (inside := as_dim(operand)) is not None:
            return Dim().plus(inside, -1)
        case Multiply((Number(value), rest)) if value.denominator == 1:
            inside = as_dim(rest)
            return None if inside is None else Dim().plus(inside, int(value))
        case Add(terms):
            total = Dim()
            for part in map(as_dim, terms):
                if part is None:
                    return None
                total = total.plus(part)
            return total
    return None
