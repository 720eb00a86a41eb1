"""Candidates for a minimum in several variables, by the Karush-Kuhn-Tucker conditions.

A point is offered only where its multipliers have the right signs and its Lagrangian is seen to be
convex. For a smooth problem that makes it a global minimum.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, product

from flint import fmpq

from derivations.evidence.evaluation.problems import Problem, Vector, gradient
from derivations.evidence.evaluation.truth import has
from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.duals import linearise
from derivations.evidence.numbers.failures import NoValue, Undefined
from derivations.evidence.numbers.reals import ONE, ZERO, Real
from derivations.evidence.numbers.roots import newton
from derivations.terms.nodes import Sign, Trait


@dataclass(frozen=True)
class _Face:
    """The points whose other entries are zero, and where these constraints are equalities.

    Its unknowns are the free entries, and then one multiplier for each active constraint.
    """

    problem: Problem
    free: Sequence[int]
    active: Sequence[int]

    def point(self, unknowns: Vector) -> Vector:
        values = dict(zip(self.free, unknowns, strict=False))
        return [values.get(k, ZERO) for k in range(self.problem.size)]

    def _lagrangian(self, unknowns: Vector) -> Real:
        x = self.point(unknowns)
        gaps = self.problem.gaps(x) if self.active else []
        breaches = [-gaps[k][1] if gaps[k][0] is Sign.AT_LEAST else gaps[k][1] for k in self.active]
        return self.problem.cost(x) + matrices.dot(unknowns[len(self.free) :], breaches)

    def slopes(self, unknowns: Vector) -> Vector:
        return gradient(self._lagrangian, unknowns)

    def stepped(self, guess: Vector) -> Vector:
        """One exact Newton step, which solves a quadratic problem."""
        slopes, hessian = linearise(self.slopes, guess)
        step, _ = matrices.solve(hessian, slopes, range(len(guess)))
        return [reals.centre(a - b) for a, b in zip(guess, step, strict=True)]

    def is_strictly_convex(self, unknowns: Vector) -> bool:
        """At this point, given the active constraints: those count as a steep penalty."""
        count = len(self.free)
        rows = [list(map(reals.centre, row)) for row in linearise(self.slopes, unknowns)[1][:count]]
        penalised = matrices.tabulate(
            count,
            count,
            lambda i, j: rows[i][j] + matrices.dot(rows[i][count:], rows[j][count:]) / 1000,
        )
        curvature = matrices.from_rows([row[:count] for row in rows])
        is_convex = has(curvature, Trait.POSITIVE_SEMIDEFINITE).accepted
        return is_convex and has(penalised, Trait.POSITIVE_DEFINITE).accepted


def has_kinks(problem: Problem) -> bool:
    """Whether something has a value but no derivative where an entry is zero."""

    def everything(x: Vector) -> Vector:
        return [problem.cost(x), *(gap for _, gap in problem.gaps(x))]

    for k in range(problem.size):
        x = [ZERO if i == k else entry for i, entry in enumerate(problem.start)]
        with suppress(NoValue):
            everything(x)
            try:
                linearise(everything, x)
            except Undefined:
                return True
    return False


def _active_sets(problem: Problem) -> Iterator[list[int]]:
    signs = [sign for sign, _ in problem.gaps(problem.start)]
    always = [k for k, sign in enumerate(signs) if sign is Sign.EQUAL]
    optional = [k for k, sign in enumerate(signs) if sign in (Sign.AT_MOST, Sign.AT_LEAST)]
    for count in range(min(len(optional), problem.size) + 1):
        yield from ([*always, *chosen] for chosen in combinations(optional, count))


def orthant_candidates(problem: Problem) -> Iterator[Vector]:
    """For a problem that is quadratic wherever the entries keep their signs, such as the lasso."""
    start = problem.start
    for signs in product((0, 1, -1), repeat=problem.size):
        free = [k for k, sign in enumerate(signs) if sign]
        for active in _active_sets(problem) if free else ():
            face = _Face(problem, free, active)
            with suppress(NoValue):
                found = face.stepped([start[k] * signs[k] for k in free] + [ZERO] * len(active))
                keeps_signs = all(x * signs[k] > 0 for k, x in zip(free, found, strict=False))
                if keeps_signs and all(map(reals.vanishes, face.slopes(found))):
                    yield face.point(found)
    yield [ZERO] * problem.size


def smooth_candidates(problem: Problem) -> Iterator[Vector]:
    size, start = problem.size, problem.start
    signs = [sign for sign, _ in problem.gaps(start)]
    downhill = [-reals.centre(slope) for slope in gradient(problem.cost, start)]
    length = max(map(abs, downhill)) + 1
    for active in _active_sets(problem):
        face = _Face(problem, range(size), active)
        guesses = [start + [ZERO] * len(active)]
        if active:
            guesses.append([slope / length for slope in downhill] + [length] * len(active))
        for guess in guesses:
            with suppress(NoValue):
                found = _solved(face, guess)
                pulls = zip(active, found[size:], strict=True)
                if any(signs[k] is not Sign.EQUAL and multiplier < 0 for k, multiplier in pulls):
                    continue
                if problem.allows(found[:size]) and _is_convex_throughout(face, found):
                    yield found[:size]
                    return


def _solved(face: _Face, guess: Vector) -> Vector:
    with suppress(NoValue):
        if all(map(reals.is_zero, face.slopes(found := face.stepped(guess)))):
            return found
    return newton(face.slopes, guess)


def _is_convex_throughout(face: _Face, found: Vector) -> bool:
    size = face.problem.size
    for scale in (ONE, fmpq(-3), fmpq(11)):
        with suppress(Undefined):
            elsewhere = [x * scale for x in face.problem.start] + found[size:]
            if not face.is_strictly_convex(elsewhere):
                return False
    return face.is_strictly_convex(found)
