"""A quadratic in a vector: set the gradient to 0, collect, invert, and confirm the minimum."""

from dataclasses import dataclass, replace
from typing import Any, NoReturn

import sympy

from derivations.lecture import (
    ArgMin,
    Define,
    Eq,
    Gradient,
    Invertible,
    PositiveDefinite,
    PositiveSemidefinite,
)
from derivations.lecture.embedded import embedded
from derivations.lecture.symbols import Times
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Sign, Term, Trait
from derivations.terms.shapes import ONE
from derivations.terms.walk import subtrees
from derivations.tutor.derive import literals
from derivations.tutor.derive.account import Account, Stuck, said
from derivations.tutor.derive.gradients import Differentiated, differentiate
from derivations.tutor.derive.monomials import Expander, Monomial, NotPolynomial, collected, total
from derivations.tutor.derive.scalars import Scalars

_SIGNS = "What is the sign of each term of its quadratic form?"


@dataclass(frozen=True)
class System:
    """The gradient is factor · (matrix · w − right), and the factor is positive."""

    factor: Monomial
    matrix: list[Monomial]
    right: list[Monomial]
    variable: n.Symbol

    @property
    def A(self) -> Term:
        return build.add(*(each.term() for each in self.matrix))

    @property
    def b(self) -> Term:
        return total(self.right, build.zero(self.variable.shape))

    @property
    def is_solved(self) -> bool:
        return isinstance(self.A, n.Identity)

    def between(self, *vectors: sympy.Basic) -> sympy.Basic:
        """The matrix before the last vector, with no brackets or I that are not needed."""
        own = (
            self.A.factors
            if isinstance(self.A, n.Multiply)
            else ()
            if self.is_solved
            else (self.A,)
        )
        factors = (*vectors[:-1], *map(embedded, own), vectors[-1])
        return Times(*factors) if len(factors) > 1 else factors[0]

    @property
    def solution(self) -> Term:
        if self.is_solved or not self.right:
            return self.b
        if all(isinstance(each.chain[0], n.Identity) for each in self.matrix):
            number = build.add(*(replace(each, chain=()).term() for each in self.matrix))
            scalars = Scalars()
            number = scalars.written(scalars.read(number))
            return self.b if number == build.number(1) else build.divide(self.b, number)
        A, b = map(literals.value_of, (self.A, self.b))
        if A is not None and b is not None and A.det():
            return literals.written(A.solve(b))
        inverse = Monomial(chain=(build.inverse(self.A),))
        if len(self.right) == 1:
            return (inverse * self.right[0]).term()
        return build.multiply(*inverse.chain, self.b)


def minimize_quadratic(account: Account) -> None:
    found = differentiate(account)
    system, w = _system(account, found), account.w
    equations = Eq(system.between(w), embedded(system.b))
    account.add(
        equations,
        f"set the gradient to 0, and collect the terms in {said(account.variable)}",
        "Cancel the common factor, and move the rest to the right.",
        assuming=(Eq(Gradient(account.J(w), w), 0),),
    )
    is_definite = system.is_solved or _is_definite(account, system, found.expander)
    reduced = _without_left_factor(system)
    if reduced and account.knows(n.Has(reduced.A, Trait.POSITIVE_DEFINITE)):
        reason = (
            "both sides begin with the same factor, and what is left of the matrix is invertible"
        )
        account.add(PositiveDefinite(embedded(reduced.A)), reason, _SIGNS)
        solution = reduced.solution
    elif is_definite:
        solution = system.solution
    else:
        _without_an_inverse(account, system)
    if is_definite:
        solved, hint = Eq(w, embedded(solution)), "The inverse goes on the left."
        account.attempt(solved, "multiply by the inverse", hint, assuming=(equations,))
    _confirm(account, system, solution, is_unique=is_definite)


def _is_definite(account: Account, system: System, expander: Expander) -> bool:
    """If not, the matrix is at least semidefinite."""
    _as_squares(account, system, expander)
    A, reason = embedded(system.A), "the matrix is positive definite, and hence invertible"
    if account.attempt(PositiveDefinite(A), reason, _SIGNS):
        return True
    if account.attempt(PositiveSemidefinite(A), "the matrix is positive semidefinite", _SIGNS):
        return False
    raise Stuck(
        f"nothing in the context makes {said(system.A)} positive semidefinite, so a zero of the"
        " gradient need not be a minimum. State the sign of each constant, and which matrices are"
        " positive definite"
    )


def _system(account: Account, found: Differentiated) -> System:
    expander, variable = found.expander, account.variable
    if variable.shape.columns != ONE:
        raise Stuck("these rules solve for a column or a number, and not for a row or a matrix")
    try:
        if found.others:
            raise NotPolynomial(found.others[0])
        opened = [expander.opened(each) for each in found.expanded]
    except NotPolynomial as part:
        raise Stuck(
            f"{said(part.term)} is not a quadratic in {said(variable)}, so setting the gradient to"
            " 0 gives no linear system to solve"
        ) from None
    halves = [each for degree, each in opened if degree == 2]
    matrix = collected(
        m for h in halves for m in (h, replace(h, chain=expander.transposed(h.chain)))
    )
    right = collected(-each for degree, each in opened if degree == 1)
    if not matrix:
        raise Stuck("the objective has no quadratic term, so it is constant or has no minimum")
    is_a_mean = len(matrix) > 1 and all(isinstance(m.chain[0], n.Identity) for m in matrix)
    factor = _positive_part(account, Monomial(matrix[0].coefficient) if is_a_mean else matrix[0])
    matrix, right = (_added([factor.reciprocal * m for m in side]) for side in (matrix, right))
    right.sort(key=lambda each: each.coefficient < 0)
    return System(factor, matrix, right, variable)


def _positive_part(account: Account, monomial: Monomial) -> Monomial:
    """Dividing by it leaves the first term of the matrix bare, as textbooks have it."""

    def positive(factors: tuple[Term, ...]) -> tuple[Term, ...]:
        zero = build.number(0)
        return tuple(f for f in factors if account.knows(n.Relation(Sign.GREATER, f, zero)))

    return Monomial(
        abs(monomial.coefficient), positive(monomial.scalars), positive(monomial.divisors)
    )


def _added(monomials: list[Monomial]) -> list[Monomial]:
    """As one matrix, if they are all numbers."""
    is_plain = all(len(m.chain) == 1 and not (m.scalars or m.divisors) for m in monomials)
    values = [v for m in monomials if (v := literals.value_of(m.chain[0])) is not None]
    has_numbers = any(isinstance(m.chain[0], n.Matrix) for m in monomials)
    if not (is_plain and has_numbers) or len(values) < len(monomials):
        return monomials
    first, *rest = (m.coefficient * value for m, value in zip(monomials, values, strict=True))
    return [Monomial(chain=(literals.written(sum(rest, first)),))]


def _as_squares(account: Account, system: System, expander: Expander) -> None:
    """vᵀBᵀBv is ‖Bv‖², and vᵀBᵀWBv is (Bv)ᵀW(Bv)."""
    v = n.Symbol(account.objective.spare_name("vusz"), account.variable.shape)

    def square(monomial: Monomial) -> Monomial:
        chain = (monomial * Monomial(chain=(v,))).chain[:-1]
        half = len(chain) // 2
        tail = chain[len(chain) - half :]
        if chain[:half] != expander.transposed(tail):
            half, tail = 0, ()
        image, middle = build.multiply(*tail, v), chain[half : len(chain) - half]
        if middle:
            return replace(monomial, chain=(n.Transpose(image), *middle, image))
        inside = image if image.shape.is_scalar else build.call(Function.NORM_2, image)
        return replace(monomial, chain=(n.Power(inside, build.number(2)),))

    form = system.between(embedded(v).T, embedded(v))
    if len(system.matrix) > 1 or len(system.matrix[0].chain) > 1:
        account.attempt(
            Eq(form, embedded(build.add(*(square(each).term() for each in system.matrix)))),
            "write the quadratic form of the matrix term by term",
            "Move each transpose outside.",
            key=False,
        )


def _without_left_factor(system: System) -> System | None:
    """In kernel ridge both sides begin with K, and cancelling it gives the usual formula."""
    first = system.matrix[0].chain[0]
    begins_alike = all(each.chain[0] == first for each in system.matrix + system.right)
    if not (begins_alike and system.right and len(system.matrix) > 1 and first.shape.is_square):
        return None
    identity = (n.Identity(first.shape.rows),)
    matrix, right = (
        [replace(each, chain=each.chain[1:] or identity) for each in side]
        for side in (system.matrix, system.right)
    )
    return replace(system, matrix=matrix, right=right)


def _bowl(account: Account, system: System, bottom: sympy.Basic) -> sympy.Basic:
    """J about a zero of its gradient."""
    w, half = account.w, replace(system.factor, coefficient=system.factor.coefficient / 2)
    form = system.between((w - bottom).T, w - bottom)
    scaled = form if half == Monomial() else Times(embedded(half.term()), form)
    return Eq(account.J(w), account.J(bottom) + scaled)


def _is_lowest(account: Account, system: System, bottom: sympy.Basic, **options: Any) -> bool:
    J, w, hint = account.J, account.w, "The gradient there is 0."
    reason = f"expanded about ${bottom.name}$, the objective has no linear term"
    assuming = options.get("assuming", ())
    account.attempt(_bowl(account, system, bottom), reason, hint, label="bowl", assuming=assuming)
    reason, hint = "so nothing is lower", "The quadratic form is never negative."
    return account.attempt(J(w) >= J(bottom), reason, hint, using=account.has("bowl"), **options)


def _each_solution_is_lowest(account: Account, system: System) -> bool:
    u = embedded(n.Symbol(account.objective.spare_name("usz"), account.variable.shape))
    return _is_lowest(account, system, u, assuming=(Eq(system.between(u), embedded(system.b)),))


def _confirm(account: Account, system: System, solution: Term, is_unique: bool) -> None:
    """Written with sums, the solution is too long to expand about, and its equations serve."""
    w, J = account.w, account.J
    if any(isinstance(part, n.Sum) for part in subtrees(solution)):
        is_lowest = _each_solution_is_lowest(account, system)
    else:
        best = Define(account.objective.name_of_the_best, embedded(solution))
        is_lowest = bool(system.right) and _is_lowest(account, system, best, key=not is_unique)
    reason, hint = "there is just one minimiser", "The form is 0 only at that point."
    is_alone = is_unique and account.attempt(Eq(ArgMin(J(w), w), embedded(solution)), reason, hint)
    if not (is_lowest or is_alone):
        raise Stuck(f"it was not proved that {said(solution)} is a minimiser")


def _without_an_inverse(account: Account, system: System) -> NoReturn:
    w, J = account.w, account.J
    _each_solution_is_lowest(account, system)
    account.attempt(
        Eq(ArgMin(J(w), w), embedded(system.solution)),
        "with an inverse, there is just one minimiser",
        "The inverse goes on the left.",
        assuming=(Invertible(embedded(system.A)),),
    )
    raise Stuck(
        f"nothing in the context makes {said(system.A)} invertible, so there may be many"
        " minimisers, or none"
    )
