"""Expand an objective, and differentiate it term by term with the rule named."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import sympy

from derivations.lecture import Eq, Gradient
from derivations.lecture.embedded import embedded
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Sign, Statement, Term, Trait
from derivations.terms.shapes import ONE
from derivations.terms.walk import Tree, free_names, fresh_name, subtrees
from derivations.tutor.derive.account import Account, Stuck, said
from derivations.tutor.derive.monomials import Expander, Monomial, NotPolynomial, collected, total

_ONE, _TWO = build.number(1), build.number(2)


def _of(function: Function, u: Term) -> Term:
    return build.call(function, u)


_DERIVATIVES: dict[Function, Callable[[Term], Term]] = {
    Function.EXP: lambda u: _of(Function.EXP, u),
    Function.LOG: lambda u: n.Divide(_ONE, u),
    Function.SQRT: lambda u: n.Divide(_ONE, n.Multiply((_TWO, _of(Function.SQRT, u)))),
    Function.SIN: lambda u: _of(Function.COS, u),
    Function.COS: lambda u: n.Negate(_of(Function.SIN, u)),
    Function.TAN: lambda u: n.Divide(_ONE, n.Power(_of(Function.COS, u), _TWO)),
    Function.ARCTAN: lambda u: n.Divide(_ONE, n.Add((_ONE, n.Power(u, _TWO)))),
    Function.SINH: lambda u: _of(Function.COSH, u),
    Function.COSH: lambda u: _of(Function.SINH, u),
    Function.TANH: lambda u: build.subtract(_ONE, n.Power(_of(Function.TANH, u), _TWO)),
}
_KINKED = (Function.ABS, Function.NORM_1, Function.NORM_MAX, Function.MAX, Function.MIN)


@dataclass(frozen=True)
class Differentiated:
    """`expanded` holds the polynomial terms multiplied out, and `others` the rest as written."""

    expander: Expander
    expanded: list[Monomial]
    others: list[Term]


def expander_for(account: Account) -> Expander:
    @cache
    def is_symmetric(matrix: Term) -> bool:
        return account.knows(build.equal(n.Transpose(matrix), matrix)) or account.knows(
            n.Has(matrix, Trait.SYMMETRIC)
        )

    return Expander(account.variable, is_symmetric)


def summands(term: Term) -> Iterator[Term]:
    match term:
        case n.Add(terms):
            yield from (part for each in terms for part in summands(each))
        case n.Negate(n.Add() as inside):
            yield from (
                p.operand if isinstance(p, n.Negate) else n.Negate(p) for p in summands(inside)
            )
        case _:
            yield term


def differentiate(account: Account) -> Differentiated:
    expander, w = expander_for(account), account.w
    found, terms = _expanded(account, expander)
    zero, varying = build.zero(account.variable.shape), list(filter(expander.varies, terms))
    everywhere, gradient, obstacles = _Rules(expander), [], []
    for term in varying:
        rules = _Rules(expander)
        try:
            own = rules.gradient(term)
        except Stuck as obstacle:
            obstacles.append(obstacle)
            continue
        gradient += own
        everywhere.off_the_kinks += rules.off_the_kinks
        if len(terms) > 1:
            stated = Eq(Gradient(embedded(term), w), embedded(total(own, zero)))
            hint = "Constant factors stay as they are."
            account.add(stated, rules.name(term), hint, assuming=rules.conditions, key=False)
    if obstacles:
        raise obstacles[0]
    adding = "add up" if varying == terms else "add up; constants give 0"
    account.add(
        Eq(Gradient(account.J(w), w), embedded(total(collected(gradient), zero))),
        everywhere.name(terms[0]) if terms == varying[:1] else adding,
        "The gradient of a sum is the sum of the gradients.",
        assuming=everywhere.conditions,
    )
    return found


def _expanded(account: Account, expander: Expander) -> tuple[Differentiated, list[Term]]:
    """Also the terms to differentiate: as they were written, if nothing multiplies out."""
    written, expanded, others = list(summands(account.objective.term)), [], []
    for part in written:
        try:
            expanded += expander.expand(part)
        except NotPolynomial:
            others.append(part)
    found = Differentiated(expander, collected(expanded), others)
    can_open = any(_opens(part) for term in written for part in subtrees(term))
    if len(found.expanded) + len(others) == len(written) and (others or not can_open):
        return found, written
    terms = [*(each.term(last=expander.varies) for each in found.expanded), *others]
    hint = "Multiply out. A product that is a number equals its own transpose."
    account.add(
        Eq(account.J(account.w), embedded(build.add(*terms or [build.number(0)]))), "expand", hint
    )
    return found, terms


def _opens(part: Tree) -> bool:
    is_bare_power = isinstance(part, n.Power) and isinstance(part.base, n.Symbol | n.Entry)
    return isinstance(part, n.Power | n.Sum) and not is_bare_power


class _Rules:
    def __init__(self, expander: Expander) -> None:
        self.expander, self.variable = expander, expander.variable
        self.off_the_kinks: list[Statement] = []

    @property
    def conditions(self) -> tuple[sympy.Basic, ...]:
        return tuple(map(embedded, dict.fromkeys(self.off_the_kinks)))

    def name(self, term: Term) -> str:
        varying = [s for s in self.expander.atom(term).scalars if self.expander.varies(s)]
        if any(map(self.expander.varies, self.expander.atom(term).divisors)):
            return "quotient rule"
        if len(varying) > 1:
            return "product rule"
        match varying[0]:
            case n.Sum():
                return "chain rule, inside the sum"
            case n.Power(base) if base == self.variable:
                return "power rule"
            case n.Symbol() | n.Entry():
                return "linear term"
            case n.Call(Function.ABS | Function.NORM_1):
                return "away from a kink, the slope of an absolute value is the sign"
            case n.Power(n.Call(Function.NORM_2, (inside,)), n.Number(2)) if (
                inside == self.variable
            ):
                return "squared length"
            case n.Multiply((n.Transpose(left), right)) if left == right == self.variable:
                return "squared length"
            case n.Call(Function.TRACE):
                return "trace rule"
            case n.Multiply(chain) if sum(map(self.expander.varies, chain)) == 1:
                return "linear term"
            case n.Multiply(chain):
                is_symmetric = self.expander.transposed(chain) == chain
                return "symmetric quadratic form" if is_symmetric else "quadratic form"
        return "chain rule"

    def gradient(self, term: Term) -> list[Monomial]:
        """By the product and quotient rules, over the scalar factors of a term."""
        if not self.expander.varies(term):
            return []
        if isinstance(term, n.Add):
            return collected(each for part in term.terms for each in self.gradient(part))
        whole, found = self.expander.atom(term), []
        for sign, factors in ((1, whole.scalars), (-1, whole.divisors)):
            for factor in filter(self.expander.varies, factors):
                rest = whole * Monomial(Fraction(sign), divisors=(factor,))
                found += [rest * each for each in self._of_factor(factor)]
        return collected(found)

    def _of_factor(self, factor: Term) -> list[Monomial]:
        match factor:
            case n.Symbol():
                return [Monomial()]
            case n.Add():
                return self.gradient(factor)
            case n.Sum(body, index, low, high):
                known = len(self.off_the_kinks)
                inside = total(self.gradient(body), build.zero(self.variable.shape))
                self.off_the_kinks[known:] = [
                    n.Every(c, index, low, high) for c in self.off_the_kinks[known:]
                ]
                return [self._under(factor, inside)]
            case (
                n.Power(n.Call(Function.NORM_2), n.Number(2))
                | n.Multiply()
                | n.Entry()
                | n.Call(Function.TRACE)
            ):
                return self._of_polynomial(factor)
            case n.Power(base, exponent) if not self.expander.varies(exponent):
                return self._chained(n.Multiply((exponent, _lowered(base, exponent))), base)
            case n.Power(base, exponent) if not self.expander.varies(base):
                return self._chained(n.Multiply((_of(Function.LOG, base), factor)), exponent)
            case n.Call(Function.NORM_2):
                halves = [
                    Monomial(Fraction(1, 2)) * m for m in self.gradient(n.Power(factor, _TWO))
                ]
                return [Monomial(divisors=(factor,)) * self._together(halves)]
            case n.Apply(_, arguments) if arguments == (self.variable,):
                return [self._whole(build.derivative(factor, self.variable))]
            case n.Call(Function.DET, (matrix,)) if matrix == self.variable:
                return [Monomial(scalars=(factor,), chain=(n.Transpose(build.inverse(matrix)),))]
            case n.Call(function, (u,)) if function in _DERIVATIVES and u.shape.is_scalar:
                return self._chained(_DERIVATIVES[function](u), u)
            case n.Call(Function.ABS, (u,)) if u.shape.is_scalar:
                self.off_the_kinks.append(n.Relation(Sign.UNEQUAL, u, build.number(0)))
                return self._chained(_of(Function.SIGN, u), u)
            case n.Call(Function.NORM_1, (u,)) if u == self.variable and u.shape.columns == ONE:
                j = n.Symbol(fresh_name("j", free_names(u)))
                nonzero = n.Relation(Sign.UNEQUAL, build.entry(u, j), build.number(0))
                self.off_the_kinks.append(n.Every(nonzero, j, _ONE, build.size(u.shape.rows)))
                return [Monomial(chain=(_of(Function.SIGN, u),))]
            case n.Call(function) if function in _KINKED:
                raise Stuck(f"{said(factor)} has a kink, where it has no gradient")
        raise Stuck(f"no rule here differentiates {said(factor)}")

    def _chained(self, outer: Term, inner: Term) -> list[Monomial]:
        return [self.expander.atom(outer) * self._together(self.gradient(inner))]

    def _together(self, monomials: list[Monomial]) -> Monomial:
        if len(monomials) == 1:
            return monomials[0]
        return self._whole(total(monomials, build.zero(self.variable.shape)))

    def _under(self, series: n.Sum, body: Term) -> Monomial:
        if isinstance(body, n.Negate):
            return -self._under(series, body.operand)
        return self._whole(replace(series, body=body))

    def _whole(self, term: Term) -> Monomial:
        return Monomial(scalars=(term,)) if term.shape.is_scalar else Monomial(chain=(term,))

    def _of_polynomial(self, factor: Term) -> list[Monomial]:
        """In tr(A wᵀ B), what multiplies wᵀ is BA. An inner product is its own trace."""
        try:
            expanded = self.expander.expand(factor)
        except NotPolynomial as odd:
            raise Stuck(f"no rule here differentiates {said(odd.term)} inside a product") from None
        if expanded != [Monomial(scalars=(factor,))]:
            return collected(m for each in expanded for m in self.gradient(each.term()))
        product = factor.arguments[0] if isinstance(factor, n.Call) else factor
        chain = product.factors if isinstance(product, n.Multiply) else (product,)
        found = []
        for at, part in enumerate(chain):
            if self.expander.varies(part):
                rest = chain[at + 1 :] + chain[:at] or (n.Identity(self.variable.shape.rows),)
                turned = self.expander.transposed(rest) if part == self.variable else rest
                found.append(Monomial(chain=turned))
        return collected(found)


def _lowered(base: Term, exponent: Term) -> Term:
    if not isinstance(exponent, n.Number):
        return n.Power(base, build.subtract(exponent, _ONE))
    return base if exponent.value == 2 else n.Power(base, build.number(exponent.value - 1))
