"""Convexity in one variable of any shape, by composition rules or by a second derivative."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from derivations.proofs.algebra import differentiate
from derivations.proofs.domains import continuity, requirements, smoothness
from derivations.proofs.forms import (
    ORDERS,
    ZERO,
    against_zero,
    constant_value,
    fresh_symbol,
    linear,
    names_in,
    nonnegative,
    nonzero,
    plus,
    positive,
    times,
)
from derivations.proofs.hypotheses import Context, inside
from derivations.proofs.normal import Normaliser
from derivations.proofs.proof import Proof, Prover, combine, first, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import number
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Statement, Symbol, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import children, free_names, substitute

_NORMS = (Function.ABS, Function.NORM_1, Function.NORM_2, Function.NORM_MAX)
_RISING = {
    Function.EXP: 1,
    Function.MAX: 1,
    Function.LOG: -1,
    Function.SQRT: -1,
    Function.MIN: -1,
}
"""Functions that never fall: 1 if convex, and -1 if concave."""


def degree(term: Term, name: str, *, piecewise: bool = False) -> int | None:
    """A bound on the term's degree as a polynomial in `name`, or on that of each of its pieces."""
    if name not in free_names(term):
        return 0

    def of(*parts: Term) -> list[int] | None:
        degrees = [degree(part, name, piecewise=piecewise) for part in parts]
        return None if None in degrees else [d or 0 for d in degrees]

    match term:
        case n.Symbol():
            return 1
        case n.Multiply(factors):
            return None if (degrees := of(*factors)) is None else sum(degrees)
        case n.Add(parts):
            return None if (degrees := of(*parts)) is None else max(degrees)
        case n.Matrix(rows):
            return degree(n.Add(sum(rows, ())), name, piecewise=piecewise)
        case n.Power(base, exponent) if (k := constant_value(exponent)) and k > 0 and k % 1 == 0:
            if isinstance(base, n.Call) and base.function is Function.NORM_2 and k % 2 == 0:
                base = base.arguments[0]
            return None if (degrees := of(base)) is None else degrees[0] * int(k)
        case n.Call(Function.ABS | Function.NORM_1 | Function.MAX | Function.MIN, parts):
            return 1 if piecewise and degree(n.Add(parts), name, piecewise=True) == 1 else None
        case n.Call(Function.TRACE | Function.DIAG, (operand,)):
            return degree(operand, name, piecewise=piecewise)
        case n.Negate() | n.Transpose() | n.Divide() | n.Entry() | n.Sum() | n.Filled():
            operand, *others = term.fields
            if not any(isinstance(x, Term) and name in free_names(x) for x in others):
                return degree(operand, name, piecewise=piecewise)
        case n.Expectation(operand) | n.Integral(operand) if not piecewise:
            if name not in names_in(children(term)[1:]):
                return degree(operand, name)
    return None


@dataclass(frozen=True)
class Curvature:
    """Any hypotheses on `variable` in `context` must leave it a convex set."""

    variable: Symbol
    context: Context
    prover: Prover

    def is_affine(self, term: Term) -> bool:
        return degree(term, self.variable.name) in (0, 1)

    def convex(self, term: Term) -> Proof | None:
        """That the term is defined on a convex set, and is convex there."""
        domain = combine("", map(self._convex_domain, requirements(term)))
        within = replace(self, context=(*self.context, *requirements(term)))
        return domain and combine("", (domain, within._bends(term, 1)))

    def strictly_convex(self, term: Term) -> Proof | None:
        """Of a convex term: its smooth summands bend up along every line, and no other down."""
        within = replace(self, context=(*self.context, *requirements(term)))
        summands = [times(number(scale), part) for part, scale in linear(term).items()]
        smooth = [part for part in summands if within._is_smooth(part)]
        others = plus(*(part for part in summands if part not in smooth))
        proof = within._along_lines(plus(*smooth), strictly=True)
        return proof and combine("", (proof, within._bends(others, 1)))

    def convex_set(self, constraint: Statement) -> Proof | None:
        match constraint:
            case n.Relation(n.Sign.EQUAL, left, right):
                return Proof("") if self.is_affine(left) and self.is_affine(right) else None
            case n.Relation(sign) if sign in ORDERS:
                return self.convex(n.Negate(against_zero(constraint)[1]))
            case n.Every(n.Relation() as body):
                return (
                    Proof("")
                    if self.is_affine(against_zero(body)[1]) and body.sign is not n.Sign.UNEQUAL
                    else None
                )
        return None

    def _holds(self, *goals: Statement) -> Proof | None:
        return prove_all("", goals, self.context, self.prover)

    def _convex_domain(self, need: Statement) -> Proof | None:
        if self.variable.name not in free_names(need):
            return Proof("")
        return self._holds(need) or self.convex_set(need)

    def _is_smooth(self, term: Term) -> Proof | None:
        if (
            continuity(term, self.variable.name) is None
            and degree(term, self.variable.name) is None
        ):
            return None
        return self._holds(*smoothness(term, self.variable.name))

    def _bends(self, term: Term, way: int) -> Proof | None:
        """Convex if `way` is 1, and concave if it is -1."""
        if self.is_affine(term):
            return Proof("")
        if proof := first(self._by_rules(term, way)):
            return proof
        smooth = self._is_smooth(term)
        return smooth and combine("", (smooth, self._along_lines(times(number(way), term))))

    def _by_rules(self, term: Term, way: int) -> Iterator[Proof | None]:
        form, name = linear(term), self.variable.name
        match term:
            case _ if form != {term: 1}:
                yield combine("", (self._bends(p, way if c > 0 else -way) for p, c in form.items()))
            case n.Multiply(factors):
                fixed = [f for f in factors if f.shape.is_scalar and name not in free_names(f)]
                if fixed:
                    rest = times(*(factor for factor in factors if factor not in fixed))
                    yield from self._scaled(times(*fixed), rest, way)
            case n.Divide(numerator, denominator) if name not in free_names(denominator):
                yield from self._scaled(denominator, numerator, way)
            case n.Sum():
                _, body, context = inside(term, self.context)
                yield replace(self, context=context)._bends(body, way)
            case n.Expectation(operand):
                yield self._bends(operand, way)
            case n.Call(function, (argument,)) if function in _NORMS and way == 1:
                yield Proof("") if self.is_affine(argument) else None
            case n.Call(Function.LOG, (argument,)) if way == 1:
                yield self._log_convex(argument)
            case n.Call(function, arguments) if _RISING.get(function) == way:
                yield combine("", (self._bends(argument, way) for argument in arguments))
            case n.Power(base, exponent) if way == 1 and (k := constant_value(exponent) or 0) >= 1:
                yield Proof("") if k % 2 == 0 and self.is_affine(base) else None
                proof = self._holds(nonnegative(base))
                yield proof and combine("", (proof, self._bends(base, 1)))

    def _scaled(self, scale: Term, term: Term, way: int) -> Iterator[Proof | None]:
        for factor, sign in ((scale, 1), (n.Negate(scale), -1)):
            if proof := self._holds(nonnegative(factor)):
                yield combine("", (proof, self._bends(term, sign * way)))

    def _log_convex(self, term: Term) -> Proof | None:
        """Sums of exponentials of convex terms, and positive constants."""
        match term:
            case _ if self.variable.name not in free_names(term):
                return self._holds(positive(term))
            case n.Call(Function.EXP, (exponent,)) | n.Power(n.Constant(), exponent):
                return self._bends(exponent, 1)
            case n.Add(terms):
                return combine("", map(self._log_convex, terms))
            case n.Sum():
                _, body, context = inside(term, self.context)
                return replace(self, context=context)._log_convex(body)
        return None

    def _along_lines(self, term: Term, *, strictly: bool = False) -> Proof | None:
        """The second derivative of t ↦ f(w + t v) at 0, for any v ≠ 0."""
        w = self.variable
        v = fresh_symbol("v", w.shape, term, w, *self.context)
        t = fresh_symbol("t", SCALAR, term, w, *self.context)
        line = substitute(term, {w.name: plus(w, times(t, v))})
        bend = substitute(differentiate(differentiate(line, t), t), {t.name: ZERO})
        context = (*self.context, nonzero(v))
        bend = Normaliser(context).normal(bend)
        return self.prover(Claim((positive if strictly else nonnegative)(bend), context))
