"""Minima: exactly for quadratics and for piecewise rational functions of one variable.

Any other is the best point that meets the Karush-Kuhn-Tucker conditions, kept only if a search
round it finds nothing better.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from random import Random
from typing import NamedTuple

from flint import arb, fmpq

from derivations.evidence.evaluation.truth import Truth, compare, has, order
from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.duals import linearise
from derivations.evidence.numbers.failures import NoValue, Undecided, Undefined
from derivations.evidence.numbers.germs import Piece, between, in_order, inside, pieces, real_roots
from derivations.evidence.numbers.matrices import Value
from derivations.evidence.numbers.polynomials import Polynomial, as_polynomial
from derivations.evidence.numbers.reals import HALF, ONE, ZERO, Real
from derivations.evidence.numbers.roots import crossings, newton, spread
from derivations.limits.budget import Budget
from derivations.terms.nodes import Extreme, Sign, Trait

Vector = list[Real]
_NOT_ATTAINED = "the optimum is not attained"


class Problem(NamedTuple):
    height: int
    width: int
    cost: Callable[[Vector], Real]
    allows: Callable[[Vector], bool]
    gaps: Callable[[Vector], list[tuple[Sign, Real]]]
    """`left - right` of each constraint."""
    budget: Budget

    @property
    def size(self) -> int:
        return self.height * self.width

    def cost_if_allowed(self, x: Vector) -> Real | None:
        try:
            return self.cost(x) if self.allows(x) else None
        except Undefined:
            return None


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
    constrained = _is_constrained(problem)
    if not constrained and (solution := _quadratic(problem)) is not None:
        return solution
    return _on_a_line(problem) if problem.size == 1 else _by_stationarity(problem)


def _is_constrained(problem: Problem) -> bool:
    start = [fmpq(k + 1, 7) for k in range(problem.size)]
    return bool(problem.gaps(start)) or not problem.allows(start)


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
    x, stationary = matrices.solve(matrices.rows_of(hessian), [-g for g in slopes], range(size))
    curvature = matrices.entrywise(reals.centre, hessian)
    if not (stationary and has(curvature, Trait.POSITIVE_SEMIDEFINITE).accepted):
        raise Undefined(_NOT_ATTAINED)
    cost = terms.get((), ZERO) + matrices.dot(slopes, x) * HALF
    at = matrices.shaped(problem.height, problem.width, x)
    return Solution(at, cost, has(curvature, Trait.INVERTIBLE).accepted, certain=True)


def _fixed(cost: Real) -> Real:
    """A cost that the search may compare: one that depends on no further unknown."""
    if isinstance(cost, reals.Extension) and cost.level > 0:
        cost.centre()
        raise Undecided("an optimum that is not quadratic depends on an unknown")
    return cost


def _best(problem: Problem, candidates: Sequence[Vector], *, certain: bool) -> Solution:
    best: list[tuple[Vector, Real]] = []
    for x in candidates:
        if (cost := problem.cost_if_allowed(x)) is not None:
            side = order(_fixed(cost), best[0][1]) if best else -1
            if side == -1:
                best = [(x, cost)]
            elif not side:
                best.append((x, cost))
    if not best:
        raise Undefined(_NOT_ATTAINED) if certain else Undecided("an optimum could not be found")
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
    certain = all(part.is_rational for part in parts) and _over_the_reals(problem)
    solution = _best(problem, [[x] for x in in_order(candidates)], certain=certain)
    rivals = [x for part in parts if part.ratios for x in _near_the_ends(part)]
    if not certain:
        rivals += [x for part in parts if part.ratios for x in spread(part.low, part.high)]
    if any(_beats(problem, [x], solution.cost) for x in rivals):
        raise Undefined(_NOT_ATTAINED) if certain else Undecided("an optimum could not be found")
    return solution


def _over_the_reals(problem: Problem) -> bool:
    """Whether the constraints are relations, and no trait such as being an integer."""
    return bool(problem.gaps([fmpq(1, 7)])) or problem.allows([fmpq(1, 7)])


def _turning_points(problem: Problem, part: Piece) -> list[Real]:
    if part.ratios is None:
        return []
    if (ratio := part.ratios[0]) is None:
        found = crossings(lambda x: _gradient(problem.cost, [x])[0], part.low, part.high)
        return found if len(found) < 12 else found[:12]
    if ratio.turning() == 0:
        return [probe := between(part.low, part.high), between(probe, part.high)]
    return [x for x in real_roots(ratio.turning()) if inside(x, part.low, part.high)]


def _near_the_ends(part: Piece) -> list[Real]:
    step = fmpq(1, 10**30)
    return [
        -arb(1 / step) if part.low is None else part.low + step,
        arb(1 / step) if part.high is None else part.high - step,
    ]


def _gradient(function: Callable[[Vector], Real], x: Vector) -> Vector:
    return linearise(lambda y: [function(y)], x)[1][0]


def _beats(problem: Problem, x: Vector, cost: Real) -> bool:
    try:
        rival = problem.cost_if_allowed(x)
        return rival is not None and compare(Sign.LESS, rival, cost) is Truth.TRUE
    except NoValue:
        return False


def _by_stationarity(problem: Problem) -> Solution:
    """Each face is tried in turn, and the first point that nothing near it beats is taken."""
    for x in _stationary_points(problem):
        cost = problem.cost_if_allowed(x)
        if cost is not None and better_point(problem, x, _fixed(cost)) is None:
            at = matrices.shaped(problem.height, problem.width, x)
            rivals = (y for y in _neighbours(x) if (tie := problem.cost_if_allowed(y)) is not None
                      and order(tie, cost) in (0, None))  # fmt: skip
            return Solution(at, cost, next(rivals, None) is None, certain=False)
    raise Undecided("an optimum could not be found")


def _stationary_points(problem: Problem) -> Iterator[Vector]:
    """For each choice of active constraints, and of the signs of the entries if there are kinks."""
    size = problem.size
    start = [fmpq(k + 2, 3 * size + 5) for k in range(size)]
    signs = [sign for sign, _ in problem.gaps(start)]
    always = [k for k, sign in enumerate(signs) if sign is Sign.EQUAL]
    optional = [k for k, sign in enumerate(signs) if sign in (Sign.AT_MOST, Sign.AT_LEAST)]
    faces = product((1, -1, 0), repeat=size) if _has_kinks(problem, start) else [(1,) * size]
    for face in faces:
        x = [entry * side for entry, side in zip(start, face, strict=True)]
        for count in range(min(len(optional), size) + 1):
            for chosen in combinations(optional, count):
                try:
                    found = _stationary(problem, x, [*always, *chosen])
                except NoValue:
                    continue
                yield found
                if not chosen and 0 not in face and not any(map(reals.is_zero, found)):
                    x = x if _has_kinks(problem, start) else found


def _has_kinks(problem: Problem, start: Vector) -> bool:
    on_a_face = [ZERO, *start[1:]]
    try:
        problem.cost(on_a_face)
    except NoValue:
        return False
    try:
        linearise(lambda x: [problem.cost(x), *(gap for _, gap in problem.gaps(x))], on_a_face)
    except NoValue:
        return True
    return False


def _stationary(problem: Problem, start: Vector, active: Sequence[int]) -> Vector:
    """A stationary point of the Lagrangian, among the points that are zero where `start` is."""
    free = [k for k, x in enumerate(start) if not reals.is_zero(x)]

    def whole(unknowns: Vector) -> Vector:
        values = dict(zip(free, unknowns, strict=False))
        return [values.get(k, ZERO) for k in range(len(start))]

    def lagrangian(unknowns: Vector) -> Real:
        x = whole(unknowns)
        gaps = problem.gaps(x) if active else []
        return problem.cost(x) + matrices.dot(unknowns[len(free) :], [gaps[k][1] for k in active])

    if not free:
        return whole([])
    problem.budget.spend(40 * len(free) ** 2)
    guess = [start[k] for k in free] + [ZERO] * len(active)
    slopes, hessian = linearise(lambda y: _gradient(lagrangian, y), guess)
    step, _ = matrices.solve(hessian, slopes, range(len(guess)))
    stepped = [reals.centre(a - b) for a, b in zip(guess, step, strict=True)]
    if len(free) < len(start) or _has_kinks(problem, start):
        return whole(stepped)
    return whole(newton(lambda y: _gradient(lagrangian, y), guess))


def _neighbours(x: Vector) -> Iterator[Vector]:
    """Points at several distances: along each axis, each pair of axes, and seeded directions."""
    size, seeded = len(x), Random(len(x))
    axes = [[ONE * side * (k == i) for k in range(size)] for i in range(size) for side in (1, -1)]
    pairs = [[a + b for a, b in zip(*two, strict=True)] for two in combinations(axes, 2)]
    others = [[fmpq(seeded.randint(-9, 9), 7) for _ in x] for _ in range(4 * size * (size > 1))]
    for distance in (ONE, fmpq(1, 10**6), fmpq(1, 10), fmpq(20)):
        for direction in (*axes, *pairs, *others, [-entry for entry in x]):
            if not all(map(reals.vanishes, direction)):
                yield [a + b * distance for a, b in zip(x, direction, strict=True)]


def better_point(problem: Problem, x: Vector, cost: Real) -> Vector | None:
    """A point that meets the constraints and certainly costs less than `x` does, if one is seen."""
    return next((y for y in _neighbours(x) if _beats(problem, y, cost)), None)
