"""How far an answer has been worked out."""

from dataclasses import replace
from math import gcd

from derivations.checking.comparison.result import Comparison
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Function, Statement, Term
from derivations.terms.walk import Tree, children, free_names, subtrees

_OPERATIONS = (n.Sum, n.Product, n.Integral, n.Derivative, n.Limit, n.Optimum, n.Expectation)
_SMALL_SQUARES = [k * k for k in range(2, 100)]


def showing(result: Comparison, answer: Tree, uses_definitions: bool = False) -> Comparison:
    """The result, with what can be said of the answer by itself."""
    parts = list(subtrees(answer))
    return replace(
        result,
        read_as=latex(answer),
        closed_form=not uses_definitions and not any(map(_is_undone, parts)),
        lowest_terms=not any(map(_is_reducible, parts)),
        term=answer,
    )


def _is_undone(part: Tree) -> bool:
    match part:
        case n.Call(Function.LEGENDRE | Function.CHEBYSHEV):
            return True
        case n.Call(Function.DIAG):
            return False
        case n.Power() | n.Call() | n.Entry():
            return any(map(_is_written_out, children(part)))
        case n.Multiply(factors):
            return sum(map(_is_written_out, factors)) > 1
    return isinstance(part, _OPERATIONS)


def _is_written_out(part: Tree) -> bool:
    if isinstance(part, Statement) or part.shape.is_scalar:
        return False
    return isinstance(part, n.Matrix) or any(map(_is_written_out, children(part)))


def is_solved(statement: Statement) -> bool:
    """Whether each relation has a symbol alone on one side, and not again on the other."""
    if isinstance(statement, n.And | n.Or):
        return all(map(is_solved, statement.parts))
    if not isinstance(statement, n.Relation) or statement.left == statement.right:
        return True
    sides = (statement.left, statement.right), (statement.right, statement.left)
    return any(isinstance(a, n.Symbol) and a.name not in free_names(b) for a, b in sides)


def _is_plain(term: Term) -> bool:
    """Numerals, joined by the four operations and powers."""
    arithmetic = (n.Number, n.Add, n.Negate, n.Multiply, n.Divide, n.Power)
    return all(isinstance(part, arithmetic) for part in subtrees(term))


def _whole_factor(term: Term) -> int:
    match term:
        case n.Number(value):
            return value.numerator if value.denominator == 1 else 1
        case n.Negate(operand):
            return _whole_factor(operand)
        case n.Multiply(factors):
            return _whole_factor(factors[0])
        case n.Add(terms):
            return gcd(*map(_whole_factor, terms))
    return 1


def _is_whole(term: Term) -> bool:
    number = term.operand if isinstance(term, n.Negate) else term
    return isinstance(number, n.Number) and number.value.denominator == 1


def _is_reducible(part: Tree) -> bool:
    match part:
        case n.Add(terms) | n.Multiply(terms):
            written_out = isinstance(part, n.Add) and sum(map(_is_written_out, terms)) > 1
            return written_out or sum(map(_is_plain, terms)) > 1
        case n.Divide(above, below):
            if (
                _is_plain(above)
                and _is_plain(below)
                and not (_is_whole(above) and _is_whole(below))
            ):
                return True
            is_trivial = _is_whole(below) and (
                isinstance(below, n.Negate) or _whole_factor(below) == 1
            )
            return is_trivial or gcd(_whole_factor(above), _whole_factor(below)) > 1
        case n.Power(base, exponent):
            return _is_plain(base) and _is_whole(exponent)
        case n.Call(Function.SQRT, (n.Number(value),)):
            return value in (0, 1) or any(
                value.numerator % square == 0 for square in _SMALL_SQUARES
            )
    return False
