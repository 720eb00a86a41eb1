"""A complex term as two real ones, since the judge knows real numbers only."""

from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from derivations.checking.comparison.numbers import approximation, rational_value
from derivations.checking.comparison.rounding import decimals_in
from derivations.limits.budget import Limit
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Term
from derivations.terms.walk import Tree, children, free_names, subtrees

UNIT = "i"
_HIGHEST_POWER = 64
_PARTS = Limit(5_000, "parts in a complex formula, multiplied out")
_ZERO, _ONE = build.number(0), build.number(1)


class NotSplit(Exception):
    """No rule gives the real and imaginary parts of this term."""


class Parts(NamedTuple):
    real: Term
    imaginary: Term

    def times(self, other: "Parts") -> "Parts":
        (a, b), (c, d) = self, other
        parts = _sum(_times(a, c), _minus(_times(b, d))), _sum(_times(a, d), _times(b, c))
        return Parts(*map(_kept_small, parts))

    @property
    def squared_length(self) -> Term:
        return _sum(*(_times(part, part) for part in self))

    @property
    def reciprocal(self) -> "Parts":
        conjugate = self.real, _minus(self.imaginary)
        return Parts(*(x if x == _ZERO else n.Divide(x, self.squared_length) for x in conjugate))


def as_real(term: Term) -> Term:
    """The real part above the imaginary part."""
    return build.column(*_split(term))


def as_complex_text(column: str) -> str:
    """`(3, -4)`, the value of such a column, is `3 - 4 i`."""
    real, comma, imaginary = column.strip("()").partition(", ")
    return f"{real} + {imaginary} i".replace("+ -", "- ") if comma else column


def has_unit(*trees: Tree) -> bool:
    """Whether `i` is in them, and never as an index."""
    if not any(UNIT in free_names(tree) for tree in trees):
        return False
    parts = (part for tree in trees for part in subtrees(tree))
    return not any(
        isinstance(p, n.Member | n.Entry | n.Unit) and UNIT in free_names(p) for p in parts
    )


def _kept_small(term: Term) -> Term:
    """Each product doubles the size of the two parts, unless they are plain numbers."""
    if not decimals_in(term) and isinstance(value := rational_value(term), Fraction):
        return build.number(value)
    _PARTS.check(_size(term))
    return term


@lru_cache(maxsize=1024)
def _size(tree: Tree) -> int:
    return 1 + sum(map(_size, children(tree)))


def _times(a: Term, b: Term) -> Term:
    if _ZERO in (a, b):
        return _ZERO
    return b if a == _ONE else a if b == _ONE else build.multiply(a, b)


def _sum(*terms: Term) -> Term:
    return build.add(*[term for term in terms if term != _ZERO] or [_ZERO])


def _minus(term: Term) -> Term:
    return term if term == _ZERO else n.Negate(term)


def _negative_radicand(term: n.Node) -> Term | None:
    is_root = isinstance(term, n.Call) and term.function is Function.SQRT
    radicand = term.arguments[0] if isinstance(term, n.Call) and is_root else None
    return radicand if radicand and (approximation(radicand) or 0) < 0 else None


def is_complex(term: Term) -> bool:
    return UNIT in free_names(term) or any(map(_negative_radicand, subtrees(term)))


def _split(term: Term) -> Parts:
    if not is_complex(term):
        return Parts(term, _ZERO if term.shape.is_scalar else build.zero(term.shape))
    if (radicand := _negative_radicand(term)) is not None:
        return Parts(_ZERO, n.Call(Function.SQRT, (n.Negate(radicand),)))
    match term:
        case n.Symbol():
            return Parts(_ZERO, _ONE)
        case n.Negate(operand):
            return Parts(*map(_minus, _split(operand)))
        case n.Transpose(operand):
            return Parts(*map(n.Transpose, _split(operand)))
        case n.Add(terms):
            return Parts(*(_sum(*parts) for parts in zip(*map(_split, terms), strict=True)))
        case n.Multiply(factors):
            return reduce(Parts.times, map(_split, factors))
        case n.Divide(numerator, denominator) if not is_complex(denominator):
            return Parts(
                *(x if x == _ZERO else n.Divide(x, denominator) for x in _split(numerator))
            )
        case n.Divide(numerator, denominator):
            return _split(numerator).times(_split(denominator).reciprocal)
        case n.Power(base, exponent) if base.shape.is_scalar:
            return _power(_split(base), exponent)
        case n.Matrix(rows):
            cells = [[_split(cell) for cell in row] for row in rows]
            return Parts(*(build.matrix([[c[k] for c in row] for row in cells]) for k in (0, 1)))
        case n.Call(Function.ABS, (argument,)) if argument.shape.is_scalar:
            return Parts(n.Call(Function.SQRT, (_split(argument).squared_length,)), _ZERO)
        case n.Call(Function.EXP, (argument,)) if argument.shape.is_scalar:
            growth, angle = _split(argument)
            length = _ONE if growth == _ZERO else n.Call(Function.EXP, (growth,))
            return Parts(
                *(_times(length, n.Call(f, (angle,))) for f in (Function.COS, Function.SIN))
            )
    raise NotSplit


def _power(base: Parts, exponent: Term) -> Parts:
    count = rational_value(exponent)
    if not isinstance(count, Fraction) or count.denominator > 1:
        raise NotSplit
    if base == Parts(_ZERO, _ONE):
        count %= 4
    if abs(count) > _HIGHEST_POWER:
        raise NotSplit
    result = reduce(Parts.times, [base] * abs(int(count)), Parts(_ONE, _ZERO))
    return result.reciprocal if count < 0 else result
