"""From SymPy expressions to the terms and statements that the engine judges."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Function, Sign, Statement, Term
from derivations.terms.shapes import Dim, Shape
from derivations.terms.to_sympy import NoCounterpart, from_sympy
from derivations.terms.walk import Tree


class DerivationError(Exception):
    """A derivation that is written wrongly, as opposed to one with a false step."""


class Meaningful:
    """A SymPy node of our own, which knows the term or statement that it stands for."""

    @abstractmethod
    def meaning(self, read: "Reader") -> Tree: ...


def expression(value: object) -> sympy.Basic:
    """`value` as a SymPy object. Text is never parsed, and a float is never guessed at."""
    if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
        raise DerivationError(
            f"Python or SymPy has already decided this relation to be {value}:"
            " write it with the Eq, Ne, < or <= of derivations.lecture"
        )
    if isinstance(value, int | Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    if isinstance(value, sympy.MatrixBase):
        return value.as_immutable()
    if isinstance(value, sympy.Basic):
        return value
    raise DerivationError(f"{value!r} is not an integer, a Fraction or a SymPy expression")


@dataclass(frozen=True)
class Reader:
    """With `as_written`, defined names stay names: that is for showing, never for judging."""

    as_written: bool = False
    every_argument: bool = False
    """A defined name also shows the parameters that it was not given: `E(w)` is `E(w, λ)`."""

    def tree(self, value: object) -> Tree:
        return _converted(expression(value), self)

    def term(self, value: object) -> Term:
        if isinstance(tree := self.tree(value), Statement):
            raise DerivationError(f"{shown(value)} is a statement, where a value is needed")
        return tree

    def terms(self, values: tuple[object, ...]) -> list[Term]:
        return [self.term(value) for value in values]

    def statement(self, value: object) -> Statement:
        if not isinstance(tree := self.tree(value), Statement):
            raise DerivationError(f"{shown(value)} is a value, where a statement is needed")
        return tree

    def variable(self, value: object) -> n.Symbol:
        term = READ.term(value)
        if not isinstance(term, n.Symbol):
            raise DerivationError(f"{shown(value)} is not a symbol, so it cannot be a variable")
        return term

    def dim(self, value: object) -> Dim:
        size = build.as_dim(READ.term(value))
        if size is None or (size.fixed is not None and size.fixed < 1):
            raise DerivationError(f"{shown(value)} is not a size such as 3, N or Q + 1")
        return size

    def shape(self, sizes: tuple[object, ...]) -> Shape:
        return Shape(*map(self.dim, sizes))

    def relation(self, sign: Sign, sides: tuple[object, ...]) -> Statement:
        """A plain 0 stands for the zero of the other side's shape."""
        left, right = self.terms(sides)
        return build.relation(sign, _widened(left, right.shape), _widened(right, left.shape))


READ = Reader()


def shown(value: object) -> str:
    """LaTeX, in the written order and with defined names kept."""
    return latex(Reader(as_written=True).tree(value))


def product(first: Term, *rest: Term) -> Term:
    """Python reads `-a * b` as (−a)·b, and the blackboard as −(a·b)."""
    if isinstance(first, n.Negate):
        return n.Negate(build.multiply(first.operand, *rest))
    if isinstance(first, n.Number) and first.value < 0:
        return n.Negate(build.multiply(build.number(-first.value), *rest))
    return build.multiply(first, *rest)


def declared_facts(symbol: sympy.Basic) -> tuple[Statement, ...]:
    """What a symbol's SymPy assumptions say of it. Every symbol is real."""
    if not isinstance(symbol, sympy.Symbol):
        return ()
    term = READ.variable(symbol)
    whole = [n.Has(term, n.Trait.INTEGER)] if symbol.is_integer else []
    signs = [sign for word, sign in _ASSUMED_SIGNS.items() if getattr(symbol, f"is_{word}")]
    return (*whole, *(n.Relation(sign, term, build.number(0)) for sign in signs[:1]))


_ASSUMED_SIGNS = {  # The strongest first.
    "positive": Sign.GREATER,
    "negative": Sign.LESS,
    "nonnegative": Sign.AT_LEAST,
    "nonpositive": Sign.AT_MOST,
    "nonzero": Sign.UNEQUAL,
}
_SIGNS = {
    sympy.Equality: Sign.EQUAL,
    sympy.Unequality: Sign.UNEQUAL,
    sympy.StrictLessThan: Sign.LESS,
    sympy.LessThan: Sign.AT_MOST,
    sympy.StrictGreaterThan: Sign.GREATER,
    sympy.GreaterThan: Sign.AT_LEAST,
}
_OF_ARRAYS_OR_DEGREES = {
    sympy.legendre: Function.LEGENDRE,
    sympy.Trace: Function.TRACE,
    sympy.Determinant: Function.DET,
}
_OPERATIONS: dict[type, Callable[..., Term]] = {
    sympy.Add: build.add,
    sympy.MatAdd: build.add,
    sympy.Mul: product,
    sympy.MatMul: product,
    sympy.Pow: build.power,
    sympy.MatPow: build.power,
    sympy.Inverse: build.power,
    sympy.Transpose: n.Transpose,
}


def _is_a_divisor(factor: sympy.Basic) -> bool:
    return bool(factor.is_Pow and factor.exp == -1 and factor.is_commutative)


def _widened(term: Term, shape: Shape) -> Term:
    return build.zero(shape) if term == build.number(0) else term


@lru_cache(maxsize=1 << 14)
def _converted(value: Any, read: Reader) -> Tree:
    kind = type(value)
    if isinstance(value, Meaningful):
        return value.meaning(read)
    if kind is sympy.Add and not value.has(Meaningful):
        return build.add(*read.terms(tuple(value.as_ordered_terms())))
    if kind is sympy.Mul and (below := [f for f in value.args if _is_a_divisor(f)]):
        above = tuple(factor for factor in value.args if factor not in below) or (1,)
        return build.divide(
            product(*read.terms(above)), product(*read.terms(tuple(f.base for f in below)))
        )
    if kind in _OPERATIONS:
        return _OPERATIONS[kind](*read.terms(value.args))
    if kind in _OF_ARRAYS_OR_DEGREES:
        return build.call(_OF_ARRAYS_OR_DEGREES[kind], *read.terms(value.args))
    if kind in _SIGNS:
        return read.relation(_SIGNS[kind], value.args)
    match value:
        case sympy.Symbol() if not isinstance(value, sympy.Dummy):
            return n.Symbol(value.name)
        case sympy.MatrixSymbol():
            return n.Symbol(value.name, read.shape(value.shape))
        case sympy.MatrixBase():
            return build.matrix([read.terms(row) for row in value.tolist()])
        case sympy.Identity():
            return n.Identity(read.dim(value.rows))
        case sympy.ZeroMatrix():
            return build.zero(read.shape(value.shape))
        case sympy.OneMatrix():
            return n.Filled(build.number(1), read.shape(value.shape))
        case AppliedUndef():
            return n.Apply(value.name, tuple(read.terms(value.args)))
        case sympy.Number() | sympy.NumberSymbol() | sympy.Function() | sympy.Max() | sympy.Min():
            with suppress(NoCounterpart):
                return from_sympy(value, {part: read.term(part) for part in value.args})
    raise DerivationError(f"SymPy's {kind.__name__} cannot be used in a step: {value}")
