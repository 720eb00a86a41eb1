"""Minima: exactly for quadratics and for piecewise rational functions of one variable.

Any other is found numerically, and kept only if a search round it finds nothing better.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from derivations.evidence.evaluation import stationary
from derivations.evidence.evaluation.problems import Problem, Vector, gradient
from derivations.evidence.evaluation.truth import has, order
from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.failures import Undecided, Undefined
from derivations.evidence.numbers.germs import Piece, between, in_order, inside, pieces, real_roots
from derivations.evidence.numbers.matrices import Value
from derivations.evidence.numbers.polynomials import Polynomial, as_polynomial
from derivations.evidence.numbers.reals import HALF, ZERO, Real
from derivations.evidence.numbers.roots import crossings, spread
from derivations.terms.nodes import Extreme, Trait


class Solution(NamedTuple):
    at: Value
    cost: Real
    unique: bool
    certain: bool

    def answer(self, kind: Extreme) -> Value:
        if kind in (Extreme.MIN, Extreme.MAX):
            return self.cost if kind is Extreme.MIN else -self.cost
        if not self.unique:
            raise Undefined("the optimum is attained at more than one point")
        return self.at


def solve(problem: Problem) -> Solution:
    is_free = not problem.gaps(problem.start)
    if is_free and (solution := _quadratic(problem)) is not None:
        return solution
    return _on_a_line(problem) if problem.size == 1 else _in_space(problem)


def chosen(kind: Extreme, values: Sequence[Real], first: int) -> Real:
    """Of values whose indices run from `first`."""
    if not values:
        raise Undefined("it is the optimum of no values")
    costs = [-x if kind in (Extreme.MAX, Extreme.ARGMAX) else x for x in values]
    least = -reduce(reals.larger, (-cost for cost in costs))
    if kind in (Extreme.MIN, Extreme.MAX):
        return least if kind is Extreme.MIN else -least
    places = [k for k, cost in enumerate(costs, first) if cost is least or not order(cost, least)]
    return Solution(fmpq(places[0]), least, len(places) == 1, certain=True).answer(kind)


def _not_found(*, certain: bool) -> Undefined | Undecided:
    if certain:
        return Undefined("the optimum is not attained")
    return Undecided("an optimum could not be found")


def _quadratic(problem: Problem) -> Solution | None:
    level, size = reals.new_level(), problem.size
    unknowns = [Polynomial.unknown(level, problem.budget, k) for k in range(size)]
    terms = as_polynomial(lambda: problem.cost(list(unknowns)), level)
    if terms is None or max(map(len, terms)) > 2:
        return None
    hessian = matrices.tabulate(
        size, size, lambda i, j: terms.get((min(i, j), max(i, j)), ZERO) * (2 if i == j else 1)
    )
    slopes = [terms.get((k,), ZERO) for k in range(size)]
    x, is_stationary = matrices.solve(matrices.rows_of(hessian), [-g for g in slopes], range(size))
    curvature = matrices.entrywise(reals.centre, hessian)
    if not (is_stationary and has(curvature, Trait.POSITIVE_SEMIDEFINITE).accepted):
        raise _not_found(certain=True)
    cost = terms.get((), ZERO) + matrices.dot(slopes, x) * HALF
    at = matrices.shaped(problem.height, problem.width, x)
    return Solution(at, cost, has(curvature, Trait.INVERTIBLE).accepted, certain=True)


def _best(problem: Problem, candidates: Iterable[Vector], *, certain: bool) -> Solution:
    best: list[tuple[Vector, Real]] = []
    for x in candidates:
        if (cost := problem.cost_if_allowed(x)) is not None:
            reals.plain(cost)
            side = order(cost, best[0][1]) if best else -1
            if side == -1:
                best = [(x, cost)]
            elif not side:
                best.append((x, cost))
    if not best:
        raise _not_found(certain=certain)
    x, cost = best[0]
    unique = all(order(a, b) in (0, None) for y, _ in best for a, b in zip(x, y, strict=True))
    return Solution(matrices.shaped(problem.height, problem.width, x), cost, unique, certain)


def _on_a_line(problem: Problem) -> Solution:
    """A minimum is at a threshold or where the slope is zero, if no end of a piece goes lower."""

    def cost(x: Real) -> list[Real]:
        if not problem.allows([x]):
            raise Undefined("it breaks a constraint")
        return [problem.cost([x])]

    parts = pieces(cost)
    candidates = [part.high for part in parts[:-1]]
    for part in parts:
        candidates += _turning_points(problem, part)
    certain = all(part.is_rational for part in parts)
    solution = _best(problem, [[x] for x in in_order(candidates)], certain=certain)
    rivals = [x for part in parts if part.ratios for x in _near_the_ends(part)]
    if not certain:
        rivals += [x for part in parts if part.ratios for x in spread(part.low, part.high)]
    if any(problem.is_beaten(solution.cost, [x]) for x in rivals):
        raise _not_found(certain=certain)
    return solution


def _turning_points(problem: Problem, part: Piece) -> list[Real]:
    if part.ratios is None:
        return []
    if (ratio := part.ratios[0]) is None:
        return crossings(lambda x: gradient(problem.cost, [x])[0], part.low, part.high)
    if not ratio.turning():
        return [probe := between(part.low, part.high), between(probe, part.high)]
    return [x for x in real_roots(ratio.turning()) if inside(x, part.low, part.high)]


def _near_the_ends(part: Piece) -> list[Real]:
    step = fmpq(1, 10**30)
    return [
        -arb(1 / step) if part.low is None else part.low + step,
        arb(1 / step) if part.high is None else part.high - step,
    ]


def _in_space(problem: Problem) -> Solution:
    kinked = stationary.has_kinks(problem)
    find = stationary.orthant_candidates if kinked else stationary.smooth_candidates
    solution = _best(problem, find(problem), certain=False)
    if problem.better_point(list(matrices.entries(solution.at)), solution.cost) is not None:
        raise _not_found(certain=False)
    return solution
