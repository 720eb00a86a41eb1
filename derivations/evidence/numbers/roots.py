"""Roots of functions that are not rational, found numerically and given as small balls."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import arb, fmpq

from derivations.evidence.numbers import matrices
from derivations.evidence.numbers.duals import linearise
from derivations.evidence.numbers.failures import NoValue, Undecided, Undefined
from derivations.evidence.numbers.germs import between, in_order, inside
from derivations.evidence.numbers.matrices import Value, dot, solve
from derivations.evidence.numbers.reals import (
    ZERO,
    Extension,
    Real,
    centre,
    fraction,
    is_zero,
    middle,
    rational,
    vanishes,
)
from derivations.limits.budget import LimitExceeded

System = Callable[[list[Real]], Sequence[Real]]

_CONVERGED = arb(2) ** -190
_RADIUS = arb(2) ** -170
_MOST_STEPS = 30
_STEPS_TO_HALVE = 5
"""Slower than this, Newton's method is heading for a least error that is not zero."""
_DISTANCES = [
    *(fmpq(1, k) for k in (10**500, 10**14, 10**6, 1000, 50, 10, 4, 2)),
    *(fmpq(k, 4) for k in (3, 4, 6, 8, 10, 12, 16, 20, 28, 40, 80, 200, 400)),
    *(fmpq(k) for k in (300, 1000, 10**4, 10**6, 10**9, 10**14, 10**20, 10**500)),
]
FARTHEST = _DISTANCES[-1]


def _midpoint(x: Real) -> Real:
    return arb(centre(x)).mid()


def _size(vector: Sequence[Real]) -> Real:
    return max(map(abs, map(_midpoint, vector)))


def _settled(x: Real) -> Real:
    """The simple rational that a converged value is, or else a ball round it."""
    radius = _RADIUS * (abs(x) + 1)
    guess = rational(fraction(x).limit_denominator(10**18))
    return guess if abs(x - guess) < radius else arb(x, radius.upper())


def newton(system: System, start: Sequence[Real]) -> list[Real]:
    """A zero of `system` near `start`. Each step is the shortest that cancels the linear part."""
    x, errors = list(map(_midpoint, start)), list[Real]()
    for _ in range(_MOST_STEPS):
        values, rows = linearise(system, x)
        if (error := _size(values)) < _CONVERGED:
            return list(map(_settled, x))
        errors.append(error)
        if len(errors) > _STEPS_TO_HALVE and 2 * error > errors[-1 - _STEPS_TO_HALVE]:
            break
        rows = [list(map(_midpoint, row)) for row in rows]
        damping = _midpoint(min(error * error, _RADIUS.sqrt().sqrt()) + _RADIUS.sqrt())
        gram = [[dot(a, b) + (damping if a is b else 0) for b in rows] for a in rows]
        weights, _ = solve(gram, list(map(_midpoint, values)), range(len(rows)))
        x = _descend(system, x, [dot(weights, column) for column in zip(*rows, strict=True)], error)
    raise Undecided("an equation could not be solved numerically")


def _descend(system: System, x: list[Real], step: list[Real], error: Real) -> list[Real]:
    for halvings in range(12):
        trial = [_midpoint(a - b / 2**halvings) for a, b in zip(x, step, strict=True)]
        try:
            if _size(system(trial)) < error:
                return trial
        except NoValue:
            continue
    raise Undecided("an equation could not be solved numerically")


def square_root_of(matrix: Value) -> Value:
    """The positive definite root, by the iteration of Denman and Beavers."""
    if any(isinstance(x, Extension) and x.level > 0 for x in matrices.entries(matrix)):
        raise Undecided("the root of a matrix that depends on an unknown is not computed")
    a = matrices.entrywise(centre, matrix)
    if not all(map(vanishes, matrices.entries(matrices.subtract(a, matrices.transpose(a))))):
        raise Undefined("it takes the root of a matrix that is not symmetric")
    if not all(minors > 0 for minors in matrices.principal_minor_sums(a)):
        raise Undecided("only the root of a positive definite matrix is computed")

    def mean(x: Value, y: Value) -> Value:
        return matrices.entrywise(lambda p, q: _midpoint((p + q) / 2), x, matrices.inverse(y))

    root, inverse = a, matrices.identity(matrices.size_of(a)[0])
    for _ in range(_MOST_STEPS):
        before, root, inverse = root, mean(root, inverse), mean(inverse, root)
        if _size(matrices.entries(matrices.subtract(root, before))) < _CONVERGED:
            return matrices.entrywise(_settled, root)
    raise Undecided("the root of a matrix could not be computed")


def spread(low: Real | None, high: Real | None) -> list[fmpq]:
    """Rationals across an open interval: dense near its ends and near zero."""
    anchors = [ZERO, *(middle(end) for end in (low, high) if end is not None)]
    points = [a + side * d for a in anchors for d in _DISTANCES for side in (-1, 1)]
    if low is not None and high is not None:
        points += [anchors[1] + (anchors[2] - anchors[1]) * fmpq(k, 8) for k in range(1, 8)]
    return in_order([x for x in (ZERO, between(low, high), *points) if inside(x, low, high)])


def scan(
    function: Callable[[Real], Real], low: Real | None, high: Real | None
) -> list[tuple[fmpq, Real]]:
    """Points across the open interval, each with the value there, if that can be had."""
    scanned = []
    for x in spread(low, high):
        with suppress(NoValue, LimitExceeded):
            scanned.append((x, centre(function(x))))
    return scanned


def crossings(function: Callable[[Real], Real], low: Real | None, high: Real | None) -> list[Real]:
    """The zeros that a scan of the open interval shows. There may be others."""
    scanned = scan(function, low, high)
    zeros = [x for x, y in scanned if is_zero(y)]
    for (a, before), (b, after) in pairwise(scanned):
        if before * after < 0:
            try:
                zeros.append(_crossing(function, a, b, rising=before < 0))
            except (NoValue, LimitExceeded):
                continue
    return zeros


def _crossing(function: Callable[[Real], Real], a: fmpq, b: fmpq, *, rising: bool) -> Real:
    low, high = a, b
    for _ in range(6):
        half = (low + high) / 2
        low, high = (half, high) if (centre(function(half)) < 0) == rising else (low, half)
    # Dividing by the rise makes the test of convergence blind to the function's scale.
    scale = 1 / _midpoint(function(high) - function(low))
    [zero] = newton(lambda x: [function(x[0]) * scale], [(low + high) / 2])
    if not inside(zero, a, b):
        raise Undecided("an equation could not be solved numerically")
    return zero
