"""Legendre and Chebyshev polynomials of symbolic degree, by textbook facts taken on trust.

A proof that rests on them says "textbook" in its method.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

from derivations.proofs.forms import (
    PI,
    TWO,
    UNITY,
    ZERO,
    apply,
    at_most,
    bound_names,
    constant_value,
    equals,
    fresh_symbol,
    from_form,
    integer,
    less,
    linear,
    names_in,
    nonnegative,
    open_parts,
    plus,
    replaced,
    rewrite,
    shifted,
    times,
)
from derivations.proofs.hypotheses import Context
from derivations.proofs.normal import Normaliser
from derivations.proofs.proof import Proof, Prover, combine, first, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import number, subtract
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Statement, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import free_names, substitute, subtrees

_FAMILIES = (Function.LEGENDRE, Function.CHEBYSHEV)
_MINUS_ONE = number(-1)


def prove_by_textbook(claim: Claim, prover: Prover) -> Proof | None:
    goal = claim.statement
    calls = [
        part
        for part in subtrees(goal)
        if isinstance(part, n.Call)
        and part.function in _FAMILIES
        and constant_value(part.arguments[0]) is None
    ]
    if not calls:
        return None
    family = calls[0].function
    degrees = list(dict.fromkeys(c.arguments[0] for c in calls if c.function is family))
    whole = [need(q) for q in degrees for need in (integer, nonnegative)]
    natural = prove_all("", whole, claim.context, prover)
    if natural is None or not bound_names(goal).isdisjoint(names_in(degrees)):
        return None
    book = _Book(family, fresh_symbol("t", SCALAR, goal, *claim.context))
    return first(
        combine(f"textbook facts on {family} polynomials: {topic}", (natural, prover(attempt)))
        for topic, attempt in _attempts(book, degrees, claim, prover)
    )


def _attempts(
    book: "_Book", degrees: list[Term], claim: Claim, prover: Prover
) -> Iterator[tuple[str, Claim]]:
    goal, context = claim.statement, claim.context
    if integrals := [part for part in open_parts(goal) if isinstance(part, n.Integral)]:
        for integral in integrals:
            goal = replaced(
                goal, integral, _integral_value(book, integral, degrees, context, prover)
            )
        yield "orthogonality and norms", Claim(goal, context)
        return
    goal = rewrite(goal, book.special_value)
    points = dict.fromkeys(filter(None, map(book.point_of, open_parts(goal))))
    yield "special values and parity", Claim(goal, context)
    for topic, facts in (
        ("the recurrence", book.recurrence),
        ("the bound on [-1, 1]", book.bound),
        ("derivatives", book.derivatives),
    ):
        known = [fact for q in degrees for x in points for fact in facts(q, x)]
        if topic == "derivatives":
            known += [fact for q in degrees for x in points for fact in book.recurrence(q, x)]
        yield topic, Claim(goal, (*context, *known))


def _integral_value(
    book: "_Book", integral: n.Integral, degrees: list[Term], context: Context, prover: Prover
) -> Term:
    """The integral as a multiple of one inner product, or else itself."""
    if constant_value(integral.low) != -1 or constant_value(integral.high) != 1:
        return integral
    x = book.variable
    body = substitute(integral.body, {integral.variable.name: x})
    within = (*context, less(_MINUS_ONE, x), less(x, UNITY))
    for p, q in combinations_with_replacement((*degrees, ZERO, UNITY, TWO), 2):
        pairing = times(book.at(p, x), book.at(q, x), book.weight(x))
        scale = Normaliser(within).normal(n.Divide(body, pairing))
        if x.name not in free_names(scale) and prover(
            Claim(equals(body, times(scale, pairing)), within)
        ):
            return times(scale, n.Cases(((book.norm(q), equals(p, q)), (ZERO, n.TRUE))))
    return integral


@dataclass(frozen=True)
class _Book:
    """The facts, for degrees q ≥ 0. `variable` is a name that nothing else uses."""

    family: Function
    variable: n.Symbol

    @property
    def is_legendre(self) -> bool:
        return self.family is Function.LEGENDRE

    def at(self, q: Term, x: Term) -> Term:
        return apply(self.family, q, x)

    def slope(self, q: Term, x: Term) -> Term:
        return n.Derivative(self.at(q, self.variable), self.variable, x)

    def weight(self, x: Term) -> Term:
        root = apply(Function.SQRT, subtract(UNITY, times(x, x)))
        return UNITY if self.is_legendre else n.Divide(UNITY, root)

    def norm(self, q: Term) -> Term:
        if self.is_legendre:
            return n.Divide(TWO, plus(q, q, UNITY))
        return n.Cases(((PI, equals(q, ZERO)), (n.Divide(PI, TWO), n.TRUE)))

    def point_of(self, part: object) -> Term | None:
        match part:
            case n.Call(function, (_, x)) if function is self.family:
                return x
            case n.Derivative(at=x):
                return x
        return None

    def special_value(self, term: Term) -> Term:
        """Values and slopes at ±1, parity, and T_q(cos θ) = cos qθ."""
        match term:
            case n.Call(function, (q, x)) if function is self.family:
                if constant_value(x) == 1:
                    return UNITY
                if (form := linear(x)) and all(scale < 0 for scale in form.values()):
                    mirrored = self.at(q, from_form(linear(n.Negate(x))))
                    return times(n.Power(_MINUS_ONE, q), self.special_value(mirrored))
                if isinstance(x, n.Call) and x.function is Function.COS and not self.is_legendre:
                    return apply(Function.COS, times(q, x.arguments[0]))
            case n.Derivative(n.Call(function, (q, x)), variable, at) if (function, x) == (
                self.family,
                variable,
            ):
                steepest = (
                    n.Divide(times(q, shifted(q, 1)), TWO) if self.is_legendre else times(q, q)
                )
                if constant_value(at) in (1, -1):
                    return (
                        steepest
                        if constant_value(at) == 1
                        else times(n.Power(_MINUS_ONE, shifted(q, 1)), steepest)
                    )
        return term

    def recurrence(self, q: Term, x: Term) -> Iterator[Statement]:
        before, after = self.at(shifted(q, -1), x), self.at(shifted(q, 1), x)
        middle = times(x, self.at(q, x))
        if self.is_legendre:
            rule = equals(
                plus(times(shifted(q, 1), after), times(q, before)),
                times(plus(q, q, UNITY), middle),
            )
        else:
            rule = equals(plus(after, before), times(TWO, middle))
        yield n.Implies(at_most(UNITY, q), rule)

    def bound(self, q: Term, x: Term) -> Iterator[Statement]:
        inside, small = (at_most(apply(Function.ABS, y), UNITY) for y in (x, self.at(q, x)))
        yield n.Implies(inside, small)

    def derivatives(self, q: Term, x: Term) -> Iterator[Statement]:
        value, slope, after = self.at(q, x), self.slope(q, x), shifted(q, 1)
        bend = n.Derivative(self.slope(q, self.variable), self.variable, x)
        room = subtract(UNITY, times(x, x))
        order, damping = (after, TWO) if self.is_legendre else (q, UNITY)
        yield equals(times(room, slope), times(order, subtract(times(x, value), self.at(after, x))))
        yield equals(plus(times(room, bend), times(q, order, value)), times(damping, x, slope))
        if self.is_legendre:
            yield equals(self.slope(after, x), plus(times(x, slope), times(after, value)))
            yield equals(
                times(x, self.slope(after, x)), plus(slope, times(after, self.at(after, x)))
            )
