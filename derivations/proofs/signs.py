"""Signs and bounds of scalars, read off the term by interval arithmetic.

A hypothesis bounds each of its parts, and every linear form that contains a multiple of it.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from math import floor
from operator import add, and_, mul, or_

from flint import arb

from derivations.proofs.forms import (
    MINUS_INFINITY,
    UNITY,
    ZERO,
    Form,
    against_zero,
    at_most,
    combination,
    constant_value,
    index_range,
    integer,
    is_infinite,
    linear,
    nonnegative,
    nonzero,
    positive,
    times,
)
from derivations.proofs.hypotheses import Context, inside
from derivations.proofs.intervals import ANY, NONNEGATIVE, POSITIVE, Interval, enclosing
from derivations.proofs.proof import Proof, Prover
from derivations.proofs.traits import factored
from derivations.terms import nodes as n
from derivations.terms.build import number, subtract
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Relation, Sign, Statement, Term, Trait

_ONE = Interval.point(1)
_UNIT = Interval.closed(-1, 1)
_OPEN_UNIT = Interval(Fraction(-1), Fraction(1))
_PI = enclosing(arb.pi())
_OF_SIGN = {Sign.GREATER: POSITIVE, Sign.AT_LEAST: NONNEGATIVE, Sign.EQUAL: Interval.point(0)}

_INCREASING: dict[Function, tuple[Callable[[arb], arb], Interval]] = {
    Function.EXP: (arb.exp, POSITIVE),
    Function.LOG: (arb.log, ANY),
    Function.SQRT: (arb.sqrt, NONNEGATIVE),
    Function.SINH: (arb.sinh, ANY),
    Function.TANH: (arb.tanh, _OPEN_UNIT),
    Function.ERF: (arb.erf, _OPEN_UNIT),
    Function.ARCSIN: (arb.asin, Interval.closed(-2, 2)),
    Function.ARCTAN: (arb.atan, Interval.closed(-2, 2)),
}
"""Strictly increasing functions, each with an interval that holds its range."""


def prove_sign(claim: Claim, prover: Prover) -> Proof | None:
    goal = claim.statement
    if not isinstance(goal, Relation) or goal.sign is Sign.EQUAL or not goal.left.shape.is_scalar:
        return None
    bounds = Bounds(claim.context, prover)
    if not bounds.show(goal):
        return None
    for fact in tuple(bounds.used) if len(bounds.used) > 1 else ():
        fewer = Bounds(claim.context, prover, tuple(f for f in bounds.used if f != fact))
        if fact in bounds.used and fewer.show(goal):
            bounds = fewer
    return Proof("sign rules", bounds.facts)


@lru_cache(maxsize=1 << 10)
def _comparisons(context: Context) -> tuple[tuple[Relation, Sign, Form], ...]:
    """Each relation of scalars as `form sign 0`."""
    return tuple(
        (fact, sign, linear(term))
        for fact in context
        if isinstance(fact, Relation) and fact.left.shape.is_scalar
        for sign, term in [against_zero(fact)]
    )


class Bounds:
    """Bounds under the relations of a context, or under `only` those. It notes what it uses."""

    def __init__(self, context: Context, prover: Prover, only: Context | None = None) -> None:
        self._context = context
        self._prover = prover
        self._known = _comparisons(context if only is None else only)
        self._of_parts: dict[Term, Interval] = {}
        self._cited: list[Statement] = []
        self.used: dict[Relation, None] = {}

    @property
    def facts(self) -> Context:
        return (*self.used, *self._cited)

    def show(self, goal: Relation) -> bool:
        sign, term = against_zero(goal)
        if sign is Sign.UNEQUAL:
            return self._is_nonzero(term)
        bounds = self.of(term)
        if sign is Sign.AT_LEAST:
            return bounds.low >= 0
        return bounds.is_positive or (bounds.low == 0 and self._is_nonzero(term))

    def of(self, term: Term) -> Interval:
        form = linear(term)
        bounds = self._of_form(form)
        if len(form.keys() - {UNITY}) > 1:
            for fact, sign, known in self._known:
                shared = [part for part in known if part in form and part != UNITY]
                if len(shared) > 1 and sign in _OF_SIGN:
                    scale = form[shared[0]] / known[shared[0]]
                    rest = self._of_form(combination((1, form), (-scale, known)))
                    bounds = self._meet(bounds, _OF_SIGN[sign].scaled(scale) + rest, fact)
        return bounds

    def _meet(self, bounds: Interval, further: Interval, fact: Relation) -> Interval:
        if (tighter := bounds & further) != bounds:
            self.used[fact] = None
        return tighter

    def _of_form(self, form: Form) -> Interval:
        scaled = [self._of_part(part).scaled(scale) for part, scale in form.items()]
        return reduce(add, scaled) if scaled else _OF_SIGN[Sign.EQUAL]

    def _of_part(self, part: Term) -> Interval:
        if part == UNITY:
            return _ONE
        if part not in self._of_parts:
            self._of_parts[part] = ANY  # Hypotheses may lead back to this part.
            bounds = self._of_parts[part] = self._by_structure(part)
            bearing = (item for item in self._known if part in item[2])
            for fact, sign, known in sorted(bearing, key=lambda item: len(item[2])):
                if sign in _OF_SIGN:
                    rest = self._of_form({p: -scale for p, scale in known.items() if p != part})
                    solved = (_OF_SIGN[sign] + rest).scaled(1 / known[part])
                    bounds = self._of_parts[part] = self._meet(bounds, solved, fact)
            if 0 in (bounds.low, bounds.high) and self._is_stated_nonzero({part: Fraction(1)}):
                self._of_parts[part] = _without_zero(bounds)
            elif bounds.low_open and bounds.low != ANY.low and integer(part) in self._context:
                self._cited.append(integer(part))
                self._of_parts[part] = bounds & NONNEGATIVE + Interval.point(floor(bounds.low) + 1)
        return self._of_parts[part]

    def _holds(self, goal: Statement, context: Context | None = None) -> bool:
        proof = self._prover(Claim(goal, context or self._context))
        self._cited += proof.facts if proof else ()
        return proof is not None

    def _by_rule(self, strict: Statement, weak: Statement, context: Context) -> Interval:
        """Positive if `strict` holds, and nonnegative if only `weak` does."""
        if not self._holds(weak, context):
            return ANY
        return POSITIVE if self._holds(strict, context) else NONNEGATIVE

    def _by_definiteness(self, matrix: Term) -> Interval:
        strict, weak = Trait.POSITIVE_DEFINITE, Trait.POSITIVE_SEMIDEFINITE
        return self._by_rule(n.Has(matrix, strict), n.Has(matrix, weak), self._context)

    def _by_structure(self, term: Term) -> Interval:
        match term:
            case n.Constant(n.Named.PI):
                return _PI
            case n.Constant(n.Named.E):
                return Interval.point(1).through(arb.exp)
            case n.Multiply(factors):
                return reduce(mul, self._of_factors(factors))
            case n.Divide(numerator, denominator):
                return self.of(numerator) * self.of(denominator).reciprocal()
            case n.Power(base, exponent):
                return self._of_power(base, exponent)
            case n.Call(function, arguments):
                return self._of_call(function, arguments)
            case n.Cases(branches):
                return reduce(or_, (self.of(value) for value, _ in branches))
            case n.Expectation(operand):
                return self.of(operand)
            case n.Entry(matrix, row, column) if row == column and matrix.shape.is_square:
                return self._by_definiteness(matrix)
            case n.Sum() | n.Product() | n.Integral():
                return self._of_total(term)
        return ANY

    def _of_factors(self, factors: tuple[Term, ...]) -> Iterator[Interval]:
        scalars = Counter(factor for factor in factors if factor.shape.is_scalar)
        chain = [factor for factor in factors if not factor.shape.is_scalar]
        for factor, count in scalars.items():
            yield self.of(factor) if count == 1 else self._of_power(factor, number(count))
        if chain:
            yield self._of_part(times(*chain)) if scalars else self._by_definiteness(times(*chain))

    def _of_power(self, base: Term, exponent: Term) -> Interval:
        bounds, value = self.of(base), constant_value(exponent)
        if value is not None and value.denominator == 1:
            result = bounds.power(int(value))
            return POSITIVE & result if result.low == 0 and self._is_nonzero(base) else result
        if bounds.is_positive:
            return (self.of(exponent) * bounds.through(arb.log)).through(arb.exp) & POSITIVE
        return NONNEGATIVE if bounds.low >= 0 or (value and value.numerator % 2 == 0) else ANY

    def _of_call(self, function: Function, arguments: tuple[Term, ...]) -> Interval:
        argument = arguments[0]
        if function in _INCREASING:
            increasing, values = _INCREASING[function]
            return self.of(argument).through(increasing) & values
        match function:
            case Function.SIN | Function.COS:
                return _UNIT
            case Function.COSH:
                return NONNEGATIVE + Interval.point(1)
            case Function.ABS | Function.NORM_1 | Function.NORM_2 | Function.NORM_MAX:
                if not argument.shape.is_scalar:
                    return POSITIVE if self._holds(nonzero(argument)) else NONNEGATIVE
                bounds = abs(self.of(argument))
                return bounds & POSITIVE if self._is_nonzero(argument) else bounds
            case Function.SIGN:
                bounds = self.of(argument)
                if bounds.excludes_zero:
                    return Interval.point(1 if bounds.is_positive else -1)
                return _UNIT
            case Function.MAX:
                return reduce(Interval.maximum, map(self.of, arguments))
            case Function.MIN:
                return -reduce(Interval.maximum, (-self.of(part) for part in arguments))
            case Function.FACTORIAL | Function.GAMMA if self.of(argument).low >= 0:
                return POSITIVE
            case Function.BINOMIAL if self._holds(n.And(index_range(arguments[1], ZERO, argument))):
                return POSITIVE
            case Function.RANK | Function.ARCCOS:
                return NONNEGATIVE
            case Function.TRACE:
                return reduce(and_, self._of_trace(argument))
            case Function.DET:
                return self._by_definiteness(argument)
        return ANY

    def _of_trace(self, matrix: Term) -> Iterator[Interval]:
        """A trace is that of any rotation. That of BᵀMB is positive if M is definite and B ≠ 0."""
        yield self._by_definiteness(matrix)
        scalars, chain = factored(matrix)
        for turn in range(len(chain) if len(chain) > 1 and not scalars else 0):
            head, *middle, last = (*chain[turn:], *chain[:turn])
            yield self._by_definiteness(times(head, *middle, last))
            definite = [n.Has(times(*middle), Trait.POSITIVE_DEFINITE)] if middle else []
            if head == n.Transpose(last) and self._holds(n.And((nonzero(last), *definite))):
                yield POSITIVE
        semidefinite = n.And(tuple(n.Has(link, Trait.POSITIVE_SEMIDEFINITE) for link in chain))
        if len(chain) == 2 and not scalars and self._holds(semidefinite):
            yield NONNEGATIVE

    def _of_total(self, total: n.Sum | n.Product | n.Integral) -> Interval:
        """A total of nonnegative parts is nonnegative; of positive ones, positive if not empty."""
        _, body, context = inside(total, self._context)
        bounds = self._by_rule(positive(body), nonnegative(body), context)
        if isinstance(total, n.Product) or bounds == ANY:
            return bounds
        if isinstance(total, n.Sum):
            filled = is_infinite(total.high) or self._holds(at_most(total.low, total.high))
            return bounds if filled else NONNEGATIVE
        if total.high == n.INFINITY or total.low == MINUS_INFINITY:
            return bounds
        return bounds * self.of(subtract(total.high, total.low)) * POSITIVE

    def _is_stated_nonzero(self, form: Form) -> bool:
        for fact, sign, known in self._known:
            is_alike = sign is Sign.UNEQUAL and known.keys() == form.keys()
            if is_alike and len({form[part] / scale for part, scale in known.items()}) == 1:
                self.used[fact] = None
                return True
        return False

    def _is_nonzero(self, term: Term) -> bool:
        form = linear(term)
        if self.of(term).excludes_zero or self._is_stated_nonzero(form):
            return True
        match list(form):
            case [n.Multiply(factors)] if all(factor.shape.is_scalar for factor in factors):
                return all(map(self._is_nonzero, factors))
            case [n.Divide(operand) | n.Power(operand)]:
                return self._is_nonzero(operand)
            case [n.Call(Function.SQRT | Function.SIGN, (operand,))]:
                return self._is_nonzero(operand)
            case [n.Call(Function.DET, (matrix,))]:
                return self._holds(n.Has(matrix, Trait.INVERTIBLE))
        return False


def _without_zero(bounds: Interval) -> Interval:
    return bounds & (POSITIVE if bounds.low == 0 else -POSITIVE)
