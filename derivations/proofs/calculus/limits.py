"""Limits by continuity, by arithmetic with ±∞, and by L'Hôpital's rule."""

from fractions import Fraction
from itertools import product

from derivations.proofs.algebra import differentiate
from derivations.proofs.calculus.oracle import Task, Value, ask
from derivations.proofs.domains import continuity
from derivations.proofs.forms import (
    MINUS_INFINITY,
    PI,
    TWO,
    UNITY,
    ZERO,
    apply,
    computes_with_infinity,
    constant_value,
    equals,
    exponent_of,
    fresh_symbol,
    is_infinite,
    less,
    linear,
    nonzero,
    plus,
    positive,
    quotient_factors,
    shifted,
    times,
    vanishes,
)
from derivations.proofs.hypotheses import Context, inside
from derivations.proofs.normal import Normaliser
from derivations.proofs.proof import Proof, Prover, combine, prove_all
from derivations.proofs.signs import Bounds
from derivations.terms import nodes as n
from derivations.terms.build import number
from derivations.terms.nodes import INFINITY, Function, Statement, Symbol, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import free_names, substitute, subtrees

_MOST_ROUNDS = 40
_MOST_DERIVATIVES = 6
_FAR = 1000
_WAVES = (Function.SIN, Function.COS, Function.TAN)
_RIGHT_ANGLE = n.Divide(PI, TWO)
_AT_INFINITY: dict[Function, tuple[Term | None, Term]] = {
    Function.EXP: (ZERO, INFINITY),
    Function.LOG: (None, INFINITY),
    Function.SQRT: (None, INFINITY),
    Function.ABS: (INFINITY, INFINITY),
    Function.SINH: (MINUS_INFINITY, INFINITY),
    Function.COSH: (INFINITY, INFINITY),
    Function.TANH: (number(-1), UNITY),
    Function.ERF: (number(-1), UNITY),
    Function.ARCTAN: (n.Negate(_RIGHT_ANGLE), _RIGHT_ANGLE),
}
"""The limits at -∞ and at +∞."""


def limit_value(limit: n.Limit, context: Context, prover: Prover) -> Value | None:
    x = fresh_symbol(limit.variable.name, SCALAR, limit, *context)
    body = substitute(limit.body, {limit.variable.name: x})
    if is_infinite(limit.at):
        sides = [-1 if linear(limit.at)[INFINITY] > 0 else 1]
    else:
        sides = [limit.side] if limit.side else [1, -1]
    values = [one_sided(body, x, limit.at, side, context, prover) for side in sides]
    if None in values:
        return None
    (value, proof), (other, other_proof) = (v for v in (values[0], values[-1]) if v)
    if value != other and (is_infinite(value) or is_infinite(other)):
        return None
    agree = prove_all("", [equals(value, other)] if value != other else [], context, prover)
    whole = combine(proof.method, (proof, other_proof, agree))
    return (value, whole) if whole else None


def one_sided(
    body: Term, x: Symbol, at: Term, side: int, context: Context, prover: Prover
) -> Value | None:
    approach = _Approach(x, at, side, context, prover)
    if (value := approach.limit(body)) is not None:
        return value, Proof("rules of limits", tuple(approach.facts))
    if free_names(body) | free_names(at) <= {x.name}:  # SymPy overlooks special parameters.
        return next(ask(Task.LIMIT, body, x, (at, number(side)), context, prover), None)
    return None


class _Approach:
    """x tends to `at` from one side. A limit is a term, `INFINITY` or `MINUS_INFINITY`."""

    def __init__(self, x: Symbol, at: Term, side: int, context: Context, prover: Prover) -> None:
        self._x, self._at, self._context, self._prover = x, at, context, prover
        self._side, self._rounds, self._depth = side, _MOST_ROUNDS, 0
        self.facts: list[Statement] = []
        if is_infinite(at):
            self._at = MINUS_INFINITY if side > 0 else INFINITY
            near: Context = (less(x, number(-_FAR)) if side > 0 else less(number(_FAR), x),)
        else:
            low, high = (at, shifted(at, Fraction(side, _FAR)))[::side]
            near = (less(low, x), less(x, high))
        self._near = (*context, *near)

    def limit(self, term: Term) -> Term | None:
        if not self._moves(term):
            return None if computes_with_infinity(term) else term
        if term == self._x:
            return self._at
        if not is_infinite(self._at) and (value := self._by_continuity(term, self._x, self._at)):
            return value
        if is_infinite(self._at) and (value := self._with_matrices(term)):
            return value
        if not term.shape.is_scalar:
            return None
        if (value := self._by_structure(term)) is not None or self._rounds <= 0:
            return value
        self._rounds -= 1
        normal = self._normal(term)
        if normal != term and (value := self._by_structure(normal)) is not None:
            return value
        return self._upside_down(term) if isinstance(term, n.Divide) and self._depth == 0 else None

    def _with_matrices(self, term: Term) -> Term | None:
        """(A + xI)⁻¹ is t (tA + I)⁻¹ with t = 1/x, and that is continuous at 0."""
        inverses = (p for p in subtrees(term) if isinstance(p, n.Power) and not p.shape.is_scalar)
        if not any(map(self._moves, inverses)):
            return None
        t = fresh_symbol("t", SCALAR, term, *self._near)
        turned = Normaliser(()).normal(substitute(term, {self._x.name: n.Divide(UNITY, t)}))
        return self._by_continuity(turned, t, ZERO)

    def _upside_down(self, quotient: n.Divide) -> Term | None:
        """a / (a + b) is easier as 1 / (1 + b / a)."""
        if not (
            isinstance(quotient.denominator, n.Add) and self._holds(nonzero(quotient.numerator))
        ):
            return None
        shares = (n.Divide(part, quotient.numerator) for part in quotient.denominator.terms)
        return self._of_product([(plus(*map(self._normal, shares)), -1)])

    def _moves(self, term: Term) -> bool:
        return self._x.name in free_names(term)

    def _holds(self, *goals: Statement) -> bool:
        proof = prove_all("", goals, self._near, self._prover)
        self.facts += proof.facts if proof else ()
        return proof is not None

    def _normal(self, term: Term) -> Term:
        normaliser = Normaliser(self._near)
        normal = normaliser.normal(term)
        self.facts += normaliser.facts
        return normal

    def _by_continuity(self, term: Term, variable: Symbol, point: Term) -> Term | None:
        needs = continuity(term, variable.name)
        there = {variable.name: point}
        if needs is None or not self._holds(*(substitute(need, there) for need in needs)):
            return None
        return substitute(term, there)

    def _sign(self, term: Term, limit: Term) -> int | None:
        """The sign that the term has from some point on."""
        if is_infinite(limit):
            return 1 if limit == INFINITY else -1
        for witness, sign in product((limit, term), (1, -1)):
            if self._holds(positive(times(number(sign), witness))):
                return sign
        return None

    def _by_structure(self, term: Term) -> Term | None:
        match term:
            case _ if not self._moves(term) or term == self._x:
                return self.limit(term)
            case n.Add(terms):
                limits = [self.limit(part) for part in terms]
                known = list(filter(None, limits))
                infinite = set(filter(is_infinite, known))
                if len(known) < len(limits) or len(infinite) > 1:
                    return None
                return infinite.pop() if infinite else plus(*known)
            case n.Power(base, exponent) if self._moves(exponent):
                if base == n.Constant(n.Named.E):
                    return self.limit(apply(Function.EXP, exponent))
                start = self.limit(base)
                if start is not None and self._sign(base, start) == 1:
                    return self.limit(
                        apply(Function.EXP, times(exponent, apply(Function.LOG, base)))
                    )
                small = not self._moves(base) and self._holds(
                    less(apply(Function.ABS, base), UNITY)
                )
                return ZERO if small and self.limit(exponent) == INFINITY else None
            case n.Power(base, exponent) if self._holds(positive(exponent)):
                return self._of_power(base, exponent)
            case n.Sum(_, _, low, high) if not (
                self._moves(plus(low, high)) or is_infinite(low) or is_infinite(high)
            ):
                index, body, context = inside(term, self._near)
                each = _Approach(self._x, self._at, self._side, context, self._prover)
                limit = each.limit(body)
                self.facts += each.facts
                return (
                    None if limit is None or is_infinite(limit) else n.Sum(limit, index, low, high)
                )
            case n.Call(function, (argument,)) if argument.shape.is_scalar:
                return self._of_call(function, argument)
        factors = quotient_factors(term)
        if factors == [(term, 1)] or not all(factor.shape.is_scalar for factor, _ in factors):
            return None
        growths = {factor: rate for factor, _ in factors if (rate := exponent_of(factor))}
        if len(growths) > 1:
            merged = plus(
                *(times(number(power), growths[f]) for f, power in factors if f in growths)
            )
            factors = [item for item in factors if item[0] not in growths]
            factors.append((apply(Function.EXP, self._as_quotient(merged)), 1))
        return self._of_product(factors)

    def _as_quotient(self, term: Term) -> Term:
        """a x - b x as (a - b) x, and likewise over x, so that ∞ - ∞ does not arise."""
        for unit in (self._x, n.Divide(UNITY, self._x)):
            if not self._moves(scale := self._normal(n.Divide(term, unit))):
                return times(scale, unit)
        return term

    def _of_power(self, base: Term, exponent: Term) -> Term | None:
        limit, value = self.limit(base), constant_value(exponent)
        if limit == MINUS_INFINITY and value and value.denominator % 2:
            return limit if value.numerator % 2 else INFINITY
        if limit is None or is_infinite(limit):
            return INFINITY if limit == INFINITY else None
        return self._by_continuity(n.Power(self._x, exponent), self._x, limit)

    def _of_call(self, function: Function, argument: Term) -> Term | None:
        limit = self.limit(argument)
        if limit is None:
            return None
        if function is Function.SIGN:
            sign = self._sign(argument, limit)
            return None if sign is None else number(sign)
        if is_infinite(limit):
            return _AT_INFINITY.get(function, (None, None))[limit == INFINITY]
        if function is Function.LOG and self._holds(vanishes(limit)):
            return MINUS_INFINITY
        return self._by_continuity(apply(function, self._x), self._x, limit)

    def _of_product(self, factors: list[tuple[Term, int]]) -> Term | None:
        """Factors settle at a value, vanish, grow without bound, or merely stay bounded."""
        settled: list[Term] = []
        small: list[Term] = []
        large: list[Term] = []
        bounded = False
        for factor, power in factors:
            limit = self.limit(factor)
            raised = factor if power == 1 else n.Divide(UNITY, factor)
            if limit is None:
                if power != 1 or not self._is_bounded(factor):
                    return None
                bounded = True
            elif is_infinite(limit):
                (large if power == 1 else small).append(raised)
            elif self._moves(factor) and self._holds(vanishes(limit)):
                (small if power == 1 else large).append(raised)
            elif power == 1 or self._holds(nonzero(limit)):
                settled.append(limit if power == 1 else n.Divide(UNITY, limit))
            else:
                return None
        if not large:
            return ZERO if small else None if bounded else times(*settled)
        core = self._by_hopital(small, large) if small else self._signed_infinity(large)
        if core is None or bounded:
            return (
                ZERO
                if core is not None and not is_infinite(core) and self._holds(vanishes(core))
                else None
            )
        if not is_infinite(core):
            return times(*settled, core)
        sign = self._sign(times(*settled), times(*settled))
        return (
            None
            if sign is None
            else INFINITY
            if (sign > 0) == (core == INFINITY)
            else MINUS_INFINITY
        )

    def _is_bounded(self, term: Term) -> bool:
        bounds = Bounds(self._near, self._prover)
        size = abs(bounds.of(term)).high
        self.facts += bounds.facts
        return isinstance(size, Fraction)

    def _signed_infinity(self, large: list[Term]) -> Term | None:
        sign = 1
        for factor in large:
            ((part, _),) = (item for item in quotient_factors(factor) if item[0] != UNITY)
            limit = self.limit(part)
            sign *= (self._sign(part, limit) if limit else None) or 0
        return None if sign == 0 else INFINITY if sign > 0 else MINUS_INFINITY

    def _by_hopital(self, small: list[Term], large: list[Term]) -> Term | None:
        """0 · ∞ as 0/0 or as ∞/∞. The derivative below must not keep returning to 0, and none does
        that is made of exp, ln and powers alone, or of waves whose arguments settle."""
        if self._depth >= _MOST_DERIVATIVES:
            return None
        for part in subtrees(times(*small, *large)):
            if isinstance(part, n.Call) and part.function in _WAVES:
                phase = self.limit(part.arguments[0])
                if phase is None or is_infinite(phase):
                    return None
        quotients = [
            (times(*small), times(*map(_reciprocal, large))),
            (times(*large), times(*map(_reciprocal, small))),
        ]
        for above, below in sorted(quotients, key=lambda pair: self._awkwardness(*pair)):
            unknown = any(isinstance(p, n.Apply) and self._moves(p) for p in subtrees(below))
            if (
                self._rounds <= 0
                or unknown
                or continuity(times(above, below), self._x.name) is None
            ):
                continue
            self._rounds -= 1
            slopes = (differentiate(term, self._x) for term in (above, below))
            quotient = n.Divide(*slopes)
            cancelled = self._normal(quotient)
            self._depth += 1
            value = self.limit(quotient if isinstance(cancelled, n.Add) else cancelled)
            self._depth -= 1
            if value is not None:
                return value
        return None

    def _awkwardness(self, above: Term, below: Term) -> int:
        """Reciprocals grow under differentiation, that of a logarithm or a sum the most."""
        return sum(
            1 if factor == self._x or isinstance(factor, n.Power) else 3
            for term in (above, below)
            for factor, power in quotient_factors(term)
            if power < 0
        )


def _reciprocal(term: Term) -> Term:
    if isinstance(term, n.Divide) and term.numerator == UNITY:
        return term.denominator
    exponent = exponent_of(term)
    return apply(Function.EXP, n.Negate(exponent)) if exponent else n.Divide(UNITY, term)
