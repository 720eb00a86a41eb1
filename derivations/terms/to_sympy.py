"""Elementary scalar terms to SymPy and back. Objects are built directly: no text is parsed."""

from collections.abc import Mapping
from fractions import Fraction

import sympy

from derivations.terms import nodes as n
from derivations.terms.build import number
from derivations.terms.nodes import Function, Sign, Statement, Term

_FUNCTIONS = {
    Function.EXP: sympy.exp,
    Function.LOG: sympy.log,
    Function.SQRT: sympy.sqrt,
    Function.SIN: sympy.sin,
    Function.COS: sympy.cos,
    Function.TAN: sympy.tan,
    Function.ARCSIN: sympy.asin,
    Function.ARCCOS: sympy.acos,
    Function.ARCTAN: sympy.atan,
    Function.SINH: sympy.sinh,
    Function.COSH: sympy.cosh,
    Function.TANH: sympy.tanh,
    Function.ERF: sympy.erf,
    Function.GAMMA: sympy.gamma,
    Function.ABS: sympy.Abs,
    Function.SIGN: sympy.sign,
    Function.MAX: sympy.Max,
    Function.MIN: sympy.Min,
    Function.FACTORIAL: sympy.factorial,
    Function.BINOMIAL: sympy.binomial,
}
_CONSTANTS = {n.Named.PI: sympy.pi, n.Named.E: sympy.E, n.Named.INFINITY: sympy.oo}
_RELATIONS = {
    sympy.Eq: Sign.EQUAL,
    sympy.Ne: Sign.UNEQUAL,
    sympy.Lt: Sign.LESS,
    sympy.Le: Sign.AT_MOST,
    sympy.Gt: Sign.GREATER,
    sympy.Ge: Sign.AT_LEAST,
}
_OUR_FUNCTIONS = {theirs: ours for ours, theirs in _FUNCTIONS.items()}
_OUR_CONSTANTS: dict[sympy.Expr, Term] = {
    sympy.S.NegativeInfinity: n.Negate(n.INFINITY),
    **{theirs: n.Constant(ours) for ours, theirs in _CONSTANTS.items()},
}


class NoCounterpart(Exception):
    """The other side has nothing with the same meaning."""


def to_sympy(term: Term, symbols: Mapping[Term, sympy.Expr]) -> sympy.Expr:
    """`symbols` gives the counterpart of each symbol, and of any other part to be kept whole."""

    def convert(part: Term) -> sympy.Expr:
        match part:
            case _ if part in symbols:
                return symbols[part]
            case n.Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case n.Constant(name):
                return _CONSTANTS[name]
            case n.Add(terms):
                return sympy.Add(*map(convert, terms))
            case n.Negate(operand):
                return -convert(operand)
            case n.Multiply(factors):
                return sympy.Mul(*map(convert, factors))
            case n.Divide(numerator, denominator):
                return convert(numerator) / convert(denominator)
            case n.Power(base, exponent):
                x, power = convert(base), convert(exponent)
                if power.is_Rational and power.q % 2 and power.q > 1 and not x.is_nonnegative:
                    return sympy.sign(x) ** power.p * abs(x) ** power  # Ours is the real root.
                return x**power
            case n.Call(function, arguments) if function in _FUNCTIONS:
                return _FUNCTIONS[function](*map(convert, arguments))
        raise NoCounterpart(type(part).__name__)

    return convert(term)


def from_sympy(expression: sympy.Expr, terms: Mapping[sympy.Expr, Term]) -> Term:
    """Refuses what is complex, unevaluated, piecewise or a special function."""
    if expression in terms:
        return terms[expression]
    if expression in _OUR_CONSTANTS:
        return _OUR_CONSTANTS[expression]
    if expression.is_Rational:
        return number(Fraction(int(expression.p), int(expression.q)))
    if expression.func is sympy.erfc:
        return from_sympy(expression.rewrite(sympy.erf), terms)
    if expression.func not in (sympy.Add, sympy.Mul, sympy.Pow, *_OUR_FUNCTIONS):
        raise NoCounterpart(expression.func.__name__)
    parts = tuple(from_sympy(argument, terms) for argument in expression.args)
    if expression.is_Add or expression.is_Mul:
        return n.Add(parts) if expression.is_Add else n.Multiply(parts)
    if not expression.is_Pow:
        return n.Call(_OUR_FUNCTIONS[expression.func], parts)
    if expression.exp.is_Rational and expression.exp.q > 1 and expression.base.is_negative:
        raise NoCounterpart("a complex root")
    return n.Power(*parts)


def condition_from_sympy(condition: sympy.Basic, terms: Mapping[sympy.Expr, Term]) -> Statement:
    if condition is sympy.true:
        return n.TRUE
    if isinstance(condition, sympy.And | sympy.Or):
        parts = tuple(condition_from_sympy(part, terms) for part in condition.args)
        return n.And(parts) if isinstance(condition, sympy.And) else n.Or(parts)
    if condition.func not in _RELATIONS:
        raise NoCounterpart(condition.func.__name__)
    left, right = (from_sympy(side, terms) for side in condition.args)
    return n.Relation(_RELATIONS[condition.func], left, right)
