"""What holds at a minimiser whose value is not known: the problem's variable stands for it."""

from collections.abc import Iterator, Sequence
from functools import reduce

from derivations.proofs.convexity import degree
from derivations.proofs.domains import requirements, smoothness
from derivations.proofs.forms import (
    TWO,
    UNITY,
    against_zero,
    apply,
    at_most,
    equals,
    nonnegative,
    open_parts,
    plus,
    positive,
    replaced,
    rewrite,
    times,
    vanishes,
)
from derivations.proofs.optima.guesses import landmarks, radii
from derivations.proofs.optima.problem import Problem
from derivations.proofs.proof import Proof, combine, first, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import number, subtract, zero
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Relation, Sign, Statement, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import free_names, subtrees


def attained(problem: Problem) -> Proof | None:
    """A convex, piecewise quadratic problem with closed constraints attains its minimum if it is
    feasible and bounded below (Frank and Wolfe; Terlaky for quadratic constraints)."""
    w = problem.variable
    terms = [problem.objective]
    for constraint in problem.constraints:
        if not isinstance(constraint, Relation) or constraint.sign in (Sign.LESS, Sign.GREATER):
            return None
        terms.append(against_zero(constraint)[1])
    orders = [degree(term, w.name, piecewise=True) for term in terms]
    if any(order is None or order > 2 for order in orders) or not problem.convexity:
        return None
    points = (zero(w.shape), *(landmarks(problem) if w.shape.is_scalar else ()))
    feasible = first(problem.holds_at(point, *problem.constraints) for point in points)
    rivals = (*problem.context, *problem.admissible)
    bounded = (
        (Proof("") if any(radii(problem)) else None)
        or problem.prover(Claim(nonnegative(problem.objective), rivals))
        or problem.strict_convexity
    )
    return combine("", (problem.convexity, feasible, bounded))


def no_better_than(problem: Problem, rivals: Sequence[Term]) -> Iterator[tuple[Statement, Proof]]:
    for rival in rivals:
        if admissible := problem.holds_at(rival, *problem.admissible):
            yield at_most(problem.objective, problem.at(rival, problem.objective)), admissible


def first_order(problem: Problem) -> tuple[Statement, Proof] | None:
    """Fermat's rule, with a subgradient at each kink and a multiplier for each constraint.

    Multipliers exist if the constraints are affine, or convex and strictly met at the origin.
    """
    slacks = []
    for constraint in problem.constraints:
        if not isinstance(constraint, Relation) or not constraint.left.shape.is_scalar:
            return None
        slacks.append(against_zero(constraint))
    support = [_is_regular(problem, problem.objective)]
    support += [_is_regular(problem, slack) for _, slack in slacks]
    if not all(problem.curvature.is_affine(slack) for _, slack in slacks):
        origin = zero(problem.variable.shape)
        support += [problem.convexity]
        support += [problem.holds_at(origin, positive(slack)) for _, slack in slacks]
    if (proof := combine("", support)) is None:
        return None
    facts: list[Statement] = []
    lagrangian = problem.objective
    for sign, slack in slacks:
        if sign in (Sign.AT_LEAST, Sign.EQUAL):
            multiplier = problem.fresh(r"\mu", SCALAR, lagrangian)
            lagrangian = subtract(lagrangian, times(multiplier, slack))
            if sign is Sign.AT_LEAST:
                facts += [nonnegative(multiplier), vanishes(times(multiplier, slack))]
    smoothed, slopes = _with_subgradients(lagrangian, problem)
    return n.And((*facts, *slopes, vanishes(problem.gradient(smoothed)))), proof


def _is_regular(problem: Problem, term: Term) -> Proof | None:
    """Defined on an open set, and smooth there but for scalar absolute values and maxima."""
    name = problem.variable.name
    needs = [need for need in requirements(term) if name in free_names(need)]
    closed = [need for need in needs if not _is_open(need)]
    kinks = [p for p in subtrees(term) if _is_kink(p, name)]
    if not problem.is_differentiable(term) or any(p not in open_parts(term) for p in kinks):
        return None
    rounded = rewrite(
        term, lambda p: plus(*p.arguments) if isinstance(p, n.Call) and _is_kink(p, name) else p
    )
    if kinks and smoothness(rounded, name):
        return None
    everywhere = (*problem.context, *(need for need in needs if _is_open(need)))
    return prove_all("", (*closed, *smoothness(rounded, name)), everywhere, problem.prover)


def _is_open(need: Statement) -> bool:
    if isinstance(need, n.Every):
        return _is_open(need.body)
    return isinstance(need, Relation) and need.sign in (Sign.GREATER, Sign.UNEQUAL)


def _is_kink(part: object, name: str) -> bool:
    return (
        isinstance(part, n.Call)
        and part.function in (Function.ABS, Function.MAX, Function.MIN)
        and part.shape.is_scalar
        and name in free_names(part)
    )


def _with_absolute_values(term: Term, name: str) -> Term:
    """max(a, b) = (a + b + |a - b|) / 2, and min(a, b) likewise."""

    def change(part: Term) -> Term:
        if not (isinstance(part, n.Call) and _is_kink(part, name)) or part.function is Function.ABS:
            return part
        way = number(1 if part.function is Function.MAX else -1)
        return reduce(
            lambda a, b: n.Divide(plus(a, b, times(way, apply(Function.ABS, subtract(a, b)))), TWO),
            part.arguments,
        )

    return rewrite(term, change)


def _with_subgradients(term: Term, problem: Problem) -> tuple[Term, list[Statement]]:
    """Each |u| as s u, for some s with |s| ≤ 1 and s u = |u|: Clarke's chain rule."""
    name = problem.variable.name
    term, facts = _with_absolute_values(term, name), []
    while kink := next((part for part in open_parts(term) if _is_kink(part, name)), None):
        assert isinstance(kink, n.Call)
        s = problem.fresh("s", SCALAR, term)
        slope = times(s, *kink.arguments)
        facts += [at_most(apply(Function.ABS, s), UNITY), equals(slope, kink)]
        term = replaced(term, kink, slope)
    return term, list(facts)
