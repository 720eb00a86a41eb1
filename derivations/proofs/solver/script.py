"""Statements as SMT-LIB text. Every name in it is ours, so no text of the user's reaches z3.

A partial operation becomes an unknown that is pinned down only where the operation is defined.
"""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import reduce

from derivations.proofs.forms import (
    TWO,
    UNITY,
    apply,
    constant_value,
    plus,
    squared_norm,
    written_places,
)
from derivations.terms import nodes as n
from derivations.terms.build import number, subtract
from derivations.terms.nodes import Function, Sign, Statement, Term

_LARGEST_EXPONENT = 24
_OPERATORS = {
    Sign.EQUAL: "=",
    Sign.UNEQUAL: "distinct",
    Sign.LESS: "<",
    Sign.AT_MOST: "<=",
    Sign.GREATER: ">",
    Sign.AT_LEAST: ">=",
}


def _numeral(value: Fraction) -> str:
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def _repeated(factor: str, count: int) -> str:
    return f"(* 1.0 {' '.join([factor] * count)})"


class Script:
    """`normal` rewrites a scalar made of matrices, sums or integrals as a polynomial in atoms."""

    def __init__(self, normal: Callable[[Term], Term]) -> None:
        self._normal = normal
        self._texts: dict[Term, str] = {}
        self._unknowns: dict[Hashable, str] = {}
        self.lines: list[str] = []
        self.atoms: list[Term] = []
        """The terms that became unknowns about which the script itself says nothing."""
        self.compounds: list[Term] = []
        """The terms that `normal` rewrote."""

    def require(self, formula: str) -> None:
        self.lines.append(f"(assert {formula})")

    def declare(self, sort: str) -> str:
        name = f"v{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {sort})")
        return name

    def formula(self, statement: Statement) -> str:
        match statement:
            case n.Relation(sign, left, right) if left.shape.is_scalar:
                return f"({_OPERATORS[sign]} {self.scalar(left)} {self.scalar(right)})"
            case n.Relation(sign, left, right) if places := written_places(left):
                parts = [n.Relation(sign, n.Entry(left, *p), n.Entry(right, *p)) for p in places]
                return self.formula((n.And if sign is Sign.EQUAL else n.Or)(tuple(parts)))
            case n.And(parts):
                return f"(and true {' '.join(map(self.formula, parts))})"
            case n.Or(parts):
                return f"(or false {' '.join(map(self.formula, parts))})"
            case n.Implies(premise, conclusion):
                return f"(=> {self.formula(premise)} {self.formula(conclusion)})"
            case n.Has(term, n.Trait.INTEGER) if term.shape.is_scalar:
                return f"(is_int {self.scalar(term)})"
        if statement not in self._unknowns:
            self._unknowns[statement] = self.declare("Bool")
        return self._unknowns[statement]

    def scalar(self, term: Term) -> str:
        if term not in self._texts:
            text = self._translated(term)
            if len(text) > 40:  # A name for each long text keeps shared parts from doubling.
                name = f"v{len(self.lines)}"
                self.lines.append(f"(define-fun {name} () Real {text})")
                text = name
            self._texts[term] = text
        return self._texts[term]

    def _translated(self, term: Term) -> str:
        match term:
            case n.Number(value):
                return _numeral(value)
            case n.Constant(n.Named.E):
                return self.scalar(apply(Function.EXP, UNITY))
            case n.Symbol() | n.Constant():
                return self._atom(term)
            case n.Add(terms):
                return f"(+ 0.0 {' '.join(map(self.scalar, terms))})"
            case n.Negate(operand):
                return f"(- {self.scalar(operand)})"
            case n.Multiply(factors) if all(factor.shape.is_scalar for factor in factors):
                return f"(* 1.0 {' '.join(map(self.scalar, factors))})"
            case n.Divide(numerator, denominator):
                return f"(* {self.scalar(numerator)} {self._reciprocal(denominator)})"
            case n.Power(base, exponent):
                return self._power(term, base, exponent)
            case n.Cases(branches):
                text = self._unknown(term, lambda _: "true")
                for branch, condition in reversed(branches):
                    text = f"(ite {self.formula(condition)} {self.scalar(branch)} {text})"
                return text
            case n.Call(Function.NORM_2, (argument,)) if not argument.shape.is_scalar:
                self.compounds.append(term)
                return self._root(self.scalar(squared_norm(argument)), 2)
            case n.Call(function, arguments) if all(a.shape.is_scalar for a in arguments):
                return self._call(function, arguments) or self._atom(term)
        return self._compound(term)

    def _compound(self, term: Term) -> str:
        normal = self._normal(term)
        if normal == term or term in self.compounds:
            return self._atom(term)
        self.compounds.append(term)
        return self.scalar(normal)

    def _atom(self, term: Term) -> str:
        if term not in self._unknowns:
            self.atoms.append(term)
            self._unknowns[term] = self.declare("Real")
        return self._unknowns[term]

    def _unknown(self, key: Hashable, definition: Callable[[str], str]) -> str:
        if key not in self._unknowns:
            self._unknowns[key] = self.declare("Real")
            self.require(definition(self._unknowns[key]))
        return self._unknowns[key]

    def _reciprocal(self, term: Term) -> str:
        if value := constant_value(term):
            return _numeral(1 / value)
        x = self.scalar(term)
        return self._unknown(("/", x), lambda r: f"(or (= {x} 0.0) (= (* {r} {x}) 1.0))")

    def _root(self, x: str, degree: int) -> str:
        def definition(root: str) -> str:
            exact = f"(= {_repeated(root, degree)} {x})"
            return exact if degree % 2 else f"(and (>= {root} 0.0) (or (< {x} 0.0) {exact}))"

        return x if degree == 1 else self._unknown(("root", degree, x), definition)

    def _power(self, term: Term, base: Term, exponent: Term) -> str:
        value = constant_value(exponent)
        if base == n.Constant(n.Named.E):
            return self.scalar(apply(Function.EXP, exponent))
        if value is None or max(abs(value.numerator), value.denominator) > _LARGEST_EXPONENT:
            return self._atom(term)
        if value < 0:
            return self._reciprocal(n.Power(base, number(-value)))
        if value == 2 and isinstance(base, n.Call) and base.function is Function.NORM_2:
            return self.scalar(squared_norm(base.arguments[0]))
        return _repeated(self._root(self.scalar(base), value.denominator), value.numerator)

    def _call(self, function: Function, arguments: tuple[Term, ...]) -> str | None:
        argument = arguments[0]
        growth = apply(Function.EXP, argument)
        decay = n.Divide(UNITY, growth)
        match function:
            case Function.ABS | Function.NORM_1 | Function.NORM_2 | Function.NORM_MAX:
                x = self.scalar(argument)
                return f"(ite (>= {x} 0.0) {x} (- {x}))"
            case Function.SIGN:
                x = self.scalar(argument)
                return f"(ite (> {x} 0.0) 1.0 (ite (< {x} 0.0) (- 1.0) 0.0))"
            case Function.MAX | Function.MIN:
                wins = ">=" if function is Function.MAX else "<="
                return reduce(
                    lambda a, b: self._unknown(
                        (wins, a, b), lambda m: f"(= {m} (ite ({wins} {a} {b}) {a} {b}))"
                    ),
                    map(self.scalar, arguments),
                )
            case Function.SQRT:
                return self._root(self.scalar(argument), 2)
            case Function.FLOOR:
                return f"(to_real (to_int {self.scalar(argument)}))"
            case Function.CEILING:
                return f"(- (to_real (to_int (- {self.scalar(argument)}))))"
            case Function.SINH:
                return self.scalar(n.Divide(subtract(growth, decay), TWO))
            case Function.COSH:
                return self.scalar(n.Divide(plus(growth, decay), TWO))
            case Function.TANH:
                return self.scalar(n.Divide(subtract(growth, decay), plus(growth, decay)))
            case Function.TAN:
                sine, cosine = apply(Function.SIN, argument), apply(Function.COS, argument)
                return self.scalar(n.Divide(sine, cosine))
        return None
