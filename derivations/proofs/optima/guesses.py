"""Points that may solve a problem. Nothing here is trusted: `Problem.solved_by` checks each."""

from collections.abc import Iterator

from derivations.proofs.calculus.oracle import Task, ask
from derivations.proofs.convexity import degree
from derivations.proofs.domains import smoothness
from derivations.proofs.forms import (
    TWO,
    against_zero,
    apply,
    inner_product,
    is_piecewise,
    solved_for,
    squared_norm,
    times,
)
from derivations.proofs.normal import Normaliser
from derivations.proofs.optima.problem import Problem
from derivations.terms import nodes as n
from derivations.terms.build import inverse, subtract, zero
from derivations.terms.nodes import Function, Relation, Sign, Term
from derivations.terms.shapes import ONE
from derivations.terms.walk import free_names, subtrees


def guesses(problem: Problem) -> Iterator[Term]:
    w, objective = problem.variable, problem.objective
    if w.shape.columns != ONE or not problem.is_differentiable(objective):
        return
    normal = Normaliser(problem.context).normal
    gradient, order = problem.gradient(objective), degree(objective, w.name)
    if order == 2:
        hessian = problem.at(zero(w.shape), problem.gradient(gradient))
        downhill = n.Negate(normal(problem.at(zero(w.shape), gradient)))
        free = times(inverse(normal(hessian)), downhill)
        yield free
        yield from _on_each_plane(problem, free, normal(hessian)) if w.shape.is_vector else ()
    if w.shape.is_scalar:
        yield from landmarks(problem)
        if (order is None and not any(map(is_piecewise, subtrees(objective)))) or (order or 0) > 2:
            roots = ask(Task.ROOTS, gradient, w, (), problem.context, problem.prover)
            yield from (root for root, _ in roots)
    elif order == 1:
        downhill = n.Negate(normal(gradient))
        for radius in radii(problem):
            yield times(n.Divide(radius, apply(Function.NORM_2, downhill)), downhill)


def _on_each_plane(problem: Problem, free: Term, hessian: Term) -> Iterator[Term]:
    """The minimiser of a quadratic where one affine constraint is active."""
    for constraint in problem.constraints:
        if isinstance(constraint, Relation) and constraint.left.shape.is_scalar:
            _, slack = against_zero(constraint)
            if problem.curvature.is_affine(slack):
                across = problem.gradient(slack)
                step = times(inverse(hessian), across)
                yield subtract(
                    free,
                    times(n.Divide(problem.at(free, slack), inner_product(across, step)), step),
                )


def landmarks(problem: Problem) -> list[Term]:
    """The kinks and the ends of the range of a scalar variable, where they can be read off."""
    w = problem.variable
    edges = (*problem.constraints, *smoothness(problem.objective, w.name))
    found = [
        solved_for(w, against_zero(edge)[1])
        for edge in edges
        if isinstance(edge, Relation) and edge.left.shape.is_scalar
    ]
    for radius in radii(problem):
        found += [radius, n.Negate(radius)]
    return list(dict.fromkeys(filter(None, found)))


def radii(problem: Problem) -> Iterator[Term]:
    """The r of each constraint ‖w‖ ≤ r or ‖w‖ = r."""
    w = problem.variable
    lengths = (apply(Function.NORM_2, w), apply(Function.ABS, w))
    squares = (squared_norm(w), n.Power(w, TWO), *(n.Power(x, TWO) for x in lengths))
    for constraint in problem.constraints:
        match constraint:
            case Relation(Sign.AT_MOST | Sign.EQUAL, left, bound) if w.name not in free_names(
                bound
            ):
                if left in lengths or left in squares:
                    yield bound if left in lengths else apply(Function.SQRT, bound)
